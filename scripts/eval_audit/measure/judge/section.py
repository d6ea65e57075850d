"""The report's `judgeAudit`: the same measures pooled, per judge, and per model or model pair."""

import math
from collections import Counter, defaultdict
from typing import cast

from ...audit_file import JudgeLimits, Settings
from ...evidence.judge import Judged, Judgements
from ...naming import ONLY_GRADES
from ...shapes import keys_of
from .correlation import length_chart, measure_correlations
from .groups import Group, joined, name_of
from .health import DEFECTIVE, count_records, find_defects
from .limits import BIAS_KEYS, adjust_p_values, length_result, position_result
from .position import MOST_IDS, measure_position, rate
lazy from ...report.types.judge import (
    Accuracy,
    Cause,
    JudgeAudit,
    JudgeFigures,
    JudgeLog,
    JudgeResult,
    JudgeRow,
    ModelRow,
    Rate,
)
lazy from .preference import Strata, measure_preference

_MOST_LABELS = 10
_MOST_BATTLE_ROWS = 100


def judge_audit(records: Judgements, logs: list[JudgeLog], settings: Settings) -> JudgeAudit:
    groups = [Group(key, rows) for key, rows in records.items() if rows]
    limit_keys = keys_of(JudgeLimits)
    limits = cast(JudgeLimits, {key: value for key, value in settings.items() if key in limit_keys})
    judges: dict[str | None, list[Group]] = defaultdict(list)
    for group in groups:
        judges[group.key.judge].append(group)
    by_judge = list(judges.values()) if len(judges) > 1 else []
    names_models = any(not group.has_audit_keys or group.key.models for group in groups)
    # An arena has thousands of pairs of models, most with a few votes. All count in the pooled figures.
    battles = sorted(
        (one for one in groups if one.key.format == "arena_battles"), key=lambda one: -len(one.records)
    )
    unlisted = set(battles[_MOST_BATTLE_ROWS:])
    by_model = [[group] for group in groups if group not in unlisted] if names_models else []
    levels = [[groups], by_judge, by_model]

    strata: Strata = {}
    distinct = set(map(tuple, joined(levels)))
    measured = {members: _figures(list(members), limits, strata) for members in distinct}
    adjust_p_values([[measured[tuple(members)] for members in level] for level in levels])
    defects = find_defects(groups, limits["maxAllowedUnusableShare"])
    causes = defaultdict(list)
    for defect, scope in defects:
        for group in scope:
            causes[group].append(defect["cause"])

    def result(members: list[Group]) -> JudgeResult:
        whole_judge = not members or len(members) >= len(judges[members[0].key.judge])
        spoilt = [(group, cause) for group in members for cause in causes[group]]
        is_log = any(group.key.format != "audit_file" for group in members)
        found = _result(measured[tuple(members)], limits, whole_judge, is_log, spoilt)
        if is_log and not any(group.key.pairwise for group in members):
            found["positionReason"] = ONLY_GRADES
        return found

    judge_rows: list[JudgeRow] = [
        {"judgeModel": judge, "name": name_of(judge), **result(members)}
        for judge, members in zip(judges, by_judge)
    ]
    model_rows: list[ModelRow] = [
        {
            "judgeModel": group.key.judge,
            "name": name_of(group.key.judge, group.key.models),
            "models": [*group.key.models],
            "format": group.key.format,
            **result([group]),
        }
        for group in joined(by_model)
    ]
    names = ", ".join(filter(None, judges)) or settings["judgeModel"]
    labels = sum((group.unparsed for group in groups if group.unparsed), Counter[str]())
    return {
        "judgeModel": names,
        "name": "the pooled judges" if by_judge else name_of(names),
        **_carried_up(result(groups), judge_rows, model_rows),
        "limits": limits,
        "defects": [defect for defect, _ in defects],
        "unparsedLabels": dict(labels.most_common()[:_MOST_LABELS]),
        "repeatedIds": joined(group.repeated_ids for group in groups)[:MOST_IDS],
        "errorAnswerIds": list(filter(None, joined(group.error_ids for group in groups)))[:MOST_IDS],
        "byJudge": judge_rows,
        "byModel": model_rows,
        "lengthChart": length_chart(groups),
        "logs": logs,
    }


def _figures(groups: list[Group], limits: JudgeLimits, strata: Strata) -> JudgeFigures:
    correlations = measure_correlations(groups)
    paired = [group for group in groups if group.key.pairwise]
    grade_sum, grades = _total_score([group for group in groups if not group.key.pairwise])
    preference = None
    if sized := [group for group in paired if group.sized]:  # only a harness's log has both answers of a pair
        preference = measure_preference(sized, strata)
    return {
        "verbositySampleCount": correlations[0]["count"] if correlations else 0,
        "verbosityScoreCorrelation": correlations[0]["pearson"] if correlations else None,
        **count_records(groups),
        "winRate": rate(*_total_score(paired)),
        "meanScore": grade_sum / grades if grades else None,
        "accuracy": _accuracy([group for group in paired if not group.has_audit_keys]),
        "lengthCorrelations": correlations,
        "lengthPreference": preference,
        **measure_position(groups, limits["maxAllowedPositionInconsistency"]),
    }


def _total_score(groups: list[Group]) -> tuple[float, int]:
    return math.fsum(group.total_score for group in groups), sum(len(group.usable) for group in groups)


def _accuracy(groups: list[Group]) -> Accuracy | None:
    """JudgeBench's own figure counts a failed call against the judge, so it is also given without them."""
    every = _right(joined(group.records for group in groups))
    return every and {"allRecords": every, "usableRecords": _right(joined(group.usable for group in groups))}


def _right(records: list[Judged]) -> Rate | None:
    """The labelled records in which more verdicts agree with the label than oppose it."""
    labelled = [(record.verdicts, record.truth) for record in records if record.truth is not None]
    right = [verdicts.count(truth) > verdicts.count(1 - truth) for verdicts, truth in labelled]
    return rate(sum(right), len(right))


def _result(
    figures: JudgeFigures,
    limits: JudgeLimits,
    whole_judge: bool,
    is_log: bool,
    defects: list[tuple[Group, Cause]],
) -> JudgeResult:
    position, position_reason = position_result(figures, limits, whole_judge, is_log)
    length, length_reason = length_result(figures, limits, whole_judge, is_log)
    for group, cause in defects:
        if group.key.pairwise and cause != "unknownLengths":
            position_reason = DEFECTIVE
        if not (group.key.pairwise and group.has_audit_keys):
            length_reason = DEFECTIVE
    return {
        "failedChecks": position + length,
        "positionBiasPassed": False if position else None if position_reason else True,
        "positionReason": None if position else position_reason,
        "verbosityBiasPassed": False if length else None if length_reason else True,
        "verbosityReason": None if length else length_reason,
        **figures,
    }


def _carried_up(pooled: JudgeResult, judge_rows: list[JudgeRow], model_rows: list[ModelRow]) -> JudgeResult:
    """Pooling must hide neither a failure nor a judge that could not be assessed."""
    for flag, reason in BIAS_KEYS.values():
        if any(row[flag] is False for row in (*judge_rows, *model_rows)):
            pooled[flag], pooled[reason] = False, None
        elif pooled[flag] and any(row[flag] is None and row[reason] != ONLY_GRADES for row in judge_rows):
            pooled[flag], pooled[reason] = None, "it could not be assessed for every judge"
    return pooled
