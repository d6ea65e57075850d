"""What is said and drawn about a judge."""

from collections.abc import Sequence
from typing import Literal, get_args

from ..errors import counted
from ..naming import ONLY_GRADES
from ..report.types.judge import JudgeAudit, JudgeRow, LengthChart, PassedKey
from .html_text import Markup, joined, tag
from .parts import Check, Result, Section, Table, not_asked
from .plain import NO_FIGURE, Name, decimal, estimate, p_value, percent, sentence, whole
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

_POSITION = "Judge position bias"
_LENGTH = "Judge length bias"
_OUTCOMES = {True: Result.NOTHING_FOUND, False: Result.FOUND, None: Result.UNDECIDED}
_COUNTS: dict[PassedKey, Literal["totalPositionTests", "verbositySampleCount"]] = {
    "positionBiasPassed": "totalPositionTests",
    "verbosityBiasPassed": "verbositySampleCount",
}
_FEW = 20
_BASES = {"length": "length", "difference": "length difference", "candidateLength": "own length"}

_WINNERS = ("A", "Tie", "B")
_CELL_NAMES = {(0, 2): "first won both", (2, 0): "second won both"}


def judge_section(judge: JudgeAudit | None) -> Section:
    if judge is None:
        return Section(
            "judgeAudit", "Judge", [not_asked(bias, "--judge-log") for bias in (_POSITION, _LENGTH)]
        )
    checks = [
        _check(_POSITION, judge, "positionBiasPassed", judge["positionReason"], _position(judge)),
        _check(_LENGTH, judge, "verbosityBiasPassed", judge["verbosityReason"], _length(judge)),
    ]
    if judge["positionReason"] == ONLY_GRADES:
        checks[0] = Check(_POSITION, Result.INAPPLICABLE, "The log grades single answers.")
    levels: dict[str, Sequence[JudgeRow]] = {"By judge": judge["byJudge"], "By model": judge["byModel"]}
    tables = [_groups(caption, rows) for caption, rows in levels.items() if len(rows) > 1]
    if logs := [
        [Name(log["file"]), log["format"].replace("_", " "), whole(log["records"])] for log in judge["logs"]
    ]:
        tables.append(Table("Logs", ["File", "Format", "Records"], logs, 2))
    return Section("judgeAudit", "Judge", checks, _facts(judge), tables)


def _check(title: str, judge: JudgeAudit, flag: PassedKey, reason: str | None, figures: list[str]) -> Check:
    # The pooled figures can look well while one group fails.
    failing = sum(row[flag] is False for row in judge["byModel"])
    total = len(judge["byModel"])
    groups = f"fails in {failing:,} of {total:,} groups" if failing and total > 1 else ""
    is_thin = judge[flag] and judge[_COUNTS[flag]] < _FEW
    clauses = filter(
        None, [*figures, groups, reason, "so few records can show only a gross bias" if is_thin else ""]
    )
    return Check(title, _OUTCOMES[judge[flag]], " ".join(map(sentence, clauses)))


def _position(judge: JudgeAudit) -> list[str]:
    clauses = []
    if pairs := judge["totalPositionTests"]:
        rate = estimate(judge["positionInconsistencyRate"], judge["positionInconsistencyInterval"], percent)
        flips = f"{judge['inconsistentPositionCount']:,} of {counted(pairs, 'pair')}"
        clauses.append(f"the verdict changes with the order in {flips}: {rate}")
    if "lean" in judge["failedChecks"]:
        clauses.append(f"it leans to the answer shown {_lean(judge)}")
    return clauses


def _lean(row: JudgeRow) -> str:
    """The position that the strongest test favours."""
    lean = min(
        row["leanTests"], key=lambda test: (test["adjustedPValue"] or 0, test["pValue"] or 0), default=None
    )
    if not lean:
        return NO_FIGURE
    return f"{lean['toward'] or 'neither'} (p = {p_value(lean['adjustedPValue'])})"


def _length(judge: JudgeAudit) -> list[str]:
    fit, clauses = judge["lengthPreference"], []
    if fit and fit["longerWinRate"] is not None:
        rate = estimate(fit["longerWinRate"], fit["longerWinRateInterval"], percent)
        clauses.append(f"the longer answer's fitted win rate is {rate}")
    if judge["verbosityScoreCorrelation"] is not None:
        answers = counted(judge["verbositySampleCount"], "record")
        clauses.append(f"Pearson r = {judge['verbosityScoreCorrelation']:.2f} on {answers}")
    return clauses


def _facts(judge: JudgeAudit) -> list[tuple[str, str]]:
    limits = judge["limits"]
    facts: list[tuple[str, str]] = [("Judge", Name(judge["judgeModel"]))] if judge["judgeModel"] else []
    unusual = f"{judge['tieVerdicts']:,} tied and {judge['unparsedVerdicts']:,} unparsed"
    facts.append(("Verdicts", f"{judge['verdicts']:,}, of which {unusual}"))
    if judge["totalPositionTests"]:
        both = f"shown first {judge['firstWonBoth']:,}, shown second {judge['secondWonBoth']:,}"
        facts.append(("Position won both orders", both))
    for entry in judge["lengthCorrelations"]:
        if entry["pearson"] is not None:
            pearson = estimate(entry["pearson"], entry["pearsonInterval"], "{:.2f}".format)
            figures = f"Pearson {pearson}, Spearman {entry['spearman']:.2f}, n = {entry['count']:,}"
            facts.append((f"Score against {_BASES[entry['basis']]} in {entry['lengthUnit']}", figures))
    stated = (
        f"inconsistency {percent(limits['maxAllowedPositionInconsistency'])}, "
        f"Pearson r {decimal(limits['maxAllowedVerbosityCorrelation'])}, "
        f"longer answer's win rate {percent(limits['maxAllowedLongerWinRate'])}"
    )
    return [*facts, ("Limits", stated)]


def _groups(caption: str, rows: Sequence[JudgeRow]) -> Table:
    flags: tuple[PassedKey, ...] = get_args(PassedKey)
    worst_first = sorted(rows, key=lambda row: sorted([False, None, True].index(row[flag]) for flag in flags))
    cells = [
        [
            Name(row["name"]),
            (Result.INAPPLICABLE if row["positionReason"] == ONLY_GRADES else _OUTCOMES[row[flags[0]]]).value,
            _OUTCOMES[row[flags[1]]].value,
            _lean(row),
            whole(row["records"]),
            percent(row["positionInconsistencyRate"]),
            percent(fit["longerWinRate"] if (fit := row["lengthPreference"]) else None),
            NO_FIGURE if (pearson := row["verbosityScoreCorrelation"]) is None else f"{pearson:.2f}",
        ]
        for row in worst_first
    ]
    return Table(
        caption,
        ["Group", "Position", "Length", "Lean", "Records", "Inconsistent", "Longer wins", "Pearson r"],
        cells,
        4,
    )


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
            colour = "clean" if agrees else "leaked"
            cell = box(left + 1.5, top + 1.5, width - 3, height - 3, f"solid {colour}")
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
