"""Fits the weights of the rewording score, on the tuning half of the items only. Needs NumPy.

python3 tests/bench/fit_rewording.py --work DIR
"""

import json
import sys

import numpy

from corpora import ROOT, benchmark_rows, bulk, read
from planting import Planter, gsm8k_rewordings, is_tuning, mmlu_rewordings
from tools import options

sys.path.insert(0, str(ROOT / "scripts"))

from eval_audit.evidence import Benchmark, Item
from eval_audit.measure.overlap.near import finder, likeness
from eval_audit.measure.overlap.near.verdict import is_edited
from eval_audit.measure.overlap.prepared import PreparedItems
from eval_audit.measure.overlap.targets import Rules
from eval_audit.words.normaliser import words_of

UNRELATED_WEIGHT = 0.5


def searcher(rows):
    """A function that gives the item and likeness of every lead in a text."""
    items = [
        Item(str(at), "", row["question"], choices=tuple(row.get("choices", ())))
        for at, row in enumerate(rows)
    ]
    near = finder.NearFinder(PreparedItems(Benchmark(items, [], []), Rules(8, 0.15)), range(len(items)))

    def search(text):
        words, found = words_of(text), []
        for item, terms, _ in near.surroundings(words, near.leads(b" ".join(words)).get(0, [])):
            measured = (likeness.measure(profile, terms) for profile in near.profiles.versions(item))
            found += [(item, each) for each in measured if each]
        return found

    return search


def examples(work):
    """For each benchmark: the best likeness of each rewording, and those of text that is no copy."""
    shards = sorted(bulk(work).iterdir())
    unrelated = [json.loads(line)["text"] for path in shards for line in read(path).split("\n") if line]
    train = [f"{row['question']}\n{row['answer']}" for row in benchmark_rows("gsm8k_train")]
    planter, sets = Planter(1), {}
    for name, rewordings, others in (("gsm8k", gsm8k_rewordings(), train), ("mmlu", mmlu_rewordings(), [])):
        search = searcher(benchmark_rows(f"{name}_test"))
        copies = [
            (item, [found for hit, found in search(row["text"]) if hit == item])
            for item, row in zip(rewordings, planter.rows(rewordings.values()))
        ]
        sets[name] = (
            copies,
            [hit for text in others for hit in search(text)],
            [hit for text in unrelated for hit in search(text)],
        )
    return sets


def fit(sets):
    """Ridge logistic regression by Newton's method. Edited copies are another rule's business."""
    cases = []
    for copies, siblings, unrelated in sets.values():
        cases += [(max(found), 1, 1) for item, found in copies if found and is_tuning(item)]
        for weight, others in ((1, siblings), (UNRELATED_WEIGHT, unrelated)):
            cases += [
                (found, 0, weight) for item, found in others if is_tuning(item) and not is_edited(found)
            ]
    x = numpy.array([[*found[:-2], 1] for found, _, _ in cases])
    y, weight = numpy.array([case[1:] for case in cases]).T
    ridge, beta = numpy.diag([0.05] * (x.shape[1] - 1) + [0]), numpy.zeros(x.shape[1])
    for _ in range(50):
        p = 1 / (1 + numpy.exp(-x @ beta))
        beta += numpy.linalg.solve(
            (x.T * weight * p * (1 - p)) @ x + ridge, x.T @ (weight * (y - p)) - ridge @ beta
        )
    return beta[:-1].round(1), -beta[-1]


def main():
    sets = examples(options(__doc__).parse_args().work)
    weights, even_odds = fit(sets)
    print("weights", dict(zip(likeness.Likeness._fields, weights.tolist())))
    for threshold in numpy.round(even_odds + numpy.arange(-1.5, 1, 0.25), 1):

        def flagged(found, threshold=threshold):
            return is_edited(found) or weights @ found[:-2] > threshold

        print(f"threshold {threshold}", end="")
        for name, (copies, *others) in sets.items():
            recall = numpy.mean([any(map(flagged, found)) for item, found in copies if is_tuning(item)])
            alarms = [
                len({item for item, found in hits if is_tuning(item) and flagged(found)}) for hits in others
            ]
            print(f" | {name}: {recall:.1%} found, {alarms[0]} by train, {alarms[1]} by unrelated", end="")
        print()


if __name__ == "__main__":
    main()
