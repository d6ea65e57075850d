"""What is said and drawn about the tests of the model itself."""

from itertools import pairwise

from ..errors import counted
from ..report.types.model import (
    TEST_NAMES,
    ChartedGap,
    FreshSet,
    ModelAudit,
    OrderingResult,
    TestResult,
    figures_of,
)
from .html_text import Markup, folded, tag
from .parts import Check, Result, Section, Table, not_asked
from .plain import NO_FIGURE, Name, between, decimal, p_value, percent, sentence, whole
from .plot import BOTTOM, LEFT, RIGHT, TOP, Axis, box, figure, frame, legend, line, round_ticks, share_text

TESTS = {test: name[0].upper() + name[1:] for test, name in TEST_NAMES.items()}
_TITLE = "Memorisation"
_FRESH_SET = "Memorisation (fresh set)"
_ORDERING = "Memorisation (ordering)"
_OUTCOMES = {"evidence": Result.FOUND, "not_detected": Result.NOTHING_FOUND, None: Result.UNDECIDED}

_SETS = (("Benchmark", "series leaked"), ("Fresh set", "series clean dashed"))


def model_section(model: ModelAudit | None) -> Section:
    checks = [not_asked(_FRESH_SET, "--scores and --fresh-scores"), not_asked(_ORDERING, "--ordering")]
    if model is None:
        return Section("modelAudit", _TITLE, checks)
    if model["freshSet"]:
        checks[0] = _fresh_set_check(model["freshSet"], [test for test, _ in fresh_set_tests(model)])
    if model["ordering"]:
        checks[1] = _ordering_check(model["ordering"], model["tests"][-1])
    return Section("modelAudit", _TITLE, checks, _facts(model), _tables(model))


def fresh_set_tests(model: ModelAudit) -> list[tuple[TestResult, ChartedGap]]:
    """The tests that have figures, the smallest p-value first."""
    every = [(test, figures_of(model, test)) for test in model["tests"]]
    tests = [(test, figures) for test, figures in every if figures and "auc" in figures]
    return sorted(tests, key=lambda pair: pair[1]["pValue"])


def _fresh_set_check(fresh_set: FreshSet, tests: list[TestResult]) -> Check:
    outcome = _OUTCOMES[fresh_set["outcome"]]
    if outcome is Result.NOTHING_FOUND and any(fresh_set["leftOutIds"].values()):
        outcome = Result.UNDECIDED
    found = [test for test in tests if test["outcome"] == "evidence"]
    headline = (
        f"{len(found)} of {counted(len(tests), 'test')} found a gap between "
        f"{fresh_set['benchmarkCount']:,} benchmark and {counted(fresh_set['freshCount'], 'fresh item')}"
    )
    if found:
        headline += f"; smallest adjusted p = {p_value(found[0]['adjustedPValue'])}"
    if undecided := sum(test["outcome"] is None for test in tests):
        headline += f"; {undecided} decided nothing"
    return Check(_FRESH_SET, outcome, headline + "." if tests else "No score could be compared.")


def _ordering_check(ordering: OrderingResult, test: TestResult) -> Check:
    side = "behind" if ordering["gap"] < 0 else "ahead of"
    headline = (
        f"The published order is {decimal(abs(ordering['gap']))} nats a shard {side} its shuffles, "
        f"in {counted(ordering['shardCount'], 'shard')}"
    )
    if test["adjustedPValue"] is not None:
        headline += f"; adjusted p = {p_value(test['adjustedPValue'])}"
    return Check(_ORDERING, _OUTCOMES[ordering["outcome"]], sentence(ordering["reason"] or headline))


def _facts(model: ModelAudit) -> list[tuple[str, str]]:
    facts: list[tuple[str, str]] = [("Model", Name(model["model"]))] if model["model"] else []
    if model["tests"]:
        level = f"{model['alpha']:g} for all tests together; p-values are adjusted by Holm's method"
        facts.append(("Level", level))
    if model["freshSet"]:
        facts.append(("The fresh-set test assumes", model["freshSet"]["assumption"]))
        texts = model["freshSet"].get("textDifference")
        told = texts and (
            f"{'tell' if texts['differs'] else 'do not tell'} the sets apart, p = {p_value(texts['pValue'])}"
        )
        facts.append(("The texts alone", told or "were not compared"))
    if ordering := model["ordering"]:
        facts.append(("The ordering test assumes", ordering["assumption"]))
        control = ordering["control"]
        facts.append(("Control model", f"p = {p_value(control['pValue'])}" if control else "none supplied"))
    return facts


def _tables(model: ModelAudit) -> list[Table]:
    head = [
        "Test",
        "Result",
        "Benchmark",
        "Fresh set",
        "Gap",
        "95% interval",
        "Detectable gap",
        "AUC",
        "Adjusted p",
    ]
    tables = [Table("Tests", head, [_test_row(model, test) for test in model["tests"]], 2)]
    files = model["ordering"]["files"] if model["ordering"] else []
    if len(files) > 1:
        rows = [
            [Name(row["name"]), whole(row["shardCount"]), decimal(row["gap"]), p_value(row["adjustedPValue"])]
            for row in sorted(files, key=lambda file: (file["pValue"] is None, file["pValue"]))
        ]
        tables.append(Table("Ordering by file", ["File", "Shards", "Gap", "Adjusted p"], rows))
    return [table for table in tables if table.rows]


def _test_row(model: ModelAudit, test: TestResult) -> list[str]:
    figures = figures_of(model, test)
    compared = figures if figures and "auc" in figures else None
    return [
        TESTS[test["test"]],
        _OUTCOMES[test["outcome"]].value,
        decimal(compared and compared["benchmarkMean"]),
        decimal(compared and compared["freshMean"]),
        decimal(figures and figures["gap"]),
        between(compared and compared["gapInterval"], decimal),
        decimal(figures and figures["minimumDetectableGap"]),
        f"{compared['auc']:.2f}" if compared else NO_FIGURE,
        p_value(test["adjustedPValue"]),
    ]


def model_charts(model: ModelAudit) -> list[Markup]:
    # Right-or-wrong scores make the poorest picture, so any other test leads.
    tests = sorted(fresh_set_tests(model), key=lambda pair: pair[0]["test"] == "score")
    pairs = [[draw(TESTS[test["test"]], gap) for draw in (_distributions, _roc)] for test, gap in tests]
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
    if figures["tprAt5PercentFpr"] is not None:
        caught = max(tpr for fpr, tpr in zip(figures["roc"]["fpr"], figures["roc"]["tpr"]) if fpr <= 0.05)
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
