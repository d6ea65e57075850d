"""The report's `judgeAudit`: the same measures pooled, per judge, and per model or model pair."""

import math
from argparse import Namespace
from collections import Counter
from typing import Any

from ...errors import InputError
from ...shapes import Json
from .correlation import length_chart, measure_correlations
from .evidence import AUDIT_FILE, OWN_ROWS, Group, GroupKey, Judged, joined, name_of
from .health import DEFECTIVE, Defect, count_records, find_defects
from .limits import adjust_p_values, length_result, position_result
from .position import MOST_IDS, measure_position, rate
from .spec import JUDGE_AUDIT

_MOST_LABELS = 10
_FLAGS = {"positionBiasPassed": "positionReason", "verbosityBiasPassed": "verbosityReason"}


def judge_section(values: Json, flags: Namespace) -> Json:
    records, logs = _audit_file_records(values), []
    if flags.judge_log:
        from ...read.judge.logs import read_log

        logs = [
            read_log(path, values["judgeModel"], flags.winners_are_positions, records)
            for path in flags.judge_log
        ]
    if flags.winners_are_positions and all(log["format"] != OWN_ROWS for log in logs):
        raise InputError(
            "--winners-are-positions: found no --judge-log of standardWinner rows to apply it to"
        )
    return audit_groups([Group(key, rows) for key, rows in records.items() if rows], values) | {"logs": logs}


def audit_groups(groups: list[Group], values: Json) -> Json:
    settings = {field.key: values[field.key] for field in JUDGE_AUDIT.fields if field.default is not None}
    judges: dict[str | None, list[Group]] = {}
    for group in groups:
        judges.setdefault(group.key.judge, []).append(group)
    by_judge = list(judges.values()) if len(judges) > 1 else []
    names_models = any(not group.has_own_rows or any(group.key.models) for group in groups)
    by_model = [[group] for group in groups] if names_models else []
    levels = [[groups], by_judge, by_model]

    strata: dict[Group, Any] = {}
    measured = {
        members: _measure(list(members), settings, strata) for members in set(map(tuple, joined(levels)))
    }
    adjust_p_values([[measured[tuple(members)] for members in level] for level in levels])
    defects = find_defects(groups, settings["maxAllowedUnusableShare"])
    spoilt: dict[Group, list[Defect]] = {}
    for defect in defects:
        for group in defect.groups:
            spoilt.setdefault(group, []).append(defect)

    def row(members: list[Group], identity: Json) -> Json:
        figures = measured[tuple(members)]
        whole_judge = not members or len(members) >= len(judges[members[0].key.judge])
        flags = _flags(figures, settings, whole_judge, joined(spoilt.get(group, ()) for group in members))
        return identity | flags | figures

    judge_rows = [row(members, _identity(members[0].key.judge)) for members in by_judge]
    model_rows = [row(members, _model_identity(members[0].key)) for members in by_model]
    names = ", ".join(filter(None, judges)) or values["judgeModel"]
    pooled = row(groups, {"judgeModel": names, "name": "the pooled judges" if by_judge else name_of(names)})
    _carry_up(pooled, judge_rows, model_rows)
    labels = sum((group.unparsed for group in groups if group.unparsed), Counter[str]())
    return pooled | {
        "limits": settings,
        "defects": [defect.reported() for defect in defects],
        "unparsedLabels": dict(labels.most_common(_MOST_LABELS)),
        "repeatedIds": joined(group.repeated_ids for group in groups)[:MOST_IDS],
        "errorAnswerIds": list(filter(None, joined(group.error_ids for group in groups)))[:MOST_IDS],
        "byJudge": judge_rows,
        "byModel": model_rows,
        "lengthChart": length_chart(groups),
    }


def _audit_file_records(values: Json) -> dict[GroupKey, list[Judged]]:
    return {
        GroupKey(values["judgeModel"], AUDIT_FILE, True, ()): [
            Judged(test["promptId"], (test["standardWinner"], test["swappedWinner"]))
            for test in values["pairwisePositionTests"] or ()
        ],
        GroupKey(values["judgeModel"], AUDIT_FILE, False, ()): [
            Judged(None, (sample["score"],), (sample["responseLengthTokens"],))
            for sample in values["verbositySamples"] or ()
        ],
    }


def _identity(judge: str | None) -> Json:
    return {"judgeModel": judge, "name": name_of(judge)}


def _model_identity(key: GroupKey) -> Json:
    name = name_of(key.judge, key.models)
    return {"judgeModel": key.judge, "name": name, "models": key.models, "format": key.format}


def _measure(groups: list[Group], settings: Json, strata: dict[Group, Any]) -> Json:
    correlations = measure_correlations(groups)
    headline = correlations[0] if correlations else {}
    paired = [group for group in groups if group.key.pairwise]
    grade_sum, grades = _total_score([group for group in groups if not group.key.pairwise])
    preference = accuracy = None
    if logged := [group for group in paired if not group.has_own_rows]:
        from .accuracy import measure_accuracy
        from .preference import measure_preference

        sized = [group for group in logged if group.sized]
        preference, accuracy = measure_preference(sized, strata) if sized else None, measure_accuracy(logged)
    return {
        "verbositySampleCount": headline.get("count", 0),
        "verbosityScoreCorrelation": headline.get("pearson"),
        **count_records(groups),
        "winRate": rate(*_total_score(paired)),
        "meanScore": grade_sum / grades if grades else None,
        "accuracy": accuracy,
        "lengthCorrelations": correlations,
        "lengthPreference": preference,
        **measure_position(groups, settings["maxAllowedPositionInconsistency"]),
    }


def _total_score(groups: list[Group]) -> tuple[float, int]:
    return math.fsum(group.total_score for group in groups), sum(len(group.usable) for group in groups)


def _flags(figures: Json, settings: Json, whole_judge: bool, defects: list[Defect]) -> Json:
    flags: Json = {"failedChecks": []}
    for (flag, reason_key), result, spoils in zip(
        _FLAGS.items(), (position_result, length_result), (Defect.spoils_position, Defect.spoils_length)
    ):
        failed, reason = result(figures, settings, whole_judge)
        if any(map(spoils, defects)):
            reason = DEFECTIVE
        flags["failedChecks"] += failed
        flags |= {flag: False if failed else None if reason else True, reason_key: None if failed else reason}
    return flags


def _carry_up(pooled: Json, judge_rows: list[Json], model_rows: list[Json]) -> None:
    """Pooling must hide neither a failure nor a judge that could not be assessed."""
    for flag, reason_key in _FLAGS.items():
        if any(row[flag] is False for row in judge_rows + model_rows):
            pooled |= {flag: False, reason_key: None}
        elif pooled[flag] and any(row[flag] is None for row in judge_rows):
            pooled |= {flag: None, reason_key: "it could not be assessed for every judge"}
