"""Charts of a judge: the swap table, and length against score."""

from ..report.types.judge import JudgeAudit, LengthChart
from .html_text import Markup, joined, tag
from .plot import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Axis,
    box,
    dot,
    figure,
    frame,
    label,
    legend,
    line,
    round_ticks,
    y_title,
)

_WINNERS = ("A", "Tie", "B")
_CELL_NAMES = {(0, 2): "first won both", (2, 0): "second won both"}


def judge_charts(judge: JudgeAudit) -> list[Markup]:
    charts = [_swap_table(judge["swapTable"])] if judge["totalPositionTests"] else []
    return charts + ([_length_chart(judge["lengthChart"])] if judge["lengthChart"] else [])


def _swap_table(counts: list[list[int]]) -> Markup:
    width, height, most = (RIGHT - LEFT) / 3, (BOTTOM - 6) / 3, max(map(max, counts))
    marks = [
        y_title("Winner with A shown first", BOTTOM / 2),
        label("Winner with B shown first", (LEFT + RIGHT) / 2, BOTTOM + 37, "middle title"),
    ]
    for row, winner in enumerate(_WINNERS):
        top = 6 + row * height
        marks += [
            label(winner, LEFT - 8, top + height / 2 + 4, "end"),
            label(winner, LEFT + (row + 0.5) * width, BOTTOM + 17, "middle"),
        ]
        for column in range(3):
            count, left, agrees = counts[row][column], LEFT + column * width, row == column
            cell = box(
                left + 1.5, top + 1.5, width - 3, height - 3, "solid " + ("clean" if agrees else "leaked")
            )
            name = "same verdict" if agrees else _CELL_NAMES.get((row, column), "changed")
            marks += [
                tag("g", cell, opacity=f"{0.06 + 0.44 * count / most:.2f}"),
                label(f"{count:,}", left + width / 2, top + height / 2, "middle large"),
                label(name, left + width / 2, top + height / 2 + 17, "middle title"),
            ]
    caption = "Pairs judged in both orders. A judge that ignores position keeps to the diagonal."
    return figure("The swap table", caption, marks)


def _length_chart(chart: LengthChart) -> Markup:
    points, paired = chart["points"], chart["basis"] == "difference"
    means = [[entry["medianLength"], entry["meanScore"]] for entry in chart["bins"]]
    x = Axis(round_ticks(length for length, _ in points + means), LEFT, RIGHT)
    y = Axis(round_ticks(score for _, score in points + means), BOTTOM, TOP)
    x_title = "Candidate's length minus the other's" if paired else "Answer length"
    placed = [(x.at(length), y.at(score)) for length, score in means]
    marks = [
        *frame(x, f"{x_title} ({chart['lengthUnit']})", y, "Candidate's score" if paired else "Score"),
        joined(dot(x.at(length), y.at(score), 2.4, "scatter") for length, score in points),
        line(placed, "series clean"),
        joined(dot(*point, 3.2, "solid clean") for point in placed),
        *legend(("Mean of records of similar length", "series clean")),
    ]
    caption = "Each grey dot is a record."
    if len(points) < chart["count"]:
        caption += f" Drawn: {len(points):,} of {chart['count']:,}, evenly spaced. The means use all."
    return figure("Length against score", caption, marks)
