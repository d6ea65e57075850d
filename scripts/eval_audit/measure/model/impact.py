"""What the score would be without the leaked items."""

import math
from collections.abc import Mapping, Sequence

from ...shapes import Json
from ..stats import Interval, mean_and_variance, t_critical, wilson_interval
from .two_sample import welch

GROUPS = ("clean", "leaked", "suspect", "unassessed")


def score_impact(scores: Mapping[str, float], statuses: Mapping[str, str]) -> Json:
    """Inflation is what the leaked items add to the clean score. Suspect and unassessed ones stay out."""
    groups: dict[str, list[float]] = {"all": list(scores.values())} | {name: [] for name in GROUPS}
    for item, status in statuses.items():
        groups["clean" if status == "background" else status].append(scores[item])
    binary = set(groups["all"]) <= {0, 1}
    figures = {name: _figures(values, binary) for name, values in groups.items()}
    inflation, interval, reason = _inflation(groups["leaked"], groups["clean"], binary)
    return {
        "score": figures["all"]["score"],
        "cleanScore": figures["clean"]["score"],
        "leakedScore": figures["leaked"]["score"],
        "inflation": inflation,
        "inflationInterval": list(interval) if interval else None,
        "reason": reason,
        "intervalMethod": "wilson" if binary else "t",
        "groups": figures,
        "backgroundCountedAsClean": sum(status == "background" for status in statuses.values()),
    }


def _figures(values: Sequence[float], binary: bool) -> Json:
    if not values:
        return {"count": 0, "score": None, "interval": None}
    mean, variance = mean_and_variance(values)
    interval = wilson_interval(sum(values), len(values)) if binary else None
    if variance and not binary:
        half = t_critical(0.025, len(values) - 1) * math.sqrt(variance / len(values))
        interval = mean - half, mean + half
    return {"count": len(values), "score": mean, "interval": list(interval) if interval else None}


def _inflation(
    leaked: Sequence[float], clean: Sequence[float], binary: bool
) -> tuple[float | None, Interval | None, str | None]:
    if not clean:
        return None, None, "no item is known to be clean"
    if not leaked:
        return 0.0, None, "no item was found leaked"
    share = len(leaked) / (len(leaked) + len(clean))
    high, low = _figures(leaked, binary), _figures(clean, binary)
    gap = high["score"] - low["score"]
    if binary:
        # Newcombe's interval for a difference of shares, which holds up where every leaked item is right.
        down = math.hypot(high["score"] - high["interval"][0], low["interval"][1] - low["score"])
        up = math.hypot(high["interval"][1] - high["score"], low["score"] - low["interval"][0])
        ends = gap - down, gap + up
    elif summary := welch(leaked, clean):
        ends = summary.interval()
    else:
        return share * gap, None, "too few items, or no variance, for an interval"
    return share * gap, (share * ends[0], share * ends[1]), None
