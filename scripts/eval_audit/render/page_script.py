"""The page's one script: filters, marks, and saving them. It only ever sets text, never markup."""

SCRIPT = r"""
const $ = id => document.getElementById(id);
const articles = [...document.querySelectorAll("article")];
const markable = articles.filter(article => article.dataset.pair);
const verdicts = new Map();
const words = new WeakMap();
let isSaved = true;

function isWanted(article, [text, benchmark, dataset, state]) {
  const own = article.dataset;
  if (benchmark.trim() && own.benchmark !== benchmark) return false;
  if (dataset.trim() && own.dataset !== dataset) return false;
  const isOpen = own.pair && !verdicts.has(own.pair);
  if (state === "undecided" ? !isOpen : state.trim() && article.closest(".hits").id !== state) return false;
  if (text && !words.has(article)) words.set(article, article.textContent.toLowerCase());
  return !text || words.get(article).includes(text);
}
function filter() {
  const wanted = ["text", "benchmark", "dataset", "state"].map(name => $("by-" + name).value);
  wanted[0] = wanted[0].trim().toLowerCase();
  for (const article of articles) article.hidden = !isWanted(article, wanted);
  for (const block of document.querySelectorAll(".block, .hits"))
    block.hidden = !block.querySelector("article:not([hidden])");
  count();
}
function count() {
  const shown = articles.filter(article => !article.hidden).length;
  const pairs = new Set(markable.map(article => article.dataset.pair)).size;
  const marked = pairs ? ` ${verdicts.size} of ${pairs} suspect pairs are marked.` : "";
  $("shown").textContent = `Showing ${shown} of ${articles.length} matches.${marked}`;
}
function mark(article, verdict) {
  const pair = article.dataset.pair;
  verdict ? verdicts.set(pair, verdict) : verdicts.delete(pair);
  isSaved = false;
  for (const same of markable) if (same.dataset.pair === pair) draw(same);
  count();
}
function draw(article) {
  if (!article.querySelector("button"))
    for (const [value, textContent] of [["copy", "Copy"], ["different", "Different"]])
      article.firstChild.append(Object.assign(document.createElement("button"), {value, textContent}));
  for (const button of article.querySelectorAll("button"))
    button.setAttribute("aria-pressed", verdicts.get(article.dataset.pair) === button.value);
}
function move(from, step) {
  const shown = markable.filter(article => !article.hidden || article === from);
  const next = shown[shown.indexOf(from) + step];
  if (next) next.focus(), next.scrollIntoView({block: "center"});
}
function save() {
  const by = $("decider").value.trim() || undefined;
  const lines = [...verdicts].map(([pair, verdict]) => JSON.stringify({pair, verdict, by}) + "\n");
  const href = URL.createObjectURL(new Blob(lines, {type: "application/x-ndjson"}));
  Object.assign(document.createElement("a"), {href, download: "decisions.jsonl"}).click();
  isSaved = true;
}

if (articles.length) {
  $("controls").hidden = false;
  $("controls").addEventListener("input", event => event.target.id === "decider" || filter());
  $("save")?.addEventListener("click", save);
  /* Thousands of buttons would hold up the page, so a block gets its own as it nears the screen. */
  const near = new IntersectionObserver(blocks => blocks.forEach(block => {
    if (block.isIntersecting) block.target.querySelectorAll("[data-pair]").forEach(draw);
  }), {rootMargin: "9000px"});
  document.querySelectorAll(".block").forEach(block => near.observe(block));
  count();
}
addEventListener("click", event => {
  const button = event.target.closest("article button");
  if (!button) return;
  mark(button.closest("article"), button.getAttribute("aria-pressed") === "true" ? null : button.value);
});
addEventListener("keydown", event => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const article = event.target.closest("article[data-pair]");
  const verdict = {c: "copy", d: "different", u: null}[event.key];
  if (event.key === "j" || event.key === "k") move(article, event.key === "j" ? 1 : -1);
  else if (article && verdict !== undefined) mark(article, verdict), verdict && move(article, 1);
});
addEventListener("beforeunload", event => isSaved || event.preventDefault());
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach(fold => fold.open = true));
"""
