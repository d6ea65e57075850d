"""Plan, score and audit, with a toy model as the scorer."""

import json
import random
from itertools import pairwise

import pytest

from model_cases import notes
from support import audit, codes, refusal, run, shared, write_jsonl

TOPICS = ("cell gene enzyme", "tort lease appeal", "orbit comet star", "verse rhyme metre")


def questions(count, seed=0):
    rng = random.Random(0)
    words = ["".join(rng.choices("bdfgklmnprstaeiou", k=5)) for _ in range(400)]
    rng.seed(seed)
    return [{"question": " ".join(rng.choices(words, k=rng.randrange(8, 30)))} for _ in range(count)]


def plan(folder, items, *flags):
    """The summary, and the plan's rows."""
    path = folder / "plan.jsonl"
    done = run("--benchmark", write_jsonl(folder / "b.jsonl", items), "--write-plan", path, *flags)
    assert done.code == 0, done.stdout
    return json.loads(done.stdout), [json.loads(line) for line in path.read_text().splitlines()]


def score(path, planned, memory, seed=0):
    """A model that gains `memory` on each benchmark item, and on each that follows its predecessor."""
    rng = random.Random(seed)

    def logprob(order):
        return rng.gauss(-100, 1) + memory * sum(after == before + 1 for before, after in pairwise(order))

    def scored(row):
        if row["kind"] == "item":
            gain = memory * (row["set"] == "benchmark")
            return row | {"tokenLogprobs": [rng.gauss(gain - 9, 1) for _ in range(10)]}
        orders = {"shuffledLogprobs": [logprob(order) for order in row["shuffles"]]}
        return row | orders | {"canonicalLogprob": logprob(range(len(row["ids"])))}

    return write_jsonl(path, [planned[0] | {"model": "toy"}, *map(scored, planned[1:])])


@pytest.mark.parametrize(("count", "shards"), [(400, 50), (40, 6), (5, 1)])
def test_shards_are_contiguous_and_cover_the_file(tmp_path, count, shards):
    summary, planned = plan(tmp_path, questions(count))
    rows = [row for row in planned if row["kind"] == "shard"]
    assert (summary["shards"], len(rows), planned[0]["formatVersion"]) == (shards, shards, 1)
    assert [name for row in rows for name in row["ids"]] == list(map(str, range(count)))
    for row in rows:
        assert [sorted(order) for order in row["shuffles"]] == [list(range(len(row["ids"])))] * 50
        assert len(set(map(tuple, row["shuffles"]))) > 30
    assert notes(summary).keys() == {"plan_without_fresh_set"}


def test_the_plan_is_seeded_and_holds_the_whole_item(tmp_path):
    items = [item | {"choices": ["up", "down"], "answer": 1} for item in questions(12)]
    first = plan(tmp_path, items, "--plan-shards", 3, "--plan-shuffles", 7)
    assert first == plan(tmp_path, items, "--plan-shards", 3, "--plan-shuffles", 7)
    assert first[1][-1] != plan(tmp_path, items, "--plan-shards", 3, "--plan-shuffles", 7, "--seed", 1)[1][-1]
    assert (first[0]["shards"], len(first[1][-1]["shuffles"])) == (3, 7)
    assert first[1][1]["text"] == items[0]["question"] + "\nup\ndown\ndown"


def test_bad_plan_flags_are_refused(tmp_path):
    flags = ("--benchmark", write_jsonl(tmp_path / "b.jsonl", questions(9)), "--write-plan", tmp_path / "p")
    assert "at least 2 for each" in refusal(*flags, "--plan-shards", 5)
    assert "--plan-shuffles: found 0" in refusal(*flags, "--plan-shuffles", 0)
    assert "--benchmark" in refusal(*flags[2:])
    assert not (tmp_path / "p").exists()


@pytest.mark.parametrize(
    ("arrange", "sign"),
    [
        (lambda items: sorted(items, key=lambda item: item["question"]), "alphabetically"),
        (lambda items: sorted(items, key=lambda item: -len(item["question"])), "length"),
        (
            lambda items: [{"question": f"{q['question']} {TOPICS[at // 15]}"} for at, q in enumerate(items)],
            "topic",
        ),
        (lambda items: [item | {"level": at // 20} for at, item in enumerate(items)], "'level'"),
    ],
)
def test_a_sorted_file_gets_a_warning(tmp_path, arrange, sign):
    assert sign in notes(plan(tmp_path, arrange(questions(60)))[0])["benchmark_sorted"]["message"]


@pytest.mark.parametrize(
    ("name", "is_sorted"), [("gsm8k_test.jsonl.gz", False), ("humaneval.jsonl.gz", True)]
)
def test_real_benchmarks(tmp_path, name, is_sorted):
    done = run("--benchmark", shared(f"data/benchmarks/{name}"), "--write-plan", tmp_path / "plan.jsonl")
    assert bool(json.loads(done.stdout)["orderWarnings"]) == is_sorted


def test_duplicates_get_a_warning(tmp_path):
    items = questions(30)
    fresh = write_jsonl(tmp_path / "f.jsonl", [*questions(2, seed=1), items[9]])
    found = notes(
        plan(tmp_path, [*items, {"question": items[3]["question"].upper()}], "--fresh-benchmark", fresh)[0]
    )
    assert (found["benchmark_duplicates"]["ids"], found["fresh_set_overlap"]["ids"]) == (["3", "30"], ["2"])


def test_a_fresh_set_in_other_words_gets_a_warning(tmp_path):
    fresh = write_jsonl(
        tmp_path / "f.jsonl", [{"question": f"Say {row['question']}"} for row in questions(30, 1)]
    )
    assert "fresh_set_unlike" in notes(plan(tmp_path, questions(30), "--fresh-benchmark", fresh)[0])


def test_plan_score_and_audit(tmp_path):
    fresh = write_jsonl(tmp_path / "f.jsonl", questions(100, seed=1))
    _, planned = plan(tmp_path, questions(100), "--fresh-benchmark", fresh)
    leaky, honest = (
        score(tmp_path / "leaky.jsonl", planned, 1),
        score(tmp_path / "honest.jsonl", planned, 0, 1),
    )
    assert audit("--scored-plan", honest)["modelAudit"]["outcome"] == "not_detected"
    report = audit("--scored-plan", leaky, "--control-plan", honest)
    found = report["modelAudit"]
    assert (codes(report), found["model"]) == ({"fresh_set_gap", "order_preferred"}, "toy")
    assert found["freshSet"]["referenceAdjusted"]["gap"] == pytest.approx(1, abs=0.2)
    assert found["ordering"]["control"]["prefersPublishedOrder"] is False
    assert audit("--ordering", leaky)["modelAudit"]["ordering"]["pValue"] == found["ordering"]["pValue"]
    assert audit("--scores", leaky)["modelAudit"]["freshSet"]["minK"]["t"] == found["freshSet"]["minK"]["t"]


def test_each_benchmark_file_is_tested_apart(tmp_path):
    _, planned = plan(
        tmp_path, questions(30), "--benchmark", write_jsonl(tmp_path / "c.jsonl", questions(13, 1))
    )
    report = audit("--scored-plan", score(tmp_path / "scored.jsonl", planned, 0))
    assert [file["shardCount"] for file in report["modelAudit"]["ordering"]["files"]] == [5, 2]
    assert report["status"] == "pass"


def test_a_preference_for_a_sorted_file_needs_a_control(tmp_path):
    _, planned = plan(tmp_path, sorted(questions(60), key=lambda item: item["question"]))
    leaky, honest = (
        score(tmp_path / "leaky.jsonl", planned, 1),
        score(tmp_path / "honest.jsonl", planned, 0, 1),
    )
    assert codes(audit("--scored-plan", leaky)) == {"ordering_voided"}
    assert codes(audit("--scored-plan", leaky, "--control-plan", honest)) == {"order_preferred"}


def test_a_plan_must_be_scored_whole_and_be_the_same_plan(tmp_path):
    _, planned = plan(tmp_path, questions(30))
    whole = score(tmp_path / "whole.jsonl", planned, 0)
    assert "expected a scored plan" in refusal("--scored-plan", tmp_path / "plan.jsonl")
    assert "from --write-plan" in refusal("--scored-plan", tmp_path / "b.jsonl")
    for flag in ("--scored-plan", "--ordering", "--scores"):
        assert "found 4 scored, expected 5" in refusal(flag, score(tmp_path / "cut.jsonl", planned[:-1], 0))
    future = score(tmp_path / "future.jsonl", [planned[0] | {"formatVersion": 2}, *planned[1:]], 0)
    assert "formatVersion: found 2" in refusal("--scored-plan", future)
    other = score(tmp_path / "other.jsonl", plan(tmp_path, questions(30), "--seed", 1)[1], 0)
    assert "another plan" in refusal("--scored-plan", whole, "--control-plan", other)
