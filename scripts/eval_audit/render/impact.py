"""What is said and drawn about the score without the leaks."""

from collections.abc import Callable
from typing import get_args

from ..errors import counted
from ..report.types import Report
from ..report.types.model import BenchmarkImpact, ImpactFigures, ScoreGroup, ScoreImpact
from .html_text import Markup
from .leaks import PARTLY_READ, ROW_LABELS, STATE_LABELS, is_partly_read, row_label
from .parts import Check, Result, Section, Table, not_asked
from .plain import Name, between, decimal, percent, sentence, whole
from .plot import RIGHT, Axis, dot, figure, label, line, round_ticks, share_text, x_axis

SCORE_GROUPS: dict[ScoreGroup, str] = {
    group: STATE_LABELS.get(group, "All items") for group in get_args(ScoreGroup)
}
_IMPACT = "Score without leaks"


def score_format(impact: ImpactFigures) -> Callable[[float | None], str]:
    """Only right-or-wrong scores are known to be shares."""
    return percent if impact["intervalMethod"] == "wilson" else decimal


def impact_section(report: Report) -> Section:
    impact = report["scoreImpact"]
    if impact is None:
        return Section("scoreImpact", _IMPACT, [not_asked(_IMPACT, "--scores and --corpus")])
    show, groups = score_format(impact), impact["groups"]
    rows = [
        [label, whole(group["count"]), show(group["score"]), between(group["interval"], show)]
        for key, label in SCORE_GROUPS.items()
        if (group := groups[key])["count"] or key in ("clean", "leaked")
    ]
    benchmarks = impact.get("benchmarks", [])
    scored = [row for row in benchmarks if row["score"] is not None]
    overall = f"{show(impact['score'])} on {counted(groups['all']['count'], 'item')}"
    if len(benchmarks) > 1:
        overall += f" of {scored[0]['name'] if len(scored) == 1 else counted(len(scored), 'benchmark')}"
    if unscored := sum(row["unscoredItems"] for row in scored):
        overall += f"; {unscored:,} more have no score"
    if impact["cleanScore"] is None:
        check = Check(_IMPACT, Result.UNDECIDED, f"{overall}. {sentence(impact['reason'] or '')}")
    else:
        clean = f"{show(impact['cleanScore'])} on the {groups['clean']['count']:,} not found"
        headline = f"{clean}, against {overall}."
        check = Check(_IMPACT, Result.MEASURED, headline)
        if is_partly_read(report):
            check = Check(_IMPACT, Result.UNDECIDED, f"{headline} {PARTLY_READ}")
    facts = _differences(impact)
    if count := impact["backgroundCountedAsClean"]:
        facts.append(("Counted as not found", counted(count, "background item")))
    sources = impact.get("sources") or [impact["source"]]
    metrics = dict.fromkeys(source["columns"].get("score", "") for source in sources)
    files = sources[0]["file"] if len(sources) == 1 else counted(len(sources), "file")
    facts += [("Metric", Name(", ".join(metrics))), ("Scores from", Name(files))]
    tables = [Table("Score by state", ["Items", "Count", "Score", "95% interval"], rows)]
    if len(benchmarks) > 1:
        head = ["Benchmark", "Scored items", "All", "Not found", "Leaked"]
        tables.insert(
            0, Table("Score by benchmark, for those that have one", head, list(map(_benchmark_row, scored)))
        )
    return Section("scoreImpact", _IMPACT, [check], facts, tables)


def _benchmark_row(row: BenchmarkImpact) -> list[str]:
    count = row["groups"]["all"]["count"]
    scores = map(score_format(row), (row["score"], row["cleanScore"], row["leakedScore"]))
    return [Name(row["name"]), f"{count:,} of {count + row['unscoredItems']:,}", *scores]


def _differences(impact: ScoreImpact) -> list[tuple[str, str]]:
    """Each names the two scores that it compares."""
    show, clean, leaked, inflation = (
        score_format(impact),
        impact["cleanScore"],
        impact["leakedScore"],
        impact["inflation"],
    )
    reason = f"; {impact['reason']}" if impact["reason"] else ""
    if inflation is None or clean is None:
        return [("Inflation", "unknown" + reason)]
    scale, unit = (100, "percentage points") if show is percent else (1, "score units")
    size = f"{decimal(scale * inflation)} {unit}"
    if interval := impact["inflationInterval"]:
        size += f" (95% interval {between(interval, lambda value: decimal(scale * value))})"
    less = f"minus {show(clean)} on those not found"
    together = f"{show(round(clean + inflation, 12))} on leaked and not-found items together"
    facts = [("Inflation", f"{size}: {together}, {less}{reason}")]
    if leaked is not None:
        gap = decimal(scale * (leaked - clean))
        facts.append(("Gap", f"{gap} {unit}: {show(leaked)} on leaked items, {less}"))
    return facts


def score_chart(impact: ScoreImpact) -> list[Markup]:
    show = score_format(impact)
    groups = {key: impact["groups"][key] for key in SCORE_GROUPS if impact["groups"][key]["count"]}
    ends = [end for group in groups.values() for end in group["interval"] or [group["score"] or 0]]
    x = Axis(round_ticks(ends), ROW_LABELS - 20, RIGHT)
    if show is percent:
        x = x._replace(ticks=round_ticks([0, 1]), show=share_text)
    bottom = 40 * len(groups) + 4
    marks = [line([(x.at(tick), 4), (x.at(tick), bottom)], "grid") for tick in x.ticks]
    for row, (key, group) in enumerate(groups.items()):
        y, centre = 40 * row + 28, x.at(group["score"] or 0)
        marks += row_label(SCORE_GROUPS[key], group["count"], y - 6)
        marks += [
            line([(x.at(end), y) for end in group["interval"] or ()], f"series {key}"),
            dot(centre, y, 4.5, f"solid {key}"),
            label(show(group["score"]), min(centre, RIGHT - 6), y - 10, "middle title"),
        ]
    marks += x_axis(x, "Mean score", bottom)
    return [figure("Score with and without leaks", "Lines are 95% intervals.", marks, bottom)]
