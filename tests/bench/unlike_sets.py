"""How often the texts alone tell two sets apart: GSM8K against its rewordings, and against itself.

python3 tests/bench/unlike_sets.py
"""

import gzip
import json
import random
import sys

from corpora import DATA, ROOT

sys.path.insert(0, str(ROOT / "scripts"))

from eval_audit.measure.model.text_difference import text_difference

RUNS = 100


def questions(name):
    with gzip.open(DATA / "benchmarks" / f"{name}.jsonl.gz") as lines:
        texts = [row.get("question") or row["text"] for row in map(json.loads, lines)]
    # The rewordings' labels would give them away.
    return [text.removeprefix("Question: ").partition("\nAnswer:")[0].strip() for text in texts]


def main():
    test, train, reworded = map(questions, ("gsm8k_test", "gsm8k_train", "gsm8k_test_reworded"))
    rng = random.Random(0)
    print("| Items a set | Other test questions | Training questions | Rewordings |\n|--:|--:|--:|--:|")
    for size in (20, 50, 100, 300):
        told = [0, 0, 0]
        for _ in range(RUNS):
            dealt = rng.sample(test, 2 * size)
            for at, fresh in enumerate((dealt[size:], rng.sample(train, size), rng.sample(reworded, size))):
                told[at] += text_difference(dealt[:size], fresh, 0)["differs"]
        print(f"| {size} | " + " | ".join(f"{count / RUNS:.0%}" for count in told) + " |", flush=True)


if __name__ == "__main__":
    main()
