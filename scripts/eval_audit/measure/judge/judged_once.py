"""The lean to one position where each pair was judged once, in an order that the log reveals."""

import math

from ...shapes import Json
from .evidence import TIE, Group
from .position import lean_test


def scores_by_order(groups: list[Group]) -> tuple[list[float], list[float]]:
    """Candidate 2's scores when it was shown first, and when second."""
    shown_first: list[float] = []
    shown_second: list[float] = []
    for group in groups:
        first = [record.verdicts[0] for record in group.usable if record.shown_first == 2]
        second = [record.verdicts[0] for record in group.usable if record.shown_first == 1]
        if first and second:  # in a fixed order, a better model and a favoured position look the same
            shown_first += first
            shown_second += second
    return shown_first, shown_second


def lean_of(shown_first: list[float], shown_second: list[float]) -> list[Json]:
    """The test, if both orders have a decided verdict.

    Comparing the orders, rather than counting first-shown wins, stays valid when one is more common.
    """
    won_first, lost_first = _won_and_lost(shown_first)
    won_second, lost_second = _won_and_lost(shown_second)
    if not (won_first + lost_first and won_second + lost_second):
        return []
    excess = won_first * lost_second - won_second * lost_first
    p_value = fisher_exact(won_first, lost_first, won_second, lost_second)
    return [lean_test("judgedOnce", won_first + lost_second, won_second + lost_first, excess, p_value)]


def _won_and_lost(scores: list[float]) -> tuple[int, int]:
    won = len([score for score in scores if score > TIE])
    return won, len(scores) - won - scores.count(TIE)


def fisher_exact(a: int, b: int, c: int, d: int) -> float:
    """Twice the smaller tail of Fisher's exact test on the table [[a, b], [c, d]]."""
    if a * d < b * c:
        a, b, c, d = b, a, d, c
    margins = sum(math.lgamma(total + 1) for total in (a + b, c + d, a + c, b + d))
    tail = term = math.exp(margins - sum(math.lgamma(count + 1) for count in (a, b, c, d, a + b + c + d)))
    for step in range(min(b, c)):
        term *= (b - step) * (c - step) / ((a + step + 1) * (d + step + 1))
        tail += term
    return min(1.0, 2 * tail)
