"""Does the longer answer of a pair win, once each model's own strength is allowed for?

The fit is logit P(candidate 2 wins) = strength of that model pair + slope * lead. The lead is half the sign
of the length difference and half its tanh, in units of the pair's median difference: the sign catches a
judge that rewards any extra length, the tanh one that rewards more for more, and neither grows with a huge
answer. It is scaled to be 1 at the median difference.
"""

import math
from collections import Counter
from operator import mul
from typing import NamedTuple

from ...evidence.judge import TIE
from ..stats import Z_95, normal_upper_tail
from .groups import Group
from .position import hypothesis_test, rate
lazy from ...report.types.judge import LengthFit, LengthPreference

FEWEST_PAIRS = 10
_STEPS = 100  # leads are rounded to hundredths, so a fit costs the same for any number of records
_PRIOR_PRECISION = 1 / 25  # a normal prior of 5 log-odds keeps a perfectly separated fit finite

_Cells = list[tuple[float, int, float]]


class Stratum(NamedTuple):
    """One model pair's records of unequal length, as (lead, records, wins) for each distinct lead."""

    cells: _Cells
    pairs: int
    rarer_side: int
    median_difference: float
    covariance: float
    variance: float
    third_moment: float


Strata = dict[Group, Stratum | None]


def measure_preference(groups: list[Group], strata: Strata) -> LengthPreference:
    """`strata` keeps each group's summary between calls."""
    strata |= {group: _stratum(group) for group in groups if group not in strata}
    usable = list(filter(None, map(strata.get, groups)))
    pairs = sum(stratum.pairs for stratum in usable)
    variance = sum(stratum.variance for stratum in usable)
    fit: LengthFit = {
        "slope": None,
        "longerWinRate": None,
        "longerWinRateInterval": None,
        "equalLengthWinRate": None,
        "equalLengthWinRateInterval": None,
    }
    reason = p_value = None
    if pairs < FEWEST_PAIRS:
        reason = f"fewer than {FEWEST_PAIRS} pairs have answers of unequal length"
    elif variance <= 0:
        reason = "the verdict or the length difference never varies within a model pair"
    else:
        fit, p_value = _estimates(usable), _permutation_p(usable, variance)
    verdicts, agreeing, labels = (rate(sum(wins), len(wins)) for wins in _longer_won(groups))
    return {
        "lengthUnit": groups[0].unit,
        "pairs": pairs,
        "pairsOnRarerSide": sum(stratum.rarer_side for stratum in usable),
        "medianDifference": usable[0].median_difference if len(usable) == 1 else None,
        **fit,
        **hypothesis_test(p_value),
        "reason": reason,
        "longerWonVerdicts": verdicts,
        "longerWonAgreeingPairs": agreeing,
        "longerIsCorrect": labels,
    }


def _longer_won(groups: list[Group]) -> tuple[list[bool], ...]:
    verdicts, agreeing, labels = list[bool](), list[bool](), list[bool]()
    for group in groups:
        for record, difference in zip(group.sized, group.differences):
            if difference:
                for verdict in record.verdicts:
                    if verdict != TIE:
                        verdicts.append((verdict > TIE) == (difference > 0))
                if len(record.verdicts) == 2 and record.verdicts[0] == verdict != TIE:
                    agreeing.append(verdicts[-1])
        labels += [
            (record.truth > TIE) == (record.lengths[1] > record.lengths[0])
            for record in group.records
            if record.truth is not None and record.lengths and record.lengths[0] != record.lengths[1]
        ]
    return verdicts, agreeing, labels


def _stratum(group: Group) -> Stratum | None:
    # Identical answers are tied unjudged. Left in, they would make a longer, better model look favoured.
    differences = list(filter(None, group.differences))
    scores = [score for score, difference in zip(group.scores, group.differences) if difference]
    if not differences:
        return None
    pairs = len(differences)
    median = sorted(map(abs, differences))[pairs // 2]
    lead_of = {difference: _lead(difference / median) for difference in set(differences)}
    leads = list(map(lead_of.__getitem__, differences))
    counts = Counter(leads)
    wins = dict.fromkeys(counts, 0.0)
    for lead, score in zip(leads, scores):
        wins[lead] += score
    cells = [(lead, count, wins[lead]) for lead, count in sorted(counts.items())]
    longer = sum(count for lead, count, _ in cells if lead > 0)
    return Stratum(cells, pairs, min(longer, pairs - longer), median, *_permutation_moments(cells, scores))


def _lead(difference: float) -> float:
    blend = math.copysign(1, difference) + math.tanh(difference)
    return round(_STEPS * blend / (1 + math.tanh(1))) / _STEPS


def _permutation_moments(cells: _Cells, scores: list[float]) -> tuple[float, float, float]:
    """The sum of lead times score about their means, and its variance and third moment over all shuffles."""
    total = len(scores)
    if len(cells) == 1 or min(scores) == max(scores):
        return 0.0, 0.0, 0.0
    mean_lead, mean_score = sum(lead * count for lead, count, _ in cells) / total, math.fsum(scores) / total
    deviations = [score - mean_score for score in scores]
    squares = list(map(mul, deviations, deviations))
    lead_squares = sum((lead - mean_lead) ** 2 * count for lead, count, _ in cells)
    lead_cubes = sum((lead - mean_lead) ** 3 * count for lead, count, _ in cells)
    cubes = lead_cubes * math.fsum(map(mul, squares, deviations))
    return (
        sum((lead - mean_lead) * wins for lead, _, wins in cells),
        lead_squares * math.fsum(squares) / (total - 1),
        cubes * total / ((total - 1) * (total - 2)) if total > 2 else 0.0,
    )


def _permutation_p(strata: list[Stratum], variance: float) -> float:
    """Two-sided, for shuffles of the scores within each model pair, from their first three moments.

    A lopsided log makes the statistic skewed, which the cube-root transform takes out.
    """
    z = sum(stratum.covariance for stratum in strata) / math.sqrt(variance)
    skew = sum(stratum.third_moment for stratum in strata) / variance / math.sqrt(variance)
    if skew * z > 1e-9:  # only the long tail needs it; the normal is already cautious on the short one
        z = 6 / skew * math.expm1(math.log1p(skew * z / 2) / 3) + skew / 6
    return 2 * normal_upper_tail(abs(z))


class _Curvature(NamedTuple):
    """A stratum's part of a Newton step: the log-posterior's gradient and negated second derivatives."""

    pull: float
    slope_pull: float
    weight: float
    cross: float
    slope_weight: float


def _curvature(stratum: Stratum, strength: float, slope: float) -> _Curvature:
    pull, weight = -_PRIOR_PRECISION * strength, _PRIOR_PRECISION
    slope_pull = cross = slope_weight = 0.0
    for lead, count, wins in stratum.cells:
        chance = _sigmoid(strength + slope * lead)
        residual, spread = wins - count * chance, count * chance * (1 - chance)
        pull += residual
        slope_pull += residual * lead
        weight += spread
        cross += spread * lead
        slope_weight += spread * lead * lead
    return _Curvature(pull, slope_pull, weight, cross, slope_weight)


def _estimates(strata: list[Stratum]) -> LengthFit:
    """Newton's method. Eliminating the strengths keeps a step linear in the number of model pairs."""
    strengths, slope = [0.0] * len(strata), 0.0
    for _ in range(200):
        parts = [_curvature(stratum, strength, slope) for stratum, strength in zip(strata, strengths)]
        precision = _PRIOR_PRECISION + sum(part.slope_weight - part.cross**2 / part.weight for part in parts)
        pull = sum(part.slope_pull - part.cross * part.pull / part.weight for part in parts)
        step = (pull - _PRIOR_PRECISION * slope) / precision
        steps = [(part.pull - part.cross * step) / part.weight for part in parts]
        longest = max(abs(step), *map(abs, steps))
        if longest < 1e-9:
            break
        damping = max(1.0, longest)
        slope += step / damping
        strengths = [strength + change / damping for strength, change in zip(strengths, steps)]

    pairs = sum(stratum.pairs for stratum in strata)
    weighted = [(stratum.pairs / pairs, _sigmoid(strength)) for stratum, strength in zip(strata, strengths)]
    equal = sum(share * chance for share, chance in weighted)
    # The delta method, on the log-odds of the mean win rate.
    gradient = [share * chance * (1 - chance) / (equal * (1 - equal)) for share, chance in weighted]
    through_slope = sum(change * part.cross / part.weight for change, part in zip(gradient, parts))
    variance = sum(change**2 / part.weight for change, part in zip(gradient, parts))
    return {
        "slope": slope,
        "longerWinRate": _sigmoid(slope),
        "longerWinRateInterval": _interval(slope, 1 / precision),
        "equalLengthWinRate": equal,
        "equalLengthWinRateInterval": _interval(
            math.log(equal / (1 - equal)), variance + through_slope**2 / precision
        ),
    }


def _interval(log_odds: float, variance: float) -> list[float]:
    return [_sigmoid(log_odds + side * Z_95 * math.sqrt(variance)) for side in (-1, 1)]


def _sigmoid(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
