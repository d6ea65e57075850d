"""Running this scanner and its two peers as whole processes, with two workers each."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from corpora import ROOT, write_rows

WORKERS = 2
SECONDS_BETWEEN_LOOKS = 0.25
CHECK = ROOT / "scripts" / "check.py"


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of all its processes together
    output: bytes


def options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--work", type=Path, required=True, help="a folder for corpora, kept between runs")
    parser.add_argument("--peers", type=Path, help="a Python 3.12 venv with decontaminate and corpus-assay")
    return parser


def _family(pid):
    children = (path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(member for own in children for child in own for member in _family(child))]


def _megabytes(pid):
    """Linux's proportional set size counts a page that processes share once in all."""
    try:
        texts = [Path(f"/proc/{member}/smaps_rollup").read_text() for member in _family(pid)]
        return sum(int(re.search(r"Pss: +(\d+)", text)[1]) for text in texts) / 1024
    except OSError, TypeError:  # one has just ended
        return 0


def timed(*command, codes=(0,)):
    with tempfile.TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.STDOUT)
        with ThreadPoolExecutor(1) as pool:
            ended = pool.submit(lambda: (process.wait(), time.perf_counter()))
            while wait([ended], SECONDS_BETWEEN_LOOKS).not_done:
                peak = max(peak, _megabytes(process.pid))
        output.seek(0)
        if process.returncode not in codes:
            sys.exit(f"{command} failed:\n{output.read().decode()[-2000:]}")
        return Timing(ended.result()[1] - started, peak, output.read())


def ours(benchmarks, corpus, *flags, workers=WORKERS):
    paths = benchmarks if isinstance(benchmarks, list) else [benchmarks]
    command = [sys.executable, CHECK, "--benchmark", *paths, "--corpus", corpus, "--workers", workers]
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
            "eval_key": item.get("benchmark", "bench"),
            "eval_instance_index": at,
            "split": "test",
            "fingerprint": str(at),
            "doc_id": at + 1,
        }
        | {"question": item["question"], "passage": item.get("passage"), "answer": _answer(item) or None}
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
