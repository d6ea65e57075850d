"""Per-item scores, and the benchmark against a fresh set, through the command."""

import csv
import json
import zlib

import pytest

from model_cases import audit_sets, normal, notes, ordering, rows, set_flags
from support import ROOT, audit, audit_file, codes, refusal, run, shared, write_json, write_jsonl

HIGH = [-1 - (at * 7 % 13) / 4 for at in range(120)]
LOW = [-1.3 - (at * 5 % 17) / 4 for at in range(150)]


def scored(folder, items, *flags):
    report = audit("--scores", write_jsonl(folder / "scores.jsonl", items), *flags)
    return report, {item["id"]: item for item in report["modelAudit"]["itemScores"]["items"]}


def test_min_k_takes_at_least_one_token_and_no_placeholder(tmp_path):
    lists = [[None, -0.5, -2.0, -0.1], [None], [-9999, -1.0, None, -3.0, float("-inf")], [], [-9999.0]]
    report, items = scored(tmp_path, rows("i", tokenLogprobs=lists))
    assert [items[f"i{at}"]["minK"] for at in range(5)] == [-2.0, None, -3.0, None, None]
    assert items["i0"]["logLikelihood"] == pytest.approx(-2.6 / 3)
    assert list(items)[:2] == ["i0", "i2"]
    assert report["modelAudit"]["itemScores"]["unassessedCount"] == 3
    assert "4 tokens" in notes(report)["tokens_skipped"]["message"]
    assert (report["modelAudit"]["outcome"], codes(report)) == (None, {"model_unassessed"})


def test_an_item_with_only_a_null_is_unassessed(tmp_path):
    report, items = scored(tmp_path, [{"id": "a", "tokenLogprobs": [None]}])
    assert (items["a"]["minK"], report["status"]) == (None, "review")


def test_each_score_of_an_item(tmp_path):
    item = {
        "id": "a",
        "tokenLogprobs": [None] + [-float(n) for n in range(1, 101)],
        "tokenMeans": [None] + [-1.0] * 100,
        "tokenDeviations": [None] + [2.0] * 99 + [0.0],
        "referenceLogLikelihood": -60,
        "text": "tide table " * 9,
    }
    assert scored(tmp_path, [item], "--min-k-fraction", 0.29)[1]["a"] == {
        "id": "a",
        "score": None,
        "logLikelihood": -50.5,
        "controlAdjusted": None,
        "referenceAdjusted": 9.5,
        "minK": -86.0,  # the lowest 29 of 100
        "minKPlusPlus": -42.25,  # the lowest 28 of the 99 with a spread: -72 to -99
        "meanTokenLogprob": -50.5,
        "zlibRatio": -50.5 / len(zlib.compress(item["text"].encode())),
        "minKByFraction": {"0.1": -95.5, "0.2": -90.5, "0.3": -85.5},
    }


def test_a_long_ranking_is_cut_and_can_be_saved_whole(tmp_path):
    saved = tmp_path / "all.jsonl"
    items = rows("i", logLikelihood=[at - 300 for at in range(250)])
    report, listed = scored(tmp_path, items, "--write-item-scores", saved)
    assert (next(iter(listed)), len(listed)) == ("i249", 200)
    assert report["modelAudit"]["itemScores"]["omittedCount"] == 50
    assert [json.loads(line)["logLikelihood"] for line in saved.read_text().splitlines()] == [
        *range(-300, -50)
    ]


def test_figures_match_scipy(tmp_path):
    report = audit_sets(tmp_path, rows("b", logLikelihood=HIGH), rows("f", logLikelihood=LOW))
    found = report["modelAudit"]["freshSet"]["logLikelihood"]
    expected = {
        "t": 6.23258774873473,
        "pValue": 8.882802516898436e-10,
        "degreesOfFreedom": 267.5469592521434,
        "auc": 0.7065555555555556,
        "tprAt5PercentFpr": 0.16666666666666666,
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-9, abs=0)
    assert found["gapInterval"] == pytest.approx([0.5649531363683917, 1.0867135302982764], rel=1e-9)
    assert codes(report) == {"fresh_set_gap"}
    assert report["issues"][0]["ids"] == []
    assert report["modelAudit"]["freshSet"]["reasons"]["minK"] == "not supplied"

    points = list(zip(found["roc"]["fpr"], found["roc"]["tpr"]))
    exact = {
        tuple(round(sum(value > cut for value in side) / len(side), 4) for side in (LOW, HIGH))
        for cut in [*HIGH, *LOW, -99]
    }
    assert points == sorted(points) and set(points) <= exact and (points[0], points[-1]) == ((0, 0), (1, 1))
    edges, counts = found["histogram"]["edges"], found["histogram"]["fresh"]
    assert (sum(counts), sum(found["histogram"]["benchmark"])) == (150, 120)
    assert counts[0] == sum(value < edges[1] for value in LOW)


def test_the_test_is_one_sided_and_not_detected_comes_with_its_limit(tmp_path):
    report = audit_sets(tmp_path, rows("b", logLikelihood=LOW), rows("f", logLikelihood=HIGH))
    assert (report["status"], report["modelAudit"]["outcome"]) == ("pass", "not_detected")
    assert {"model_detection_limit", "fresh_set_easier"} <= notes(report).keys()


def test_holm_spans_both_kinds_of_test(tmp_path):
    benchmark = rows("b", logLikelihood=[value + 0.22 for value in HIGH])
    flags = set_flags(tmp_path, benchmark, rows("f", logLikelihood=HIGH))
    alone = audit(*flags)["modelAudit"]
    assert alone["outcome"] == "evidence" and 0.025 < alone["tests"][0]["pValue"] < 0.05
    both = audit(*flags, "--ordering", write_json(tmp_path / "o.json", ordering(1, lead=-1)))["modelAudit"]
    assert both["outcome"] == "not_detected"
    assert both["tests"][0]["adjustedPValue"] == 2 * alone["tests"][0]["pValue"]
    assert audit(*flags, "--alpha", 0.01)["status"] == "pass"


def test_only_the_configured_fraction_decides(tmp_path):
    # The sets differ in their lowest token of ten, and make up for it in the next.
    noise = normal(0, 120, 0, 0.1)
    benchmark = rows("b", tokenLogprobs=[[-8 + e, -7.0] + [-1.0] * 8 for e in noise])
    fresh = rows("f", tokenLogprobs=[[-9 + e, -6.0] + [-1.0] * 8 for e in noise])
    report = audit_sets(tmp_path, benchmark, fresh)
    gaps = {row["fraction"]: row["gap"] for row in report["modelAudit"]["freshSet"]["minKByFraction"]}
    assert report["status"] == "pass" and gaps == pytest.approx({0.1: 1, 0.2: 0, 0.3: 0})
    assert codes(audit_sets(tmp_path, benchmark, fresh, "--min-k-fraction", 0.1)) == {"fresh_set_gap"}


@pytest.mark.parametrize(
    ("seen", "fresh", "reason"),
    [
        ([1] * 150, [1] * 150, "no variance"),
        ([1] * 150, [0] * 150, "no variance"),
        ([1], [0, 1, 0], "fewer than 2"),
        ([0.9, 0.8], [0.1, 0.2], "cannot be below 0.17"),
        ([1] * 150, [1] * 149 + [0], "cannot be below 0.5"),
    ],
)
def test_thin_evidence_is_null_and_needs_review(tmp_path, seen, fresh, reason):
    report = audit_sets(tmp_path, rows("b", score=seen), rows("f", score=fresh))
    assert (report["modelAudit"]["outcome"], codes(report)) == (None, {"fresh_set_undecided"})
    assert reason in report["issues"][0]["message"]


def test_a_gap_that_only_welch_finds_is_not_evidence(tmp_path):
    report = audit_sets(tmp_path, rows("b", score=[0.55, 0.65] * 50), rows("f", score=[0.2, 0.94] * 500))
    model = report["modelAudit"]
    # SciPy's ttest_ind, one-sided: without and with equal_var.
    assert model["freshSet"]["score"]["pValue"] == pytest.approx(0.009355578595711744)
    assert model["tests"][0]["pValue"] == pytest.approx(0.20924898948071993)
    assert model["outcome"] == "not_detected"


def test_small_sets_are_permuted_and_repeatable(tmp_path):
    flags = set_flags(
        tmp_path, rows("b", logLikelihood=normal(1, 10)), rows("f", logLikelihood=normal(2, 19))
    )
    found = audit(*flags)["modelAudit"]["freshSet"]["logLikelihood"]
    assert (found["method"], found["tprAt5PercentFpr"]) == ("permutation", None)
    assert run(*flags) == run(*flags)
    assert audit(*flags, "--seed", 1)["modelAudit"]["freshSet"]["logLikelihood"]["pValue"] != found["pValue"]


def test_a_perfect_small_set_does_not_fool_welch(tmp_path):
    report = audit_sets(tmp_path, rows("b", score=[1] * 100), rows("f", score=[1] * 1960 + [0] * 40))
    assert report["modelAudit"]["freshSet"]["score"]["pValue"] < 1e-9
    assert report["modelAudit"]["outcome"] is None


def test_a_gap_that_the_reference_shares_is_not_evidence(tmp_path):
    def items(prefix, values, seed):
        return rows(
            prefix, logLikelihood=values, referenceLogLikelihood=map(sum, zip(values, normal(seed, 150)))
        )

    report = audit_sets(tmp_path, items("b", HIGH, 1), items("f", LOW, 1))
    assert (report["modelAudit"]["outcome"], codes(report)) == (None, {"fresh_set_undecided"})
    assert "the fresh set is harder" in report["issues"][0]["message"]


def test_a_sum_is_never_compared_with_a_mean(tmp_path):
    fresh = rows("f", tokenLogprobs=[[value] for value in HIGH])
    report = audit_sets(tmp_path, rows("b", logLikelihood=LOW), fresh)
    assert report["modelAudit"]["freshSet"]["logLikelihood"] is None
    assert codes(report) == {"model_unassessed"}


def test_items_without_a_value_are_named(tmp_path):
    report = audit_sets(tmp_path, rows("b", logLikelihood=[None, -9999, *LOW]), rows("f", logLikelihood=LOW))
    assert [(issue["code"], issue["ids"]) for issue in report["issues"]] == [
        ("model_items_unassessed", ["b0", "b1"])
    ]


def test_a_fresh_set_that_is_the_benchmark_never_passes(tmp_path):
    items = rows("b", logLikelihood=LOW)
    assert codes(audit_sets(tmp_path, items, items)) == {"fresh_set_overlap"}
    benchmark = rows("b", logLikelihood=LOW, text=[f"q{at}" for at in range(150)])
    fresh = rows("f", logLikelihood=LOW, text=[f"q{at + 149}" for at in range(150)])
    assert audit_sets(tmp_path, benchmark, fresh)["issues"][-1]["ids"] == ["f0"]


def test_scores_on_two_scales_are_refused(tmp_path):
    assert "percent" in refusal(
        *set_flags(tmp_path, rows("b", score=[1, 0, 1]), rows("f", score=[100, 0, 0]))
    )


@pytest.mark.parametrize("given", [{}, {"benchmarkItems": []}, {"freshItems": rows("f", score=[1, 0])}])
def test_an_audit_with_nothing_to_compare_is_unassessed(tmp_path, given):
    report = audit(audit_file(tmp_path, modelAudit=given))
    assert (report["modelAudit"]["outcome"], codes(report)) == (None, {"model_unassessed"})


def test_the_audit_file_and_the_flags_agree(tmp_path):
    benchmark, fresh = rows("b", logLikelihood=HIGH), rows("f", logLikelihood=LOW)
    path = audit_file(tmp_path, modelAudit={"benchmarkItems": benchmark, "freshItems": fresh})
    report = audit(path)
    assert (
        report["modelAudit"]["freshSet"] == audit_sets(tmp_path, benchmark, fresh)["modelAudit"]["freshSet"]
    )
    assert "scores_not_joined" in notes(report)
    assert "in both" in refusal(path, "--scores", tmp_path / "benchmark.jsonl")


def test_the_example_shows_both_findings():
    assert codes(audit(ROOT / "examples" / "model_audit.json")) == {"fresh_set_gap", "order_preferred"}


@pytest.mark.parametrize(
    ("name", "outcome"), [("k32", "evidence"), ("k2", "evidence"), ("k0", "not_detected")]
)
def test_the_leak_experiment(tmp_path, name, outcome):
    folder = shared("data/leak_experiment")
    path = folder / f"{name}_seed0.csv"
    expected = json.loads((folder / "expected.json").read_text())["runs"][path.stem]
    model = audit("--scores", path, "--reference-scores", folder / "reference.csv")["modelAudit"]
    assert model["outcome"] == outcome
    assert model["freshSet"]["score"]["gap"] == pytest.approx(expected["accuracy"]["gap"])
    names = {
        "gap": "gap",
        "t": "welch_t",
        "pValue": "welch_p_greater",
        "auc": "auc",
        "tprAt5PercentFpr": "tpr",
    }
    for ours, theirs in (("logLikelihood", "loglik"), ("referenceAdjusted", "loglik_minus_reference")):
        for key, their_key in (names | {"gapInterval": "gap_ci95"}).items():
            assert model["freshSet"][ours][key] == pytest.approx(expected[theirs][their_key], rel=1e-9, abs=0)

    table = list(csv.DictReader(path.read_text().splitlines()))
    halves = [[row for row in table if row["set"] == label] for label in ("leaked", "fresh")]
    assert audit_sets(tmp_path, *halves)["modelAudit"]["outcome"] == outcome
