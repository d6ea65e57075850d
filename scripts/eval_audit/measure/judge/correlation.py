"""How score moves with length: Pearson and Spearman, and the points to draw."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from operator import mul

from ...shapes import Interval
from ..stats import Z_95, ranks, t_upper_tail
from .groups import Group, joined
from .position import hypothesis_test
lazy from ...report.types.judge import Basis, Correlation, LengthBin, LengthChart, LengthUnit

CHART_POINTS, CHART_BINS = 200, 10
# Reported for comparison only: in a pair, the other answer's length matters as much.
UNLIMITED_BASIS: Basis = "candidateLength"


def measure_correlations(groups: list[Group]) -> list[Correlation]:
    """One entry for each kind of evidence, since they cannot be pooled. The largest comes first."""
    limited, others = [], []
    for (basis, unit), members in _by_kind(groups).items():
        scores = _Column(joined(group.scores for group in members))
        limited.append(_correlation(basis, unit, _Column(_lengths(members)), scores))
        if basis == "difference":
            lengths = _Column(joined(group.lengths for group in members))
            others.append(_correlation(UNLIMITED_BASIS, unit, lengths, scores))
    return limited + others


def length_chart(groups: list[Group]) -> LengthChart | None:
    """Evenly spaced records, and means in bins of about equal size, for the first correlation."""
    for (basis, unit), members in _by_kind(groups).items():
        lengths, scores = _lengths(members), joined(group.scores for group in members)
        order = sorted(range(len(lengths)), key=lengths.__getitem__)
        lengths, scores, total = [lengths[at] for at in order], [scores[at] for at in order], len(order)
        shown = min(total, CHART_POINTS)
        picks = [step * (total - 1) // max(1, shown - 1) for step in range(shown)]
        tops = (lengths[(step * total - 1) // CHART_BINS] for step in range(1, CHART_BINS + 1))
        ends = sorted({bisect_right(lengths, top) for top in tops})
        bins: list[LengthBin] = [
            {
                "count": end - start,
                "medianLength": lengths[(start + end) // 2],
                "meanScore": math.fsum(scores[start:end]) / (end - start),
            }
            for start, end in zip([0, *ends], ends)
        ]
        points = [[lengths[at], scores[at]] for at in picks]
        return {"basis": basis, "lengthUnit": unit, "count": total, "bins": bins, "points": points}
    return None


def _by_kind(groups: list[Group]) -> dict[tuple[Basis, LengthUnit], list[Group]]:
    kinds: dict[tuple[Basis, LengthUnit], list[Group]] = {}
    for group in groups:
        if group.sized:
            basis: Basis = "difference" if group.key.pairwise else "length"
            kinds.setdefault((basis, group.unit), []).append(group)
    return dict(sorted(kinds.items(), key=lambda kind: -sum(len(group.sized) for group in kind[1])))


def _lengths(groups: list[Group]) -> list[float]:
    return joined(group.differences or group.lengths for group in groups)


class _Column:
    """Values and their ranks, centred and scaled so that no square overflows or vanishes."""

    def __init__(self, values: list[float]) -> None:
        self.count = len(values)
        span = max(values) - min(values)
        self.values = self.ranks = None
        if span:
            mean, middle = math.fsum(values) / len(values), (len(values) + 1) / 2
            self.values = [(value - mean) / span for value in values]
            self.ranks = [rank - middle for rank in ranks(values)]


def _correlation(basis: Basis, unit: LengthUnit, lengths: _Column, scores: _Column) -> Correlation:
    count = lengths.count
    pearson = spearman = reason = p_value = None
    if count < 3:
        reason = "fewer than three answers have a length and a score"
    elif lengths.values and lengths.ranks and scores.values and scores.ranks:
        pearson, spearman = _cosine(lengths.values, scores.values), _cosine(lengths.ranks, scores.ranks)
        t = abs(pearson) * math.sqrt((count - 2) / max(1 - pearson**2, 1e-16))
        p_value = 2 * t_upper_tail(t, count - 2)
    else:
        reason = f"every {'score' if lengths.values else basis} is the same"
    return {
        "basis": basis,
        "lengthUnit": unit,
        "count": count,
        "pearson": pearson,
        "pearsonInterval": _fisher_interval(pearson, count, 1.0),
        "spearman": spearman,
        "spearmanInterval": _fisher_interval(spearman, count, 1 + (spearman or 0) ** 2 / 2),
        **hypothesis_test(p_value),
        "reason": reason,
    }


def _cosine(xs: Sequence[float], ys: Sequence[float]) -> float:
    norms = math.sqrt(math.fsum(map(mul, xs, xs)) * math.fsum(map(mul, ys, ys)))
    return max(-1.0, min(1.0, math.fsum(map(mul, xs, ys)) / norms))


def _fisher_interval(r: float | None, count: int, variance: float) -> Interval | None:
    """95% by Fisher's z, whose variance is `variance` / (count - 3). Three points rule nothing out."""
    if r is None:
        return None
    if count == 3:
        return [-1.0, 1.0]
    reach = math.tanh(Z_95 * math.sqrt(variance / (count - 3)))
    return [(r - reach) / (1 - r * reach), (r + reach) / (1 + r * reach)]
