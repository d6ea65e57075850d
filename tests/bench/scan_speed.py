"""Throughput beside decon, and on the corpora that are hardest for this scanner.

python3 tests/bench/scan_speed.py --work DIR --peers VENV
python3 tests/bench/scan_speed.py --work DIR --shapes
"""

import gzip
import json
import random
import shutil
import sys
import sysconfig
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from corpora import DATA, ROOT, benchmark_rows, bulk, read, rows_in, rows_of, write_rows
from tools import decon, options, ours

sys.path.insert(0, str(ROOT / "scripts"))

from eval_audit import Matcher

BENCHMARKS = {"GSM8K": "gsm8k_test", "MMLU": "mmlu_test"}
SUITE_NAMES = "gsm8k math500 mmlu mmlu_pro humaneval mbpp ifeval arc_foundry arenahard01 cruxeval drop_v0_dev"
SUITE = [*(DATA / "suite" / f"{name}.jsonl.gz" for name in SUITE_NAMES.split()), DATA / "suite" / "bbh"]
SHAPE_BYTES = 40_000_000


def path_of(name):
    return DATA / "benchmarks" / f"{BENCHMARKS[name]}.jsonl.gz"


def repeated_chat(work):
    """Questions and answers close to the benchmarks' subjects, where many places need a close look."""
    folder = work / "chat"
    if not folder.exists():
        rows = rows_in(DATA / "ground" / "apart-mmlu-chat" / "corpus.jsonl.gz")
        for shard in range(16):
            write_rows(folder / f"{shard:02}.jsonl", rows[shard % 2 :: 2])
    return folder


def items_of(paths):
    """As this project reads them, for the peers."""
    return [
        {
            "benchmark": item.benchmark,
            "question": item.question,
            "passage": item.passage or None,
            "answer": item.answer or "",
        }
        for item in Matcher(paths).benchmark.items
    ]


def beside_decon(work, corpus, peers, repeats):
    size = sum(path.stat().st_size for path in corpus.iterdir()) / 1e6
    print(f"{corpus.name}, {size:.0f} MB, median of {repeats}")
    print("| Benchmarks | Tool | Seconds | MB/s | Times decon | Peak MB |")
    for name, paths in {"suite": SUITE, "GSM8K": SUITE[:1]}.items():
        items, runs = items_of(paths), {}
        for _ in range(repeats):
            runs.setdefault("default", []).append(ours(paths, corpus))
            runs.setdefault("--exact-only", []).append(ours(paths, corpus, "--exact-only"))
            runs.setdefault("decon", []).append(decon(peers, work, items, corpus)[0])
        seconds = {tool: median(run.seconds for run in timings) for tool, timings in runs.items()}
        for tool, taken in seconds.items():
            peak = max(run.megabytes for run in runs[tool])
            speed = f"{size / taken:.0f} | {seconds['decon'] / taken:.1f}"
            print(f"| {name} | {tool} | {taken:.1f} | {speed} | {peak:.0f} |", flush=True)


def large_benchmarks(work):
    """Memory with many items and workers, and with long items."""
    rng, folder = random.Random(0), work / "large benchmarks"
    prose = [
        row["text"]
        for path in sorted(bulk(work).iterdir())
        for row in rows_in(path)
        if row["source"] == "dictionary"
    ]
    entries = " ".join(prose).split()
    items = items_of(SUITE)
    # Each further copy of the suite has its words in another order, so that it shares no run with the first.
    more = [
        " ".join(rng.sample(own := item["question"].split(), len(own)))
        for item in (items * 3)[: 150_000 - len(items)]
    ]
    many = write_rows(folder / "many.jsonl", ({"question": text or "none"} for text in more))
    long = write_rows(
        folder / "long.jsonl",
        ({"question": " ".join(entries[at * 5000 : (at + 1) * 5000])} for at in range(1000)),
    )
    print("| Benchmarks | Seconds | Peak MB |")
    for name, paths, workers in (
        ("150,000 items, 16 workers", [*SUITE, many], 16),
        ("1,000 items of 5,000 words", long, 2),
    ):
        run = ours(paths, repeated_chat(work), workers=workers)
        print(f"| {name} | {run.seconds:.1f} | {run.megabytes:.0f} |", flush=True)


def enough(texts):
    total = 0
    for text in cycle(texts):
        total += len(text.encode())
        if total > SHAPE_BYTES:
            return
        yield text


def write_shapes(work, folder):
    shards = sorted(bulk(work).iterdir())
    rows = [json.loads(line) for path in shards[:4] for line in read(path).split("\n") if line]
    prose, mmlu = list(enough(row["text"] for row in rows)), benchmark_rows("mmlu_test")
    library = Path(sysconfig.get_path("stdlib"))
    template = next(row["question"] for row in mmlu if "two scenarios" in row["question"]).partition("?")[0]
    leaks = [row["question"] for row in benchmark_rows("gsm8k_test") + mmlu]
    for name, texts in {
        "prose": prose,
        "Chinese": enough(row["text"] for row in rows if row["source"] == "chinese"),
        "code": enough(row for path in sorted(library.glob("*.py")) for row in rows_of(read(path))),
        "very short rows": islice((line for text in prose for line in text.split("\n") if line), 800_000),
        "one row of 40 MB": ["\n".join(prose)],
        "word problems": enough(
            f"{row['question']}\n{row['answer']}" for row in benchmark_rows("gsm8k_train")
        ),
        "all leaks": enough(leaks),
        "a template in every row": (f"{template}? {text}" for text in prose),
    }.items():
        write_rows(folder / name / "rows.jsonl", ({"text": text} for text in texts))
    turns = [
        [{"role": role, "content": text} for role, text in zip(("user", "assistant"), prose[at : at + 2])]
        for at in range(0, len(prose), 2)
    ]
    write_rows(
        folder / "chat rows" / "rows.jsonl", ({"id": at, "messages": pair} for at, pair in enumerate(turns))
    )
    for name, file, data in (
        ("one gzip file", "rows.jsonl.gz", gzip.compress((folder / "prose" / "rows.jsonl").read_bytes(), 6)),
        ("one text file", "all.txt", "\n".join(prose).encode()),
        ("one JSON array", "rows.json", json.dumps([{"text": text} for text in prose]).encode()),
    ):
        (folder / name).mkdir()
        (folder / name / file).write_bytes(data)
    pieces = (text[start : start + 400] for text in cycle(prose) for start in range(0, len(text), 400))
    for at, text in enumerate(islice(pieces, 100_000)):
        path = folder / "100,000 small files" / str(at // 1000) / f"{at}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def shapes(work):
    folder = work / "shapes"
    if not folder.exists():
        write_shapes(work, folder)
    print("| Corpus | MB | GSM8K exact | GSM8K default | MMLU exact | MMLU default | Peak MB |")
    for corpus in sorted(folder.iterdir()):
        ours(path_of("GSM8K"), corpus, "--exact-only")  # fills the file cache
        runs = [
            ours(path_of(name), corpus, *flags) for name in BENCHMARKS for flags in (["--exact-only"], [])
        ]
        size = json.loads(runs[0].output)["corpusScan"]["bytes"] / 1e6
        times = " | ".join(f"{run.seconds:.1f}" for run in runs)
        print(
            f"| {corpus.name} | {size:.0f} | {times} | {max(run.megabytes for run in runs):.0f} |", flush=True
        )


def ten_times(work):
    """Memory and time with MMLU on one file of each layout, at the usual size and at ten times that."""
    print("| Layout | Flags | MB | Seconds | Peak MB |")
    folder = work / "large"
    for name, flags in (("rows.jsonl", []), ("rows.json", ["--exact-only"]), ("all.txt", ["--exact-only"])):
        for times in (1, 10):
            folder.mkdir(exist_ok=True)
            with (folder / name).open("wb") as file:
                file.write(b"[" * (name == "rows.json"))
                for shard in sorted(bulk(work).iterdir()) * times:
                    file.write(shard.read_bytes().replace(b"\n", b",\n" if name == "rows.json" else b"\n"))
                file.write(b"{}]" * (name == "rows.json"))
            run, size = ours(path_of("MMLU"), folder, *flags), (folder / name).stat().st_size / 1e6
            print(
                f"| {name} | {' '.join(flags)} | {size:.0f} | {run.seconds:.1f} | {run.megabytes:.0f} |",
                flush=True,
            )
            shutil.rmtree(folder)


def main():
    parser = options(__doc__)
    parser.add_argument("--shapes", action="store_true", help="time awkward corpora, in seconds")
    parser.add_argument("--ten-times", action="store_true", help=ten_times.__doc__)
    parser.add_argument("--large", action="store_true", help=large_benchmarks.__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    flags = parser.parse_args()
    if flags.peers:
        for corpus in (repeated_chat(flags.work), bulk(flags.work)):
            beside_decon(flags.work, corpus, flags.peers, flags.repeats)
    if flags.large:
        large_benchmarks(flags.work)
    if flags.shapes:
        shapes(flags.work)
    if flags.ten_times:
        ten_times(flags.work)


if __name__ == "__main__":
    main()
