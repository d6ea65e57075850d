"""Simulated judges with a known bias, audited in process."""

import math
import random

from eval_audit.evidence.judge import GroupKey, Judged
from eval_audit.measure.judge.section import judge_audit
from eval_audit.options import Options
from eval_audit.read.audit_file import read_audit_file
from eval_audit.read.judge.logs import read_logs

DEFAULTS = read_audit_file(Options({})).settings
PAIRS = 300
BIAS = 0.7
BETTER = 0.75


def section_in_process(groups, **settings):
    """The section for records by model, without a file."""
    records = {
        GroupKey("umpire", "alpaca_eval", True, ("base", model)): rows for model, rows in groups.items()
    }
    return judge_audit(records, [], DEFAULTS | settings)


def _chance(*shares):
    """Independent pulls towards candidate 2, added as log-odds."""
    odds = math.prod(share / (1 - share) for share in shares)
    return odds / (1 + odds)


def _pull(towards_2, share):
    return share if towards_2 else 1 - share


def judged_once(draw, lengths, *, length=0.5, position=0.5, strength=0.5):
    shown_first = draw.choice((1, 2))
    longer = 0.5 if lengths[0] == lengths[1] else _pull(lengths[1] > lengths[0], length)
    won = draw.random() < _chance(longer, _pull(shown_first == 2, position), strength)
    return Judged(None, (float(won),), lengths, shown_first=shown_first)


def judged_twice(draw, lengths, *, position=0.5, strength=0.5):
    chances = (_chance(_pull(shown_first == 2, position), strength) for shown_first in (1, 2))
    return Judged(None, tuple(float(draw.random() < chance) for chance in chances), lengths)


def scenarios(lengths):
    """By name: the check that is watched, whether the judge is biased, the judge and its pulls."""
    two_is_longer = sum(second > first for first, second in lengths) > len(lengths) / 2
    better = {"strength": _pull(two_is_longer, BETTER)}
    return {
        "length 70%": ("length", True, judged_once, {"length": BIAS}),
        "length 70%, better": ("length", True, judged_once, {"length": BIAS} | better),
        "length blind": ("length", False, judged_once, {}),
        "length blind, better": ("length", False, judged_once, better),
        "first 70%, twice": ("lean", True, judged_twice, {"position": BIAS}),
        "first 70%, once": ("lean", True, judged_once, {"position": BIAS}),
        "position blind, twice, better": ("lean", False, judged_twice, better),
        "position blind, once, better": ("lean", False, judged_once, better),
    }


def share_flagged(lengths, scenario, runs, seed, models=1):
    check, _, judge, pulls = scenarios(lengths)[scenario]
    draw = random.Random(seed)
    flagged = 0
    for _ in range(runs):
        groups = {
            f"model-{model}": [
                judge(draw, pair, **pulls) for pair in draw.choices(lengths, k=PAIRS // models)
            ]
            for model in range(models)
        }
        section = section_in_process(groups)
        if check == "length":
            flagged += section["verbosityBiasPassed"] is False
        else:
            flagged += any("lean" in row["failedChecks"] for row in [section, *section["byModel"]])
    return flagged / runs


def real_lengths(path):
    groups, _ = read_logs(Options({"judge_log": path}), None)
    return [record.lengths for records in groups.values() for record in records]
