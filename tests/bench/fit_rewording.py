"""Fits the scores for rewordings and for rewritten code, on the tuning half of the items. Needs NumPy.

python3 tests/bench/fit_rewording.py --work DIR
"""

import json
import sys

import numpy

from corpora import DATA, ROOT, benchmark_rows, bulk, rows_in
from planting import Planter, gsm8k_rewordings, is_tuning, mmlu_rewordings
from tools import options

sys.path.insert(0, str(ROOT / "scripts"))

from eval_audit.evidence import Benchmark, Item
from eval_audit.measure.overlap.near.code import CodeLikeness
from eval_audit.measure.overlap.near.finder import NearFinder
from eval_audit.measure.overlap.near.likeness import Likeness
from eval_audit.measure.overlap.near.verdict import could_be_reworded, is_edited, likenesses
from eval_audit.measure.overlap.prepared import PreparedItems
from eval_audit.measure.overlap.targets import Rules
from eval_audit.words.document import Document
from eval_audit.words.normaliser import folded

PAIRS = (
    "apart-ifeval",
    "apart-leetcode",
    "apart-math",
    "apart-mbpp",
    "apart-mmlu-chat",
    "apart-mmlu-textbooks",
)


def searcher(rows, of_code=False):
    """A function that gives the item and likeness of every lead in some texts."""
    items = [
        Item(str(at), "", row["question"], "", tuple(row.get("choices", ())), str(row.get("answer", "")))
        for at, row in enumerate(rows)
    ]
    near = NearFinder(PreparedItems(Benchmark(items, [], []), Rules(8, 0.15)), range(len(items)))

    def measured(item, window):
        if of_code:
            return filter(None, [near.code_likeness(item, window, thorough=True)])
        return likenesses(near.profiles, item, window, thorough=True)

    def search(texts):
        return [
            (item, found)
            for document in map(Document, texts)
            for item, window in near.windows(document, near.leads(folded([document.text])).get(0, []))
            for found in measured(item, window)
        ]

    return search


def by_item(hits, items):
    found = {item: [] for item in items}
    for item, likeness in hits:
        found.get(item, []).append(likeness)
    return found


def examples(work):
    """By name: whether they are copies, and the likenesses that were found for each item."""
    unrelated = [row["text"] for path in sorted(bulk(work).iterdir())[:8] for row in rows_in(path)]
    train = [f"{row['question']}\n{row['answer']}" for row in benchmark_rows("gsm8k_train")]
    planter, sets = Planter(1), {}
    for name, rewordings, others in (("gsm8k", gsm8k_rewordings(), train), ("mmlu", mmlu_rewordings(), [])):
        rows = benchmark_rows(f"{name}_test")
        search = searcher(rows)
        for place, gap in (("on a line", "\n"), ("in a line", " ")):
            planted = zip(rewordings, planter.rows(rewordings.values(), gap))
            hits = [hit for item, row in planted for hit in search([row["text"]]) if hit[0] == item]
            sets[f"{name} reworded {place}"] = True, by_item(hits, rewordings)
        sets[f"{name} by other text"] = False, by_item(search(others + unrelated), range(len(rows)))
    for name in (*PAIRS, "deep-mmlu-question"):
        sets |= ground_examples(name)
    return sets


def ground_examples(name, of_code=False, size=None):
    """With `size`, the benchmark is taken so many items at a time."""
    folder = DATA / "ground" / name
    rows, truth = rows_in(folder / "benchmark.jsonl.gz"), json.loads((folder / "truth.json").read_bytes())
    texts, size = [row["text"] for row in rows_in(folder / "corpus.jsonl.gz")], size or len(rows)
    copies, others = [], []
    for first in range(0, len(rows), size):
        search = searcher(rows[first : first + size], of_code)
        for line, text in enumerate(texts, 1):
            for item, found in search([text]):
                is_copy = truth["copied"].get(rows[first + item]["id"]) == line
                (copies if is_copy else others).append((first + item, found))
    name, every = name + f" by {size}" * (size < len(rows)), set(range(len(rows)))
    twins = {at for at in every if rows[at]["id"] in truth["unsure"]}
    sets = {f"{name}, copies": (True, by_item(copies, every))} if copies else {}
    # The other half of these questions is in the corpus too, with many twins and no labels.
    if name != "deep-mmlu-question":
        sets[f"{name}, others"] = False, by_item(others, every - twins)
    if twins and "mmlu" not in name:
        sets[f"{name}, twins"] = True, by_item(others, twins)
    return sets


def code_examples():
    names = ("deep-humaneval-c", "deep-humaneval-js", "deep-humaneval-python", "apart-mbpp", "apart-leetcode")
    found = (ground_examples(name, True, size) for name in names for size in (None, 10))
    return {name: examples for sets in found for name, examples in sets.items()}


def fit(cases):
    """Ridge logistic regression by Newton's method."""
    x, y = numpy.array([[*found, 1] for found, _ in cases]), numpy.array([case[1] for case in cases])
    ridge, beta = numpy.diag([0.05] * (x.shape[1] - 1) + [0]), numpy.zeros(x.shape[1])
    for _ in range(50):
        p = 1 / (1 + numpy.exp(-x @ beta))
        beta += numpy.linalg.solve((x.T * p * (1 - p)) @ x + ridge, x.T @ (y - p) - ridge @ beta)
    return beta[:-1].round(1), -beta[-1]


def show(sets, names, is_eligible=bool, is_sure=lambda found: False):
    """What `is_sure` is another rule's business."""
    cases = []
    for are_copies, items in sets.values():
        for item, found in items.items():
            measures = [each[: len(names)] for each in found if is_eligible(each)]
            if measures and is_tuning(item) and not any(map(is_sure, found)):
                cases += [(max(measures), 1)] if are_copies else [(each, 0) for each in measures]
    weights, even_odds = fit(cases)
    print("weights", dict(zip(names, weights.tolist())))
    thresholds = numpy.round(even_odds + numpy.arange(-0.9, 1.5, 0.3), 1)
    print(f"{'items flagged, tuning + held out':44}", *(f"{threshold:>8}" for threshold in thresholds))

    def score(found):
        return 1000 if is_sure(found) else weights @ found[: len(names)] if is_eligible(found) else -1000

    for name, (_, items) in sets.items():
        best = {item: max(map(score, found), default=-1000) for item, found in items.items()}
        flagged = [[is_tuning(item) for item in best if best[item] > least] for least in thresholds]
        counts = (f"{sum(each)}+{each.count(False)}" for each in flagged)
        print(f"{f'{name} ({len(items)})':44}", *(f"{count:>8}" for count in counts))


if __name__ == "__main__":
    show(examples(options(__doc__).parse_args().work), Likeness._fields[:-2], could_be_reworded, is_edited)
    show(code_examples(), CodeLikeness._fields)
