"""Recall and false alarms, on planted copies and on real pairs, for this scanner and its peers.

    python3 tests/bench/detection.py --work DIR [--peers VENV]

Recall is counted on the half of the items that no weight or limit was tuned on.
"""

import json
import shutil

from corpora import DATA, benchmark_rows, bulk, rows_in, write_rows
from planting import Planter, edited, gsm8k_rewordings, is_tuning, mmlu_rewordings, renumbered, with_choices
from tools import corpus_assay, decon, options, ours


def samples(work, items, corpus, *flags):
    benchmark = write_rows(work / "detection" / "benchmark.jsonl", items)
    return json.loads(ours(benchmark, corpus, *flags).output)["auditedSamples"]


def flagged(found):
    return {at for at, sample in enumerate(found) if sample["state"] in ("leaked", "suspect")}


def code_items():
    rows = benchmark_rows("humaneval")
    return [{"question": row["prompt"], "answer": row["canonical_solution"]} for row in rows]


def chinese_items():
    return [{"question": row["text"], "answer": ""} for row in benchmark_rows("mmlu_sociology_chinese")]


def plantings(planter, half):
    """Each case's name, its benchmark, and the planted text by item."""
    rng, words = planter.rng, planter.vocabulary
    gsm8k, mmlu = benchmark_rows("gsm8k_test"), benchmark_rows("mmlu_test")
    code, chinese = code_items(), chinese_items()

    def each(items, change, among=None):
        return items, {at: change(items[at]) for at in among or range(len(items)) if half(at)}

    def characters_edited(item):
        return edited(
            " ".join(item["question"]), 0.1, rng, "".join(row["question"] for row in chinese)
        ).replace(" ", "")

    reworded = {at: text for at, text in gsm8k_rewordings().items() if half(at)}
    few = list(reworded)[:20]
    short = [at for at, item in enumerate(mmlu) if len(item["question"].split()) < 8]
    others = rng.sample(range(len(mmlu)), 1000)
    mmlu_reworded = {at: text for at, text in mmlu_rewordings().items() if half(at)}
    return {
        "GSM8K verbatim, no answer": each(gsm8k, lambda item: item["question"]),
        "GSM8K verbatim, with answer": each(gsm8k, lambda item: f"{item['question']}\n{item['answer']}"),
        "GSM8K, 10% of words edited": each(gsm8k, lambda item: edited(item["question"], 0.1, rng, words)),
        "GSM8K, 20% of words edited": each(gsm8k, lambda item: edited(item["question"], 0.2, rng, words)),
        "GSM8K, names and numbers changed": each(gsm8k, lambda item: renumbered(item["question"], rng)),
        "GSM8K reworded": (gsm8k, reworded),
        "GSM8K reworded, with answer": (
            gsm8k,
            {at: f"{text}\n{gsm8k[at]['answer']}" for at, text in reworded.items()},
        ),
        "GSM8K reworded, benchmark of 20": (
            [gsm8k[at] for at in few],
            dict(enumerate(map(reworded.get, few))),
        ),
        "MMLU, choices relabelled and reordered": each(mmlu, lambda item: with_choices(item, rng), others),
        "MMLU, the same, question under 8 words": each(mmlu, lambda item: with_choices(item, rng), short),
        "MMLU reworded, with choices": (
            mmlu,
            {at: with_choices(mmlu[at] | {"question": text}, rng) for at, text in mmlu_reworded.items()},
        ),
        "MMLU reworded, question alone": (mmlu, mmlu_reworded),
        "HumanEval, 20% of words edited": each(code, lambda item: edited(item["question"], 0.2, rng, words)),
        "Chinese, 10% of characters edited": each(chinese, characters_edited),
    }


def main():
    parser = options(__doc__)
    parser.add_argument("--tuning", action="store_true", help="count recall on the tuning half instead")
    parser.add_argument("--only", choices=["planted", "unrelated", "ground"], help="print one table")
    flags = parser.parse_args()
    work = flags.work

    def verdicts(items, corpus, with_answers=True):
        found = [flagged(samples(work, items, corpus)), flagged(samples(work, items, corpus, "--exact-only"))]
        # decon flags no question without its answer, so the peers get none where none is planted.
        known = items if with_answers else [{"question": item["question"], "answer": ""} for item in items]
        return found + [
            peer(flags.peers, work, known, corpus)[1] for peer in (decon, corpus_assay) if flags.peers
        ]

    heading = "| default | --exact-only |" + " decon | corpus-assay |" * bool(flags.peers)
    folder = work / "detection" / "corpus"
    shutil.rmtree(folder, ignore_errors=True)
    tables = {
        "planted": ("Planted as | n", planted_rows(verdicts, folder, flags.tuning)),
        "unrelated": ("Items flagged", unrelated_rows(verdicts, folder, bulk(work))),
        "ground": ("Pairs | n", ground_rows(verdicts, folder)),
    }
    for name, (title, rows) in tables.items():
        if flags.only in (None, name):
            print(f"\n| {title} {heading}")
            for cells in rows:
                print(f"| {' | '.join(map(str, cells))} |", flush=True)


def planted_rows(verdicts, folder, tuning):
    planter = Planter(2)
    for name, (items, copies) in plantings(planter, lambda at: is_tuning(at) == tuning).items():
        write_rows(folder / "rows.jsonl", planter.rows(copies.values()))
        with_answers = "with answer" in name or ("choices" in items[0] and "alone" not in name)
        found = verdicts(items, folder, with_answers)
        yield name, len(copies), *(f"{len(each & copies.keys()) / len(copies):.1%}" for each in found)


def unrelated_rows(verdicts, folder, text):
    train = ({"text": f"{row['question']}\n{row['answer']}"} for row in benchmark_rows("gsm8k_train"))
    write_rows(folder / "rows.jsonl", train)
    gsm8k = benchmark_rows("gsm8k_test")
    for name, items, corpus in (
        ("GSM8K by its train split", gsm8k, folder),
        ("GSM8K by unrelated text", gsm8k, text),
        ("MMLU by unrelated text", benchmark_rows("mmlu_test"), text),
        ("HumanEval by unrelated text", code_items(), text),
        ("Chinese by unrelated text", chinese_items(), text),
    ):
        yield f"{name}, of {len(items):,}", *map(len, verdicts(items, corpus))


def ground_rows(verdicts, folder):
    """By kind of pair: the copies that are flagged or, where there are none, the other items."""
    for kind in ("apart", "exact", "solution", "near", "deep-humaneval", "deep-mmlu"):
        counts = []
        for pair in sorted((DATA / "ground").glob(f"{kind}-*")):
            truth, items = (
                json.loads((pair / "truth.json").read_bytes()),
                rows_in(pair / "benchmark.jsonl.gz"),
            )
            if pair.name != "apart-bbh":  # puzzles from one generator are fair suspects
                write_rows(folder / "rows.jsonl", rows_in(pair / "corpus.jsonl.gz"))
                ids = truth["copied"] or {item["id"] for item in items} - set(truth["unsure"])
                counted = {at for at, item in enumerate(items) if item["id"] in ids}
                counts.append([len(counted), *(len(found & counted) for found in verdicts(items, folder))])
        yield kind, *map(sum, zip(*counts))


if __name__ == "__main__":
    main()
