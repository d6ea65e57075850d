"""Edited, renumbered and reworded copies, through the command."""

import gzip
import json
import random
from itertools import product

import pytest

from eval_audit.evidence import Benchmark, Item
from eval_audit.measure.overlap.near.likeness import at_best, common_subsequence, measure
from eval_audit.measure.overlap.near.profiles import Profiles
from eval_audit.measure.overlap.near.verdict import REWORDING_WEIGHTS, is_edited
from eval_audit.measure.overlap.prepared import PreparedItems
from eval_audit.measure.overlap.targets import Rules
from eval_audit.measure.overlap.terms import terms_in
from support import Q, audit, audit_file, codes, shared, write_jsonl

CODE = '''def merge_ranges(spans: list) -> list:
    """Merge the overlapping closed intervals in spans and return them sorted by their lower bound.
    >>> merge_ranges([(5, 9), (1, 3), (2, 4)])
    [(1, 4), (5, 9)]
    """'''
CHINESE = "一艘渡轮载着四十八箱李子离开港口，在两座岛屿各卸下三分之一，请问船上还剩下多少箱李子？"
COPIES = {
    "edited": (
        Q,
        "A ferry departs Orsk harbour with 48 big crates of plums and unloads third of them at each of "
        "two small islands. How many boxes remain aboard?",
        "edited",
    ),
    "renumbered": (
        "Mira buys 14 pens at 3 coins each, sells 9 pens at 5 coins each, and loses 2 pens. "
        "How many coins does she gain?",
        "Tomas buys 20 pens at 4 coins each, sells 11 pens at 7 coins each, and loses 6 pens. "
        "How many coins does he gain?",
        "edited",
    ),
    "reworded": (
        Q,
        "Carrying 48 plum crates, a ferry sets out from the harbour of Orsk. At both of the 2 islands on its "
        "route, a third is unloaded. What number of crates is left aboard?",
        "reworded",
    ),
    "loosely reworded": (
        Q,
        "Out of the harbour goes a ferry holding 48 plum crates. It calls at a pair of islands, and a third "
        "comes off at each. What is left?",
        "reworded",
    ),
    "a statement": (
        "The glazier wrapped eleven panes in green felt, stacked the bundles on a barrow, and wheeled the "
        "load to the chapel before the storm.",
        "The glazier wrapped several panes in green felt, stacked the parcels on a cart, and wheeled the "
        "load to the church before the storm.",
        "edited",
    ),
    "code": (
        CODE,
        CODE.replace("spans", "pairs")
        .replace("closed ", "")
        .replace("their", "the")
        .replace("(5, 9)", "(6, 8)"),
        "edited",
    ),
    "chinese": (
        CHINESE,
        CHINESE.replace("离开", "驶出").replace("岛屿", "小岛").replace("请问", "那么"),
        "edited",
    ),
    "latex": (
        r"Find all real $x$ such that $2x+3y=12$ and $4x-5y=2$ hold for some real $y$",
        "Find all real x such that 2 x + 3 y = 12 and 4 x − 5 y = 2 hold for some real y",
        "edited",
    ),
}
NOT_COPIES = {
    "same topic": (
        Q,
        "The ferry to the islands leaves the harbour at noon. Plums are shipped in wooden crates.",
    ),
    "the same facts, with nothing asked": (
        Q,
        "The Orsk harbour ferry takes plums to the islands in 48 crates, and the crew unloads them by hand.",
    ),
    "sibling problem": (
        Q,
        "A barge carries 90 crates of apples and 35 crates of plums between 7 islands. Each crate weighs "
        "12 kilograms. How many kilograms does the barge carry?",
    ),
    "generic frame": (
        "Which of the following is the best example of a renewable resource?",
        "Which of the following cities is the best known example of a medieval port?",
    ),
}


def filler(seed, words):
    rng = random.Random(seed)
    vocabulary = [
        "the",
        "of",
        "and",
        "river",
        "stone",
        "council",
        "voted",
        "winter",
        "bridge",
        "17",
        "market",
    ]
    return " ".join(rng.choices(vocabulary, k=words))


def scan(tmp_path, items, texts, *flags):
    benchmark = write_jsonl(tmp_path / "bench.jsonl", items)
    corpus = write_jsonl(tmp_path / "train.jsonl", [{"text": text} for text in texts])
    return audit("--benchmark", benchmark, "--corpus", corpus, *flags)


@pytest.mark.parametrize("name", COPIES)
def test_a_near_copy_needs_review_in_a_corpus_and_in_an_excerpt(tmp_path, name):
    item, copy, kind = COPIES[name]
    text = f"{filler(1, 300)}\n{copy}\n{filler(2, 300)}"
    sample = {"id": "0", "evalText": item, "referenceCorpusExcerpt": text}
    loose = ("--max-allowed-contamination-ratio", "0.5")
    exact = scan(tmp_path, [{"question": item}], [text], "--exact-only", *loose)
    assert exact["status"] == "pass"
    for report in (
        scan(tmp_path, [{"question": item}], [filler(3, 50), text], *loose),
        audit(audit_file(tmp_path, samples=[sample]), *loose),
    ):
        [found] = report["auditedSamples"]
        assert codes(report) == {"near_copy"}
        assert (found["matchKind"], found["passedContamination"]) == (kind, None)
        assert 0.5 < found["similarity"] <= 1
        assert found["evalText"] == item
        assert copy[len(copy) // 3 : -len(copy) // 3] in found["matches"][0]["text"]
        assert found["containmentRatio"] == exact["auditedSamples"][0]["containmentRatio"]
        assert (report["summary"]["leaked"], report["summary"]["suspect"]) == (0, 1)


@pytest.mark.parametrize("name", NOT_COPIES)
def test_text_that_is_only_similar_passes(tmp_path, name):
    item, text = NOT_COPIES[name]
    assert scan(tmp_path, [{"question": item}], [text])["status"] == "pass"


def test_the_audit_file_can_turn_the_search_off(tmp_path):
    item, copy, _ = COPIES["reworded"]
    samples = [{"id": "q", "evalText": item, "referenceCorpusExcerpt": copy}]
    assert audit(audit_file(tmp_path, samples=samples, exactOnly=True))["status"] == "pass"


@pytest.mark.parametrize(("labels", "seed"), list(product(["ABCD", "1234", "    "], [1, 2])))
def test_a_short_question_is_found_with_its_choices_in_any_order(tmp_path, labels, seed):
    item = {"question": "Which metal melts first?", "choices": ["tin", "cast iron", "copper", "tungsten"]}
    choices = random.Random(seed).sample(item["choices"], 4)
    text = "\n".join([item["question"], *(f"{label}) {choice}" for label, choice in zip(labels, choices))])
    [found] = scan(tmp_path, [item], [f"{filler(1, 99)} {text} {filler(2, 99)}"])["auditedSamples"]
    assert found["state"] in ("leaked", "suspect")
    [found] = scan(tmp_path, [item], [f"{filler(1, 99)} {' '.join(choices)}"])["auditedSamples"]
    assert found["state"] == "clean"


@pytest.mark.parametrize("labels", ["ABCD", "1234", "    "])
@pytest.mark.parametrize(
    "choices",
    [
        ["basalt", "gneiss", "obsidian", "dolomite"],
        ["porous basalt", "banded gneiss", "black obsidian", "pale dolomite"],
        [
            "basalt from the seabed",
            "gneiss under old mountains",
            "glassy obsidian from lava",
            "pale dolomite",
        ],
    ],
)
def test_distinctive_choices_lead_to_a_loosely_reworded_question(tmp_path, choices, labels):
    question = "A quarry foreman needs a stone that resists frost for harbour steps. Which should he order?"
    reworded = (
        "For steps by the sea, where frost is severe, what would you tell the foreman to get from his quarry?"
    )
    lines = [f"{label}) {choice}" for label, choice in zip(labels, choices[::-1])]
    items = [{"question": question, "choices": choices}]
    [found] = scan(tmp_path, items, ["\n".join([filler(1, 99), reworded, *lines])])["auditedSamples"]
    assert (found["state"], found["matchKind"]) == ("suspect", "reworded")
    assert scan(tmp_path, items, ["\n".join([filler(1, 99), *lines])])["status"] == "pass"


def test_a_list_that_shares_one_word_with_the_question_passes(tmp_path):
    items = [
        {
            "question": "Which of these inks does a printer run out of first?",
            "choices": ["cyan", "magenta", "yellow", "ochre"],
        }
    ]
    assert scan(tmp_path, items, ["Our printer stocks ochre, cyan, magenta and yellow."])["status"] == "pass"


def test_the_few_words_that_a_template_leaves_are_only_a_topic(tmp_path):
    topics = ["carpal tunnel syndrome", "lichen planus", "scarlet fever", "tennis elbow"]
    items = [{"question": f"Which one of the statements below is true about {topic}?"} for topic in topics]
    report = scan(tmp_path, items, ["Typists often suffer from carpal tunnel syndrome in later life."])
    assert report["status"] == "pass"


def test_edited_copies_are_found_alike_in_excerpts_and_in_a_corpus(tmp_path):
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("bcdfghklmnprtvwz", k=5)) for _ in range(3000)]
    samples = []
    for at in range(120):
        words = rng.sample(vocabulary, rng.randint(10, 60))
        copy = [rng.choice(vocabulary) if place % 6 == 3 else word for place, word in enumerate(words)]
        text = " ".join([filler(at, 30), *(copy if at % 3 else copy[:2]), filler(-at, 30)])
        samples.append({"id": str(at), "evalText": " ".join(words), "referenceCorpusExcerpt": text})
    items, texts = ([sample[key] for sample in samples] for key in ("evalText", "referenceCorpusExcerpt"))
    for report in (
        audit(audit_file(tmp_path, samples=samples)),
        scan(tmp_path, [{"question": item} for item in items], texts),
    ):
        kinds = [sample["matchKind"] for sample in report["auditedSamples"]]
        assert kinds == ["none", "edited", "edited"] * 40


def test_an_edited_template_is_not_a_near_copy(tmp_path):
    template = (
        "Read the harbour logbook entry below, weigh every cargo figure, and reply with a single integer."
    )
    cargoes = [
        "plums",
        "timber",
        "wool",
        "salt",
        "barley",
        "slate",
        "amber",
        "flax",
        "herring",
        "copper",
        "tallow",
        "resin",
    ]
    items = [{"question": f"{template} Count the {cargo} barrels."} for cargo in cargoes]
    report = scan(tmp_path, items, [template.replace("weigh", "check").replace("single", "lone")])
    assert report["summary"]["suspect"] == report["summary"]["leaked"] == 0


def test_findings_do_not_depend_on_how_the_corpus_is_split(tmp_path):
    items = [{"question": item} for item in dict.fromkeys(item for item, _, _ in COPIES.values())]
    texts = [text for at, (_, copy, _) in enumerate(COPIES.values()) for text in (filler(at, 70_000), copy)]
    benchmark = write_jsonl(tmp_path / "bench.jsonl", items)
    for at, text in enumerate(texts):
        write_jsonl(tmp_path / "files" / f"{at:02}.jsonl", [{"text": text}])
    write_jsonl(tmp_path / "rows.jsonl", [{"text": text} for text in texts])
    (tmp_path / "long.txt").write_text("\n".join(texts), encoding="utf-8")
    results = [
        [
            (sample["state"], sample["matchKind"])
            for sample in audit("--benchmark", benchmark, "--corpus", tmp_path / corpus)["auditedSamples"]
        ]
        for corpus in ("files", "rows.jsonl", "long.txt")
    ]
    assert results[0] == results[1] == results[2]
    assert all(state in ("suspect", "leaked") for state, _ in results[0])


def test_no_window_betters_the_bound_that_skips_the_search_for_it():
    rng, checked = random.Random(0), 0
    vocabulary = [*Q.lower().replace("?", "").replace(".", "").split(), "7", "350"]
    for _ in range(300):
        words = rng.choices(vocabulary, k=rng.randint(8, 30))
        items = PreparedItems(Benchmark([Item("q", "", " ".join(words))], [], []), Rules(8, 0.15))
        text = [word for old in words for word in rng.choice([[old], [old], [], rng.sample(vocabulary, 2)])]
        terms = terms_in(word.encode() for word in rng.sample(vocabulary, 5) + text)
        for profile in Profiles(items).versions(0):
            if found := measure(profile, terms):
                bound, checked = at_best(profile, terms), checked + 1
                assert all(
                    (best - got) * weight >= 0 for best, got, weight in zip(bound, found, REWORDING_WEIGHTS)
                )
                assert is_edited(bound) or not is_edited(found)
    assert checked > 100


def test_common_subsequence_agrees_with_the_table():
    rng = random.Random(0)
    for _ in range(300):
        first, second = (rng.choices([b"a", b"b", b"c", b"d"], k=rng.randrange(40)) for _ in range(2))
        row = [0] * (len(second) + 1)
        for word in first:
            above, row = row, [0]
            for at, other in enumerate(second):
                row.append(above[at] + 1 if word == other else max(above[at + 1], row[at]))
        assert common_subsequence(first, second) == row[-1]


def test_gsm8k_train_gives_the_twin_and_few_alarms():
    test, train = (shared(f"data/benchmarks/gsm8k_{split}.jsonl.gz") for split in ("test", "train"))
    samples = audit("--benchmark", test, "--corpus", train)["auditedSamples"]
    assert samples[824]["matchKind"] == "edited"
    assert sum(sample["passedContamination"] is not True for sample in samples) <= 20


def test_nine_in_ten_real_rewordings_are_found():
    reworded = shared("data/benchmarks/gsm8k_test_reworded.jsonl.gz")
    planted = [json.loads(line)["line"] - 1 for line in gzip.decompress(reworded.read_bytes()).splitlines()]
    samples = audit("--benchmark", shared("data/benchmarks/gsm8k_test.jsonl.gz"), "--corpus", reworded)
    found = [samples["auditedSamples"][item]["passedContamination"] is not True for item in planted]
    assert sum(found) >= 0.9 * len(planted)
