"""The score without the leaks."""

import random

import pytest

from eval_audit.evidence.model import ItemScores
from eval_audit.measure.model.impact import score_impact
from model_cases import notes, rows
from support import audit, codes, refusal, write_jsonl

RIGHT = [1, 1, 1, 1, 1, 1, 1, 0, 0, 0]


def question(seed):
    rng = random.Random(seed)
    return " ".join("".join(rng.choices("bdfgklmnprstaeiou", k=7)) for _ in range(20)) + "?"


@pytest.fixture
def scan(tmp_path):
    """Ten items, of which the first four are in the corpus."""
    questions = [question(seed) for seed in range(10)]
    corpus = write_jsonl(tmp_path / "train.jsonl", [{"text": text} for text in questions[:4]])
    return "--corpus", corpus, "--benchmark", write_jsonl(tmp_path / "b.jsonl", rows("q", question=questions))


def impact(scores, statuses):
    return score_impact(ItemScores(dict(enumerate(scores)), 0, [{}]), [{"state": one} for one in statuses])


def test_four_leaked_items_of_ten(tmp_path, scan):
    report = audit(*scan, "--scores", write_jsonl(tmp_path / "s.jsonl", rows("q", correct=RIGHT)[::-1]))
    found = report["scoreImpact"]
    assert [found[key] for key in ("score", "cleanScore", "leakedScore", "inflation")] == [0.7, 0.5, 1, 0.2]
    assert found["groups"]["all"]["interval"] == pytest.approx([0.39677814746114526, 0.892208732593699])
    assert [group["count"] for group in found["groups"].values()] == [10, 6, 4, 0, 0]
    assert report["modelAudit"] is None


def test_a_samples_file_brings_its_own_scores(tmp_path, scan):
    samples = [
        {"doc_id": at + 16, "doc": {"question": question(at)}, "filter": name, "metrics": ["em"], "em": right}
        for name, scores in (("strict", RIGHT), ("loose", [1] * 10))
        for at, right in enumerate(scores)
    ]
    report = audit(*scan[:3], write_jsonl(tmp_path / "samples.jsonl", samples))
    found = report["scoreImpact"]
    assert (found["score"], found["cleanScore"], found["source"]["filter"]) == (0.7, 0.5, "strict")
    assert report["modelAudit"] is None


@pytest.mark.parametrize(
    ("scores", "named"),
    [
        (rows("q", score=[*RIGHT, 1]), "not in the benchmark: 'q10'"),
        ([{"score": right} for right in RIGHT], "10 rows with no id"),
        (rows("q", score=[None, *RIGHT[1:]]), "found none for 'q0'"),
    ],
)
def test_ids_that_do_not_join_are_named(tmp_path, scan, scores, named):
    assert named in refusal(*scan, "--scores", write_jsonl(tmp_path / "s.jsonl", scores))


def test_files_that_both_lack_ids_join_by_row(tmp_path, scan):
    write_jsonl(scan[3], [{"question": question(seed)} for seed in range(10)])
    path = write_jsonl(tmp_path / "s.jsonl", [{"score": right} for right in RIGHT])
    assert audit(*scan, "--scores", path)["scoreImpact"]["cleanScore"] == 0.5
    assert "9 rows" in refusal(*scan, "--scores", write_jsonl(path, [{"score": 1}] * 9))


def test_the_most_familiar_items_that_the_scan_missed_are_listed(tmp_path, scan):
    scores = rows("q", logLikelihood=[-1, -1, -1, -1, -9, -8, -2, -7, -3, -6])
    report = audit(*scan, "--scores", write_jsonl(tmp_path / "s.jsonl", scores))
    assert notes(report)["familiar_but_not_found"]["ids"] == ["q6", "q8", "q9", "q7", "q5", "q4"]
    assert report["scoreImpact"] is None and "model_unassessed" in codes(report)


def test_doubtful_items_stand_apart_and_background_is_clean():
    found = impact([1, 1, 0, 1, 1, 0], ["leaked", "clean", "background", "suspect", "suspect", "unassessed"])
    assert (found["cleanScore"], found["backgroundCountedAsClean"]) == (0.5, 1)
    assert found["inflation"] == pytest.approx(2 / 3 - 1 / 2)
    assert (found["groups"]["suspect"]["score"], found["groups"]["unassessed"]["count"]) == (1, 1)


def test_the_interval_for_shares_is_newcombes():
    # 56/70 against 48/80 is the usual worked example of the method: 0.0524 to 0.3339.
    found = impact([1] * 56 + [0] * 14 + [1] * 48 + [0] * 32, ["leaked"] * 70 + ["clean"] * 80)
    assert [end * 150 / 70 for end in found["inflationInterval"]] == pytest.approx([0.0524, 0.3339], abs=1e-4)


def test_the_interval_for_graded_scores_is_welchs():
    found = impact([0.9, 0.8, 1, 0.7, 0.2, 0.5, 0.4, 0.9, 0.1, 0.3], ["leaked"] * 4 + ["clean"] * 6)
    assert [end / 0.4 for end in found["inflationInterval"]] == pytest.approx(
        [0.1406453774152413, 0.7593546225847589]
    )


def test_no_clean_item_gives_no_clean_score():
    found = impact([1, 0], ["leaked", "unassessed"])
    assert (found["cleanScore"], found["inflation"]) == (None, None)
    assert found["reason"] == "no item is known to be clean"
