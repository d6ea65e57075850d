"""Over seeded corpora in every format: the leaks go, all else stays, and the list accounts for what went."""

import ast
import csv
import gzip
import io
import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

from corpus_cases import OTHER, benchmark, command_after, jsonl, put, scan, sentence, table, wet
from support import CHECK, UNRELATED, Q, codes, refusal

SECOND = (
    "Nine lamplighters share 63 lanterns along the Varn canal and trim a third "
    "of them nightly. How many wicks are left untouched?"
)
ITEMS = [{"id": "q", "question": Q, "answer": "16"}, {"id": "second", "question": SECOND, "answer": "42"}]


def groups(draw, texts):
    size = draw.randint(2, 9)
    return [texts[at : at + size] for at in range(0, len(texts), size)]


def dumps(draw, value):
    return json.dumps(value, indent=draw.choice([None, 1, "\t"]), ensure_ascii=draw.random() < 0.5)


def records(texts):
    return [{"text": text, "n": at} for at, text in enumerate(texts)]


def chat(text):
    return {"messages": [{"role": "user", "content": text}, {"role": "assistant", "content": "Fine."}]}


def lines(end):
    return lambda draw, texts: end.join(texts) + end * draw.randint(0, 1)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def even_table(delimiter, **options):
    def parse(text):
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, **options))
        assert {len(row) for row in rows} <= {2}

    return parse


def unquoted(draw, texts):
    """With stray quotes, one of which ends a cell."""
    marks = [draw.choice(["{}"] * 6 + ['"{}', '{}"']) for _ in texts]
    return "n\ttext\n" + "".join(
        f"{at}\t{mark.format(text)}\n" for at, (mark, text) in enumerate(zip(marks, texts))
    )


# By file name: how to write texts, and what must still parse it.
FORMATS = {
    "rows.jsonl": (lambda draw, texts: jsonl(*texts), json_lines),
    "chat.jsonl.gz": (lambda draw, texts: jsonl(*map(chat, texts)), json_lines),
    "wrapped.jsonl": (lambda draw, texts: jsonl({"data": records(texts)}), json_lines),
    "array.json": (lambda draw, texts: dumps(draw, records(texts)), json.loads),
    "strings.json": (lambda draw, texts: dumps(draw, {"examples": texts}), json.loads),
    "wrapper.json": (
        lambda draw, texts: dumps(draw, {"version": "1", "data": list(map(chat, texts))}),
        json.loads,
    ),
    "keyed.json": (
        lambda draw, texts: dumps(draw, {f"id{at}": row for at, row in enumerate(records(texts))}),
        json.loads,
    ),
    "keyed_text.json": (
        lambda draw, texts: dumps(draw, {"info": {"v": "1"}, "rows": dict(enumerate(texts))}),
        json.loads,
    ),
    "columns.json": (
        lambda draw, texts: dumps(draw, {"text": texts, "n": list(range(len(texts)))}),
        json.loads,
    ),
    "nested.json": (
        lambda draw, texts: dumps(
            draw,
            [
                {"title": "t", "parts": [{"qas": records(own)} for own in groups(draw, group)]}
                for group in groups(draw, texts)
            ],
        ),
        json.loads,
    ),
    "notes.ipynb": (
        lambda draw, texts: dumps(
            draw,
            {
                "cells": [{"cell_type": "markdown", "source": ["# Part\n", text]} for text in texts],
                "nbformat": 4,
            },
        ),
        json.loads,
    ),
    "damaged.json": (lambda draw, texts: dumps(draw, records(texts)).replace('"n": 2', '"n": ', 1), len),
    "rows.csv": (
        lambda draw, texts: table(
            ["n", "text"], *([at, text.replace(". ", ".\n")] for at, text in enumerate(texts))
        ),
        even_table(","),
    ),
    "stray.tsv": (unquoted, even_table("\t", quoting=csv.QUOTE_NONE)),
    "lines.txt": (lines("\n"), len),
    "crlf.en": (lines("\r\n"), len),
    "cr.txt": (lines("\r"), len),
    "one.txt": (lines("<|endoftext|>"), len),
    "page.xml": (
        lambda draw, texts: (
            "<doc>"
            + "".join(
                '<p class="a b">{}</p>\n'.format(re.sub(r"(\w+ of)", r'<span data-at="1">\1</span>', text))
                for text in texts
            )
            + "</doc>"
        ),
        ElementTree.fromstring,
    ),
    "strings.py": (
        lambda draw, texts: "TEXTS = [\n" + "".join(f"    {text!r},\n" for text in texts) + "]\n",
        ast.parse,
    ),
    "strings.js": (lambda draw, texts: f"const texts = {dumps(draw, texts)};\n", len),
    ".hidden/rows.jsonl": (lambda draw, texts: jsonl(*texts), json_lines),
    "pages.wet": (lambda draw, texts: wet(*(f"{text}\nWARC/1.0\nis a header." for text in texts)), len),
}
LINE_ENDS = re.compile(r"[\r\n]")


def content(path):
    data = path.read_bytes()
    return gzip.decompress(data) if path.suffix == ".gz" else data


@pytest.mark.parametrize("seed", range(8))
def test_only_the_leaks_go(tmp_path, seed):
    draw, corpus, out, leaks = random.Random(seed), tmp_path / "in", tmp_path / "out", {}
    for name, (write, _) in FORMATS.items():
        texts = [
            f"Café {sentence(draw, draw.randint(3, 25))} KEEP{at}." for at in range(draw.randint(25, 60))
        ]
        leaks[name] = draw.randint(0, 4)
        for _ in range(leaks[name]):
            at = draw.choice([0, len(texts), draw.randrange(len(texts))])
            texts.insert(at, draw.choice([Q, SECOND, f"{Q} It is 16."]))
        data = write(draw, texts).encode()
        put(corpus / name, gzip.compress(data) if name.endswith(".gz") else data)
    report = scan(tmp_path, corpus, "--clean-output", out, items=ITEMS)
    listed = json.loads((out / ".eval-audit/removed.json").read_bytes())
    files = {os.path.relpath(entry["file"], corpus): entry for entry in listed["files"]}
    assert files.keys() == FORMATS.keys()
    for name, (_, parse) in FORMATS.items():
        if name == "strings.js" and leaks[name]:
            assert "safely" in files[name]["reason"] and not (out / name).exists()
            assert report["cleanOutput"]["filesLeftOut"] == [str(corpus / name)]
            continue
        before, after = content(corpus / name), content(out / name)
        good = re.compile(rb"Caf\S+ [\w ]+ KEEP\d+\.").findall
        assert good(after) == good(before) and len(good(before)) >= 25, name
        assert not re.search(rb"ferry|aboard|lamplighters|untouched|It is 16", after), name
        parse(after.decode())
        if name.endswith((".txt", ".en", ".py", ".xml")):
            assert LINE_ENDS.findall(after.decode()) == LINE_ENDS.findall(before.decode()), name
        if name == "columns.json":
            assert len(json.loads(after)["text"]) == len(json.loads(after)["n"])
        rows = [row for row in listed["rows"] if row["file"] == str(corpus / name)]
        assert sum(row["bytes"] for row in rows) == files[name]["bytesRemoved"] == len(before) - len(after), (
            name
        )
        assert (files[name]["bytes"], len(rows)) == (len(before), leaks[name]), name
    assert files["damaged.json"]["unsearchedCount"] == report["cleanOutput"]["unsearchedKept"] == 1
    again = scan(tmp_path, out, items=ITEMS)
    assert (codes(again), again["corpusScan"]["unreadCount"]) == ({"corpus_unread"}, 1)


def test_a_question_that_needs_its_passage_takes_only_that_paragraph(tmp_path):
    paragraphs = [
        {"context": text, "qas": [{"question": "Who was there first?"}]} for text in (OTHER, Q, UNRELATED)
    ]
    corpus = put(tmp_path / "c.json", json.dumps({"data": [{"paragraphs": paragraphs}]}))
    scan(
        tmp_path,
        corpus,
        "--clean-output",
        tmp_path / "out",
        items=[{"passage": Q, "question": "Who was there first?"}],
    )
    [kept] = json.loads((tmp_path / "out/c.json").read_bytes())["data"]
    assert kept["paragraphs"] == paragraphs[::2]


def test_a_long_cell_loses_only_its_line(tmp_path):
    source = [f"{OTHER} KEEP{at}\n" for at in range(30)]
    notebook = {"cells": [{"cell_type": "markdown", "source": [*source[:9], f"{Q}\n", *source[9:]]}]}
    scan(
        tmp_path,
        put(tmp_path / "n.ipynb", json.dumps(notebook, indent=1)),
        "--clean-output",
        tmp_path / "out",
    )
    assert json.loads((tmp_path / "out/n.ipynb").read_bytes())["cells"][0]["source"] == source


def test_python_that_a_cut_would_break_is_left_out(tmp_path):
    body = (
        "    spells, calm = 0, False\n    for gust in gusts:\n        spells += "
        "gust < limit and not calm\n    return spells\n"
    )
    corpus = put(tmp_path / "a.py", f"def solve(gusts, limit):\n{body}")
    report = scan(
        tmp_path, corpus, "--clean-output", tmp_path / "out", items=[{"question": Q, "answer": body}]
    )
    assert (report["cleanOutput"]["filesLeftOut"], os.listdir(tmp_path / "out")) == (
        [str(corpus)],
        [".eval-audit"],
    )
    assert "files_left_out" in [note["code"] for note in report["notes"]]


def test_a_far_answer_takes_no_text_with_it(tmp_path):
    corpus = put(tmp_path / "a.txt", f"{Q}\n{OTHER}\nRoom 16 is free.\n")
    scan(tmp_path, corpus, "--clean-output", tmp_path / "out", items=ITEMS)
    assert (tmp_path / "out/a.txt").read_text() == f"\n{OTHER}\nRoom 16 is free.\n"


def test_rows_that_lost_their_line_break_are_not_removed_together(tmp_path):
    corpus = put(tmp_path / "a.jsonl", jsonl(UNRELATED) + jsonl(OTHER, Q, end="") + "\n")
    scan(tmp_path, corpus, "--clean-output", tmp_path / "out")
    assert (tmp_path / "out/a.jsonl").read_text() == jsonl(UNRELATED) + jsonl(OTHER, "", end="") + "\n"


def test_a_table_on_standard_input_is_never_cut_as_text(tmp_path):
    rows = [["id", "text"], [1, OTHER], [2, f"Problem:\n{Q}"], [3, UNRELATED]]
    scan(tmp_path, "-", "--clean-output", tmp_path / "out", stdin=table(*rows).encode())
    assert (tmp_path / "out/stdin").read_bytes() == table(*rows[:2], rows[3]).encode()
    flags = ["--benchmark", benchmark(tmp_path), "--corpus", "-", "--clean-output", tmp_path / "bare"]
    assert "save it as .csv" in refusal(*flags, stdin=table(*rows[1:]).encode())
    assert not (tmp_path / "bare").exists()


@pytest.mark.parametrize("inside", ["in", "out"])
def test_no_output_goes_into_either_corpus(tmp_path, inside):
    put(tmp_path / "in/a.jsonl", jsonl(Q, OTHER))
    (tmp_path / "out").mkdir()
    flags = [
        "--benchmark",
        benchmark(tmp_path),
        "--corpus",
        tmp_path / "in",
        "--clean-output",
        tmp_path / "out",
    ]
    assert "expected a place outside it" in refusal(*flags, "--output", tmp_path / inside / "report.json")
    if sys.platform == "linux":
        with open(tmp_path / inside / "report.json", "wb") as stdout:
            assert subprocess.run([sys.executable, CHECK, *flags], stdout=stdout).returncode == 2
        assert b"ferry" not in (tmp_path / inside / "report.json").read_bytes()


WAIT_WHILE_WRITING = (
    "import shutil, time; shutil.copyfile = lambda *paths: (open(paths[1], 'w'), time.sleep(60))"
)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_can_be_run_again(tmp_path, stop):
    put(tmp_path / "in/a.jsonl", jsonl(OTHER))
    flags = [tmp_path / "in", "--clean-output", tmp_path / "out"]
    command = command_after(WAIT_WHILE_WRITING, "--benchmark", benchmark(tmp_path), "--corpus", *flags)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "out/.eval-audit/incomplete/0").exists():
            time.sleep(0.01)
        process.send_signal(stop)
    assert (tmp_path / "out").exists() == (stop == signal.SIGKILL)
    assert scan(tmp_path, *flags)["status"] == "pass"
    assert (tmp_path / "out/a.jsonl").read_text() == jsonl(OTHER)
