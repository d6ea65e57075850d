"""Benchmarks and corpora for the tests of the scan, and a brute-force account of what it should find."""

import csv
import io
import json
import random
import re
import subprocess
import sys

from support import ROOT, UNRELATED, Q, audit, write_jsonl

MIB = 2**20
ANSWER = "Each island takes 16 crates, so the ferry unloads 32 and keeps 16 of them on board.\n#### 16"
OTHER = "The glazier cut eleven panes from one sheet and wrapped every second pane in felt before noon."
GUID = "26b5c67b-86e6-4d0c-9a1e-0a7d3f5c1b2e"


def benchmark(folder, rows=({"id": "q", "question": Q, "answer": ANSWER},)):
    return write_jsonl(folder / "benchmark.jsonl", rows)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def scan(folder, *corpus, items=None, **options):
    """`corpus` is paths, and then any other flags."""
    path = benchmark(folder, items) if items else benchmark(folder)
    return audit("--benchmark", path, "--corpus", *corpus, **options)


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def first(report):
    return report["auditedSamples"][0]


def jsonl(*rows, end="\n"):
    rows = ({"text": row} if isinstance(row, str) else row for row in rows)
    return "".join(json.dumps(row, ensure_ascii=False) + end for row in rows)


def table(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def wet(*texts):
    heads = [("warcinfo", "made by a test")] + [("conversion", text) for text in texts]
    return "".join(
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: urn:page:{len(text)}\r\n"
        f"Content-Length: {len(text.encode())}\r\n\r\n{text}\r\n\r\n"
        for kind, text in heads
    )


# By file name: how to write documents, and the line of the second of three.
LAYOUTS = {
    "a.jsonl": (jsonl, 2),
    "crlf.jsonl": (lambda *texts: jsonl(*texts, end="\r\n"), 2),
    "cr.jsonl": (lambda *texts: jsonl(*texts, end="\r"), 2),
    "lines.json": (jsonl, 2),
    "array.json": (lambda *texts: json.dumps([{"text": text} for text in texts], indent=1), 5),
    "flat.json": (lambda *texts: json.dumps(list(texts)), 1),
    "a.csv": (lambda *texts: table(["id", "text"], *([len(text), text] for text in texts)), 3),
    "bare.csv": (lambda *texts: table(*([text, "x"] for text in texts), delimiter=";"), 2),
    "a.tsv": (lambda *texts: table(["n", "text"], *([1, text] for text in texts), delimiter="\t"), 3),
    "a.txt": (lambda *texts: "".join(text + "\n" for text in texts), 2),
    "a.py": (lambda *texts: "".join(f"# {text}\n" for text in texts), 2),
    "a.warc.wet": (wet, 20),
}


def filler(size, seed=0):
    """About so many bytes of words that no item has."""
    draw = random.Random(seed)
    block = " ".join(f"zz{draw.randrange(5000)}" for _ in range(min(size // 6 + 1, 3000))) + " "
    return (block * (size // len(block) + 1))[:size].rpartition(" ")[0]


def sentence(draw, words):
    return " ".join("".join(draw.choices("bcdfghklmnprst", k=5)) for _ in range(words))


def mixed_corpus(folder):
    """40 items, and 11 MB in which each layout has whole, partial and edited copies. Returns both paths."""
    draw = random.Random(7)
    opening = sentence(draw, 14)
    items = [
        {"question": f"{opening * (at < 12)} {sentence(draw, 24)}", "answer": sentence(draw, 3)}
        for at in range(40)
    ]

    def documents(count, size):
        for at in range(count):
            item = draw.choice(items[4:36])
            words = item["question"].split()
            edited = [word if place % 6 else "other" for place, word in enumerate(words, 1)]
            part = words[:-9] if at % 2 else words[:-5] + words[-4:]
            copy = draw.choice([words, part, edited, opening.split(), [*words, item["answer"]], [GUID]])
            yield f"{filler(size, at)} {' '.join(copy)} {UNRELATED}"

    corpus = folder / "corpus"
    put(corpus / "large.jsonl", jsonl(*documents(40, 80_000)) + '{"text": "cut\n')
    put(corpus / "large.txt", "\n".join(documents(30, 110_000)))
    put(corpus / "large.json", json.dumps(list(documents(10, 230_000))))
    put(corpus / "row.jsonl", jsonl(" ".join(documents(4, 560_000))))
    for name, (write, _) in LAYOUTS.items():
        put(corpus / "small" / name, write(*documents(3, 200)))
    return benchmark(folder, items), corpus


def command_after(setup, *arguments):
    """The command, in a Python that has first run `setup`."""
    start = f"import sys; sys.path.insert(0, {str(ROOT / 'scripts')!r})"
    program = f"{start}\n{setup}\nfrom eval_audit.cli import main; main()"
    return [sys.executable, "-B", "-c", program, *map(str, arguments)]


def run_after(setup, *arguments):
    return subprocess.run(command_after(setup, *arguments), capture_output=True, text=True, timeout=300)


def words(text):
    return re.findall(r"\w+", text.lower())


def grams(tokens, size):
    return {tuple(tokens[at : at + size]) for at in range(len(tokens) - size + 1)}


def brute_force(item, documents, size):
    """The figures of one item, from lists of words."""
    own, eights = grams(item, size), grams(item, 8)
    best = run = covered = 0
    anywhere, eights_anywhere = set(), set()
    for document in documents:
        shared, shared_eights = own & grams(document, size), eights & grams(document, 8)
        best = max(best, len(shared))
        anywhere |= shared
        eights_anywhere |= shared_eights
        while grams(item, run + 1) & grams(document, run + 1):
            run += 1
        starts = [at for at in range(len(item)) if tuple(item[at : at + 8]) in shared_eights]
        covered = max(covered, len({at + step for at in starts for step in range(8)}))
    return {
        "containment": best / len(own) if own else None,
        "coverage": len(anywhere) / len(own) if own else None,
        "run": run,
        "gpt3": run >= min(13, len(item)),
        "palm": bool(eights) and len(eights_anywhere) / len(eights) >= 0.7,
        "tulu3": covered > len(item) / 2,
    }
