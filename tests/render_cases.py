"""A made-up audit with every section in it, and ways to draw reports."""

import json
import os
import random
import re
import unicodedata
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

from support import Q, audit_file, run, write_json, write_jsonl

NAMES = ["Noor", "Tariq", "Ines", "Kofi", "Mei", "Oskar", "Lucia", "Ravi", "Hana", "Emeka", "Sofia", "Jonas"]
GOODS = ["plums", "tiles", "candles", "lanterns", "scarves", "seedlings", "oars", "kettles", "maps", "bells"]
PLACES = ["harbour", "orchard", "market", "mill", "quarry", "bakery", "depot", "library", "farm", "pier"]
HOLDERS = ["crates", "baskets", "sacks", "barrels", "trays", "carts", "boxes", "chests"]
VERBS = ["packs", "loads", "stacks", "sorts", "counts", "buys", "stores", "weighs"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]


def question(rng):
    name, friend = rng.sample(NAMES, 2)
    goods, holder, verb, day = map(rng.choice, (GOODS, HOLDERS, VERBS, DAYS))
    here, there = rng.sample(PLACES, 2)
    boxes, each, sold, broken = (rng.randint(*ends) for ends in ((11, 60), (12, 90), (20, 99), (2, 19)))
    text = (
        f"{name} {verb} {boxes} {holder} of {each} {goods} at the {here}. On {day} {friend} takes {sold} "
        f"{goods} to the {there}, and {broken} go missing. How many {goods} has {name} left?"
    )
    return {"question": text, "answer": str(boxes * each - sold - broken)}


def full_audit(folder, items=200):
    """The flags of an audit with leaks, suspects, scores, both model tests and a biased judge."""
    rng = random.Random(7)
    benchmark = [{"id": f"q{at}"} | question(rng) for at in range(items)]
    leaked = items // 8
    rows = [
        {"text": f"Keepers trimmed the wicks every {at} hours and logged each ship."} for at in range(300)
    ]
    for at, item in enumerate(benchmark[: leaked + 6]):
        text = item["question"]
        if at >= leaked:
            text = text.replace(" at the ", " down at the old ").replace(" takes ", " carries ")
            text = text.replace(", and ", ", while ").replace(" many ", " many of the ")
        elif at % 3:
            text = " ".join(text.split()[: rng.randint(14, 28)]) + " and so on, as in the last lesson."
        else:
            text += f" Answer: {item['answer']}"
        rows.insert(rng.randrange(len(rows)), {"text": f"Practice problem. {text}"})

    def result(name, seen):
        right = rng.random() < (0.93 if seen else 0.6)
        return {"id": name, "score": int(right), "logLikelihood": rng.gauss(-1.2 if seen else -2.3, 0.45)}

    levels = [rng.uniform(-900, -300) for _ in range(30)]
    winners = rng.choices(["AA", "BB", "AB", "BA", "tt", "At", "tB"], [34, 30, 20, 4, 6, 3, 3], k=160)
    lengths = [rng.randint(40, 600) for _ in range(120)]
    judge = {
        "judgeModel": "example-judge",
        "pairwisePositionTests": [
            {
                "promptId": f"p{at}",
                "standardWinner": one.replace("t", "tie"),
                "swappedWinner": two.replace("t", "tie"),
            }
            for at, (one, two) in enumerate(winners)
        ],
        "verbositySamples": [
            {"responseLengthTokens": length, "score": round(rng.gauss(6 + length / 500, 1.1), 1)}
            for length in lengths
        ],
    }
    ordering = {
        "canonicalLogprobs": [rng.gauss(level + 0.1, 1) for level in levels],
        "shuffledLogprobs": [[rng.gauss(level, 1) for _ in range(20)] for level in levels],
    }
    write_json(
        folder / "audit.json", {"evalSuite": "Synthetic arithmetic", "version": "1", "judgeAudit": judge}
    )
    write_json(folder / "ordering.json", ordering)
    write_jsonl(folder / "test.jsonl", benchmark)
    write_jsonl(folder / "train.jsonl", rows)
    write_jsonl(
        folder / "scores.jsonl", [result(item["id"], at < leaked) for at, item in enumerate(benchmark)]
    )
    write_jsonl(folder / "fresh.jsonl", [result(f"f{at}", False) for at in range(items)])
    return [
        *("audit.json", "--benchmark", "test.jsonl", "--corpus", "train.jsonl", "--workers", "1"),
        *("--scores", "scores.jsonl", "--fresh-scores", "fresh.jsonl", "--ordering", "ordering.json"),
    ]


def drawn(form, *arguments, **options):
    done = run(*arguments, "--format", form, **options)
    assert done.code in (0, 1), done.stdout[:2000]
    assert done.stderr == ""
    return done.stdout


def saved(folder, *arguments):
    """The path of the JSON report of a run in this folder."""
    drawn("json", *arguments, "--output", "report.json", cwd=folder)
    return folder / "report.json"


def pair_audit(folder, pairs, **keys):
    samples = [
        {"id": name, "evalText": item, "referenceCorpusExcerpt": excerpt}
        for name, (item, excerpt) in pairs.items()
    ]
    return audit_file(folder, samples=samples, **keys)


# Whatever gets through as markup has PWN in it.
MARKUP = [
    "<script>PWN</script> <img src=x onerror=PWN> <!--PWN",
    "[PWN](https://example.invalid/) ![PWN](x.png) <https://PWN.invalid> www.PWN.invalid PWN@example.invalid",
    "@PWN PWN#12 :PWN: $PWN$ **PWN** _PWN_ ~~PWN~~ &PWN; [^PWN]",
    "x | PWN| y \\| PWN| \\\\| PWN|",
    "` <PWN> `` <PWN> ```\n```\n# <PWN>\n~~~\n\n````` <PWN>\\",
    '\' <PWN> " onload="<PWN>" \'></title></style></svg><PWN>',
    "\x1b[2J\x07\x00\r\x85\x9b \u202e<PWN>\u2066\u200f\u061c\u2028 \U000e0041 \ud800",
]


def hostile_audit(folder, text):
    """The flags of an audit with `text` wherever a user's words can get into a report."""
    label = text[:150]
    (folder / "corpus").mkdir()
    file_name = re.sub("[/\0\ud800]", "", text)[:100] if os.name == "posix" else "train"
    (folder / "corpus" / f"{file_name}.jsonl").write_text(
        json.dumps({"id": label, "text": f"{Q} {text} {Q}"}) + "\n"
    )
    (folder / "corpus" / f"{file_name}.bin").write_bytes(bytes(range(256)))
    flips = [{"promptId": f"{at}{label}", "standardWinner": "A", "swappedWinner": "B"} for at in range(9)]
    results = [{"id": f"{at}{label}", "logLikelihood": -at} for at in range(1, 9)]
    keys = {
        "evalSuite": text,
        "version": text,
        text: "an unknown key",
        "canaryGuid": text,
        "judgeAudit": {"judgeModel": text, "pairwisePositionTests": flips},
        "modelAudit": {"model": text, "benchmarkItems": results, "freshItems": results},
    }
    pair_audit(folder, {label: (f"{text} {Q}", f"{text} {Q}")}, **keys)
    return ["audit.json", "--corpus", "corpus", "--workers", "1"]


def invisible(text):
    return {c for c in text if c not in "\n\t" and unicodedata.category(c) in ("Cc", "Cf", "Cs", "Zl", "Zp")}


class Page(HTMLParser):
    """The page as a tree of ElementTree elements. Tags must nest."""

    def __init__(self, text):
        super().__init__()
        self.builder, self.open = TreeBuilder(), []
        self.feed(text.strip())
        assert not self.open
        self.root = self.builder.close()

    def handle_starttag(self, name, attributes):
        self.builder.start(name, dict(attributes))
        self.open.append(name)
        if name in ("meta", "input"):
            self.handle_endtag(name)

    def handle_endtag(self, name):
        assert self.open.pop() == name
        self.builder.end(name)

    def handle_data(self, data):
        self.builder.data(data)


def page(*arguments, **options):
    return Page(drawn("html", *arguments, **options)).root


def words(element):
    return "".join(element.itertext())
