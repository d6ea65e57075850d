"""Is one set's mean above another's?"""

import math
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations
from operator import itemgetter, mul
from random import Random
from typing import NamedTuple

from ...shapes import Interval
from ..stats import t_upper_tail

DRAWS = 9999
SMALL_SET = 100
POWER = 0.8
# A p-value that underflows is given as this bound, never as 0.
TINIEST = sys.float_info.min


class Welch(NamedTuple):
    means: tuple[float, float]
    error: float
    degrees: float
    pooled_error: float
    deviation: float  # of one item

    @property
    def gap(self) -> float:
        return self.means[0] - self.means[1]

    @property
    def t(self) -> float:
        return self.gap / self.error

    def interval(self) -> Interval:
        half = t_critical(0.025, self.degrees) * self.error
        return [self.gap - half, self.gap + half]

    def detectable_gap(self, level: float) -> float:
        """The true gap that a one-sided test at this level would find four times in five."""
        errors = t_critical(level, self.degrees) + t_critical(1 - POWER, self.degrees)
        return errors * max(self.error, self.pooled_error)

    def detectable_effect(self, level: float) -> float:
        """The same in standard deviations."""
        return self.detectable_gap(level) / (self.deviation or self.error)


class GapTest(NamedTuple):
    """`floor` is the smallest p-value that any split of these values could give."""

    welch: Welch
    permuted: bool
    p_value: float
    deciding_p_value: float
    floor: float


def upper_tail(t: float, degrees: float) -> float:
    return max(TINIEST, t_upper_tail(t, degrees))


def welch(first: Sequence[float], second: Sequence[float]) -> Welch | None:
    """None where a set has one value, or neither varies."""
    n, m = len(first), len(second)
    if min(n, m) < 2:
        return None
    (mean, variance), (other_mean, other_variance) = mean_and_variance(first), mean_and_variance(second)
    square = variance / n + other_variance / m
    if not square:
        return None
    share = variance / n / square
    pooled = ((n - 1) * variance + (m - 1) * other_variance) / (n + m - 2)
    degrees = 1 / (share**2 / (n - 1) + (1 - share) ** 2 / (m - 1))
    return Welch(
        (mean, other_mean), math.sqrt(square), degrees, math.sqrt(pooled * (1 / n + 1 / m)), math.sqrt(pooled)
    )


def gap_test(first: Sequence[float], second: Sequence[float], seed: int) -> GapTest | None:
    """One-sided, first above second. Both are ascending, so the order of a file's rows changes nothing."""
    summary = welch(first, second)
    if summary is None:
        return None
    pool = sorted([*first, *second])
    floor = _chance_of_top_split(pool, len(first))
    if min(len(first), len(second)) < SMALL_SET:
        p_value, resolution = _permuted_p_value(first, second, seed)
        return GapTest(summary, True, p_value, max(p_value, floor), max(floor, resolution))
    p_value = upper_tail(summary.t, summary.degrees)
    # With unequal sets, skew one way makes Welch's test too eager, and skew the other way Student's.
    student = upper_tail(summary.gap / (summary.pooled_error or summary.error), len(pool) - 2)
    return GapTest(summary, False, p_value, max(p_value, student, floor), floor)


def _chance_of_top_split(pool: Sequence[float], size: int) -> float:
    """The chance that `size` values drawn at random are the highest, given the ties among them."""
    cut = pool[-size]
    low, high = bisect_left(pool, cut), bisect_right(pool, cut)
    ways = _log_choose(high - low, size - (len(pool) - high))
    # Shaved, so that rounding cannot lift exactly 1 in 20 above 0.05.
    return max(TINIEST, math.exp(ways - _log_choose(len(pool), size) - 1e-9))


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _permuted_p_value(first: Sequence[float], second: Sequence[float], seed: int) -> tuple[float, float]:
    """The share of splits whose Welch t is at least as high, and the least that this share can be."""
    sign, small, large = (1, first, second) if len(first) <= len(second) else (-1, second, first)
    n, m = len(small), len(large)
    centre = math.fsum([*small, *large]) / (n + m)
    values = [value - centre for value in (*small, *large)]
    squares = [value * value for value in values]
    total, total_squares = math.fsum(values), math.fsum(squares)

    def t(pick: _Pick) -> float:
        part, part_squares = sum(pick(values)), sum(pick(squares))
        rest = total - part
        square = (part_squares - part * part / n) / (n * (n - 1))
        square += (total_squares - part_squares - rest * rest / m) / (m * (m - 1))
        return sign * (part / n - rest / m) / math.sqrt(max(square, total_squares * 1e-18, TINIEST))

    splits = _splits(n + m, n, seed)
    observed = t(splits[0])
    bar = observed - 1e-7 * (1 + abs(observed))  # ties count against the finding, however they round
    return sum(t(pick) >= bar for pick in splits) / len(splits), 1 / len(splits)


_Pick = Callable[[Sequence[float]], Sequence[float]]


@lru_cache(maxsize=4)
def _splits(total: int, size: int, seed: int) -> list[_Pick]:
    """The observed split first; then all others, or a sample of them. Every score of a run shares these."""
    if math.comb(total, size) <= DRAWS + 1:
        return [itemgetter(*places) for places in combinations(range(total), size)]
    rng = Random(seed)
    return [itemgetter(*range(size)), *(itemgetter(*rng.sample(range(total), size)) for _ in range(DRAWS))]


def mean_and_variance(values: Sequence[float]) -> tuple[float, float]:
    """The variance divides by n - 1, and is exactly 0 where all values are equal."""
    if min(values) == max(values):
        return values[0], 0.0
    mean = math.fsum(values) / len(values)
    deviations = [value - mean for value in values]
    return mean, math.fsum(map(mul, deviations, deviations)) / (len(values) - 1)


def t_critical(upper_tail: float, degrees: float) -> float:
    """The t that has this upper tail, for a tail of at most a half."""
    return _where_falls_to(lambda t: t_upper_tail(t, degrees), upper_tail)


def _where_falls_to(falling: Callable[[float], float], target: float) -> float:
    low, high = 0.0, 1.0
    while falling(high) > target:
        low, high = high, 2 * high
    for _ in range(52):
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > target else (low, middle)
    return high
