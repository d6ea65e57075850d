"""Logs with values of the wrong type or missing keys: a located error or a sound report, never a crash."""

import copy
import json
import random

import pytest

from eval_audit import InputError, audit
from judge_logs import TWO_GAME_WRITERS, alpaca_eval, fair_pairs, mtbench_single, position_tests
from support import write_jsonl

PAIRS = fair_pairs(12)
LOGS = {writer.__name__: [writer(*pair) for pair in PAIRS] for writer in TWO_GAME_WRITERS} | {
    "mtbench_single": [mtbench_single(at, at % 7, sizes[1]) for at, _, sizes in PAIRS],
    "alpaca_eval": [alpaca_eval(at, 1 + at % 3 / 2, sizes, shown_first=1 + at % 2) for at, _, sizes in PAIRS],
    "rows": [
        row | {"responseLengthTokens": at, "score": at % 3, "model": "new"}
        for at, row in enumerate(position_tests(A_A=6, B_B=6))
    ],
}
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1.5,
    10**400,
    float("nan"),
    float("inf"),
    "",
    "A",
    "\n",
    [],
    [None],
    [[], {}],
    {},
]


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@pytest.mark.parametrize("name", LOGS)
def test_mutated_logs(tmp_path, name):
    draw, outcomes = random.Random(name), set()
    for _ in range(150):
        rows = copy.deepcopy(LOGS[name])
        for row in draw.sample(rows, draw.choice((1, 2))):
            holder, key = draw.choice(list(slots(row)))
            holder[key] = draw.choice(ODD_VALUES)
            if draw.random() < 0.1:
                del holder[key]
        log = write_jsonl(tmp_path / "log.jsonl", rows)
        try:
            report = audit(judge_log=log)
        except InputError as error:
            assert str(error).startswith(f"{log}: line ")
            outcomes.add("refused")
            continue
        judge = json.loads(json.dumps(report["judgeAudit"], allow_nan=False))
        assert bool(report["issues"]) != bool(
            (judge["positionBiasPassed"] or not judge["winRate"]) and judge["verbosityBiasPassed"]
        )
        if judge["unparsedVerdicts"]:
            assert "judge_verdicts_left_out" in {note["code"] for note in report["notes"]}
        outcomes.add("reported")
    assert outcomes == {"refused", "reported"}
