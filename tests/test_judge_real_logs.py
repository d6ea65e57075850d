"""Real logs against reference values that were computed with NumPy and SciPy."""

import json

import pytest

from support import audit, codes, shared

ISSUES = {
    "mtbench_pair_phi3.jsonl.gz": {"position_lean", "length_preference"},
    "mtbench_pair_two_turns.jsonl.gz": {"position_lean"},
    "mtbench_single_llama3.jsonl.gz": set(),
    "alpaca_eval_1_gpt35_instruct.json.gz": {"length_preference", "position_unassessed"},
    "alpaca_eval_2_claude2.json.gz": {"length_preference", "position_lean"},
    "arena_hard_v01_llama3.jsonl.gz": {"position_inconsistency", "length_unassessed"},
    "arena_hard_v01_broken_judge.jsonl.gz": {"judge_unparsed"},
    "arena_hard_v2_gemini.jsonl.gz": {"position_inconsistency", "length_unassessed"},
}
SAME_FIGURE = {
    "records": "records",
    "repeated_keys": "repeatedRecords",
    "usable_swap_pairs": "totalPositionTests",
    "unparsed_verdicts": "unparsedVerdicts",
    "unparsed_labels": "unparsedLabels",
    "tie_verdicts": "tieVerdicts",
    "inconsistent_pairs": "inconsistentPositionCount",
    "inconsistency_rate": "positionInconsistencyRate",
    "inconsistency_wilson95": "positionInconsistencyInterval",
    "first_won_both": "firstWonBoth",
    "second_won_both": "secondWonBoth",
    "first_won_once_tie_once": "firstWonOnceTieOnce",
    "second_won_once_tie_once": "secondWonOnceTieOnce",
    "same_winner_different_strength": "sameWinnerDifferentStrength",
    "mean_score": "meanScore",
}
BASES = {
    "length": "length_vs_score",
    "difference": "difference_vs_score",
    "candidateLength": "candidate_2_length_vs_score",
}


def in_reference_terms(judge):
    leans = {lean["evidence"]: lean for lean in judge["leanTests"]}
    figures = {name: judge[key] for name, key in SAME_FIGURE.items()} | {
        "format": judge["logs"][0]["format"],
        "position_binomial_p": leans.get("wonBoth", {}).get("pValue"),
        "win_rate": judge["winRate"] and judge["winRate"]["share"],
        "first_shown_won": None,
    }
    if once := leans.get("judgedOnce"):
        decided = once["firstWon"] + once["secondWon"]
        figures["first_shown_won"] = {
            "won": once["firstWon"],
            "of": decided,
            "share": once["firstWon"] / decided,
        }
    for entry in judge["lengthCorrelations"]:
        figures[BASES[entry["basis"]]] = {
            "n": entry["count"],
            "pearson": entry["pearson"],
            "spearman": entry["spearman"],
        }
    for name, key in (
        ("longer_won_verdicts", "longerWonVerdicts"),
        ("longer_won_agreeing_pairs", "longerWonAgreeingPairs"),
    ):
        if share := (judge["lengthPreference"] or {}).get(key):
            figures[name] = {part: share[part] for part in ("won", "of", "share")}
    return figures


@pytest.mark.parametrize("name", ISSUES)
def test_every_figure_agrees_with_the_reference(name):
    files = json.loads(shared("data/judges/expected.json").read_text())["files"]
    assert files.keys() == ISSUES.keys()
    expected = files[name] | (files[name]["length"] or {})
    report = audit("--judge-log", shared(f"data/judges/{name}"))
    found = in_reference_terms(report["judgeAudit"])
    for key in expected.keys() - {"source", "sha256_uncompressed", "length"}:
        assert found[key] == expected[key] or found[key] == pytest.approx(expected[key], rel=1e-7), key
    assert codes(report) == ISSUES[name]


def test_the_models_behind_a_pooled_correlation_are_shown():
    judge = audit("--judge-log", shared("data/judges/mtbench_single_llama3.jsonl.gz"))["judgeAudit"]
    assert [round(row["verbosityScoreCorrelation"], 2) for row in [judge, *judge["byModel"]]] == [
        -0.43,
        0.27,
        -0.47,
    ]
