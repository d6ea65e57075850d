"""Start-up time, and a long excerpt against the usual dynamic programme. Whole processes, best of several.

python3 tests/bench/audit_speed.py
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from corpora import ROOT
from tools import CHECK, timed

WORD_BY_WORD = """
import json, sys
[sample] = json.load(open(sys.argv[1]))["samples"]
item, excerpt = sample["evalText"].split(), sample["referenceCorpusExcerpt"].split()
longest, above = 0, [0] * (len(excerpt) + 1)
for word in item:
    row = [0] * (len(excerpt) + 1)
    for at, other in enumerate(excerpt):
        if word == other:
            row[at + 1] = above[at] + 1
            longest = max(longest, row[at + 1])
    above = row
print(longest)
"""


def best(runs, *arguments):
    return min(timed(sys.executable, *arguments, codes=(0, 1)) for _ in range(runs))


def main():
    example, empty = best(30, CHECK, ROOT / "examples" / "synthetic.json"), best(30, "-c", "pass")
    print(f"bundled example: {1000 * (example.seconds - empty.seconds):.0f} ms more than `python3 -c pass`")
    rng = random.Random(0)
    varied = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(2, 9))) for _ in range(5000)]
    for name, vocabulary in (
        ("varied", varied),
        ("three words", ["red", "green", "blue"]),
        ("one word", ["red"]),
    ):
        for scale in (1, 10):
            item, excerpt = (" ".join(rng.choices(vocabulary, k=words * scale)) for words in (2000, 40_000))
            sample = {"id": "a", "evalText": item, "referenceCorpusExcerpt": excerpt}
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "audit.json")
                path.write_text(json.dumps({"evalSuite": "s", "version": "1", "samples": [sample]}))
                run = best(5, CHECK, path)
                line = f"{name}, {2000 * scale:,} against {40_000 * scale:,} words: {run.seconds:.3f} s"
                if scale == 1:
                    table = best(1, "-c", WORD_BY_WORD, path)
                    [found] = json.loads(run.output)["auditedSamples"]
                    assert found["longestVerbatimSequence"] == int(table.output)
                    line += (
                        f"; every pair of words {table.seconds:.1f} s, "
                        f"{table.seconds / run.seconds:.0f} times"
                    )
            print(line, flush=True)


if __name__ == "__main__":
    main()
