"""Charts of the model tests: benchmark against fresh scores, their ROC curve, and the shard differences."""

from itertools import pairwise

from ..report.types.model import ChartedGap, ModelAudit, OrderingResult
from .html_text import Markup, folded, tag
from .model_section import TESTS, fresh_set_tests
from .plain import decimal, percent
from .plot import BOTTOM, LEFT, RIGHT, TOP, Axis, box, figure, frame, legend, line, round_ticks, share_text

_SETS = (("Benchmark", "series leaked"), ("Fresh set", "series clean dashed"))


def model_charts(model: ModelAudit) -> list[Markup]:
    # Right-or-wrong scores make the poorest picture, so any other test leads.
    tests = sorted(fresh_set_tests(model), key=lambda pair: pair[0]["test"] == "score")
    pairs = [
        [draw(TESTS[test["test"]], figures) for draw in (_distributions, _roc)] for test, figures in tests
    ]
    charts = pairs[0] if pairs else []
    if model["ordering"]:
        charts.append(_shards(model["ordering"]))
    if others := [chart for pair in pairs[1:] for chart in pair]:
        charts.append(folded("The other fresh-set tests", tag("div", *others, class_="charts")))
    return charts


def _distributions(name: str, figures: ChartedGap) -> Markup:
    histogram = figures["histogram"]
    shares = [[count / sum(side) for count in side] for side in (histogram["benchmark"], histogram["fresh"])]
    x = Axis(round_ticks(histogram["edges"]), LEFT, RIGHT)
    y = Axis(round_ticks([0, *shares[0], *shares[1]]), BOTTOM, TOP, share_text)
    marks = frame(x, name, y, "Share of the set") + legend(*_SETS)
    for heights, (_, class_) in zip(shares, _SETS):
        steps = [
            (x.at(edge), y.at(share))
            for edges, share in zip(pairwise(histogram["edges"]), heights)
            for edge in edges
        ]
        marks.append(line([(steps[0][0], BOTTOM), *steps, (steps[-1][0], BOTTOM)], f"{class_} tinted"))
    caption = (
        f"The mean is {decimal(figures['benchmarkMean'])} on {figures['benchmarkCount']:,} benchmark items "
        f"and {decimal(figures['freshMean'])} on {figures['freshCount']:,} fresh ones."
    )
    return figure(f"{name}, benchmark against fresh set", caption, marks)


def _roc(name: str, figures: ChartedGap) -> Markup:
    ticks = round_ticks([0, 1])
    x, y = Axis(ticks, LEFT, RIGHT, share_text), Axis(ticks, BOTTOM, TOP, share_text)
    curve = zip(map(x.at, figures["roc"]["fpr"]), map(y.at, figures["roc"]["tpr"]))
    marks = [
        *frame(x, "Fresh items flagged (false positives)", y, "Benchmark items flagged"),
        line([(LEFT, BOTTOM), (RIGHT, TOP)], "guide"),
        line(curve, "series leaked"),
        *legend((name, "series leaked"), ("Chance", "guide")),
    ]
    caption = f"How well it tells single items apart: AUC {figures['auc']:.2f}."
    if (caught := figures["tprAt5PercentFpr"]) is not None:
        caption += f" At 5% false positives it flags {percent(caught)} of the benchmark."
    return figure("ROC curve", caption, marks)


def _shards(ordering: OrderingResult) -> Markup:
    differences, total = ordering["shardDifferences"], ordering["shardCount"]
    count = len(differences)
    x = Axis(round_ticks([0, count], smallest_step=1), LEFT, RIGHT)
    y = Axis(round_ticks([0, ordering["gap"], *differences]), BOTTOM, TOP)
    width, zero, mean = min(16, 0.7 * (x.at(1) - x.at(0))), y.at(0), y.at(ordering["gap"])
    marks = frame(x, "Shard" if count == total else "Sampled shard", y, "Published minus shuffled (nats)")
    for shard, difference in enumerate(differences, 1):
        end, class_ = y.at(difference), "solid leaked" if difference > 0 else "solid clean"
        marks.append(box(x.at(shard) - width / 2, min(zero, end), width, abs(zero - end), class_))
    marks += [line([(LEFT, zero), (RIGHT, zero)], "axis"), line([(LEFT, mean), (RIGHT, mean)], "guide")]
    marks += legend((f"Mean, {decimal(ordering['gap'])}", "guide"))
    caption = "Above zero, the model finds the published order more likely than its shuffles."
    sampled = f" Drawn: {count:,} of {total:,} shards, evenly spaced." if count < total else ""
    return figure("Shard differences", caption + sampled, marks)
