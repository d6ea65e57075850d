"""Charts of containment, and of the score with and without leaks."""

import math
from collections import Counter, defaultdict

from ..report.types import Report
from ..report.types.leaks import State
from ..report.types.model import ScoreImpact
from ..wording import counted
from .html_text import Markup, tag
from .leak_sections import SCORE_GROUPS, STATE_LABELS, score_format
from .plain import percent
from .plot import RIGHT, TOP, Axis, box, dot, figure, label, line, round_ticks, share_text, x_axis

_BINS = 20
_ROW_LABELS = 118


def containment_chart(report: Report) -> list[Markup]:
    """A histogram for each state, since thousands of clean items would flatten a dozen leaks."""
    bins: dict[str, Counter[int]] = defaultdict(Counter)
    for sample in report["auditedSamples"] or ():
        if (ratio := sample["containmentRatio"]) is not None:
            # A bin holds its upper edge, so that an item exactly at the limit stands to the left of it.
            bins[sample["state"]][max(0, math.ceil(round(ratio * _BINS, 6)) - 1)] += 1
    states = [state for state in STATE_LABELS if state in bins]
    if not states:
        return []
    x = Axis(round_ticks([0, 1]), _ROW_LABELS, RIGHT, share_text)
    pitch = max(46, 130 / len(states))
    bottom = TOP + pitch * len(states)
    marks = []
    for row, state in enumerate(states, 1):
        marks += _histogram_row(state, bins[state], x, TOP + pitch * row, pitch - 14)
    limit = report["provenance"]["settings"]["maxAllowedContaminationRatio"]
    marks += [
        line([(x.at(limit), TOP - 6), (x.at(limit), bottom)], "guide"),
        label(f"limit {share_text(limit)}", x.at(limit), TOP - 11, "middle" if limit < 0.9 else "end"),
        *x_axis(x, "Share of the item's n-grams in one document", bottom),
    ]
    caption = "Number of items at each containment. Each row has its own scale."
    if report["summary"] and (unassessed := report["summary"]["unassessed"]):
        caption += f" Not drawn: {counted(unassessed, 'unassessed item')}."
    return [figure("Containment across items", caption, marks, bottom)]


def _histogram_row(state: State, counts: Counter[int], x: Axis, floor: float, room: float) -> list[Markup]:
    tallest, width = max(counts.values()), (x.end - x.start) / _BINS
    marks = [
        *_row_label(STATE_LABELS[state], counts.total(), floor - room / 2 - 2),
        line(
            [(x.start - 3, floor - room), (x.start, floor - room), (x.start, floor), (x.end, floor)], "axis"
        ),
        label(f"{tallest:,}", x.start - 6, floor - room + 4, "end small"),
        label("0", x.start - 6, floor + 1, "end small"),
    ]
    for at, count in sorted(counts.items()):
        height = max(1.5, room * count / tallest)
        hint = tag(
            "title", f"{counted(count, 'item')} at {share_text(at / _BINS)} to {share_text((at + 1) / _BINS)}"
        )
        marks.append(
            box(x.start + at * width + 0.8, floor - height, width - 1.6, height, f"solid {state}", hint)
        )
    return marks


def _row_label(name: str, count: int, y: float) -> list[Markup]:
    return [label(name, 0, y, "title"), label(counted(count, "item"), 0, y + 13, "small")]


def score_chart(impact: ScoreImpact) -> list[Markup]:
    show = score_format(impact)
    groups = {key: impact["groups"][key] for key in SCORE_GROUPS if impact["groups"][key]["count"]}
    ends = [end for group in groups.values() for end in group["interval"] or [group["score"] or 0]]
    x = Axis(round_ticks(ends), _ROW_LABELS - 20, RIGHT)
    if show is percent:
        x = x._replace(ticks=round_ticks([0, 1]), show=share_text)
    bottom = 40 * len(groups) + 4
    marks = [line([(x.at(tick), 4), (x.at(tick), bottom)], "grid") for tick in x.ticks]
    for row, (key, group) in enumerate(groups.items()):
        y, centre = 40 * row + 28, x.at(group["score"] or 0)
        marks += _row_label(SCORE_GROUPS[key], group["count"], y - 6)
        marks += [
            line([(x.at(end), y) for end in group["interval"] or ()], f"series {key}"),
            dot(centre, y, 4.5, f"solid {key}"),
            label(show(group["score"]), min(centre, RIGHT - 6), y - 10, "middle title"),
        ]
    marks += x_axis(x, "Mean score", bottom)
    return [figure("Score with and without leaks", "Lines are 95% intervals.", marks, bottom)]
