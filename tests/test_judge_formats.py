"""Each harness's log, and the audit file's rows, through the command."""

import gzip
import json

import pytest

from judge_logs import (
    TWO_GAME_WRITERS,
    alpaca_eval,
    arena_hard_v01,
    audit_log,
    conversation,
    fair_pairs,
    judgebench,
    mtbench_pair,
    mtbench_single,
    position_tests,
    verbosity_samples,
)
from support import ROOT, audit, audit_file, codes, refusal, write_json, write_jsonl

AUDIT_ROWS = position_tests(A_A=3, B_B=2, A_B=1) + verbosity_samples((100, 7.5), (200, 8), (300, 6))


def chart_lengths(judge):
    return [length for length, _ in judge["lengthChart"]["points"]]


@pytest.mark.parametrize("writer", TWO_GAME_WRITERS)
def test_every_two_game_format_tells_the_same_story(tmp_path, writer):
    winners = ["AA"] * 4 + ["BB"] * 3 + ["AB"] * 2 + ["BA", ("tie", "B"), ("A", None), (None, None)]
    rows = [writer(number, pair, (20, 25 + number)) for number, pair in enumerate(winners)]
    judge = audit_log(tmp_path, rows)["judgeAudit"]
    assert [log["format"] for log in judge["logs"]] == [writer.__name__]
    assert judge["swapTable"] == [[4, 0, 2], [0, 0, 1], [1, 0, 3]]
    assert (judge["records"], judge["verdicts"], judge["unparsedVerdicts"]) == (13, 26, 3)
    assert chart_lengths(judge) == list(range(5, 16))
    assert judge["lengthChart"]["lengthUnit"] == "characters"
    assert judge["judgeModel"].startswith("umpire")
    assert (judge["byJudge"], len(judge["byModel"])) == ([], 1)


@pytest.mark.parametrize("writer", TWO_GAME_WRITERS)
def test_a_fair_judge_passes(tmp_path, writer):
    assert audit_log(tmp_path, [writer(*pair) for pair in fair_pairs(80)])["status"] == "pass"


def test_arena_labels_strong_mirrored_and_nonsense(tmp_path):
    labels = [("A>>B", "B>A"), ("A<B", "B<A"), ("B=A", "A=B"), ("A>>A", "[A=B]"), ("A>B", ["A>B"])]
    rows = [arena_hard_v01(number, "AA", (5, 6)) for number in range(len(labels))]
    for row, pair in zip(rows, labels):
        row["games"][0]["score"], row["games"][1]["score"] = pair
    judge = audit_log(tmp_path, rows)["judgeAudit"]
    assert judge["swapTable"] == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    assert judge["sameWinnerDifferentStrength"] == 1
    assert judge["unparsedLabels"] == {"A>>A": 1, "[A=B]": 1, "['A>B']": 1}


@pytest.mark.parametrize("writer", [arena_hard_v01, judgebench])
def test_one_game_in_a_fixed_order_tests_no_position(tmp_path, writer):
    rows = [writer(number, "A" if number % 10 else "B", lengths) for number, _, lengths in fair_pairs(80)]
    judge = audit_log(tmp_path, rows)["judgeAudit"]
    assert (judge["totalPositionTests"], judge["leanTests"], judge["positionBiasPassed"]) == (0, [], None)
    assert judge["winRate"]["share"] == 0.1


def test_two_separate_gradings_are_no_swap_test(tmp_path):
    prompts = {f"g{game}_user_prompt": mtbench_single(1, 5, 10 * game)["user_prompt"] for game in (1, 2)}
    row = mtbench_pair(1, "BB", (1, 1)) | prompts | {"m1_score": 5, "m2_score": 7}
    judge = audit_log(tmp_path, [row])["judgeAudit"]
    assert (judge["totalPositionTests"], judge["verdicts"], chart_lengths(judge)) == (0, 1, [10])


def test_turn_two_measures_the_second_answer_only(tmp_path):
    prompt = conversation("A", 30) + "\n\n\n" + conversation("B", 70)
    rows = [
        mtbench_pair(1, "AA", (5, 6)),
        mtbench_pair(1, "AB", (0, 0)) | {"turn": 2, "g1_user_prompt": prompt},
    ]
    judge = audit_log(tmp_path, rows)["judgeAudit"]
    assert (chart_lengths(judge), judge["repeatedRecords"], judge["inconsistentIds"]) == (
        [1, 40],
        0,
        ["1 turn 2"],
    )


def test_markers_quoted_in_the_question_are_not_the_answer(tmp_path):
    row = mtbench_single(1, 5, 40)
    row["user_prompt"] = mtbench_single(1, 5, 900)["user_prompt"] + row["user_prompt"]
    assert chart_lengths(audit_log(tmp_path, [row])["judgeAudit"]) == [40]


def test_mtbench_minus_one_is_a_failure(tmp_path):
    points = [(7, 100), (7, 200), (8, 300), (-1, 400)]
    judge = audit_log(tmp_path, [mtbench_single(at, *point) for at, point in enumerate(points)])["judgeAudit"]
    assert judge["unparsedLabels"] == {"-1": 1}
    assert judge["verbosityScoreCorrelation"] == pytest.approx(0.8660254)
    assert judge["meanScore"] == pytest.approx(22 / 3)


def test_alpaca_preferences(tmp_path):
    rows = [alpaca_eval(at, value, (5, 9)) for at, value in enumerate([1, 2.0, 1.25, 1.5, 0, None, -1])]
    judge = audit("--judge-log", write_json(tmp_path / "annotations.json", rows))["judgeAudit"]
    assert (judge["tieVerdicts"], judge["unparsedVerdicts"], judge["winRate"]["share"]) == (2, 2, 0.45)
    assert judge["positionInconsistencyRate"] is judge["positionBiasPassed"] is None


def test_long_instructions_that_start_alike_are_not_repeats(tmp_path):
    rows = [alpaca_eval(0, 1, (5, 9)) | {"instruction": "Summarise. " * 20 + end} for end in "aab"]
    assert audit_log(tmp_path, rows)["judgeAudit"]["repeatedRecords"] == 1


@pytest.mark.parametrize("evidence", ["logprobs", "letter", "referenced_models"])
def test_a_lean_is_found_in_pairs_judged_once(tmp_path, evidence):
    rows = []
    for number in range(60):
        shown_first, first_wins = 1 + number % 2, number < 48
        preference = shown_first if first_wins else 3 - shown_first
        row = alpaca_eval(number, preference, (5, 9), shown_first=shown_first)
        if evidence == "letter":
            row["raw_completion"] = "m" if first_wins else "M"
        elif evidence == "referenced_models":
            row |= {"raw_completion": "...", "referenced_models": {"m": f"output_{shown_first}"}}
        rows.append(row)
    report = audit_log(tmp_path, rows)
    judge = report["judgeAudit"]
    [lean] = judge["leanTests"]
    assert (lean["toward"], lean["firstWon"], lean["secondWon"]) == ("first", 48, 12)
    assert (judge["winRateShownFirst"]["share"], judge["winRateShownSecond"]["share"]) == (0.8, 0.2)
    assert (judge["positionInconsistencyRate"], judge["positionBiasPassed"]) == (None, False)
    assert "position_lean" in codes(report)


def test_a_better_model_that_is_mostly_shown_first_is_no_lean(tmp_path):
    rows = [alpaca_eval(at, 2 if at % 5 else 1, (5, 9), shown_first=1 if at < 20 else 2) for at in range(200)]
    [lean] = audit_log(tmp_path, rows)["judgeAudit"]["leanTests"]
    assert (lean["firstWon"], lean["pValue"]) == (148, 1)


def test_accuracy_against_true_labels(tmp_path):
    cases = [
        ("AA", "A"),
        ("BB", "B"),
        (("B", "tie"), "B"),
        ("AB", "A"),
        ("AA", "B"),
        (("A", None), "A"),
        ((None, None), "A"),
    ]
    rows = [judgebench(at, winners, (5, 9), truth=truth) for at, (winners, truth) in enumerate(cases)]
    judge = audit_log(tmp_path, rows)["judgeAudit"]
    counts = {name: (share["won"], share["of"]) for name, share in judge["accuracy"].items()}
    assert counts == {"allRecords": (4, 7), "usableRecords": (3, 5)}
    assert judge["lengthPreference"]["longerIsCorrect"]["share"] == 3 / 7


def test_a_reward_models_equal_scores_are_a_tie(tmp_path):
    row = judgebench(1, "BA", (5, 9))
    for game in row["judgments"]:
        game["judgment"]["scores"] = [0.25, 0.25]
    judge = audit_log(tmp_path, [row])["judgeAudit"]
    assert (judge["secondWonBoth"], judge["tieVerdicts"]) == (0, 2)


OWN_FILES = {
    "rows.json": json.dumps(AUDIT_ROWS, indent=1),
    "rows.jsonl": "\n\n".join(map(json.dumps, AUDIT_ROWS)),
    "lists.json": json.dumps({"pairwisePositionTests": AUDIT_ROWS[:6], "verbositySamples": AUDIT_ROWS[6:]}),
    "snake_case.jsonl": "\n".join(map(json.dumps, AUDIT_ROWS)).replace("Winner", "_winner"),
    "rows.csv": "promptId,standardWinner,swappedWinner,responseLengthTokens,score\n"
    "p0,A,A,100,7.5\np1,A,A,200,8\np2,A,A,,\np3,B,B,,\np4,B,B,,\np5,A,B,,\n,,,300,6\n",
    "sheet.csv": "\ufeffJudge run;;;;\r\n"
    "Prompt ID;Standard winner;Swapped winner;Response length tokens;Score\r\n"
    "p0;a;a;100;7,5\r\np1;A; A;200;8\r\np2;A;A;300;6\r\n;;;;\r\np3;B;B;;\r\np4;B;B;;\r\np5;A;B;;\r\n",
}


@pytest.mark.parametrize("name", OWN_FILES)
def test_audit_rows_measure_as_in_an_audit_file(tmp_path, name):
    (tmp_path / name).write_bytes(OWN_FILES[name].encode())
    from_log = audit("--judge-log", tmp_path / name, "--judge-model", "umpire")["judgeAudit"]
    section = {
        "judgeModel": "umpire",
        "pairwisePositionTests": AUDIT_ROWS[:6],
        "verbositySamples": AUDIT_ROWS[6:],
    }
    assert from_log["verbosityBiasPassed"] is None  # three answers are enough only in an audit file
    assert (
        from_log | {"logs": [], "verbosityBiasPassed": True, "verbosityReason": None}
        == audit(audit_file(tmp_path, judgeAudit=section))["judgeAudit"]
    )


@pytest.mark.parametrize(
    ("row", "named"),
    [
        *(
            (f"{label};900;21", "summary row")
            for label in ("Total", "Overall", "ALL:", "Avg. ", "Mean (n=3)")
        ),
        ("q4;1.320;7,5", "thousands"),
    ],
)
def test_spreadsheet_habits_that_would_change_a_correlation_are_refused(tmp_path, row, named):
    (tmp_path / "rows.csv").write_text(f"id;responseLengthTokens;score\nq1;100;7\nq2;200;8\n{row}\n")
    error = refusal("--judge-log", tmp_path / "rows.csv")
    assert "line 4" in error
    assert named in error


@pytest.mark.parametrize("failed", [None, float("nan"), "", "N/A"])
def test_a_failed_score_in_audit_rows_is_left_out(tmp_path, failed):
    judge = audit_log(tmp_path, verbosity_samples((100, 7), (200, 7), (300, 8), (400, failed)))["judgeAudit"]
    assert (judge["unparsedVerdicts"], judge["verbosityScoreCorrelation"]) == (1, pytest.approx(0.8660254))


def test_winners_can_be_screen_positions(tmp_path):
    judge = audit_log(tmp_path, position_tests(A_B=4, B_A=3, A_A=2, tie_A=1), "--winners-are-positions")[
        "judgeAudit"
    ]
    assert judge["swapTable"] == [[4, 0, 2], [0, 0, 1], [0, 0, 3]]
    assert judge["logs"][0]["winnersArePositions"] is True


def test_positions_cannot_be_claimed_for_a_harness(tmp_path):
    log = write_jsonl(tmp_path / "log.jsonl", [mtbench_pair(1, "AA", (5, 9))])
    assert "--winners-are-positions" in refusal("--judge-log", log, "--winners-are-positions")


def test_a_compressed_log_on_standard_input():
    data = gzip.compress("\n".join(json.dumps(mtbench_pair(*pair)) for pair in fair_pairs(80)).encode())
    assert audit("--judge-log", "-", stdin=data)["judgeAudit"]["totalPositionTests"] == 80


@pytest.mark.parametrize("text", ['{"winner": "A"}\n', "[1, 2]\n[3]\n", "question,verdict\n1,A\n"])
def test_an_unknown_format_lists_the_known_ones(tmp_path, text):
    (tmp_path / "log.txt").write_text(text)
    error = refusal("--judge-log", tmp_path / "log.txt")
    for name in (
        "log.txt",
        "MT-Bench pairwise",
        "MT-Bench single",
        "AlpacaEval",
        "Arena-Hard v2",
        "JudgeBench",
        "CSV",
    ):
        assert name in error


@pytest.mark.parametrize(
    ("first", "second", "named"),
    [
        (mtbench_pair(1, "AA", (5, 9)), mtbench_single(2, 5, 9), "g1_winner: found nothing"),
        (mtbench_pair(1, "AA", (5, 9)), 7, "the record: found 7"),
        (mtbench_single(1, 5, 9), mtbench_single(2, "5", 9), "score: found '5'"),
        (mtbench_single(1, 5, 9), mtbench_single(2, 5, 9, model=["x"]), "the judge's and models' names"),
        (alpaca_eval(1, 1, (5, 9)), alpaca_eval(2, True, (5, 9)), "preference: found true"),
        (arena_hard_v01(1, "AA", (5, 9)), arena_hard_v01(2, "AA", (5, 9)) | {"games": []}, "games: found []"),
        (judgebench(1, "AA", (5, 9)), judgebench(2, "AA", (5, 9), truth="tie"), "label: found 'A=B'"),
        (AUDIT_ROWS[0], AUDIT_ROWS[1] | {"swappedWinner": "first"}, "swappedWinner: found 'first'"),
        (AUDIT_ROWS[0], {"promptId": 2, "standardWinner": "A"}, "swappedWinner: found nothing"),
        (AUDIT_ROWS[0], {"score": 2}, "responseLengthTokens: found null"),
        (AUDIT_ROWS[0], AUDIT_ROWS[6] | {"score": "good"}, "score: found 'good'"),
        (AUDIT_ROWS[0], AUDIT_ROWS[6] | {"responseLengthTokens": -4}, "responseLengthTokens: found -4"),
        (AUDIT_ROWS[0], {"verbositySamples": [], "biasAlpha": 0.2}, "biasAlpha: found a setting"),
    ],
)
def test_a_bad_record_is_named_by_file_line_and_field(tmp_path, first, second, named):
    log = write_jsonl(tmp_path / "log.jsonl", [first, second])
    assert refusal("--judge-log", log).startswith(f"{log}: line 2: {named}")


@pytest.mark.parametrize(
    ("damage", "problem"), [('{"promptId": 1, "sta', "not valid JSON"), ("{}", "standardWinner")]
)
def test_damage_far_into_a_log_is_located(tmp_path, damage, problem):
    log = tmp_path / "log.jsonl"
    log.write_text((json.dumps(AUDIT_ROWS[0] | {"comment": "x" * 1000}) + "\n") * 2500 + damage)
    assert f"line 2501: {problem}" in refusal("--judge-log", log)


def test_a_log_with_nothing_in_it_is_refused(tmp_path):
    assert "empty lists" in refusal(
        "--judge-log", write_json(tmp_path / "log.json", {"verbositySamples": []})
    )


def test_the_example_logs_show_what_the_manual_says():
    assert codes(audit("--judge-log", ROOT / "examples/judge_mtbench_pair.jsonl")) == {
        "position_lean",
        "length_preference",
    }
    assert codes(audit("--judge-log", ROOT / "examples/judge_rows.csv", "--winners-are-positions")) == set()
