"""Logs that judge each pair once, tables with named columns, and logs too thin to pass."""

import json
import random

import pytest

from corpus_cases import put, table
from judge_logs import (
    alpaca_eval,
    answer,
    audit_log,
    fair_pairs,
    mtbench_single,
    position_tests,
    verbosity_samples,
)
from render_cases import drawn
from support import audit, audit_file, codes, refusal, shared, write_jsonl

RANKINGS = [
    lambda first, second: json.dumps(
        {"ordered_models": [{"model": second, "rank": 2}, {"model": first, "rank": 1}]}
    ),
    lambda first, second: {"ordered_models": [{"model": first, "rank": 1}, {"model": second, "rank": 2}]},
    lambda first, second: f"Output {second} is vague, so the better is: {first}",
    lambda first, second: {
        "logprobs": {
            "content": [{"top_logprobs": [{"token": token, "logprob": -0.1}]} for token in (second, first)]
        }
    },
]


def seeded_log(seed, shown, ranking=RANKINGS[0]):
    """A judge that always picks the first. Only the first `shown` rows have its raw answer."""
    rows = []
    for at in range(100):
        is_swapped = random.Random(f"is_switched_outputsQuestion {at}{seed}").choices([False, True])[0]
        rows.append(alpaca_eval(at, 1 + is_swapped, (50, 20 + at)))
        rows[-1]["raw_completion"] = ranking("m", "M") if at < shown else None
    return rows


@pytest.mark.parametrize("ranking", RANKINGS)
@pytest.mark.parametrize(("seed", "known"), [(0, 100), (7, 30)])
def test_the_seeded_order_counts_only_where_the_log_bears_it_out(tmp_path, ranking, seed, known):
    (lean,) = audit_log(tmp_path, seeded_log(seed, 30, ranking))["judgeAudit"]["leanTests"]
    assert (lean["firstWon"], lean["secondWon"]) == (known, 0)


def test_a_log_that_shows_no_order_is_given_none(tmp_path):
    assert audit_log(tmp_path, seeded_log(0, 0))["judgeAudit"]["leanTests"] == []


def test_the_samba_log_leans():
    judge = audit("--judge-log", shared("data/results/alpaca_eval_samba_coe.json.gz"))["judgeAudit"]
    assert (judge["winRateShownFirst"]["of"], judge["winRateShownSecond"]["of"]) == (406, 399)
    assert 1e-29 < judge["leanTests"][0]["pValue"] < 1e-27


def alpaca_row(at, winner, lengths, is_swapped):
    return alpaca_eval(at, 1.9 if winner == "B" else 1.2, lengths, shown_first=1 + is_swapped)


def mirrored_alpaca_row(at, winner, lengths, is_swapped):
    row = alpaca_eval(at, 1 + ((winner == "B") != is_swapped), lengths[:: -1 if is_swapped else 1])
    return row | {"generator_1": "new", "generator_2": "base"} if is_swapped else row


def wildbench_row(at, winner, lengths, is_swapped):
    first, second = "BA" if is_swapped else "AB"
    outputs = dict(zip("AB", map(answer, lengths)))
    return {
        "session_id": f"s{at}",
        "model_A": first,
        "model_B": second,
        "winner": winner,
        "model_outputs": outputs,
    }


def battle_row(at, winner, lengths, is_swapped):
    row = {
        "question_id": at,
        "judge": f"voter {at}",
        "winner": "model_" + "ab"[(winner == "B") != is_swapped],
    }
    for side, model in zip("ab", "BA" if is_swapped else "AB"):
        reply = {"role": "assistant", "content": answer(lengths[model == "B"])}
        row |= {f"model_{side}": model, f"conversation_{side}": [{"role": "user", "content": "Hi"}, reply]}
    return row


def table_row(at, winner, lengths, is_swapped):
    old, new = (f"{at:03}{answer(size - 3)}" for size in lengths)
    return {"old": old, "new": new, "better": "old" if winner == "A" else "new", "swapped": is_swapped}


TABLE_FLAGS = ["--judge-answers", "old", "new", "--judge-winner", "better", "--judge-order", "swapped"]


@pytest.mark.parametrize("row", [alpaca_row, mirrored_alpaca_row, wildbench_row, battle_row, table_row])
def test_rows_that_judge_a_pair_in_both_orders_are_a_swap_pair(tmp_path, row):
    pairs = [(at, "AB" if at < 3 else winners, lengths) for at, winners, lengths in fair_pairs(120)]
    rows = [
        row(at, winners[order], lengths, bool(order)) for order in (0, 1) for at, winners, lengths in pairs
    ]
    report = audit_log(tmp_path, rows, *TABLE_FLAGS * (row is table_row))
    assert report["judgeAudit"]["swapTable"] == [[58, 0, 3], [0, 0, 0], [0, 0, 59]]
    assert report["status"] == "pass"


@pytest.mark.parametrize("row", [wildbench_row, battle_row, table_row])
def test_a_lean_shows_in_pairs_that_were_judged_once(tmp_path, row):
    rows = [row(at, "AB"[at % 2], lengths, bool(at % 2)) for at, _, lengths in fair_pairs(120)]
    report = audit_log(tmp_path, rows, *TABLE_FLAGS * (row is table_row))
    assert "position_lean" in codes(report) and report["judgeAudit"]["leanTests"][0]["toward"] == "first"


def test_a_table_of_lengths_and_positions(tmp_path):
    cells = [
        (*lengths, 1 + (winners[0] == "B"), 2 - (winners[1] == "B"))
        for _, winners, lengths in fair_pairs(120)
    ]
    log = put(tmp_path / "log.csv", table(["Len A", "Len B", "Game 1", "Game 2"], *cells))
    flags = ["--judge-log", log, "--judge-lengths", "len_a", "len_b", "--judge-winner", "game1", "game2"]
    assert audit(*flags, "--winners-are-positions")["status"] == "pass"
    assert audit(*flags)["judgeAudit"]["positionInconsistencyRate"] == 1
    assert "expected the columns" in refusal(*flags[:-1], "third")
    put(log, table(["Len A", "Len B", "Game 1", "Game 2"], [5, 6, 1, 0]))
    assert "line 2" in refusal(*flags)


GRADES = [(at, 1 + at * 7 % 10, 50 + at) for at in range(60)]


@pytest.mark.parametrize(
    ("row", "flags"),
    [
        (mtbench_single, []),
        (
            lambda at, score, size: {
                "session_id": at,
                "model_test": "m",
                "score": f"{score}",
                "model_output": answer(size),
            },
            [],
        ),
        (
            lambda at, score, size: {"reply": answer(size), "stars": score},
            ["--judge-answers", "reply", "--judge-score", "stars"],
        ),
    ],
)
def test_position_does_not_apply_to_single_grades(tmp_path, row, flags):
    report = audit_log(tmp_path, [row(*grade) for grade in GRADES], *flags, "--output", tmp_path / "r.json")
    assert (report["status"], report["judgeAudit"]["positionBiasPassed"]) == ("pass", None)
    assert (report["judgeAudit"]["meanScore"], report["judgeAudit"]["verbositySampleCount"]) == (5.5, 60)
    assert "| Does not apply |" in drawn("markdown", "--report", tmp_path / "r.json")


def test_thin_evidence_passes_only_in_an_audit_file_which_says_so(tmp_path):
    pairs, grades = position_tests(A_A=1), verbosity_samples((10, 1), (20, 3), (30, 1))
    assert codes(audit_log(tmp_path, pairs + grades)) == {"position_unassessed", "length_unassessed"}
    path = audit_file(
        tmp_path, judgeAudit={"judgeModel": "j", "pairwisePositionTests": pairs, "verbositySamples": grades}
    )
    assert audit(path)["status"] == "pass"
    assert drawn("markdown", path).count("can show only a gross bias") == 2


def test_a_finding_splits_all_its_flips_and_the_report_names_every_log(tmp_path):
    rows = position_tests(A_B=11, B_A=12, A_tie=11, B_tie=7, A_A=20)
    logs = [
        write_jsonl(tmp_path / f"{name}.jsonl", [row | {"judgeModel": name} for row in rows]) for name in "xy"
    ]
    assert (
        "22 flips favour the first and 19 the second" in audit("--judge-log", logs[0])["issues"][0]["message"]
    )
    text = drawn("markdown", "--judge-log", *logs)
    assert all(part in text for part in ("2 judge logs", "x.jsonl", "y.jsonl", "| Lean |", "| Longer wins |"))
