"""Worker processes: the same report from any number, and a clean stop."""

import json
import os
import random
import re
import signal
import subprocess
from pathlib import Path

import pytest

from corpus_cases import (
    GUID,
    MIB,
    benchmark,
    command_after,
    filler,
    jsonl,
    mixed_corpus,
    put,
    run_after,
    sentence,
)
from eval_audit.scan.cores import usable_cores
from support import Q, run, run_process

NO_POOL = "sys.modules['multiprocessing'] = None"
BLOCK = (jsonl(filler(1000)) * (MIB // 1000)).encode()


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    items, corpus = mixed_corpus(tmp_path_factory.mktemp("job"))
    arguments = ["--benchmark", items, "--corpus", corpus, "--canary", GUID]
    expected = run(*arguments, "--workers", 1).stdout
    assert json.loads(expected)["summary"]["leaked"] > 10
    return arguments, expected


@pytest.mark.parametrize(("method", "workers"), [("fork", 2), ("fork", 5), ("spawn", 3)])
def test_the_same_bytes_for_any_workers(job, method, workers):
    arguments, expected = job
    setup = f"import multiprocessing; multiprocessing.set_start_method({method!r})"
    done = run_after(setup, *arguments, "--workers", workers)
    assert (done.stdout, done.stderr) == (expected, "")


def test_thousands_of_leaked_items_all_come_back_from_the_workers(tmp_path):
    questions = [
        f"Crate {at} holds {at + 7} plums of grade {at * 3} for pier {at * 5} today" for at in range(2500)
    ]
    items = benchmark(tmp_path, [{"question": question} for question in questions])
    corpus = put(tmp_path / "c.jsonl", (jsonl(*questions).encode() + BLOCK * 3) * 2)
    one, two = (run("--benchmark", items, "--corpus", corpus, "--exact-only", "--workers", n) for n in (1, 2))
    assert one == two
    assert [sample["leakingDocuments"] for sample in json.loads(two.stdout)["auditedSamples"]] == [2] * 2500


def test_a_large_benchmark_of_every_shape_gives_the_same_bytes_for_any_workers(tmp_path):
    draw = random.Random(5)
    passages = ["", "", sentence(draw, 40), sentence(draw, 40)]
    rows = [
        {
            "passage": draw.choice(passages),
            "question": f"What is {sentence(draw, draw.choice([3, 20]) if at % 250 else 1500)}?",
            "choices": [sentence(draw, 2) for _ in range(4 * (at % 2))],
            "answer": sentence(draw, draw.choice([2, 30])),
        }
        for at in range(1500)
    ]
    copies = [
        [row, row["answer"], row["question"].replace(" ", " very ", 9)][at % 3]
        for at, row in enumerate(rows[::25])
    ]
    corpus = put(
        tmp_path / "c.jsonl", jsonl(*copies[::2]).encode() + BLOCK * 5 + jsonl(*copies[1::2]).encode()
    )
    arguments = ["--benchmark", benchmark(tmp_path, rows), "--corpus", corpus, "--workers"]
    one, three = (run_process(*arguments, workers).stdout for workers in (1, 3))
    assert one == three
    assert {"verbatim", "solution", "edited"} <= {
        row["matchKind"] for row in json.loads(one)["auditedSamples"]
    }


def test_a_pipe_gives_the_same_bytes_for_any_workers(tmp_path):
    arguments = ["--benchmark", benchmark(tmp_path), "--corpus", "-", "--exact-only", "--workers"]
    one, two = (run(*arguments, workers, stdin=(BLOCK + jsonl(Q).encode()) * 5) for workers in (1, 2))
    assert one == two
    assert json.loads(one.stdout)["corpusScan"]["leakingDocuments"] == 5


def test_only_a_large_job_starts_a_pool(tmp_path, job):
    small = ["--benchmark", benchmark(tmp_path), "--corpus", put(tmp_path / "c.jsonl", jsonl(Q))]
    assert run_after(NO_POOL, *small, "--workers", 4).returncode == 1
    assert "multiprocessing" in json.loads(run_after(NO_POOL, *job[0], "--workers", 4).stdout)["error"]


@pytest.fixture
def running(tmp_path):
    """A scan that is under way and waits for more input, and its workers."""
    if not Path(f"/proc/self/task/{os.getpid()}/children").exists():
        pytest.skip("needs /proc to find the workers")
    arguments = ["--benchmark", benchmark(tmp_path), "--corpus", "-", "--exact-only", "--workers", 2]
    setup = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command_after(setup, *arguments), start_new_session=True, **pipes) as process:
        process.stdin.write(BLOCK * 9)
        process.stdin.flush()
        workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        assert len(workers) == 2
        yield process, list(map(int, workers))
        process.kill()


# Workers hold the parent's standard output, so `communicate` returns only once all of them have ended.


def test_ctrl_c_stops_every_worker(running):
    process, _ = running
    os.killpg(process.pid, signal.SIGINT)
    process.wait(60)
    stdout, stderr = process.communicate(timeout=60)
    assert (process.returncode, json.loads(stdout)["error"], stderr) == (2, "interrupted", b"")


def test_a_killed_worker_is_a_failure(running):
    process, workers = running
    os.kill(workers[0], signal.SIGKILL)
    stdout, stderr = process.communicate(timeout=60)
    assert (process.returncode, stderr) == (2, b"")
    assert "a worker process died" in json.loads(stdout)["error"]


def test_workers_end_with_a_killed_parent(running):
    process, _ = running
    process.kill()
    assert process.communicate(timeout=60) == (b"", b"")


def test_progress_goes_to_a_terminal(tmp_path):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    arguments = ["--benchmark", benchmark(tmp_path), "--corpus", put(tmp_path / "c.jsonl", BLOCK * 2)]
    clock = "import itertools, time; time.monotonic = itertools.count().__next__"
    done = subprocess.run(
        command_after(clock, *arguments), stdout=subprocess.PIPE, stderr=theirs, timeout=300
    )
    os.write(theirs, b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert re.match(rb"\rscanned 1 MB at 1\.0 MB/s, 5\d%, 0:01 left", shown)
    assert shown.endswith(b" " * 70 + b"\r$")
    assert json.loads(done.stdout)["status"] == "pass"


@pytest.mark.parametrize(
    ("files", "most"),
    [
        ({"cpu.max": "50000 100000\n"}, 1),
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "max 100000\n"}, 64),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_default_workers_respect_a_containers_quota(tmp_path, monkeypatch, files, most):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    for name, text in files.items():
        put(tmp_path / name, text)
    assert usable_cores(str(tmp_path)) == most
