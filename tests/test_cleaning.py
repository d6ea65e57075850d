"""--clean-output: the corpus without its leaking rows, and nothing else changed."""

import bz2
import gzip
import json
import lzma
import os
from compression import zstd

import pytest

from corpus_cases import (
    ANSWER,
    GUID,
    LAYOUTS,
    MIB,
    OTHER,
    benchmark,
    filler,
    jsonl,
    mixed_corpus,
    put,
    run_after,
    scan,
    table,
)
from support import UNRELATED, Q, audit, codes, refusal

ACCENTED = f"Café 渡轮 {OTHER}"
PACKERS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}


def cleaned(folder, name, content, *flags):
    """The report, and the bytes written."""
    path = put(folder / "in" / name, content)
    before = path.read_bytes(), path.stat().st_mtime_ns
    report = scan(folder, path.parent, "--clean-output", folder / "out", *flags)
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert sorted(os.listdir(folder / "out")) == [".eval-audit", name]
    assert os.listdir(folder / "out/.eval-audit") == ["removed.json"]
    return report, (folder / "out" / name).read_bytes()


def removals(folder):
    return json.loads((folder / "out/.eval-audit/removed.json").read_text())["rows"]


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout(tmp_path, name):
    write, line = LAYOUTS[name]
    report, data = cleaned(tmp_path, name, write(UNRELATED, Q, ACCENTED), "--exact-only")
    is_text = name.endswith((".txt", ".py"))
    assert data == write(UNRELATED, *[""] * is_text, ACCENTED).encode()
    counts = [report["cleanOutput"][key] for key in ("read", "kept", "removed")]
    assert counts == ([1, 0, 1] if is_text else [3, 2, 1])
    [entry] = removals(tmp_path)
    assert (entry["file"], entry["item"], entry["reason"]) == (str(tmp_path / "in" / name), "q", "verbatim")
    assert entry["line"] == (line - 5 if name.endswith(".wet") else line)
    assert scan(tmp_path, tmp_path / "out", "--exact-only")["status"] == "pass"


@pytest.mark.parametrize(
    "rows", [[Q, OTHER], [OTHER, Q], [Q, Q], [Q, OTHER, Q, Q, UNRELATED, Q]], ids=range(4)
)
def test_an_array_stays_valid(tmp_path, rows):
    _, data = cleaned(tmp_path, "a.json", json.dumps(rows, indent=2), "--exact-only")
    assert json.loads(data) == [row for row in rows if row != Q]


@pytest.mark.parametrize("suffix", PACKERS)
def test_each_compression(tmp_path, suffix):
    packer = PACKERS[suffix]
    _, data = cleaned(tmp_path, f"a.jsonl.{suffix}", packer.compress(jsonl(OTHER, Q, ACCENTED).encode()))
    assert packer.decompress(data) == jsonl(OTHER, ACCENTED).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_each_encoding(tmp_path, encoding):
    _, data = cleaned(tmp_path, "a.jsonl", ("\ufeff" + jsonl(Q, ACCENTED)).encode(encoding), "--exact-only")
    assert data == ("\ufeff" + jsonl(ACCENTED)).encode(encoding)


def test_odd_and_damaged_rows_are_kept_as_written(tmp_path):
    before, after = b'{ "text" :"a\\u00e9" , "n": 1.50 }\r\n\n{"text": "cut\n', b'{"text": "caf\xe9"}'
    report, data = cleaned(tmp_path, "a.jsonl", before + jsonl(Q).encode() + after)
    assert (data, codes(report)) == (before + after, {"leak", "corpus_unread"})


def test_a_table_row_of_several_lines(tmp_path):
    rows = [["text"], ['He said "no",\nthen left.'], [Q.replace(". ", ".\n")], [OTHER]]
    assert cleaned(tmp_path, "a.csv", table(*rows))[1] == table(*rows[:2], rows[3]).encode()


def test_a_long_text_loses_each_copy_its_answer_and_the_canary(tmp_path):
    long = "".join(f"{filler(900, at)}\n" for at in range(10)) * (MIB // 9000)
    wrapped = Q.replace(" of ", "\nof ")
    content = f"{long}{wrapped}\n{ANSWER}\n{long}{GUID}\n{OTHER}\n{Q}"
    _, data = cleaned(tmp_path, "a.txt", content, "--canary", GUID, "--exact-only")
    assert data == f"{long}{chr(10) * 6}{long}\n{OTHER}\n".encode()
    assert {entry["reason"] for entry in removals(tmp_path)} == {"verbatim", "canary"}


@pytest.mark.parametrize("remove", ["leaks", "suspects"])
def test_suspects_go_only_when_asked(tmp_path, remove):
    edited = Q.replace("48", "63").replace("third", "fifth").replace("two", "four")
    report, data = cleaned(tmp_path, "a.jsonl", jsonl(edited, Q, OTHER), "--remove", remove)
    assert data == (jsonl(edited, OTHER) if remove == "leaks" else jsonl(OTHER)).encode()
    assert report["cleanOutput"]["suspectsKept"] == (remove == "leaks")


def test_standard_input(tmp_path):
    scan(tmp_path, "-", "--clean-output", tmp_path / "out", stdin=jsonl(Q, OTHER).encode())
    assert (tmp_path / "out/stdin").read_text() == jsonl(OTHER)


def test_a_file_that_was_not_read_to_its_end_is_left_out(tmp_path):
    cut = put(tmp_path / "in/cut.gz", gzip.compress(jsonl(OTHER, UNRELATED).encode())[:-9])
    report, _ = cleaned(tmp_path, "a.jsonl", jsonl(OTHER))
    assert (report["status"], report["cleanOutput"]["filesLeftOut"]) == ("review", [str(cut)])


def test_a_large_corpus_is_clean_afterwards_with_any_workers(tmp_path):
    items, corpus = mixed_corpus(tmp_path)
    flags, outputs = ["--benchmark", items, "--exact-only", "--canary", GUID], []
    for workers in (1, 2):
        out = tmp_path / f"out{workers}"
        report = audit(*flags, "--corpus", corpus, "--workers", workers, "--clean-output", out)
        outputs.append({path.relative_to(out): path.read_bytes() for path in out.rglob("*.*l")})
        outputs[-1]["text"] = (out / "large.txt").read_bytes()
    assert outputs[0] == outputs[1]
    assert codes(report) >= {"leak", "canary_found"}
    assert codes(audit(*flags, "--corpus", out)).isdisjoint({"leak", "canary_found"})


def test_nothing_is_overwritten(tmp_path):
    one, two = put(tmp_path / "in/a.jsonl", jsonl(Q)), put(tmp_path / "other/a.jsonl", jsonl(Q))
    (tmp_path / "link").symlink_to(one.parent)
    flags = ["--benchmark", benchmark(tmp_path), "--corpus"]
    for target in (one, one.parent, two.parent, tmp_path / "link", tmp_path / "new/../in"):
        assert "not empty" in refusal(*flags, one, "--clean-output", target)
    assert "inside the corpus" in refusal(*flags, one.parent, "--clean-output", tmp_path / "link/out")
    assert "would both be" in refusal(*flags, one, two, "--clean-output", tmp_path / "out")
    assert sorted(os.listdir(tmp_path)) == ["benchmark.jsonl", "in", "link", "other"]
    assert (os.listdir(one.parent), one.read_text()) == (["a.jsonl"], jsonl(Q))


STOP_AT_SECOND_CALL = """
import os, shutil
real, calls = {function}, []
def stop(*arguments):
    calls.append(real(*arguments))
    if len(calls) == 2:
        {action}
{function} = stop
"""


@pytest.mark.parametrize(
    ("function", "action", "left"),
    [
        ("shutil.copyfile", "raise KeyboardInterrupt", []),
        ("os.replace", "raise KeyboardInterrupt", []),
        ("shutil.copyfile", "raise OSError(28, 'No space left on device')", []),
        ("shutil.copyfile", "os._exit(2)", [".eval-audit"]),
    ],
)
def test_an_interrupted_run_leaves_nothing_that_looks_complete(tmp_path, function, action, left):
    for name, text in zip("abc", (Q, OTHER, UNRELATED)):
        put(tmp_path / "in" / name / "a.jsonl", jsonl(text))
    out = tmp_path / "out"
    out.mkdir()
    flags = ["--benchmark", benchmark(tmp_path), "--corpus", tmp_path / "in", "--clean-output", out]
    done = run_after(STOP_AT_SECOND_CALL.format(function=function, action=action), *flags)
    assert (done.returncode, os.listdir(out)) == (2, left)
    assert not (out / ".eval-audit/removed.json").exists()
