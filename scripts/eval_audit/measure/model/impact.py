"""What the score would be without the leaked items."""

import math
from collections.abc import Sequence

from ...report.types.leaks import State
from ...report.types.model import MeanScore, ResultSource, ScoreGroup, ScoreImpact
from ...shapes import Interval
from ..stats import wilson_interval
from .two_sample import mean_and_variance, t_critical, welch

GROUPS: tuple[ScoreGroup, ...] = ("all", "clean", "leaked", "suspect", "unassessed")


def score_impact(scores: dict[str, float], states: dict[str, State], source: ResultSource) -> ScoreImpact:
    """Inflation is what the leaked items add to the clean score. Suspect and unassessed ones stay out."""
    groups = {name: [*scores.values()] if name == "all" else [] for name in GROUPS}
    for item, state in states.items():
        groups["clean" if state == "background" else state].append(scores[item])
    binary = set(groups["all"]) <= {0, 1}
    figures = {name: _figures(values, binary) for name, values in groups.items()}
    inflation, interval, reason = _inflation(groups["leaked"], groups["clean"], binary)
    return {
        "score": mean_and_variance(groups["all"])[0],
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
    leaked: Sequence[float], clean: Sequence[float], binary: bool
) -> tuple[float | None, Interval | None, str | None]:
    if not clean:
        return None, None, "no item is known to be clean"
    if not leaked:
        return 0.0, None, "no item was found leaked"
    share = len(leaked) / (len(leaked) + len(clean))
    high, low = mean_and_variance(leaked)[0], mean_and_variance(clean)[0]
    gap, highs, lows = high - low, _figures(leaked, binary)["interval"], _figures(clean, binary)["interval"]
    if binary and highs and lows:
        # Newcombe's interval for a difference of shares, which holds up where every leaked item is right.
        down, up = math.hypot(high - highs[0], lows[1] - low), math.hypot(highs[1] - high, low - lows[0])
        ends = [gap - down, gap + up]
    elif summary := welch(leaked, clean):
        ends = summary.interval()
    else:
        return share * gap, None, "too few items, or no variance, for an interval"
    return share * gap, [share * end for end in ends], None
