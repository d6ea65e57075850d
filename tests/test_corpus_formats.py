"""Corpus files as people have them, and the ones that cannot be read."""

import bz2
import gzip
import json
import lzma
import os
import random
from importlib.util import find_spec

import pytest

from corpus_cases import LAYOUTS, MIB, OTHER, benchmark, filler, first, jsonl, put, scan, sentence, table, wet
from support import UNRELATED, Q, codes, refusal

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}


def assert_found(report, line):
    assert codes(report) == {"leak"}
    assert (first(report)["containmentRatio"], first(report)["matches"][0]["line"]) == (1.0, line)
    assert first(report)["matches"][0]["text"] == Q


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(tmp_path, name):
    write, line = LAYOUTS[name]
    path = put(tmp_path / name, write(UNRELATED, Q, OTHER))
    report = scan(tmp_path, path, "--exact-only")
    assert_found(report, line)
    assert report["corpusScan"]["documents"] == (1 if path.suffix in (".txt", ".py") else 3)
    assert report["corpusScan"]["bytes"] == path.stat().st_size


@pytest.mark.parametrize("suffix", PACKERS)
def test_compression_with_joined_streams(tmp_path, suffix):
    data = b"".join(PACKERS[suffix](jsonl(text).encode()) for text in (UNRELATED, Q))
    assert_found(scan(tmp_path, put(tmp_path / f"c.json.{suffix}", data), "--exact-only"), 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_byte_order_marks(tmp_path, encoding):
    data = ("\ufeff" + jsonl("é " + OTHER, Q)).encode(encoding)
    assert_found(scan(tmp_path, put(tmp_path / "c.jsonl", data), "--exact-only"), 2)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(tmp_path, pack):
    report = scan(tmp_path, "-", "--exact-only", stdin=pack(jsonl(OTHER, Q).encode()))
    assert_found(report, 2)
    assert first(report)["matches"][0]["file"] == "<stdin>"


def test_a_first_row_longer_than_a_chunk_is_still_a_line(tmp_path):
    content = jsonl(filler(MIB + 100)) + '{"text": "cut\n' + jsonl(Q)
    report = scan(tmp_path, put(tmp_path / "c.jsonl", content), "--exact-only")
    assert (first(report)["matches"][0]["line"], report["corpusScan"]["unread"][0]["line"]) == (3, 2)


def test_a_first_row_that_looks_like_a_header_is_searched(tmp_path):
    question = sentence(random.Random(1), 14)
    corpus = put(tmp_path / "c.csv", table(question.split(), [OTHER, *range(13)]))
    report = scan(tmp_path, corpus, items=[{"question": question}])
    assert (first(report)["state"], first(report)["matches"][0]["line"]) == ("leaked", 1)


@pytest.mark.parametrize("name", ["c.jsonl", "c.csv"])
def test_corpus_field(tmp_path, name):
    content = jsonl({"Body": OTHER, "note": Q}) if name == "c.jsonl" else table(["Body", "note"], [OTHER, Q])
    corpus = put(tmp_path / name, content)
    assert scan(tmp_path, corpus, "--corpus-field", "body")["status"] == "pass"
    assert codes(scan(tmp_path, corpus, "--corpus-field", "note")) == {"leak"}
    report = scan(tmp_path, corpus, "--corpus-field", "text")
    assert report["corpusScan"]["unread"][0]["file"] == str(corpus)
    assert "has no field 'text'" in report["corpusScan"]["unread"][0]["reason"]


def with_bad_second_stream(pack):
    return pack(jsonl(Q).encode()) + b"\x01\x02" + pack(jsonl(OTHER).encode())[2:]


NOISE = jsonl(*(sentence(random.Random(at), 20) for at in range(300)))
# By file name: the content, words of the reason, and whether Q is still found.
UNREAD = {
    "cut.jsonl": (jsonl(OTHER) + json.dumps({"text": Q + " and"})[:-3], "not valid JSON", True),
    "joined.jsonl": (jsonl(OTHER, OTHER) + jsonl(OTHER, Q, end=""), "not valid JSON", True),
    "cut.json": (json.dumps([OTHER, Q, OTHER])[:-9], "not valid JSON", True),
    "unclosed.json": (json.dumps([OTHER, Q])[:-1], "not valid JSON", True),
    "deep.jsonl": (jsonl(Q) + "[" * 200_000 + "\n", "JSON", True),
    "quote.csv": (f'id,text\n1,"{OTHER}\n2,{Q}\n', "not valid CSV", True),
    "cut.wet": (wet(Q, OTHER)[:-30], "cut off", True),
    "cut.jsonl.gz": (gzip.compress((jsonl(Q) + NOISE).encode())[:-900], "cut off", True),
    "cut.txt.xz": (lzma.compress((Q + NOISE).encode())[:-900], "cut off", True),
    "cut.jsonl.bz2": (bz2.compress(NOISE.encode())[:-900], "cut off", False),
    **{
        f"second.jsonl.{name}": (with_bad_second_stream(pack), "damaged", True)
        for name, pack in PACKERS.items()
    },
    "latin.txt": (f"café {Q}".encode("latin-1"), "not UTF-8", True),
    "latin.jsonl": (jsonl(f"café {Q}").encode("latin-1"), "not UTF-8", True),
    "unmarked.txt": (Q.encode("utf-16-le"), "binary", False),
    "image.dat": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary", False),
    "paper.pdf": ("%PDF-1.7\n", "binary", False),
    "pointer.jsonl": ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "LFS", False),
    "table.parquet": (b"PAR1\x15\x04", "cut off" if find_spec("pyarrow") else "pip install pyarrow", False),
    "ids.jsonl": (jsonl({"source": "the web", "input_ids": list(range(50))}), "token ids", False),
    "numbers.jsonl": (jsonl({"id": 1}, {"id": 2}), "no row holds any text", False),
}


@pytest.mark.parametrize("name", UNREAD)
def test_nothing_unread_passes(tmp_path, name):
    content, reason, found = UNREAD[name]
    put(tmp_path / "c/good.jsonl", jsonl(UNRELATED))
    path = put(tmp_path / "c" / name, content)
    report = scan(tmp_path, tmp_path / "c", "--exact-only")
    assert codes(report) == {"corpus_unread"} | ({"leak"} if found else set())
    entry = report["corpusScan"]["unread"][0]
    assert entry["file"] == str(path)
    assert reason in entry["reason"]


def test_a_header_with_an_open_quote_does_not_swallow_the_file(tmp_path):
    put(tmp_path / "c/good.jsonl", jsonl(UNRELATED))
    put(tmp_path / "c/a.csv", f'text,"note\n{Q},1\n')
    assert codes(scan(tmp_path, tmp_path / "c", "--corpus-field", "text")) == {"corpus_unread", "leak"}


def test_the_scan_goes_on_after_a_row_past_the_limit(tmp_path):
    data = jsonl(OTHER).encode() + b'{"text": "' + b"a" * (64 * MIB) + b'"}\n' + jsonl(Q).encode()
    report = scan(tmp_path, "-", "--exact-only", "--workers", 1, stdin=data)
    [entry] = report["corpusScan"]["unread"]
    assert (entry["line"], entry["reason"]) == (2, "a row is longer than the limit of 64 MiB")
    assert (first(report)["matches"][0]["line"], report["corpusScan"]["bytes"]) == (3, len(data))


@pytest.mark.parametrize("content", [None, "", "\n\n", "[]"])
def test_an_empty_corpus_is_named_even_beside_a_full_one(tmp_path, content):
    empty = tmp_path / "empty.json"
    empty.mkdir() if content is None else put(empty, content)
    report = scan(tmp_path, put(tmp_path / "c.txt", OTHER), empty)
    assert [entry["file"] for entry in report["corpusScan"]["unread"]] == [str(empty)]
    assert report["status"] == "review"


def test_a_missing_path_is_refused(tmp_path):
    assert "nowhere" in refusal("--benchmark", benchmark(tmp_path), "--corpus", tmp_path / "nowhere")


def test_links_pipes_and_hidden_folders(tmp_path):
    corpus, outside = tmp_path / "c", put(tmp_path / "outside.txt", Q)
    put(corpus / "deep/a.txt", OTHER)
    put(corpus / ".git/b.txt", Q)
    (corpus / "again.txt").symlink_to("deep/a.txt")
    (corpus / "deep/loop").symlink_to("..")
    report = scan(tmp_path, corpus, corpus / "deep")
    assert (report["status"], report["corpusScan"]["files"]) == ("pass", 1)
    assert report["corpusScan"]["hiddenFolders"] == [str(corpus / ".git")]

    (corpus / "out.txt").symlink_to(outside)
    assert codes(scan(tmp_path, corpus, corpus / "out.txt")) == {"leak"}
    (corpus / "broken").symlink_to("nothing")
    os.mkfifo(corpus / "pipe")
    report = scan(tmp_path, corpus)
    assert codes(report) == {"corpus_unread"}
    unread = {os.path.basename(entry["file"]) for entry in report["corpusScan"]["unread"]}
    assert unread == {"out.txt", "broken", "pipe"}


@pytest.mark.parametrize(
    ("name", "status"), [("b.jsonl.gz", "review"), ("b.parquet", "review"), ("__init__.py", "pass")]
)
def test_an_archive_of_no_bytes_is_a_failed_download(tmp_path, name, status):
    put(tmp_path / "train" / "a.txt", OTHER)
    put(tmp_path / "train" / name, b"")
    report = scan(tmp_path, tmp_path / "train")
    assert report["status"] == status
    assert ["0 bytes" in entry["reason"] for entry in report["corpusScan"]["unread"]] == [True] * (
        status != "pass"
    )
