"""A model's per-item results: JSON, JSONL or CSV rows, a scored plan, or a harness's log."""

from collections.abc import Sequence
from typing import Any

from ...errors import InputError, listed, shown
from ...evidence.model import Column, Logged, Results, has_values
from ...report.types.model import Role
from ...shapes import LARGEST_NUMBER, as_id, plain_name
from ..folders import FileGroup, records_of
from ..item_fields import fields_by_name
from ..item_values import text_of, wordings_of
from ..logs.harnesses import harness_log
from ..logs.log import HarnessLog, is_number
from ..records import Record
from .columns import every_name, find_columns
from .logprobs import SENTINELS, is_blank, read_tokens
from .plans import is_plan, scored_plan

Sets = dict[Role, Results]

NAMES = {
    "id": ("item", "item_id", "doc_id", "task_id", "question_id", "sample_id", "example_id", "idx", "index"),
    "score": ("correct", "is_correct", "acc", "accuracy", "exact_match", "em", "passed"),
    "logLikelihood": ("loglik", "logprob", "ll"),
    "referenceLogLikelihood": ("reference_loglik", "ref_log_likelihood", "ref_loglik", "reference_logprob"),
    "referenceScore": ("control_score", "control_correct", "reference_correct"),
    "tokenLogprobs": ("token_log_probabilities", "logprobs"),
    "tokenMeans": (),
    "tokenDeviations": ("token_stds",),
    "text": (),
    "set": (),
}
_ROLES: dict[str, Role] = dict.fromkeys(("benchmark", "leaked", "member"), "benchmark")
_ROLES |= dict.fromkeys(("fresh", "heldout", "unseen", "nonmember"), "fresh")
_SCORES = ("score", "referenceScore")
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def read_results(
    files: FileGroup, role: Role, score_field: str | None, wanted_filter: str | None, needs_field: bool = True
) -> Sets:
    """The file's sets. It is all `role`, unless its rows say which set they are in."""
    records = list(records_of(files, [*every_name(NAMES), *filter(None, [score_field])]))
    if log := harness_log(records, wanted_filter):
        results = results_of_log(log, score_field)
        if not (has_values(results.score) or has_values(results.log_likelihood)):
            raise InputError(
                f"{log.file}: found no score, expected a usual metric or --score-field ({log.metric_names()})"
            )
        return {role: results}
    if not (needs_field or (type(records[0].value) is dict and score_field in records[0].value)):
        score_field = None
    return results_by_set(
        scored_plan(records).items if is_plan(records[0].value) else records, role, score_field
    )


def results_of_log(log: HarnessLog, score_field: str | None) -> Results:
    attempts, metric = log.attempts, log.metric(score_field)
    records, nothing = [attempt.record for attempt in attempts], list[Any]([None]) * len(attempts)
    scores = [
        score if is_number(score := attempt.metrics.get(metric or "")) else None for attempt in attempts
    ]
    likelihoods = _column(
        records, [one.log_likelihood for one in attempts], "logLikelihood", "filtered_resps"
    )
    columns = {
        "id": log.id_field,
        "score": metric,
        "logLikelihood": has_values(likelihoods) and "filtered_resps",
    }
    logged, texts = _logged(log) if attempts[0].row is not None else (None, list(nothing))
    return Results(
        ids=[attempt.id for attempt in attempts],
        has_ids=True,
        score=_column(records, scores, "score", metric or ""),
        log_likelihood=likelihoods,
        reference=list(nothing),
        tokens=list(nothing),
        text=texts,
        source={
            "file": log.file,
            "rows": len(attempts),
            "columns": {field: key for field, key in columns.items() if key},
            "ignoredColumns": [],
            "filter": log.filter,
        },
        control=list(nothing),
        logged=logged,
        from_harness=True,
        model=log.model,
    )


def _logged(log: HarnessLog) -> tuple[list[Logged], list[str | None]]:
    """Each attempt's item, and its text without the answer."""
    items = log.items()
    rows = [one.row if type(one.row) is dict else {"question": one.row} for one in items]
    fields = fields_by_name(rows[:20])
    logged, texts = dict[str, Logged](), dict[str, str | None]()
    for item, row in zip(items, rows):
        asked = [row.get(name) for name in fields["question"]]
        question = asked[0] if len(asked) == 1 and type(asked[0]) is str else "\n".join(wordings_of(asked))
        details = [row.get(name) for name in (*fields["passage"], *fields["choices"])]
        own_id = as_id(row.get(fields["id"][0])) if fields["id"] else None if log.is_counted else item.id
        logged[item.id] = Logged(question, own_id, row)
        texts[item.id] = (text_of([question, *details]) if details else question) or None
    return [logged[one.id] for one in log.attempts], [texts[one.id] for one in log.attempts]


def results_by_set(records: list[Record], role: Role, field: str | None = None) -> Sets:
    if not records:
        return {}
    names = NAMES if field is None else {"chosen": (field,)} | NAMES
    columns, unused = find_columns(records, names)
    if field is not None:
        if "chosen" not in columns:
            raise records[0].error(f"found no column {shown(field)}, which --score-field names")
        columns["score"] = columns.pop("chosen")
    if not columns.keys() & {"score", "logLikelihood", "tokenLogprobs", "referenceLogLikelihood"}:
        raise records[0].error(
            f"found the fields {listed(records[0].value)}, expected 'score', 'logLikelihood' or "
            "'tokenLogprobs'; --score-field names a score column"
        )
    groups = _split(records, columns["set"], role) if "set" in columns else {role: records}
    return {name: _results(group, columns, unused) for name, group in groups.items()}


def _split(records: Sequence[Record], key: str, role: Role) -> dict[Role, Sequence[Record]]:
    by_label: dict[str, list[Record]] = {}
    for record in records:
        by_label.setdefault(str(record.value.get(key)).strip().lower(), []).append(record)
    sets: dict[Role, Sequence[Record]] = {}
    for label, group in by_label.items():
        name = _ROLES.get(plain_name(label), role if len(by_label) == 1 else None)
        if name is None or name in sets:
            raise group[0].error(
                f"{key}: found the sets {listed(by_label)}, expected one 'benchmark' and one 'fresh'; "
                "rename them, or save a file for each"
            )
        sets[name] = group
    return sets


def _results(records: Sequence[Record], columns: dict[str, str], unused: list[str]) -> Results:
    def cells(field: str) -> list[Any]:
        if field not in columns:
            return [None] * len(records)
        key = columns[field]
        return [record.value.get(key) for record in records]

    def values(field: str) -> Column:
        return _column(records, cells(field), field, columns[field]) if field in columns else cells(field)

    def log_likelihoods(field: str) -> Column:
        column = values(field)
        if min(filter(None, column), default=0) > 0:
            raise InputError(
                f"{records[0].file}: {columns[field]}: found no negative value, expected log-likelihoods; "
                "a loss or a perplexity would turn the test around"
            )
        return column

    per_token = zip(records, cells("tokenLogprobs"), cells("tokenMeans"), cells("tokenDeviations"))
    return Results(
        ids=_ids(records, columns) if "id" in columns else list(map(str, range(len(records)))),
        has_ids="id" in columns,
        score=values("score"),
        log_likelihood=log_likelihoods("logLikelihood"),
        reference=log_likelihoods("referenceLogLikelihood"),
        tokens=[None if row[1] is None or is_blank(row[1]) else read_tokens(*row) for row in per_token],
        text=[text if type(text) is str and text else None for text in cells("text")],
        source={
            "file": records[0].file,
            "rows": len(records),
            "columns": columns,
            "ignoredColumns": [key[:100] for key in unused[:20]],
            "filter": None,
        },
        control=values("referenceScore"),
    )


def _column(records: Sequence[Record], cells: list[Any], field: str, key: str) -> Column:
    return [
        cell
        if cell is None or (type(cell) is float and SENTINELS[0] < cell <= LARGEST_NUMBER)
        else _value(record, cell, field, key)
        for record, cell in zip(records, cells)
    ]


def _value(record: Record, cell: Any, field: str, key: str) -> float | None:
    if is_blank(cell):
        return None
    if field in _SCORES and isinstance(cell, str) and cell.strip().lower() in _TRUTHS:
        return _TRUTHS[cell.strip().lower()]
    if field not in _SCORES and isinstance(cell, bool):
        raise record.error(f"{key}: found {shown(cell)}, expected a log-likelihood")
    value = cell if cell in SENTINELS else record.number(cell, key)
    return None if value in SENTINELS else value


def _ids(records: Sequence[Record], columns: dict[str, str]) -> list[str]:
    """Rows of scores may be attempts at one item. A likelihood has only one value."""
    key, ids, seen = columns["id"], list[str](), set[str]()
    may_repeat = columns.keys().isdisjoint(("logLikelihood", "tokenLogprobs", "referenceLogLikelihood"))
    for record in records:
        name = as_id(record.value.get(key))
        if name is None or (name in seen and not may_repeat):
            expected = "text or a whole number" if name is None else "an id that no earlier row has"
            raise record.error(f"{key}: found {shown(record.value.get(key))}, expected {expected}")
        ids.append(name)
        seen.add(name)
    return ids
