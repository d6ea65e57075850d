"""A fresh set that is written differently or is harder, and data too thin to say "not detected"."""

import random

import pytest

from eval_audit.measure.model.text_difference import text_difference
from model_cases import audit_ordering, audit_sets, normal, ordering, rows, set_flags
from render_cases import drawn, question
from support import audit, codes, write_jsonl


def texts(seed, count, reworded=False):
    rng = random.Random(seed)
    plain = [question(rng)["question"] for _ in range(count)]
    return [
        text.replace("How many", "Count the") if reworded and rng.random() < 0.5 else text for text in plain
    ]


def outcome(tmp_path, reworded, lead, reference_lead=None):
    def side(prefix, seed, mean, reference, is_reworded):
        columns = {"text": texts(seed, 150, is_reworded), "logLikelihood": normal(seed, 150, mean)}
        if reference is not None:
            columns["referenceLogLikelihood"] = normal(seed + 10, 150, reference - 6, 0.3)
        return rows(prefix, **columns)

    fresh = side("f", 2, -6, None if reference_lead is None else 0, reworded)
    return audit_sets(tmp_path, side("b", 1, lead - 6, reference_lead, False), fresh)


@pytest.mark.parametrize(
    ("reworded", "lead", "reference_lead", "expected"),
    [
        (False, 1, None, "evidence"),
        (False, 0, None, "not_detected"),
        (True, 1, None, None),
        (True, 0, None, None),
        (True, 1, 1, None),
        (True, 2, 1, "evidence"),
    ],
)
def test_unlike_texts_leave_only_a_gap_that_survives_a_reference(
    tmp_path, reworded, lead, reference_lead, expected
):
    report = outcome(tmp_path, reworded, lead, reference_lead)
    assert report["modelAudit"]["outcome"] == expected
    assert report["modelAudit"]["freshSet"]["textDifference"]["differs"] == reworded
    assert expected or "the texts alone tell the sets apart" in report["issues"][0]["message"]


def test_like_texts_are_seldom_told_apart():
    found = [text_difference(texts(seed, 20), texts(-seed, 30), 0)["differs"] for seed in range(1, 41)]
    assert sum(found) <= 3


def right(seed, share, count=600):
    rng = random.Random(seed)
    return [int(rng.random() < share) for _ in range(count)]


@pytest.mark.parametrize(("share", "expected"), [(0.9, "evidence"), (0.7, "not_detected")])
def test_a_control_models_accuracy_is_subtracted(tmp_path, share, expected):
    own, control = (right(1, share), right(2, 0.5)), (right(3, 0.5), right(4, 0.3))
    flags = set_flags(tmp_path, rows("b", correct=own[0]), rows("f", correct=own[1]))
    report = audit(
        *flags,
        *("--reference-scores", write_jsonl(tmp_path / "cb.jsonl", rows("b", correct=control[0])[::-1])),
        *("--fresh-reference-scores", write_jsonl(tmp_path / "cf.jsonl", rows("f", correct=control[1]))),
    )
    model = report["modelAudit"]
    gaps = [(sum(benchmark) - sum(fresh)) / 600 for benchmark, fresh in (own, control)]
    assert model["freshSet"]["controlAdjusted"]["gap"] == pytest.approx(gaps[0] - gaps[1])
    assert [test["outcome"] for test in model["tests"]] == ["evidence" if share > 0.8 else None, expected]


@pytest.mark.parametrize(("count", "expected"), [(3, None), (45, None), (54, "not_detected")])
def test_not_detected_needs_data_that_could_show_half_a_deviation(tmp_path, count, expected):
    # Two sets of n show 2.49 * sqrt(2 / n) deviations four times in five, which is a half at about 50.
    scores = [1, 1, 0] * (count // 3)
    report = audit_sets(tmp_path, rows("b", score=scores), rows("f", score=[0, *scores[1:]]))
    assert report["modelAudit"]["outcome"] == expected


def test_two_shards_cannot_say_not_detected(tmp_path):
    assert codes(audit_ordering(tmp_path, ordering(1, shards=2))) == {"ordering_undecided"}


def test_the_share_caught_is_one_that_5_percent_of_false_flags_allows(tmp_path):
    benchmark, fresh = [-1.0] * 3 + [-2.1] * 2 + [-9.0] * 19, [-1.5, -2.0, *range(-30, -8)]
    flags = set_flags(tmp_path, rows("b", logLikelihood=benchmark), rows("f", logLikelihood=fresh))
    assert audit(*flags)["modelAudit"]["freshSet"]["logLikelihood"]["tprAt5PercentFpr"] == 3 / 24
    assert "it flags 12.5% of" in drawn("html", *flags)
