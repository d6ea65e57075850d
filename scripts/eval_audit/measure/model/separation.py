"""How well a score tells single benchmark items from fresh ones. Every argument is ascending."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise, repeat

from ...report.types.model import Histogram, Roc

FALSE_FLAGS = 0.05
FEWEST_FOR_THRESHOLD = 20
_STEPS = 20


def auc(benchmark: Sequence[float], fresh: Sequence[float]) -> float:
    """The share of pairs in which the benchmark item is higher, a tie counting a half."""
    below = sum(map(bisect_left, repeat(fresh), benchmark)) + sum(map(bisect_right, repeat(fresh), benchmark))
    return below / (2 * len(benchmark) * len(fresh))


def share_caught(benchmark: Sequence[float], fresh: Sequence[float]) -> float | None:
    """The most of the benchmark that any threshold flags while it flags at most 5% of the fresh set."""
    return _share_above(benchmark, _threshold(fresh)) if len(fresh) >= FEWEST_FOR_THRESHOLD else None


def _threshold(fresh: Sequence[float]) -> float:
    return fresh[-1 - int(FALSE_FLAGS * len(fresh) + 1e-9)]


def roc_curve(benchmark: Sequence[float], fresh: Sequence[float]) -> Roc:
    """Points of the exact curve, from (0, 0) to (1, 1), at every 5% of either set."""
    steps = range(_STEPS + 1)
    cuts = {side[(len(side) - 1) * step // _STEPS] for side in (benchmark, fresh) for step in steps}
    falling = sorted({*cuts, _threshold(fresh)}, reverse=True)
    fpr, tpr = ([*(round(_share_above(side, cut), 4) for cut in falling), 1.0] for side in (fresh, benchmark))
    return {"fpr": fpr, "tpr": tpr}


def histogram(benchmark: Sequence[float], fresh: Sequence[float]) -> Histogram:
    """Counts in equal bins. The last bin includes its upper edge."""
    low, high = min(benchmark[0], fresh[0]), max(benchmark[-1], fresh[-1])
    edges = [low + (high - low) * step / _STEPS for step in range(_STEPS)]

    def counts(side: Sequence[float]) -> list[int]:
        return [end - start for start, end in pairwise([*(bisect_left(side, e) for e in edges), len(side)])]

    return {"edges": [*edges, high], "benchmark": counts(benchmark), "fresh": counts(fresh)}


def _share_above(values: Sequence[float], cut: float) -> float:
    return (len(values) - bisect_right(values, cut)) / len(values)
