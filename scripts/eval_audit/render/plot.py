"""Axes and marks for inline SVG. Colour comes from the page's classes, so charts follow its theme."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .html_text import Markup, tag

WIDTH = 420
LEFT, RIGHT, TOP, BOTTOM = 62, 402, 26, 216
# Below the plot: tick labels, then the axis title.
MARGIN = 44

Point = tuple[float, float]


def _tick_text(value: float) -> str:
    return f"{value:,.7g}".replace("-", "−")


def share_text(share: float) -> str:
    return f"{100 * share:.4g}%"


class Axis(NamedTuple):
    """Values from the first tick to the last lie between `start` and `end` in the picture."""

    ticks: Sequence[float]
    start: float
    end: float
    show: Callable[[float], str] = _tick_text

    def at(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        return self.start + (self.end - self.start) * (value - low) / (high - low)


def round_ticks(values: Iterable[float], smallest_step: float = 0) -> list[float]:
    """Up to seven round numbers that cover the values."""
    values = list(values)
    low, high = min(values), max(values)
    size = max(abs(low), abs(high))
    if high - low <= max(size * 1e-5, 1e-300):
        reach = size / 10 if size > 1e-290 else 1
        low, high = low - reach, high + reach
    rough = max((high - low) / 5, smallest_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough * 0.999)
    return [step * at for at in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]


def label(text: str, x: float, y: float, class_: str = "") -> Markup:
    return tag("text", text, x=x, y=y, class_=class_)


def line(points: Iterable[Point], class_: str) -> Markup:
    return tag("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), class_=class_)


def dot(x: float, y: float, radius: float, class_: str) -> Markup:
    return tag("circle", cx=x, cy=y, r=radius, class_=class_)


def box(left: float, top: float, width: float, height: float, class_: str, *children: Markup) -> Markup:
    return tag("rect", *children, x=left, y=top, width=width, height=height, class_=class_)


def x_axis(axis: Axis, title: str, y: float = BOTTOM) -> list[Markup]:
    marks = [line([(axis.start, y), (axis.end, y)], "axis")]
    texts = [axis.show(tick) for tick in axis.ticks]
    stride = 2 if max(map(len, texts)) > 7 else 1
    for tick, text in list(zip(axis.ticks, texts))[::stride]:
        x = axis.at(tick)
        marks += [line([(x, y), (x, y + 4)], "axis"), label(text, x, y + 17, "middle")]
    return [*marks, label(title, (axis.start + axis.end) / 2, y + 37, "middle title")]


def y_title(title: str, y: float) -> Markup:
    return tag("text", title, transform=f"translate(12 {y:g}) rotate(-90)", class_="middle title")


def frame(x: Axis, x_title: str, y: Axis, title: str) -> list[Markup]:
    """Both axes, with grid lines across."""
    marks = [y_title(title, (y.start + y.end) / 2)]
    for tick in y.ticks:
        level = y.at(tick)
        marks.append(line([(x.start, level), (x.end, level)], "grid"))
        marks.append(label(y.show(tick), x.start - 6, level + 4, "end"))
    return marks + x_axis(x, x_title, y.start)


def legend(*entries: tuple[str, str]) -> list[Markup]:
    """Each entry is a name and the class of its line."""
    marks, x = [], LEFT
    for name, class_ in entries:
        marks += [line([(x, 9), (x + 22, 9)], class_), label(name, x + 28, 13)]
        x += 46 + 7 * len(name)
    return marks


def figure(title: str, caption: str, marks: Iterable[Markup], bottom: float = BOTTOM) -> Markup:
    picture = tag("svg", *marks, viewBox=f"0 0 {WIDTH} {bottom + MARGIN:g}", role="img", aria_label=title)
    return tag("figure", picture, tag("figcaption", tag("b", f"{title}."), " ", caption))
