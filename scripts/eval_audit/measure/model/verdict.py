"""From p-values to outcomes: evidence, not detected, or None. Never "clean"."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...shapes import Json
from ..stats import holm

EVIDENCE = "evidence"
NOT_DETECTED = "not_detected"


class Trial(NamedTuple):
    """A test that decides. `floor` is the smallest p-value that its data allow."""

    p_value: float
    floor: float


def decide(trials: Mapping[str, Trial], alpha: float) -> tuple[dict[str, Json], float]:
    """Each test's outcome under Holm's correction, and the level that the most significant one must reach.

    A test that cannot reach alpha cannot raise a false alarm either, so it costs the others nothing.
    """
    family = [name for name, trial in trials.items() if trial.floor <= alpha]
    adjusted = dict(zip(family, holm([trials[name].p_value for name in family])))
    level = alpha / max(1, len(family))
    outcomes = {}
    for name, (p_value, floor) in trials.items():
        row: Json = {"test": name, "outcome": NOT_DETECTED, "reason": None}
        if adjusted.get(name, 1) <= alpha:
            row["outcome"] = EVIDENCE
        elif floor > level:
            row = undecided(
                name,
                f"there are too few items, shuffles or distinct values: the p-value cannot be below "
                f"{floor:.2g}, and {level:.2g} is needed",
            )
        outcomes[name] = row | {"pValue": p_value, "adjustedPValue": adjusted.get(name)}
    return outcomes, level


def undecided(name: str, reason: str) -> Json:
    return {"test": name, "outcome": None, "reason": reason, "pValue": None, "adjustedPValue": None}


def overall(outcomes: Iterable[str | None]) -> str | None:
    """Evidence anywhere is evidence. "Not detected" takes every test."""
    found = set(outcomes)
    return EVIDENCE if EVIDENCE in found else NOT_DETECTED if found == {NOT_DETECTED} else None
