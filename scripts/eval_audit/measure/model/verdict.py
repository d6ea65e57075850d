"""From p-values to outcomes: evidence, not detected, or None. Never "clean"."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ...report.types.model import Outcome, TestName, TestResult
from ..stats import holm

LARGEST_UNSEEN = 0.5  # standard deviations that "not detected" may leave open


class Trial(NamedTuple):
    """A test that decides. `floor` is the smallest p-value that its data allow.

    `detectable` gives, for a level, the gap that it would usually find, in standard deviations of an item.
    """

    p_value: float
    floor: float
    detectable: Callable[[float], float]


def decide(trials: Mapping[TestName, Trial], alpha: float) -> tuple[dict[TestName, TestResult], float]:
    """Each test's outcome under Holm's correction, and the level that the most significant one must reach.

    A test that cannot reach alpha cannot raise a false alarm either, so it costs the others nothing.
    """
    family = [name for name, trial in trials.items() if trial.floor <= alpha]
    adjusted = dict(zip(family, holm([trials[name].p_value for name in family])))
    level = alpha / max(1, len(family))
    outcomes: dict[TestName, TestResult] = {}
    for name, (p_value, floor, detectable) in trials.items():
        row = outcomes[name] = undecided(name, None)
        row["pValue"], row["adjustedPValue"] = p_value, adjusted.get(name)
        if adjusted.get(name, 1) <= alpha:
            row["outcome"] = "evidence"
        elif floor > level:
            row["reason"] = (
                "there are too few items, shuffles or distinct values: the p-value cannot be below "
                f"{floor:.2g}, and {level:.2g} is needed"
            )
        elif (effect := detectable(level)) > LARGEST_UNSEEN:
            row["reason"] = (
                f"there is too little data: it could show a gap of {effect:.2f} standard deviations, "
                f"and {LARGEST_UNSEEN} is needed"
            )
        else:
            row["outcome"] = "not_detected"
    return outcomes, level


def undecided(name: TestName, reason: str | None) -> TestResult:
    return {"test": name, "outcome": None, "reason": reason, "pValue": None, "adjustedPValue": None}


def overall(outcomes: Iterable[Outcome]) -> Outcome:
    """Evidence anywhere is evidence. "Not detected" takes every test."""
    found = set(outcomes)
    return "evidence" if "evidence" in found else "not_detected" if found == {"not_detected"} else None
