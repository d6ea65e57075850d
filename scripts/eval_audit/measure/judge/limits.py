"""From measures to flags: the correction for many tests, and the limits."""

from collections.abc import Callable, Sequence

from ...audit_file import JudgeLimits
from ...errors import counted
from ...shapes import Interval
from ..stats import Z_95, adjusted_p, holm
from .correlation import UNLIMITED_BASIS
from .health import FEWEST_RECORDS
lazy from ...report.types.judge import Correlation, FailedCheck, JudgeFigures, PassedKey, PValues, ReasonKey

# To pass, the length fit must have seen each model be the longer.
FEWEST_ON_RARER_SIDE = 5
# Each bias's keys in a result.
BIAS_KEYS: dict[str, tuple[PassedKey, ReasonKey]] = {
    "position": ("positionBiasPassed", "positionReason"),
    "length": ("verbosityBiasPassed", "verbosityReason"),
}
_ONE_SIDED = 1.645 / Z_95
_FOR_NO_LIMIT = 0.1  # twice a limit of 0 could never be ruled out
_UNSETTLED = "above the limit, but within chance for this many groups"

_Result = tuple[list["FailedCheck"], str | None]


def adjust_p_values(levels: list[list[JudgeFigures]]) -> None:
    """Holm within each level (pooled, judges, models), and an equal share of alpha for each distinct level.

    Sharing by level keeps a hundred small groups from drowning the pooled test.
    """
    kinds: list[Callable[[JudgeFigures], Sequence[PValues | None]]] = [
        lambda row: row["leanTests"],
        lambda row: [row["overLimitTest"]],
        lambda row: [row["lengthPreference"]],
        _limited_correlations,
    ]
    for tests_of in kinds:
        tests = [[test for row in level for test in tests_of(row) if test] for level in levels]
        families = [[(test, p) for test in level if (p := test["pValue"]) is not None] for level in tests]
        distinct = len({tuple(sorted(p for _, p in family)) for family in families if family})
        for family in families:
            for (test, _), adjusted in zip(family, holm([p for _, p in family])):
                test["adjustedPValue"] = min(distinct * adjusted, adjusted_p(test))


def position_result(row: JudgeFigures, limits: JudgeLimits, whole_judge: bool, is_log: bool) -> _Result:
    """The checks that fail, and why the evidence cannot pass, if it cannot.

    A whole judge is held to the limit itself; one of its many models must be significantly over it.
    """
    rate = row["positionInconsistencyRate"]
    failed: list[FailedCheck] = ["lean"] if _significant(limits, *row["leanTests"]) else []
    if rate is None:
        return failed, "no pair has a usable verdict in both orders"
    if rate <= limits["maxAllowedPositionInconsistency"]:
        return failed, thin_for_position(row, limits) if is_log else None
    if whole_judge or _significant(limits, row["overLimitTest"]):
        return [*failed, "inconsistency"], None
    return failed, f"the inconsistency rate is {_UNSETTLED}"


def length_result(row: JudgeFigures, limits: JudgeLimits, whole_judge: bool, is_log: bool) -> _Result:
    """As `position_result`, for length."""
    failed: list[FailedCheck] = []
    correlations, fit = _limited_correlations(row), row["lengthPreference"]
    reason = correlations[0]["reason"] if correlations else "no answer has both a length and a usable verdict"
    if fit and fit["reason"]:
        reason = reason or fit["reason"]
    elif fit and (interval := fit["longerWinRateInterval"]):
        if _significant(limits, fit) and (fit["longerWinRate"] or 0) > limits["maxAllowedLongerWinRate"]:
            failed.append("preference")
        elif fit["pairsOnRarerSide"] < FEWEST_ON_RARER_SIDE:
            reason = (
                "one model is the longer in nearly every pair, so length and quality cannot be told apart"
            )
        elif _reach(interval) > (twice := 2 * limits["maxAllowedLongerWinRate"] - 1 or _FOR_NO_LIMIT):
            reason = (
                f"there are too few pairs to show the longer answer winning {0.5 + twice:.0%} of the time"
            )
    reason = reason or (thin_for_length(row, limits) if is_log else None)
    over = over_limit(correlations, limits["maxAllowedVerbosityCorrelation"])
    if over and (whole_judge or _significant(limits, *over)):
        failed.append("correlation")
    elif over:
        reason = f"the correlation is {_UNSETTLED}"
    return failed, reason


def _reach(interval: Interval) -> float:
    """The lead over an even win rate that the data rule out, or could have. Only a lead fails: one side."""
    return min(interval[1] - 0.5, _ONE_SIDED * (interval[1] - interval[0]) / 2)


def thin_for_position(row: JudgeFigures, limits: JudgeLimits) -> str | None:
    """Why a rate within the limit says little: the data leave twice the limit open."""
    pairs, interval = row["totalPositionTests"], row["positionInconsistencyInterval"]
    twice = 2 * limits["maxAllowedPositionInconsistency"] or _FOR_NO_LIMIT
    if interval and (interval[1] > twice or pairs < FEWEST_RECORDS):
        return f"with {counted(pairs, 'pair')}, the inconsistency rate could be as high as {interval[1]:.0%}"
    return None


def thin_for_length(row: JudgeFigures, limits: JudgeLimits) -> str | None:
    """The same for a correlation, which is doubled on Fisher's scale, since it cannot pass 1."""
    limit = limits["maxAllowedVerbosityCorrelation"]
    twice = 2 * limit / (1 + limit**2) or _FOR_NO_LIMIT
    for found in _limited_correlations(row)[:1]:
        if (interval := found["pearsonInterval"]) and (
            interval[1] > twice or found["count"] < FEWEST_RECORDS
        ):
            return (
                f"with {counted(found['count'], 'answer')}, Pearson's r could be as high as {interval[1]:.2f}"
            )
    return None


def _significant(limits: JudgeLimits, *tests: PValues | None) -> bool:
    return any(test and adjusted_p(test) <= limits["biasAlpha"] for test in tests)


def over_limit(correlations: list[Correlation], limit: float) -> list[Correlation]:
    limited = (entry for entry in correlations if entry["basis"] != UNLIMITED_BASIS)
    return [entry for entry in limited if (entry["pearson"] or 0) > limit]


def _limited_correlations(row: JudgeFigures) -> list[Correlation]:
    return [entry for entry in row["lengthCorrelations"] if entry["basis"] != UNLIMITED_BASIS]
