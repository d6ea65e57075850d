"""The example that runs a scan on Dask."""

import os
import subprocess
import sys

import pytest

from corpus_cases import OTHER, benchmark, files_in, jsonl, mixed_corpus, put
from support import ROOT, Q, run


def test_dask_gives_the_same_report_after_losing_a_worker(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.syspath_prepend(ROOT / "examples")
    import scan_with_dask

    mark = tmp_path / "lost"

    class DieInMidRun(distributed.WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "memory":  # a shard is done, and nobody else has it
                try:
                    mark.touch(exist_ok=False)
                except FileExistsError:
                    return
                os._exit(1)

    items, corpus = mixed_corpus(tmp_path)
    arguments = ["--benchmark", str(items), "--corpus", str(corpus), "--exact-only"]
    with scan_with_dask.local_cluster(2) as cluster, distributed.Client(cluster) as client:
        assert cluster.scheduler_address.startswith("tcp://127.0.0.1:")
        assert cluster.scheduler.http_server.address == "127.0.0.1"
        client.register_plugin(DieInMidRun())
        status, text = scan_with_dask.scan(client, 4, arguments)
        with pytest.raises(RuntimeError, match="nowhere"):
            scan_with_dask.scan(client, 2, [*arguments, "--corpus", str(tmp_path / "nowhere")])
    assert mark.exists()
    assert (status, text) == ("review", run(*arguments).stdout)


def test_the_dask_example_as_a_command(tmp_path):
    pytest.importorskip("distributed")
    arguments = ["--benchmark", benchmark(tmp_path), "--corpus", put(tmp_path / "c.jsonl", jsonl(OTHER, Q))]
    saved = tmp_path / "report.json"
    command = [sys.executable, ROOT / "examples/scan_with_dask.py", "--shards", "2", "--", *arguments]
    done = subprocess.run([*command, "--output", saved], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout) == (1, run(*arguments).stdout), done.stderr
    assert saved.read_text() == done.stdout


def test_the_dask_example_cleans_and_scores_as_one_run_does(tmp_path):
    pytest.importorskip("distributed")
    examples, out = ROOT / "examples", tmp_path / "out"
    arguments = [
        "--benchmark",
        examples / "benchmark.jsonl",
        "--corpus",
        examples / "corpus",
        "--fail-on",
        "leaks",
    ]
    arguments += ["--scores", examples / "scores.csv", "--clean-output", out, "--format", "markdown"]
    command = [sys.executable, examples / "scan_with_dask.py", "--shards", "3", "--", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    out.rename(tmp_path / "by_dask")
    assert (done.returncode, done.stdout) == run(*arguments)[:2], done.stderr
    assert files_in(tmp_path / "by_dask") == files_in(out)
