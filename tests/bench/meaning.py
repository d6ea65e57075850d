"""How often examples/search_by_meaning.py has the true copy among an item's three passages.

python3 tests/bench/meaning.py FOLDER... [--model NAME]

Each folder has benchmark.jsonl.gz, corpus.jsonl.gz and truth.json, whose `copied` maps ids to lines.
"""

import argparse
import json
import runpy
import tempfile
import time
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "examples" / "search_by_meaning.py"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    options, others = parser.parse_known_args()
    search = runpy.run_path(str(SCRIPT))["main"]
    for folder in options.folders:
        with tempfile.TemporaryDirectory() as work:
            output, started = Path(work, "review.jsonl"), time.monotonic()
            inputs = "--benchmark", folder / "benchmark.jsonl.gz", "--corpus", folder / "corpus.jsonl.gz"
            search([*map(str, inputs), "--output", str(output), *others])
            found = {(row["id"], row["line"]) for row in map(json.loads, output.read_bytes().splitlines())}
        copied = json.loads((folder / "truth.json").read_bytes())["copied"].items()
        print(f"{folder.name}: {len(found & copied)} of {len(copied)} in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
