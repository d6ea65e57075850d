"""Running this scanner and its two peers as whole processes, with two workers each."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from corpora import ROOT, write_rows

WORKERS = 2
CHECK = ROOT / "scripts" / "check.py"


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    output: bytes


def options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--work", type=Path, required=True, help="a folder for corpora, kept between runs")
    parser.add_argument("--peers", type=Path, help="a Python 3.12 venv with decontaminate and corpus-assay")
    return parser


# A child starts with its parent's peak memory, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stderr=subprocess.STDOUT)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, usage.ru_maxrss / 1024, file=sys.stderr)
sys.exit(code)
"""


def timed(*command, codes=(0,)):
    done = subprocess.run([sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True)
    if done.returncode not in codes:
        sys.exit(f"{command} failed:\n{done.stdout.decode()[-2000:]}")
    return Timing(*map(float, done.stderr.split()), done.stdout)


def ours(benchmark, corpus, *flags):
    command = [sys.executable, CHECK, "--benchmark", benchmark, "--corpus", corpus, "--workers", WORKERS]
    return timed(*command, *flags, codes=(0, 1))


def _fresh(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def _answer(item):
    answer = item.get("answer", "")
    return item["choices"][answer] if isinstance(answer, int) else answer


def _rows_in(folder, pattern):
    return [json.loads(line) for path in folder.rglob(pattern) for line in path.read_bytes().splitlines()]


def decon(peers, work, items, corpus):
    """The timing with its default settings, and the items that it flags."""
    folder = _fresh(work / "decon")
    references = (
        {
            "eval_key": "bench",
            "eval_instance_index": at,
            "split": "test",
            "fingerprint": str(at),
            "doc_id": at + 1,
        }
        | {"question": item["question"], "answer": _answer(item) or None}
        for at, item in enumerate(items)
    )
    write_rows(folder / "evals" / "bench.jsonl", references)
    script = f"import decon, sys; decon.detect(decon.Config(*sys.argv[1:], worker_threads={WORKERS}))"
    timing = timed(peers / "bin" / "python", "-c", script, corpus, folder / "evals", folder / "out")
    return timing, {row["eval_instance_index"] for row in _rows_in(folder / "out", "*.jsonl")}


def corpus_assay(peers, work, items, corpus):
    """The same. Its index is built first, outside the timing."""
    folder = _fresh(work / "assay")
    rows = write_rows(
        folder / "bench.jsonl", ({"question": i["question"], "answer": _answer(i)} for i in items)
    )
    benchmark = {"name": "bench", "dataset": "json", "data_files": {"test": str(rows)}, "splits": ["test"]}
    config = folder / "config.yaml"
    config.write_text(json.dumps({"benchmarks": [benchmark | {"fields": ["question", "answer"]}]}))
    program, index = peers / "bin" / "corpus-assay", folder / "bench.native"
    offline = ["env", "HF_HUB_OFFLINE=1", "HF_DATASETS_OFFLINE=1", f"HF_HOME={folder}", program]
    timed(*offline, "build-index", "--config", config, "--out-index", index, "--allow-unpinned")
    scan = [
        "--input",
        corpus,
        "--out-dir",
        folder / "out",
        "--workers",
        WORKERS,
        "--max-return-records",
        10**6,
    ]
    timing = timed(*offline, "scan", "--config", config, "--index", index, *scan)
    return timing, {
        hit["item_id"] for row in _rows_in(folder / "out", "*.ndjson") for hit in row["item_hits"]
    }
