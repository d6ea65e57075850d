"""--cache. Each test sees which files are scanned by a line that the command prints as it opens one."""

import json
import os
import subprocess

import pytest

from corpus_cases import (
    GUID,
    OTHER,
    benchmark,
    command_after,
    files_in,
    jsonl,
    mixed_corpus,
    put,
    run_after,
)
from support import UNRELATED, Q, audit, refusal, run
from test_decisions import NEAR, decided, review

WATCHED = """
import os
from eval_audit.scan import work
def watched(number, file, settings, read=work.read_pieces):
    if os.path.basename(file.name) == {fatal!r}:
        os.kill(os.getpid(), 9)
    print(os.path.basename(file.name), file=sys.stderr)
    return read(number, file, settings)
work.read_pieces = watched
"""


def scanned(*arguments, fatal=""):
    done = run_after(WATCHED.format(fatal=fatal), *arguments)
    return sorted(done.stderr.split()), done.stdout


@pytest.fixture
def job(tmp_path):
    for name, text in {"b.jsonl": NEAR, "c.jsonl": OTHER, "d.jsonl": UNRELATED}.items():
        put(tmp_path / "corpus" / name, jsonl(text.ljust(200)))
    plain = ["--benchmark", benchmark(tmp_path), "--corpus", tmp_path / "corpus"]
    return plain, [*plain, "--cache", tmp_path / "cache"]


@pytest.mark.parametrize("workers", [1, 2])
def test_the_report_and_the_cleaned_files_are_the_same_as_without(tmp_path, workers):
    items, corpus = mixed_corpus(tmp_path)
    results = []
    for cache in ([], *[["--cache", tmp_path / "cache"]] * 2):
        flags = ["--benchmark", items, "--corpus", corpus, "--canary", GUID, "--workers", workers, *cache]
        results.append((run(*flags, "--clean-output", tmp_path / "out"), files_in(tmp_path / "out")))
        (tmp_path / "out").rename(tmp_path / f"out{len(results)}")
    assert results[0] == results[1] == results[2]
    assert results[0][0].code == 1


def test_adding_a_file_scans_that_file(tmp_path, job):
    plain, cached = job
    assert scanned(*cached)[0] == ["b.jsonl", "c.jsonl", "d.jsonl"]
    assert scanned(*cached) == ([], run(*plain).stdout)
    put(tmp_path / "corpus/a.jsonl", jsonl(OTHER, NEAR))
    assert scanned(*cached) == (["a.jsonl"], run(*plain).stdout)


def test_a_change_is_noticed_with_the_same_size_and_time(tmp_path, job):
    audit(*job[1])
    before = (path := tmp_path / "corpus/c.jsonl").stat()
    os.utime(put(path, jsonl(Q.ljust(200))), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    names, report = scanned(*job[1])
    assert (names, json.loads(report)["summary"]["leaked"]) == (["c.jsonl"], 1)


def test_whatever_changes_the_result_is_scanned_for(tmp_path, job):
    plain, cached = job
    verdicts = decided(tmp_path, review(tmp_path, *cached), "copy")
    for more in (["--exact-only"], ["--ngram-size", "5"], ["--canary", "glazier cut eleven"], verdicts):
        assert run(*cached, *more) == run(*plain, *more)
    benchmark(tmp_path, [{"question": OTHER}])
    assert run(*cached) == run(*plain)


@pytest.mark.parametrize(
    "damage",
    [lambda text: "", lambda text: text[:-9], lambda text: "[]", lambda text: text.replace("200", "201", 9)],
)
def test_a_damaged_entry_is_scanned_again(tmp_path, job, damage):
    plain, cached = job
    audit(*cached)
    for entry in (tmp_path / "cache").iterdir():
        put(entry, damage(entry.read_text()))
    assert scanned(*cached) == (["b.jsonl", "c.jsonl", "d.jsonl"], run(*plain).stdout)
    assert scanned(*cached)[0] == []


def test_a_killed_scan_goes_on_where_it_stopped(job):
    assert scanned(*job[1], fatal="d.jsonl") == (["b.jsonl", "c.jsonl"], "")
    assert scanned(*job[1]) == (["d.jsonl"], run(*job[0]).stdout)


def test_runs_may_share_the_folder(job):
    runs = [subprocess.Popen(command_after("", *job[1]), stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert [each.communicate()[0] for each in runs] == [run(*job[0]).stdout] * 3


def test_the_cache_cannot_lie_in_the_corpus(tmp_path, job):
    assert "inside --corpus" in refusal(*job[0], "--cache", tmp_path / "corpus" / "kept")
