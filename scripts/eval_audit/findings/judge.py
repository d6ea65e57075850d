"""Issues and notes about a judge."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..audit_file import JudgeLimits
from ..errors import counted, listed
from ..measure.judge.health import DEFECTIVE
from ..measure.judge.limits import BIAS_KEYS, over_limit, thin_for_length
from ..measure.stats import adjusted_p
from ..naming import ONLY_GRADES
from ..shapes import Interval
from . import finding, gap, note
lazy from ..report.types import Issue, Note
lazy from ..report.types.judge import Defect, JudgeAudit, JudgeRow

_MOST_DESCRIBED = 3
_BOTH_ORDERS = "Judge every pair in both orders, and count a disagreement as a tie."
_RUBRIC = "Use a rubric that does not pay for length, and compare answers of similar length."
_DEFECTS = {
    "unparsed": ("unparsed", "verdicts failed or were not parsed", "Fix the calls or the parser; rerun."),
    "errorAnswers": ("error_answers", "records judge an empty answer or an error", "Generate them again."),
    "repeats": ("repeats", "records repeat an earlier one", "Keep one record for each question."),
    "unknownLengths": ("lengths_unknown", "records hide their answers", "Use the standard prompt markers."),
    "ties": ("all_ties", "verdicts are ties", "Check the judge's prompt, and that the answers differ."),
    "oneVerdict": ("one_verdict", "verdicts are the same", "Check the judge on closer pairs."),
}
_MORE_EVIDENCE = {
    "position": "Supply more pairs that were judged in both orders.",
    "length": "Supply more judged answers, with lengths and scores that vary.",
}


def judge_issues(section: JudgeAudit) -> list[Issue]:
    if section["positionBiasPassed"] and section["verbosityBiasPassed"]:
        return []
    issues = list(_biases(section))
    for cause, (code, what, remedy) in _DEFECTS.items():
        if found := [defect for defect in section["defects"] if defect["cause"] == cause]:
            message = _each(found, (f"{defect['count']:,} of {defect['of']:,} {what}" for defect in found))
            issues.append(
                gap(f"judge_{code}", f"{message} Such evidence cannot pass.", remedy, _names(found))
            )
    for bias, (_, key) in BIAS_KEYS.items():
        judges = [row for row in section["byJudge"] if row[key]] or [section]
        if rows := [row for row in judges if row[key] not in (None, DEFECTIVE, ONLY_GRADES)]:
            message = _each(rows, (f"{bias} bias was not assessed: {row[key]}" for row in rows))
            issues.append(gap(f"{bias}_unassessed", message, _MORE_EVIDENCE[bias], _names(rows)))
    return issues


def _biases(section: JudgeAudit) -> Iterator[Issue]:
    # A judge's only group has the judge's own figures.
    groups = Counter(row["judgeModel"] for row in section["byModel"])
    rows = [
        section,
        *section["byJudge"],
        *(row for row in section["byModel"] if groups[row["judgeModel"]] > 1),
    ]
    # A lean explains the inconsistency that it causes, and a preference the correlation.
    for code, check, explained_by, describe in (
        ("position_lean", "lean", None, _position),
        ("position_inconsistency", "inconsistency", "lean", _position),
        ("length_preference", "preference", None, _preference),
        ("length_correlation", "correlation", "preference", _correlation),
    ):
        failing = [
            row for row in rows if check in row["failedChecks"] and explained_by not in row["failedChecks"]
        ]
        if not failing:
            continue
        message = _each(failing, (describe(row, section["limits"]) for row in failing))
        if describe is _position:
            flipped = dict.fromkeys(name for row in failing for name in row["inconsistentIds"])
            yield finding(code, message, _BOTH_ORDERS, flipped or _names(failing))
        else:
            message += " This is association: it does not show that length causes the verdicts."
            yield finding(code, message, _RUBRIC, _names(failing))


def _names(rows: Sequence[JudgeRow | Defect]) -> list[str]:
    return list(dict.fromkeys(row["name"] for row in rows))


def _each(rows: Sequence[JudgeRow | Defect], clauses: Iterable[str]) -> str:
    sentences = [f"For {row['name'][:200]}, {text}." for row, text in zip(rows[:_MOST_DESCRIBED], clauses)]
    if more := len(rows) - len(sentences):
        sentences.append(f"Likewise for {more:,} more.")
    return " ".join(sentences)


def _share(share: float | None, interval: Interval | None) -> str:
    assert interval
    return f"{share:.1%}, 95% interval {interval[0]:.1%} to {interval[1]:.1%}"


def _position(row: JudgeRow, limits: JudgeLimits) -> str:
    lean = min(row["leanTests"], key=adjusted_p)
    first, second = row["firstWonBoth"], row["secondWonBoth"]
    split = (
        f"{first + row['firstWonOnceTieOnce']:,} flips favour the first and "
        f"{second + row['secondWonOnceTieOnce']:,} the second"
    )
    if lean["evidence"] == "judgedOnce":
        split = (
            f"in pairs judged once, {lean['firstWon']:,} verdicts favour the "
            f"first and {lean['secondWon']:,} the second"
        )
    elif lean["evidence"] == "wonBoth" and first + second < row["inconsistentPositionCount"]:
        split += f"; leaving out those with a tie, {first:,} and {second:,}"
    split += f", adjusted p = {lean['adjustedPValue']:.2g}"
    if "lean" in row["failedChecks"]:
        cause = f"there is a significant lean to the answer shown {lean['toward']} ({split})"
    else:
        cause = f"no lean to one position is significant, so this may be noise ({split})"
    if not row["totalPositionTests"]:
        return cause
    return (
        f"the verdict changes with the order in {row['inconsistentPositionCount']:,} of "
        f"{counted(row['totalPositionTests'], 'pair')} "
        f"({_share(row['positionInconsistencyRate'], row['positionInconsistencyInterval'])}; "
        f"limit {limits['maxAllowedPositionInconsistency']:.1%}); {cause}"
    )


def _preference(row: JudgeRow, limits: JudgeLimits) -> str:
    fit = row["lengthPreference"]
    assert fit
    return (
        f"the longer answer (in {fit['lengthUnit']}) is favoured: between equally good models its fitted win "
        f"rate is {_share(fit['longerWinRate'], fit['longerWinRateInterval'])} "
        f"(limit {limits['maxAllowedLongerWinRate']:.1%}; {counted(fit['pairs'], 'pair')}, "
        f"adjusted p = {fit['adjustedPValue']:.2g})"
    )


def _correlation(row: JudgeRow, limits: JudgeLimits) -> str:
    limit = limits["maxAllowedVerbosityCorrelation"]
    found = over_limit(row["lengthCorrelations"], limit)[0]
    low, high = found["pearsonInterval"] or []
    return (
        f"the score rises with length in {found['lengthUnit']}: Pearson r = {found['pearson']:.3f} "
        f"(limit {limit:g}; 95% interval {low:.2f} to {high:.2f}, n = {found['count']:,}), "
        f"Spearman {found['spearman']:.3f}"
    )


def judge_notes(section: JudgeAudit) -> list[Note]:
    notes = []
    if count := section["unparsedVerdicts"]:
        labels = listed(section["unparsedLabels"])
        message = f"Left out as failed or unparsed: {count:,} of {counted(section['verdicts'], 'verdict')}"
        notes.append(note("judge_verdicts_left_out", f"{message} ({labels})."))
    if count := section["repeatedRecords"]:
        message = f"Repeats of an earlier question, model and turn: {counted(count, 'record')}. All count."
        notes.append(note("judge_records_repeated", message, section["repeatedIds"]))
    if count := section["errorAnswers"]:
        message = (
            f"An answer is empty or an error message in {counted(count, 'record')}. Their verdicts count."
        )
        notes.append(note("judge_answers_failed", message, section["errorAnswerIds"]))
    if count := section["unknownLengths"]:
        message = f"No answers were found in {counted(count, 'record')}; the length figures leave them out."
        notes.append(note("judge_answers_not_found", message))
    interval, limits = section["positionInconsistencyInterval"], section["limits"]
    if section["positionBiasPassed"] and interval and interval[1] > limits["maxAllowedPositionInconsistency"]:
        message = f"With {counted(section['totalPositionTests'], 'pair')}, the inconsistency rate could be"
        notes.append(note("position_imprecise", f"{message} as high as {interval[1]:.0%}."))
    if section["verbosityBiasPassed"] and (thin := thin_for_length(section, limits)):
        notes.append(note("length_imprecise", f"The pass on length shows little: {thin}."))
    unsettled = [
        row
        for row in section["byModel"]
        if (row["positionReason"] and row["winRate"] and section["positionBiasPassed"])
        or (row["verbosityReason"] and row["verbositySampleCount"] and section["verbosityBiasPassed"])
    ]
    if unsettled:
        message = f"Position or length is not settled for {counted(len(unsettled), 'group')} in byModel."
        notes.append(note("judge_groups_unsettled", message, [row["name"] for row in unsettled]))
    if section["accuracy"]:
        right = section["accuracy"]["allRecords"]
        message = (
            f"The judge agrees with the true label on {right['won']:,} of {counted(right['of'], 'pair')}"
        )
        notes.append(note("judge_accuracy", f"{message} ({right['share']:.1%})."))
    return notes
