"""Does the verdict follow the order in which the answers were shown?"""

from collections import Counter

from ...evidence.judge import TIE
from ..stats import at_least, fisher_exact, wilson_interval
from .groups import Group
lazy from ...report.types.judge import LeanEvidence, LeanTest, PositionFigures, PValues, Rate

MOST_IDS = 100
_OUTCOMES = (0.0, TIE, 1.0)


def measure_position(groups: list[Group], limit: float) -> PositionFigures:
    paired = [group for group in groups if group.key.pairwise]
    swaps = [record for group in paired for record in group.usable if len(record.verdicts) == 2]
    counts = Counter([record.verdicts for record in swaps])
    flipped = [record.id for record in swaps if record.verdicts[0] != record.verdicts[1]]
    first_both, second_both = counts[0.0, 1.0], counts[1.0, 0.0]
    first_once, second_once = counts[0.0, TIE] + counts[TIE, 1.0], counts[1.0, TIE] + counts[TIE, 0.0]
    leans = []
    if first_both or second_both:
        leans.append(_flip_lean("wonBoth", first_both, second_both))
    if first_once or second_once:
        leans.append(_flip_lean("allFlips", first_both + first_once, second_both + second_once))
    shown_first, shown_second = _scores_by_order([group for group in paired if not group.has_audit_keys])
    leans += _order_lean(shown_first, shown_second)
    for (standard, swapped), count in counts.items():
        shown_second += [standard] * count
        shown_first += [swapped] * count
    return {
        "totalPositionTests": len(swaps),
        "inconsistentPositionCount": len(flipped),
        "positionInconsistencyRate": len(flipped) / len(swaps) if swaps else None,
        "positionInconsistencyInterval": wilson_interval(len(flipped), len(swaps)),
        "firstWonBoth": first_both,
        "secondWonBoth": second_both,
        "firstWonOnceTieOnce": first_once,
        "secondWonOnceTieOnce": second_once,
        "sameWinnerDifferentStrength": sum(
            record.verdicts[0] == record.verdicts[1] != TIE for record in swaps if record.strength_differs
        ),
        "winRateShownFirst": rate(sum(shown_first), len(shown_first)),
        "winRateShownSecond": rate(sum(shown_second), len(shown_second)),
        "leanTests": leans,
        "overLimitTest": hypothesis_test(at_least(len(flipped), len(swaps), limit)) if swaps else None,
        "swapTable": [[counts[standard, swapped] for swapped in _OUTCOMES] for standard in _OUTCOMES],
        "inconsistentIds": list(dict.fromkeys(filter(None, flipped[:MOST_IDS]))),
    }


def rate(won: float, total: int) -> Rate | None:
    """A share with its counts and Wilson interval, which errs wide where wins are fractional."""
    interval = wilson_interval(won, total)
    return {"share": won / total, "interval": interval, "won": won, "of": total} if interval else None


def hypothesis_test(p_value: float | None) -> PValues:
    """`adjustedPValue` is filled in once every group has been measured."""
    return {"pValue": p_value, "adjustedPValue": None}


def _flip_lean(evidence: LeanEvidence, first: int, second: int) -> LeanTest:
    p_value = min(1.0, 2 * at_least(max(first, second), first + second, 0.5))
    return _lean_test(evidence, first, second, first - second, p_value)


def _lean_test(evidence: LeanEvidence, first: int, second: int, excess: float, p_value: float) -> LeanTest:
    return {
        "evidence": evidence,
        "toward": "first" if excess > 0 else "second" if excess < 0 else None,
        "firstWon": first,
        "secondWon": second,
        **hypothesis_test(p_value),
    }


def _scores_by_order(groups: list[Group]) -> tuple[list[float], list[float]]:
    """Candidate 2's scores when it was shown first, and when second, in pairs that were judged once."""
    shown_first: list[float] = []
    shown_second: list[float] = []
    for group in groups:
        first = [record.verdicts[0] for record in group.usable if record.shown_first == 2]
        second = [record.verdicts[0] for record in group.usable if record.shown_first == 1]
        if first and second:  # in a fixed order, a better model and a favoured position look the same
            shown_first += first
            shown_second += second
    return shown_first, shown_second


def _order_lean(shown_first: list[float], shown_second: list[float]) -> list[LeanTest]:
    """The test, if both orders have a decided verdict.

    Comparing the orders, rather than counting first-shown wins, stays valid when one is more common.
    """
    won_first, lost_first = _won_and_lost(shown_first)
    won_second, lost_second = _won_and_lost(shown_second)
    if not (won_first + lost_first and won_second + lost_second):
        return []
    excess = won_first * lost_second - won_second * lost_first
    p_value = fisher_exact(won_first, lost_first, won_second, lost_second)
    return [_lean_test("judgedOnce", won_first + lost_second, won_second + lost_first, excess, p_value)]


def _won_and_lost(scores: list[float]) -> tuple[int, int]:
    won = len([score for score in scores if score > TIE])
    return won, len(scores) - won - scores.count(TIE)
