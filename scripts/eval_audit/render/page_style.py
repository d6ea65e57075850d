"""The page's style sheet.

Hues follow Okabe and Ito's colour-blind-safe set. A word, a shape or a dash goes with each.
"""

STYLE = """
:root { color-scheme: light dark; --paper: #fff; --panel: #f5f6f7; --ink: #1b1f24; --soft: #555e68;
  --rule: #d9dde1; --grey: #737c86; --red: #b8480a; --amber: #8a6500; --yellow: #e6b422; --blue: #0068a5; }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #14171a; --panel: #1d2126; --ink: #e6e9ec; --soft: #a3acb6; --rule: #363c44;
    --grey: #8d97a2; --red: #ff8f57; --amber: #ecd95a; --yellow: #ecd95a; --blue: #62b8ee; }
}
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { margin: 0; background: var(--paper); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.5 -apple-system, "Segoe UI", Roboto, "Liberation Sans", Arial, sans-serif; }
main { max-width: 60rem; margin: 0 auto; padding: 2.2rem 1.5rem 4rem; }
h1, h2, .verdict strong { font-family: Charter, Georgia, "Liberation Serif", serif; line-height: 1.2; }
h1 { font-size: 2rem; margin: .1rem 0 1rem; }
h2 { font-size: 1.35rem; margin: 2.1rem 0 .8rem; padding-bottom: .3rem;
  border-bottom: 1px solid var(--rule); }
h3 { font-size: 1.05rem; margin: 1.5rem 0 0; color: var(--hue); }
p { margin: .3rem 0; }
code { font: .86em ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; unicode-bidi: isolate; }
a, summary { color: var(--blue); }
nav { display: flex; flex-wrap: wrap; gap: .1rem 1.1rem; margin-top: .8rem; font-size: .85rem; }
nav a:not(:hover) { text-decoration: none; }
summary { cursor: pointer; font-size: .85rem; padding: .15rem 0; }
.eyebrow { color: var(--soft); font-size: .75rem; letter-spacing: .09em; text-transform: uppercase; }
.aside, .ids, figcaption { color: var(--soft); font-size: .87rem; }
.ids summary { color: inherit; font-size: inherit; padding: 0; }
.count { color: var(--soft); font-weight: 400; }

.review, .found, .finding, .leaked { --hue: var(--red); --fill: var(--red); }
.undecided, .gap, .suspect { --hue: var(--amber); --fill: var(--yellow); }
.pass, .nothing_found, .clean { --hue: var(--blue); --fill: var(--blue); }
.absent, .inapplicable, .note, .background, .unassessed { --hue: var(--soft); --fill: var(--grey); }
.measured, .all { --hue: var(--ink); --fill: var(--ink); }

.verdict { margin: 0 0 .6rem; padding: .75rem 1rem; background: var(--panel);
  border-left: 5px solid var(--hue); }
.verdict strong { color: var(--hue); font-size: 1.45rem; margin-right: .6rem; }
.entry { margin: .7rem 0; padding-left: .85rem; border-left: 3px solid var(--fill); }
.entry p { margin: .1rem 0; }
.entry.gap { border-left-style: dotted; }
.entry.note { border-color: var(--rule); }

.scroll { overflow-x: auto; margin: 1rem 0 .4rem; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: 600; padding-bottom: .25rem; }
th, td { padding: .35rem .9rem .35rem 0; text-align: left; vertical-align: baseline;
  border-bottom: 1px solid var(--rule); overflow-wrap: normal; }
th:last-child, td:last-child { padding-right: 0; }
thead th { color: var(--soft); font-size: .8rem; font-weight: 600; border-bottom-color: var(--soft); }
td code { overflow-wrap: anywhere; }
.scroll td:first-child { min-width: 6.5rem; }
.scroll td:not(:first-child, :has(code), :last-child), thead th { white-space: nowrap; }
.n { text-align: right; }
td[class*=heat] { padding: .35rem .9rem .35rem .5rem; print-color-adjust: exact; }
.heat0 { background: #e6b42233; } .heat1 { background: #e8590c26; } .heat2 { background: #e8590c4d; }
.heat3 { background: #e8590c73; } .heat4 { background: #e8590c99; }
td.n, .flag { white-space: nowrap; }
.overview th { width: 13rem; font-weight: 600; }
.overview th + td { color: var(--hue); font-weight: 600; white-space: nowrap; }
.overview th + td::before { display: inline-block; width: 1.2em; content: "●"; }
.overview .found th + td::before { content: "▲"; }
.overview .undecided th + td::before { content: "◆"; }
.overview .absent th + td::before { content: "○"; }
.overview .measured th + td::before { content: "■"; }
.overview .absent > * { color: var(--soft); font-weight: 400; }
.overview td:last-child { overflow-wrap: anywhere; }
dl { margin: .8rem 0; font-size: .9rem; }
dl div { display: grid; grid-template-columns: 13rem 1fr; gap: 0 1rem; margin: .25rem 0; }
dt { color: var(--soft); }
dd { margin: 0; }

.charts { display: grid; grid-template-columns: 1fr 1fr; grid-auto-flow: dense; gap: 1.2rem 2.4rem; }
.charts > details, .charts > dl { grid-column: 1 / -1; margin: 0; }
figure:nth-of-type(odd):last-of-type ~ dl { grid-column: auto; }
figure:nth-of-type(odd):last-of-type ~ dl div { display: block; margin: 0 0 .5rem; }
figure { margin: 0; max-width: 30rem; }
figcaption { margin-top: .2rem; }
figcaption b { color: var(--ink); font-weight: 600; }
svg { display: block; width: 100%; overflow: visible; font-size: 12px; }
text { fill: var(--soft); }
text.title, text.large { fill: var(--ink); }
text.large { font-size: 17px; font-weight: 600; }
text.small { font-size: 10.5px; }
.middle { text-anchor: middle; }
.end { text-anchor: end; }
polyline { fill: none; stroke-linejoin: round; }
.axis { stroke: var(--grey); }
.grid { stroke: var(--rule); stroke-width: .7; }
.guide { stroke: var(--ink); stroke-dasharray: 3 3; }
.series { stroke: var(--fill); stroke-width: 2; }
.dashed { stroke-dasharray: 5 2.5; }
.tinted { fill: var(--fill); fill-opacity: .12; }
.solid { fill: var(--fill); }
.scatter { fill: var(--grey); fill-opacity: .4; }

[hidden] { display: none !important; }
.cue { display: none; position: sticky; left: 0; margin: 0; color: var(--soft); font-size: .75rem; }
.scroll:has(th:nth-child(8)) .cue { display: block; }
.block { content-visibility: auto; contain-intrinsic-size: auto 6000px; }
#controls { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; align-items: end;
  gap: .3rem .7rem; padding: .5rem 0; background: var(--paper); border-bottom: 1px solid var(--rule); }
#controls label { display: grid; flex: 1 1 7rem; color: var(--soft); font-size: .75rem; }
#controls p { flex-basis: 100%; margin: 0; }
input, select, button { min-width: 0; padding: .25rem .6rem; font: inherit; font-size: .85rem;
  color: var(--ink); background: var(--panel); border: 1px solid var(--grey); border-radius: 4px; }
input, select { width: 100%; box-sizing: border-box; }
article button { margin-left: .5rem; cursor: pointer; }
button[aria-pressed=true] { color: var(--paper); background: var(--ink); }
article:focus { outline: 2px solid var(--blue); outline-offset: -2px; }
article { display: grid; grid-template-columns: 1fr 1fr; gap: 0 1.5rem; margin: .7rem 0;
  padding: .55rem .9rem .7rem; border: 1px solid var(--rule); border-left: 3px solid var(--fill); }
.hits:not(.leaked) article { border-left-style: dotted; }
article header { grid-column: 1 / -1; font-size: .85rem; }
article header b { color: var(--hue); margin-right: .5rem; }
article p { color: var(--soft); font-size: .8rem; margin: .25rem 0 .1rem; }
blockquote { margin: 0; white-space: pre-wrap; font-size: .9rem; color: var(--soft);
  max-height: 17rem; overflow: auto; }
mark { color: var(--ink); background: color-mix(in srgb, var(--fill) 20%, transparent); }
.suspect mark { background: color-mix(in srgb, var(--fill) 30%, transparent); }

@media screen and (max-width: 44rem) {
  main { padding: 1.2rem .9rem 3rem; }
  h1 { font-size: 1.5rem; }
  .charts, article, dl div { grid-template-columns: 1fr; }
  .verdict strong { display: block; }
  .overview tr { display: grid; grid-template-columns: 1fr auto; padding: .4rem 0;
    border-bottom: 1px solid var(--rule); }
  .overview th, .overview td { width: auto; padding: 0; border: 0; }
  .overview td:last-child { grid-column: 1 / -1; }
  svg { font-size: 13px; }
  .cue { display: block; }
  #controls { position: static; }
  thead th { white-space: normal; }
}
@page { margin: 16mm; }
@media print {
  :root { color-scheme: light; font-size: 13px; }
  body { font-size: 12.5px; }
  main { padding: 0; }
  nav, #controls, .scroll .cue, button[aria-pressed=false] { display: none !important; }
  .block, details::details-content { content-visibility: visible; }
  details:not([open]) > summary::after { content: " (folded; some browsers print it only when opened)"; }
  .scroll th, .scroll td { white-space: normal !important; overflow-wrap: anywhere; }
  blockquote { max-height: none; }
  .scroll { overflow: visible; }
  figure, article, tr, .entry { break-inside: avoid; }
  h2, h3, h3 + p, caption { break-after: avoid; }
}
"""
