"""What the score would be without the leaked items."""

import math
from collections.abc import Sequence
from typing import get_args

from ...report.types.leaks import State
from ...report.types.model import MeanScore, ResultSource, ScoreGroup, ScoreImpact
from ...shapes import Interval
from ..stats import wilson_interval
from .two_sample import mean_and_variance, t_critical, welch


def score_impact(scores: dict[str, float], states: dict[str, State], source: ResultSource) -> ScoreImpact:
    """Inflation is what the leaked items add to the clean score. Suspect and unassessed ones stay out."""
    groups: dict[ScoreGroup, list[float]] = {name: [] for name in get_args(ScoreGroup)}
    groups["all"] += scores.values()
    for item, state in states.items():
        groups["clean" if state == "background" else state].append(scores[item])
    binary = set(groups["all"]) <= {0, 1}
    figures = {name: _figures(values, binary) for name, values in groups.items()}
    inflation, interval, reason = _inflation(groups, figures, binary)
    score = figures["all"]["score"]
    assert score is not None
    return {
        "score": score,
        "cleanScore": figures["clean"]["score"],
        "leakedScore": figures["leaked"]["score"],
        "inflation": inflation,
        "inflationInterval": interval,
        "reason": reason,
        "intervalMethod": "wilson" if binary else "t",
        "groups": figures,
        "backgroundCountedAsClean": sum(state == "background" for state in states.values()),
        "source": source,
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
