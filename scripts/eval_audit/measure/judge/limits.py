"""From measures to flags: the correction for many tests, and the limits."""

from ...shapes import Json
from ..stats import holm
from .correlation import UNLIMITED_BASIS

# To pass, the length fit must rule out a preference this strong, and have seen each model be the longer.
STRONG_PREFERENCE = 0.75
FEWEST_ON_RARER_SIDE = 5
_UNSETTLED = "above the limit, but within chance for this many groups"


def adjust_p_values(levels: list[list[Json]]) -> None:
    """Holm within each level (pooled, judges, models), and an equal share of alpha for each distinct level.

    Sharing by level keeps a hundred small groups from drowning the pooled test.
    """
    for tests_of in (
        lambda row: row["leanTests"],
        lambda row: [row["overLimitTest"]],
        lambda row: [row["lengthPreference"]],
        _limited_correlations,
    ):
        families = [
            [test for row in level for test in tests_of(row) if test and test["pValue"] is not None]
            for level in levels
        ]
        distinct = len({tuple(sorted(test["pValue"] for test in family)) for family in families if family})
        for family in families:
            for test, adjusted in zip(family, holm([test["pValue"] for test in family])):
                earlier = test["adjustedPValue"]
                test["adjustedPValue"] = min(distinct * adjusted, 1.0 if earlier is None else earlier)


def position_result(row: Json, settings: Json, whole_judge: bool) -> tuple[list[str], str | None]:
    """The checks that fail, and why the evidence cannot pass, if it cannot.

    A whole judge is held to the limit itself; one of its many models must be significantly over it.
    """
    alpha, rate = settings["biasAlpha"], row["positionInconsistencyRate"]
    failed = ["lean"] if any(test["adjustedPValue"] <= alpha for test in row["leanTests"]) else []
    if rate is None:
        return failed, "no pair has a usable verdict in both orders"
    if rate <= settings["maxAllowedPositionInconsistency"]:
        return failed, None
    if whole_judge or row["overLimitTest"]["adjustedPValue"] <= alpha:
        return [*failed, "inconsistency"], None
    return failed, f"the inconsistency rate is {_UNSETTLED}"


def length_result(row: Json, settings: Json, whole_judge: bool) -> tuple[list[str], str | None]:
    """As `position_result`, for length."""
    alpha, failed = settings["biasAlpha"], []
    correlations, fit = _limited_correlations(row), row["lengthPreference"]
    reason = correlations[0]["reason"] if correlations else "no answer has both a length and a usable verdict"
    if fit and fit["reason"]:
        reason = reason or fit["reason"]
    elif fit:
        if fit["adjustedPValue"] <= alpha and fit["longerWinRate"] > settings["maxAllowedLongerWinRate"]:
            failed.append("preference")
        elif fit["pairsOnRarerSide"] < FEWEST_ON_RARER_SIDE:
            reason = (
                "one model is the longer in nearly every pair, so length and quality cannot be told apart"
            )
        elif fit["longerWinRateInterval"][1] > max(STRONG_PREFERENCE, settings["maxAllowedLongerWinRate"]):
            reason = "there are too few pairs to rule out a strong preference for the longer answer"
    over = over_limit(correlations, settings["maxAllowedVerbosityCorrelation"])
    if any(whole_judge or correlation["adjustedPValue"] <= alpha for correlation in over):
        failed.append("correlation")
    elif over:
        reason = f"the correlation is {_UNSETTLED}"
    return failed, reason


def over_limit(correlations: list[Json], limit: float) -> list[Json]:
    return [
        entry
        for entry in correlations
        if entry["basis"] != UNLIMITED_BASIS and (entry["pearson"] or 0) > limit
    ]


def _limited_correlations(row: Json) -> list[Json]:
    return [entry for entry in row["lengthCorrelations"] if entry["basis"] != UNLIMITED_BASIS]
