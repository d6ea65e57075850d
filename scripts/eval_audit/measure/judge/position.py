"""Does the verdict follow the order in which the answers were shown?"""

from collections import Counter

from ...shapes import Json
from ..stats import incomplete_beta, wilson_interval
from .evidence import TIE, Group

MOST_IDS = 100
_OUTCOMES = (0.0, TIE, 1.0)


def measure_position(groups: list[Group], limit: float) -> Json:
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
    shown_first: list[float] = []
    shown_second: list[float] = []
    if any(not group.has_own_rows for group in paired):
        from .judged_once import lean_of, scores_by_order

        shown_first, shown_second = scores_by_order(paired)
        leans += lean_of(shown_first, shown_second)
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


def rate(won: float, total: int) -> Json | None:
    """A share with its counts and Wilson interval, which errs wide where wins are fractional."""
    if not total:
        return None
    return {"share": won / total, "interval": wilson_interval(won, total), "won": won, "of": total}


def hypothesis_test(p_value: float | None) -> Json:
    """`adjustedPValue` is filled in once every group has been measured."""
    return {"pValue": p_value, "adjustedPValue": None}


def at_least(count: int, trials: int, chance: float) -> float:
    """The binomial upper tail."""
    return incomplete_beta(count, trials - count + 1, chance, 1 - chance) if count else 1.0


def _flip_lean(evidence: str, first: int, second: int) -> Json:
    p_value = min(1.0, 2 * at_least(max(first, second), first + second, 0.5))
    return lean_test(evidence, first, second, first - second, p_value)


def lean_test(evidence: str, first: int, second: int, excess: float, p_value: float) -> Json:
    toward = "first" if excess > 0 else "second" if excess < 0 else None
    counts = {"evidence": evidence, "toward": toward, "firstWon": first, "secondWon": second}
    return counts | hypothesis_test(p_value)
