"""Matcher.match_batch beside the command on one worker. Both times include indexing the benchmark.

python3 tests/bench/python_speed.py --work DIR
"""

import sys

from corpora import ROOT
from scan_speed import BENCHMARKS, path_of, write_shapes
from tools import CHECK, options, timed

SHAPES = ("prose", "chat rows", "very short rows", "word problems")

# Rows are parsed inside the timing, as the command must parse them, and the garbage collector stays on.
CALLER = """
import json, sys
from itertools import islice
scripts, benchmark, corpus, size, *exact = sys.argv[1:]
sys.dont_write_bytecode = True
sys.path.insert(0, scripts)
from eval_audit import Matcher
matcher = Matcher(benchmark, exact_only=bool(exact))
with open(corpus, encoding="utf-8") as lines:
    while batch := list(islice(lines, int(size))):
        matcher.match_batch(json.loads(f"[{','.join(batch)}]"))
"""


def main():
    parser = options(__doc__)
    parser.add_argument("--batch", type=int, default=1000, help="rows in a call")
    flags = parser.parse_args()
    folder = flags.work / "shapes"
    if not folder.exists():
        write_shapes(flags.work, folder)
    print("| Rows | GSM8K exact | GSM8K default | MMLU exact | MMLU default |")
    for shape in SHAPES:
        corpus, shares = folder / shape / "rows.jsonl", []
        for benchmark in map(path_of, BENCHMARKS):
            for exact in (["--exact-only"], []):
                command = [CHECK, "--benchmark", benchmark, "--corpus", corpus, "--workers", 1, *exact]
                caller = ["-c", CALLER, ROOT / "scripts", benchmark, corpus, flags.batch, *exact]
                runs = [
                    [
                        timed(sys.executable, *run, codes=codes).seconds
                        for run, codes in ((command, (0, 1)), (caller, (0,)))
                    ]
                    for _ in range(3)
                ]
                whole, batched = map(min, zip(*runs))
                shares.append(f"{whole / batched:.0%}")
        print(f"| {shape} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
