"""Text that is there but not as plain words is searched or named. Files that only stand beside data pass."""

import base64
import gzip
import json
import random
import subprocess
from compression import zstd

import pytest

from corpus_cases import OTHER, benchmark, command_after, filler, first, jsonl, put, scan, table, wet
from support import UNRELATED, Q, audit, codes, shared

IDS = [random.Random(at).randrange(300, 50_000) for at in range(70)]
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(0).randbytes(3000)
PIECES = [piece for word in Q.split() for piece in ("Ġ" + word[:4], word[4:]) if piece]


def in_base64(data):
    return base64.b64encode(data).decode()


FOUND = {
    ".part2/a.jsonl": jsonl(Q),
    "repeated.jsonl": jsonl(OTHER) + f'{{"text": "{Q}", "text": "{OTHER}"}}\n',
    "repeated.json": f'[{{"a": {{"text": "{Q}", "text": "{OTHER}"}}}}]',
    "base64.jsonl": jsonl(OTHER, {"title": OTHER, "content": in_base64(Q.encode())}),
    "wrapped.csv": table(["id", "body"], [1, base64.encodebytes(Q.encode()).decode()]),
    "pieces.jsonl": jsonl({"tokens": PIECES}),
    "sentencepiece.jsonl": jsonl(" ".join(PIECES).replace("Ġ", "▁")),
    "wordpiece.jsonl": jsonl(
        {"tokens": [piece[1:] if piece[0] == "Ġ" else f"##{piece}" for piece in PIECES]}
    ),
    "spans.html": " ".join(
        f'<span class="w x" data-i="{at}">{word}</span>' for at, word in enumerate(Q.split())
    ),
    "links.html": Q.replace("Orsk", "<a href=\"/wiki/Orsk_(town)\" title='Orsk' rel=nofollow>Orsk</a>"),
    "alt.html": f'<img src="a.png" alt="{Q}">',
    "magic.txt": f"PAR1 is a gene. {Q}",
    "quoting.wet": wet(f"A record starts with\nWARC/1.0\nand then {Q}", OTHER),
}
NAMED = {
    "ids.csv": (table(["id", "input_ids"], [0, IDS]), "token ids"),
    "nested.jsonl": (jsonl({"batch": {"encoded": [IDS]}}), "token ids"),
    "later.jsonl": (jsonl(OTHER, OTHER, {"source": "the open web", "prompt_token_ids": IDS}), "token ids"),
    "ids.txt": (" ".join(map(str, IDS)), "token ids"),
    "bytes.jsonl": (jsonl(" ".join(map(str, Q.encode()))), "token ids"),
    "pieces.txt": (" ".join(PIECES), "encoded"),
    "joins.txt": (" ".join(PIECES).replace(" Ġ", "\0").replace(" ", "@@ ").replace("\0", " ")[1:], "encoded"),
    "base64.txt": (in_base64(Q.encode()), "encoded"),
    "packed.jsonl": (jsonl({"id": "a 1", "body": in_base64(gzip.compress(Q.encode()))}), "encoded"),
    "train-0.jsonl": ("", "0 bytes"),
    "part-00001": ("", "0 bytes"),
    "train.jsonl.dvc": ("outs:\n- md5: a304afb96060aad90176268345e10355\n  path: train.jsonl\n", "DVC"),
    "train.parquet": (
        "Access to this dataset is restricted. You must be logged in to read it.",
        "download it again",
    ),
    "train.txt.gz": ("Entry not found", "download it again"),
    "train.csv": (f"<!DOCTYPE html>\n<html><body>{OTHER}</body></html>", "download it again"),
}
HARMLESS = {
    "README.md": f"---\nlicense: mit\n---\n{OTHER}",
    ".gitattributes": "*.parquet filter=lfs diff=lfs merge=lfs -text\n",
    ".gitkeep": "",
    "_SUCCESS": "",
    ".DS_Store": b"\0\0\0\1Bud1",
    "assets/plot.png": PNG,
    ".git/objects/ab": b"\0" + Q.encode(),
    ".cache/huggingface/download/a.lock": "",
    "data/good.jsonl.dvc": "outs:\n- path: good.jsonl\n",
    "data/with_ids.jsonl": jsonl(
        {"text": f"{OTHER} " * 3, "input_ids": IDS + [0] * 400, "mask": [1] * 70 + [0] * 400}
    ),
    "data/with_image.jsonl": jsonl({"caption": "A glazier at work", "image": in_base64(PNG)}),
    "data/ruler.jsonl": jsonl(OTHER, " ".join(f"{bit:2}" for bit in range(31, -1, -1))),
    "data/diff.txt": f"{OTHER}\n@@ -104,12 +114,11 @@\nstruct object *cache_find(int id)\n",
    "data/sparkline.txt": f"{OTHER}\nloss █▄▂▁▁▁▁▁\n",
    "data/maltese.txt": "".join(f"{name}: {OTHER} {OTHER}\n" for name in ("Ġorġ", "Ġanni", "Ġużeppi")),
    "data/figures.jsonl": jsonl({"text": OTHER, "years": [1999, 2004, 2011], "hash": "ab" * 32}),
}


def folder(tmp_path, files):
    for name, content in {"data/good.jsonl": jsonl(UNRELATED), **files}.items():
        put(tmp_path / "c" / name, content)
    return tmp_path / "c"


@pytest.mark.parametrize("name", FOUND)
def test_it_is_searched_and_cleaned(tmp_path, name):
    report = scan(tmp_path, folder(tmp_path, {name: FOUND[name]}), "--clean-output", tmp_path / "out")
    assert (codes(report), first(report)["matches"][0]["file"]) == ({"leak"}, str(tmp_path / "c" / name))
    assert scan(tmp_path, tmp_path / "out")["status"] == "pass"


@pytest.mark.parametrize("name", NAMED)
def test_it_is_named_as_unread(tmp_path, name):
    content, reason = NAMED[name]
    report = scan(tmp_path, folder(tmp_path, {name: content}))
    [entry] = report["corpusScan"]["unread"]
    assert (codes(report), entry["file"]) == ({"corpus_unread"}, str(tmp_path / "c" / name))
    assert reason in entry["reason"]


@pytest.mark.parametrize(("name", "code"), [("c.jsonl", "leak"), ("c.txt", "corpus_unread")])
def test_pieces_of_a_formula_do_not_pass(tmp_path, name, code):
    question = "Compute 1234 + 5678 - 9012 + 3456 - 7890 + 1357 - 2468 + 9753"
    pieces = " ".join(f"▁ {' '.join(word)}" if word.isdigit() else f"▁{word}" for word in question.split())
    pieces += " ▁= ▁ 2 1 0 8"
    items = put(tmp_path / "b.jsonl", jsonl({"question": question, "answer": "2108"}))
    content = jsonl(OTHER, {"tokens": pieces.split()}) if name == "c.jsonl" else f"{OTHER}\n{pieces}\n"
    assert codes(audit("--benchmark", items, "--corpus", put(tmp_path / name, content))) == {code}


def test_a_folder_from_a_hub_passes_and_is_copied(tmp_path):
    report = scan(tmp_path, folder(tmp_path, HARMLESS), "--clean-output", tmp_path / "out")
    assert (report["status"], report["corpusScan"]["mediaFiles"]) == ("pass", 2)
    listed = json.loads((tmp_path / "out/.eval-audit/removed.json").read_bytes())["files"]
    assert sorted(entry["file"] for entry in listed if not entry["writtenAs"]) == [
        str(tmp_path / "c" / name) for name in (".cache", ".git")
    ]
    for name in HARMLESS:
        assert (tmp_path / "out" / name).exists() != name.startswith((".git/", ".cache/"))


@pytest.mark.parametrize(
    "others", [{}, {f"{at}.png": PNG for at in range(30)} | {"notes.txt": OTHER}], ids=["none", "pictures"]
)
def test_a_folder_without_its_data_does_not_pass(tmp_path, others):
    for name, content in {"README.md": OTHER, "logo.png": PNG, **others}.items():
        put(tmp_path / "c" / name, content)
    assert codes(scan(tmp_path, tmp_path / "c")) == {"corpus_unread"}


@pytest.mark.parametrize("kind", ["skippable", "long window", "joined"])
def test_zstd_as_its_tools_write_it(tmp_path, kind):
    packer = zstd.ZstdCompressor(
        options={zstd.CompressionParameter.window_log: 31 if kind == "long window" else 20}
    )
    data = packer.compress(jsonl(OTHER, Q).encode()) + packer.flush()
    before = {"skippable": b"\x50\x2a\x4d\x18\x04\0\0\0size", "joined": zstd.compress(b"\n")}.get(kind, b"")
    report = scan(tmp_path, put(tmp_path / "c.jsonl.zst", before + data), "--clean-output", tmp_path / "out")
    assert codes(report) == {"leak"}
    assert (
        zstd.decompress((tmp_path / "out/c.jsonl.zst").read_bytes()).strip() == jsonl(OTHER).encode().strip()
    )


PEAK = (
    "import os, tracemalloc; tracemalloc.start(); leave = os._exit\nos._exit = lambda code: "
    "(print(tracemalloc.get_traced_memory()[1], file=sys.stderr, flush=True), leave(code))"
)


def test_memory_does_not_grow_with_damage(tmp_path):
    cut, peaks = gzip.compress(json.dumps([filler(100_000)] * 4).encode())[:-40], []
    for count in (3, 40):
        for at in range(count):
            put(tmp_path / str(count) / f"{at}.json.gz", cut)
        flags = [
            "--benchmark",
            benchmark(tmp_path),
            "--corpus",
            tmp_path / str(count),
            "--exact-only",
            "--workers",
            1,
        ]
        peaks.append(int(subprocess.run(command_after(PEAK, *flags), capture_output=True).stderr))
    assert peaks[1] < 1.2 * peaks[0]


def test_the_reported_files(tmp_path):
    cases = shared("cases/faults/cleaning-loss")
    roots = [cases / name for name in ("loss", "hidden", "bad.json")]
    scan(
        tmp_path,
        *roots,
        "--clean-output",
        tmp_path / "out",
        items=[json.loads((cases / "b.jsonl").read_bytes())],
    )
    for path in (path for root in roots for path in [root, *root.rglob("*")] if path.is_file()):
        kept = (tmp_path / "out" / path.relative_to(cases)).read_bytes()
        assert (kept.count(b"KEEP"), b"ducks" in kept) == (path.read_bytes().count(b"KEEP"), False), path
    cases = shared("cases/faults/unread")
    paths = [
        *cases.glob("unread/*"),
        *cases.glob("emptyshards/*.jsonl"),
        cases / "dupkey.jsonl",
        cases / "quoted.warc.wet.gz",
    ]
    for path in paths:
        found = codes(scan(tmp_path, path, items=[json.loads((cases / "b.jsonl").read_bytes())]))
        assert found & {"leak", "corpus_unread"} or (path.suffix, found) == (".gz", set()), path
