"""Statistics that more than one family of measures uses. What is undefined is None, never 0."""

import math
from collections import Counter
from collections.abc import Sequence

from ..shapes import Interval
lazy from ..report.types.judge import PValues

Z_95 = 1.959963984540054


def normal_upper_tail(z: float) -> float:
    return 0.5 * math.erfc(z / math.sqrt(2))


def wilson_interval(successes: float, trials: float) -> Interval | None:
    """Wilson's 95% score interval for a share, without continuity correction."""
    if not trials:
        return None
    centre = successes + Z_95**2 / 2
    half = Z_95 * math.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    scale = trials + Z_95**2
    low, high = (centre - half) / scale, (centre + half) / scale
    return [low if successes else 0.0, high if successes < trials else 1.0]


def ranks(values: Sequence[float]) -> list[float]:
    """1-based ranks; tied values share their average rank."""
    rank_of, below = {}, 0
    for value, count in sorted(Counter(values).items()):
        rank_of[value] = below + (count + 1) / 2
        below += count
    return list(map(rank_of.__getitem__, values))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjusted p-values, in the order given."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for step, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = adjusted[at] = max(highest, min(1.0, p_values[at] * (len(p_values) - step)))
    return adjusted


def t_upper_tail(t: float, degrees: float) -> float:
    """P(T > t) for Student's t, computed directly so that a tiny tail keeps its digits."""
    if t > 1e100:  # t * t would overflow; this far out the tail is a power law
        return t_upper_tail(1e100, degrees) * math.pow(1e100 / t, degrees)
    square = min(t * t, 1e200)
    tail = 0.5 * incomplete_beta(degrees / 2, 0.5, degrees / (degrees + square), square / (degrees + square))
    return tail if t >= 0 else 1 - tail


def incomplete_beta(a: float, b: float, x: float, rest: float) -> float:
    """The regularised I_x(a, b), by its continued fraction. `rest` is 1 - x, with all its digits."""
    if x <= 0 or rest <= 0:
        return float(rest <= 0)
    if x > (a + 1) / (a + b + 2):
        return 1 - incomplete_beta(b, a, rest, x)
    log_x, log_rest = (math.log(x), math.log1p(-x)) if x < 0.5 else (math.log1p(-rest), math.log(rest))
    front = a * log_x + b * log_rest - _log_beta(a, b) - math.log(a)
    fraction, upper, lower = 1.0, 1.0, 0.0
    for step in range(1, 100_000):
        m = step // 2
        term = (-(a + m) * (a + b + m) if step % 2 else m * (b - m)) * x / ((a + step - 1) * (a + step))
        lower = 1 / (1 + term * lower or 1e-300)
        upper = 1 + term / upper or 1e-300
        fraction *= upper * lower
        if step % 2 and abs(upper * lower - 1) < 1e-15:
            break
    return math.exp(front) / fraction


def _log_beta(a: float, b: float) -> float:
    small, large = sorted((a, b))
    both = small + large
    if large < 1000:
        return math.lgamma(small) + math.lgamma(large) - math.lgamma(both)
    # Two huge lgammas would cancel, so their difference is taken inside Stirling's series.
    rise = (large - 0.5) * math.log1p(small / large) + small * (math.log(both) - 1)
    return math.lgamma(small) - rise + (1 / large - 1 / both) / 12 - (large**-3 - both**-3) / 360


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


def at_least(count: int, trials: int, chance: float) -> float:
    """The binomial upper tail."""
    return incomplete_beta(count, trials - count + 1, chance, 1 - chance) if count else 1.0


def adjusted_p(test: PValues) -> float:
    return 1.0 if test["adjustedPValue"] is None else test["adjustedPValue"]
