"""Why a judge needs review."""

from collections.abc import Iterable

from ..measure.judge.health import DEFECTIVE
from ..measure.judge.limits import over_limit
from ..shapes import Json
from . import counted, finding, gap

_MOST_DESCRIBED = 3
_BOTH_ORDERS = "Judge every pair in both orders, and count a disagreement as a tie."
_RUBRIC = "Use a rubric that does not pay for length, and compare answers of similar length."
_DEFECTS = {
    "unparsed": (
        "judge_unparsed",
        "verdicts failed or were not parsed",
        "Fix the calls or the parser; rerun.",
    ),
    "errorAnswers": (
        "judge_error_answers",
        "records judge an empty answer or an error",
        "Generate them again.",
    ),
    "repeats": ("judge_repeats", "records repeat an earlier one", "Keep one record for each question."),
    "unknownLengths": (
        "judge_lengths_unknown",
        "records hide their answers",
        "Use the standard prompt markers.",
    ),
    "ties": ("judge_all_ties", "verdicts are ties", "Check the judge's prompt, and that the answers differ."),
    "oneVerdict": ("judge_one_verdict", "verdicts are the same", "Check the judge on closer pairs."),
}
_UNASSESSED = (
    ("position", "positionReason", "Supply pairs that were judged in both orders."),
    ("length", "verbosityReason", "Supply more judged answers, with lengths and scores that vary."),
)


def biases(section: Json) -> list[Json]:
    rows = [section, *section["byJudge"], *(section["byModel"] if section["byModel"][1:] else ())]
    issues = []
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
            issues.append(finding(code, message, _BOTH_ORDERS, flipped or _names(failing)))
        else:
            message += " This is association: it does not show that length causes the verdicts."
            issues.append(finding(code, message, _RUBRIC, _names(failing)))
    return issues


def defects(section: Json) -> list[Json]:
    issues = []
    for cause, (code, what, remedy) in _DEFECTS.items():
        if found := [defect for defect in section["defects"] if defect["cause"] == cause]:
            message = _each(found, (f"{defect['count']:,} of {defect['of']:,} {what}" for defect in found))
            issues.append(gap(code, f"{message} Such evidence cannot pass.", remedy, _names(found)))
    return issues


def unassessed(section: Json) -> list[Json]:
    issues = []
    for bias, key, remedy in _UNASSESSED:
        judges = [row for row in section["byJudge"] if row[key]] or [section]
        if rows := [row for row in judges if row[key] not in (None, DEFECTIVE)]:
            message = _each(rows, (f"{bias} bias was not assessed: {row[key]}" for row in rows))
            issues.append(gap(f"{bias}_unassessed", message, remedy, _names(rows)))
    return issues


def _names(rows: list[Json]) -> list[str]:
    return list(dict.fromkeys(row["name"] for row in rows))


def _each(rows: list[Json], clauses: Iterable[str]) -> str:
    sentences = [
        f"For {row['name'][:200]}, {clause}." for row, clause in zip(rows[:_MOST_DESCRIBED], clauses)
    ]
    if more := len(rows) - len(sentences):
        sentences.append(f"Likewise for {more:,} more.")
    return " ".join(sentences)


def _share(share: float, interval: list[float]) -> str:
    return f"{share:.1%}, 95% interval {interval[0]:.1%} to {interval[1]:.1%}"


def _position(row: Json, limits: Json) -> str:
    lean = min(row["leanTests"], key=lambda test: test["adjustedPValue"])
    unit = "verdicts" if lean["evidence"] == "judgedOnce" else "flips"
    split = (
        f"{lean['firstWon']:,} {unit} favour the first and {lean['secondWon']:,} the second, "
        f"adjusted p = {lean['adjustedPValue']:.2g}"
    )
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


def _preference(row: Json, limits: Json) -> str:
    fit = row["lengthPreference"]
    return (
        f"the longer answer (in {fit['lengthUnit']}) is favoured: between equally good models its fitted win "
        f"rate is {_share(fit['longerWinRate'], fit['longerWinRateInterval'])} "
        f"(limit {limits['maxAllowedLongerWinRate']:.1%}; {counted(fit['pairs'], 'pair')}, "
        f"adjusted p = {fit['adjustedPValue']:.2g})"
    )


def _correlation(row: Json, limits: Json) -> str:
    limit = limits["maxAllowedVerbosityCorrelation"]
    found = over_limit(row["lengthCorrelations"], limit)[0]
    low, high = found["pearsonInterval"]
    return (
        f"the score rises with length in {found['lengthUnit']}: Pearson r = {found['pearson']:.3f} "
        f"(limit {limit:g}; 95% interval {low:.2f} to {high:.2f}, n = {found['count']:,}), "
        f"Spearman {found['spearman']:.3f}"
    )
