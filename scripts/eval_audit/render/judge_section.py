"""What is said about a judge."""

from collections.abc import Sequence
from typing import get_args

from ..report.types.judge import JudgeAudit, JudgeRow, PassedKey
from ..wording import counted
from .parts import Check, Result, Section, Table, not_asked
from .plain import NO_FIGURE, Name, decimal, estimate, percent, sentence, whole

_POSITION = "Judge position bias"
_LENGTH = "Judge length bias"
_OUTCOMES = {True: Result.NOTHING_FOUND, False: Result.FOUND, None: Result.UNDECIDED}
_BASES = {"length": "length", "difference": "length difference", "candidateLength": "own length"}


def judge_section(judge: JudgeAudit | None) -> Section:
    if judge is None:
        return Section(
            "judgeAudit", "Judge", [not_asked(title, "--judge-log") for title in (_POSITION, _LENGTH)]
        )
    checks = [
        _check(_POSITION, judge, "positionBiasPassed", judge["positionReason"], _position(judge)),
        _check(_LENGTH, judge, "verbosityBiasPassed", judge["verbosityReason"], _length(judge)),
    ]
    levels: dict[str, Sequence[JudgeRow]] = {"By judge": judge["byJudge"], "By model": judge["byModel"]}
    tables = [_groups(caption, rows) for caption, rows in levels.items() if len(rows) > 1]
    return Section("judgeAudit", "Judge", checks, _facts(judge), tables)


def _check(title: str, judge: JudgeAudit, flag: PassedKey, reason: str | None, figures: list[str]) -> Check:
    # The pooled figures can look well while one group fails.
    failing = sum(row[flag] is False for row in judge["byModel"])
    groups = (
        f"fails in {failing:,} of {len(judge['byModel']):,} groups"
        if failing and judge["byModel"][1:]
        else ""
    )
    return Check(
        title, _OUTCOMES[judge[flag]], " ".join(map(sentence, filter(None, [*figures, groups, reason])))
    )


def _position(judge: JudgeAudit) -> list[str]:
    clauses = []
    if pairs := judge["totalPositionTests"]:
        rate = estimate(judge["positionInconsistencyRate"], judge["positionInconsistencyInterval"], percent)
        flips = f"{judge['inconsistentPositionCount']:,} of {counted(pairs, 'pair')}"
        clauses.append(f"the verdict changes with the order in {flips}: {rate}")
    if "lean" in judge["failedChecks"]:
        lean = min(judge["leanTests"], key=lambda test: test["adjustedPValue"] or 0)
        clauses.append(f"it leans to the answer shown {lean['toward']}")
    return clauses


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
            *(_OUTCOMES[row[flag]].value for flag in flags),
            whole(row["records"]),
            percent(row["positionInconsistencyRate"]),
            NO_FIGURE if (pearson := row["verbosityScoreCorrelation"]) is None else f"{pearson:.2f}",
        ]
        for row in worst_first
    ]
    return Table(caption, ["Group", "Position", "Length", "Records", "Inconsistent", "Pearson r"], cells, 3)
