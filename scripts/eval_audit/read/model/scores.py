"""A model's per-item results: JSON, JSONL or CSV rows, a scored plan, or lm-evaluation-harness samples."""

from collections.abc import Sequence
from typing import Any

from ...errors import InputError, listed, shown
from ...evidence.model import Column, Results, has_values
from ...report.types.model import Role
from ...shapes import LARGEST_NUMBER, as_id, plain_name
from ..lm_eval import as_results, is_sample, one_filter
from ..records import Record, read_records
from .columns import every_name, find_columns
from .logprobs import SENTINELS, is_blank, read_tokens
from .plans import is_plan, scored_plan

Sets = dict[Role, Results]

NAMES = {
    "id": ("item", "item_id", "doc_id", "task_id", "question_id", "sample_id", "example_id", "idx", "index"),
    "score": ("correct", "is_correct", "acc", "accuracy", "exact_match", "em", "passed"),
    "logLikelihood": ("loglik", "logprob", "ll"),
    "referenceLogLikelihood": ("reference_loglik", "ref_log_likelihood", "ref_loglik", "reference_logprob"),
    "tokenLogprobs": ("token_log_probabilities", "logprobs"),
    "tokenMeans": (),
    "tokenDeviations": ("token_stds",),
    "text": (),
    "set": (),
}
_ROLES: dict[str, Role] = dict.fromkeys(("benchmark", "leaked", "member"), "benchmark")
_ROLES |= dict.fromkeys(("fresh", "heldout", "unseen", "nonmember"), "fresh")
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def read_results(path: str, role: Role, score_field: str | None, wanted_filter: str | None) -> Sets:
    """The file's sets. It is all `role`, unless its rows say which set they are in."""
    records = list(read_records(path, [*every_name(NAMES), *filter(None, [score_field])]))
    read = next(read for fits, read in FORMATS if fits(records[0].value))
    return read(records, role, score_field, wanted_filter)


def results_of_samples(samples: list[Record], filter_used: str | None, score_field: str | None) -> Results:
    rows, metric = as_results(samples, score_field)
    results = _results(rows, {field: field for field in rows[0].value}, [])
    columns = {"id": "doc_id"} | ({"score": metric} if metric else {})
    if has_values(results.log_likelihood):
        columns["logLikelihood"] = "filtered_resps"
    results.source.update({"columns": columns, "filter": filter_used})
    return results._replace(from_harness=True)


def _sets_of_samples(records: list[Record], role: Role, score_field: str | None, wanted: str | None) -> Sets:
    return {role: results_of_samples(*one_filter(records, wanted), score_field)}


def _sets_of_plan(records: list[Record], role: Role, score_field: str | None, _: object) -> Sets:
    return results_by_set(scored_plan(records).items, role, score_field)


def results_by_set(records: list[Record], role: Role, field: str | None = None, _: object = None) -> Sets:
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


# Whether a file's first record is of this format, and the reader of all. The first that fits is used.
FORMATS = ((is_sample, _sets_of_samples), (is_plan, _sets_of_plan), (lambda value: True, results_by_set))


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
        if field not in columns:
            return cells(field)
        return [
            cell
            if cell is None or (type(cell) is float and SENTINELS[0] < cell <= LARGEST_NUMBER)
            else _value(record, cell, field, columns[field])
            for record, cell in zip(records, cells(field))
        ]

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
        ids=_ids(records, columns["id"]) if "id" in columns else list(map(str, range(len(records)))),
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
    )


def _value(record: Record, cell: Any, field: str, key: str) -> float | None:
    if is_blank(cell):
        return None
    if field == "score" and isinstance(cell, str) and cell.strip().lower() in _TRUTHS:
        return _TRUTHS[cell.strip().lower()]
    if field != "score" and isinstance(cell, bool):
        raise record.error(f"{key}: found {shown(cell)}, expected a log-likelihood")
    value = cell if cell in SENTINELS else record.number(cell, key)
    return None if value in SENTINELS else value


def _ids(records: Sequence[Record], key: str) -> list[str]:
    ids: dict[str, None] = {}
    for record in records:
        name = as_id(record.value.get(key))
        if name is None or name in ids:
            expected = "text or a whole number" if name is None else "an id that no earlier row has"
            raise record.error(f"{key}: found {shown(record.value.get(key))}, expected {expected}")
        ids[name] = None
    return list(ids)
