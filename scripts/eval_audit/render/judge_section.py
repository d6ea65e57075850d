"""What is said about a judge."""

from ..findings import counted
from ..shapes import Json
from .parts import Check, Outcome, Section, Table, not_asked
from .plain import NO_FIGURE, Name, decimal, estimate, percent, sentence, whole

_POSITION = "Judge position bias"
_LENGTH = "Judge length bias"
_OUTCOMES = {True: Outcome.NOTHING_FOUND, False: Outcome.FOUND, None: Outcome.UNDECIDED}
_BASES = {"length": "length", "difference": "length difference", "candidateLength": "own length"}


def judge_section(judge: Json | None) -> Section:
    if judge is None:
        return Section(
            "judgeAudit", "Judge", [not_asked(title, "--judge-log") for title in (_POSITION, _LENGTH)]
        )
    checks = [
        _check(_POSITION, judge, "position", _position(judge)),
        _check(_LENGTH, judge, "verbosity", _length(judge)),
    ]
    tables = [
        _groups(caption, judge[key])
        for key, caption in (("byJudge", "By judge"), ("byModel", "By model"))
        if len(judge[key]) > 1
    ]
    return Section("judgeAudit", "Judge", checks, _facts(judge), tables)


def _check(title: str, judge: Json, bias: str, figures: list[str]) -> Check:
    flag, reason = f"{bias}BiasPassed", judge[f"{bias}Reason"]
    # The pooled figures can look well while one group fails.
    failing = sum(row[flag] is False for row in judge["byModel"])
    groups = (
        [f"fails in {failing:,} of {len(judge['byModel']):,} groups"]
        if failing and judge["byModel"][1:]
        else []
    )
    clauses = [*figures, *groups, *filter(None, [reason])]
    return Check(title, _OUTCOMES[judge[flag]], " ".join(map(sentence, clauses)))


def _position(judge: Json) -> list[str]:
    clauses = []
    if pairs := judge["totalPositionTests"]:
        rate = estimate(judge["positionInconsistencyRate"], judge["positionInconsistencyInterval"], percent)
        flips = f"{judge['inconsistentPositionCount']:,} of {counted(pairs, 'pair')}"
        clauses.append(f"the verdict changes with the order in {flips}: {rate}")
    if "lean" in judge["failedChecks"]:
        lean = min(judge["leanTests"], key=lambda test: test["adjustedPValue"])
        clauses.append(f"it leans to the answer shown {lean['toward']}")
    return clauses


def _length(judge: Json) -> list[str]:
    fit, clauses = judge["lengthPreference"], []
    if fit and fit["longerWinRate"] is not None:
        rate = estimate(fit["longerWinRate"], fit["longerWinRateInterval"], percent)
        clauses.append(f"the longer answer's fitted win rate is {rate}")
    if judge["verbosityScoreCorrelation"] is not None:
        answers = counted(judge["verbositySampleCount"], "record")
        clauses.append(f"Pearson r = {judge['verbosityScoreCorrelation']:.2f} on {answers}")
    return clauses


def _facts(judge: Json) -> list[tuple[str, str]]:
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


def _groups(caption: str, rows: list[Json]) -> Table:
    flags = ("positionBiasPassed", "verbosityBiasPassed")
    worst_first = sorted(rows, key=lambda row: sorted([False, None, True].index(row[flag]) for flag in flags))
    cells = [
        [
            Name(row["name"]),
            *(_OUTCOMES[row[flag]].value for flag in flags),
            whole(row["records"]),
            percent(row["positionInconsistencyRate"]),
            NO_FIGURE
            if row["verbosityScoreCorrelation"] is None
            else f"{row['verbosityScoreCorrelation']:.2f}",
        ]
        for row in worst_first
    ]
    return Table(caption, ["Group", "Position", "Length", "Records", "Inconsistent", "Pearson r"], cells, 3)
