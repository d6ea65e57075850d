"""Issues and notes about a judge."""

from ..errors import listed
from ..shapes import Json
from . import counted, note


def judge_issues(section: Json) -> list[Json]:
    if section["positionBiasPassed"] and section["verbosityBiasPassed"]:
        return []
    from .judge_review import biases, defects, unassessed  # a pass need not compile all that wording

    return biases(section) + defects(section) + unassessed(section)


def judge_notes(section: Json) -> list[Json]:
    notes = []
    if count := section["unparsedVerdicts"]:
        labels = listed(list(section["unparsedLabels"]))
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
    interval = section["positionInconsistencyInterval"]
    if section["positionBiasPassed"] and interval[1] > section["limits"]["maxAllowedPositionInconsistency"]:
        message = f"With {counted(section['totalPositionTests'], 'pair')}, the inconsistency rate could be"
        notes.append(note("position_imprecise", f"{message} as high as {interval[1]:.0%}."))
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
