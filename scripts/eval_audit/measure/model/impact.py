"""What the score would be without the leaked items."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import get_args

from ...evidence.model import ItemScores
from ...report.types.leaks import AuditedSample, State
from ...report.types.model import ImpactFigures, MeanScore, ScoreGroup, ScoreImpact
from ...shapes import Interval
from ..stats import wilson_interval
from .two_sample import mean_and_variance, t_critical, welch


def score_impact(scores: ItemScores, samples: Sequence[AuditedSample]) -> ScoreImpact:
    """For all items together, and for each benchmark's. Items without a score have no part in it."""
    by_benchmark: dict[str, list[tuple[State, float | None]]] = defaultdict(list)
    for at, sample in enumerate(samples):
        by_benchmark[sample.get("benchmark", "")].append((sample["state"], scores.by_item.get(at)))
    together = _impact(list(chain.from_iterable(by_benchmark.values())))
    return {
        **together,
        "benchmarks": [{"name": name, **_impact(own)} for name, own in by_benchmark.items()],
        "itemsInSeveralFiles": scores.averaged,
        "source": scores.sources[0],
        "sources": scores.sources,
    }


def _impact(items: list[tuple[State, float | None]]) -> ImpactFigures:
    """Inflation is what the leaked items add to the clean score. Suspect and unassessed ones stay out."""
    groups: dict[ScoreGroup, list[float]] = {name: [] for name in get_args(ScoreGroup)}
    scored = [(state, score) for state, score in items if score is not None]
    for state, score in scored:
        groups["all"].append(score)
        groups["clean" if state == "background" else state].append(score)
    binary = set(groups["all"]) <= {0, 1}
    figures = {name: _figures(values, binary) for name, values in groups.items()}
    inflation, interval, reason = _inflation(groups, figures, binary)
    return {
        "score": figures["all"]["score"],
        "cleanScore": figures["clean"]["score"],
        "leakedScore": figures["leaked"]["score"],
        "inflation": inflation,
        "inflationInterval": interval,
        "reason": reason if scored else "no item has a score",
        "intervalMethod": "wilson" if binary else "t",
        "groups": figures,
        "backgroundCountedAsClean": sum(state == "background" for state, _ in scored),
        "unscoredItems": len(items) - len(scored),
    }


def _figures(values: Sequence[float], binary: bool) -> MeanScore:
    if not values:
        return {"count": 0, "score": None, "interval": None}
    mean, variance = mean_and_variance(values)
    interval = wilson_interval(sum(values), len(values)) if binary else None
    if variance and not binary:
        half = t_critical(0.025, len(values) - 1) * math.sqrt(variance / len(values))
        interval = [mean - half, mean + half]
    return {"count": len(values), "score": mean, "interval": interval}


def _inflation(
    groups: dict[ScoreGroup, list[float]], figures: dict[ScoreGroup, MeanScore], binary: bool
) -> tuple[float | None, Interval | None, str | None]:
    high, low = figures["leaked"]["score"], figures["clean"]["score"]
    if low is None:
        return None, None, "no item is known to be clean"
    if high is None:
        return 0.0, None, "no item was found leaked"
    leaked, clean = groups["leaked"], groups["clean"]
    share = len(leaked) / (len(leaked) + len(clean))
    gap, highs, lows = high - low, figures["leaked"]["interval"], figures["clean"]["interval"]
    if binary and highs and lows:
        # Newcombe's interval for a difference of shares, which holds up where every leaked item is right.
        down, up = math.hypot(high - highs[0], lows[1] - low), math.hypot(highs[1] - high, low - lows[0])
        ends = [gap - down, gap + up]
    elif summary := welch(leaked, clean):
        ends = summary.interval()
    else:
        return share * gap, None, "too few items, or no variance, for an interval"
    return share * gap, [share * end for end in ends], None
