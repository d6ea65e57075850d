"""The samples files that lm-evaluation-harness writes with --log_samples."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...errors import InputError, listed, shown
from ...shapes import as_id
from ..records import Record
from .log import Attempt, HarnessLog, place_of

_TRUTHS = ("True", "False")
_USUAL_METRICS = ("acc", "exact_match", "acc_norm", "em", "f1")
_ACCURACY = "accuracy of the labels"


def is_sample(value: object) -> bool:
    keys = value.keys() if isinstance(value, dict) else set()
    return keys >= {"doc_id", "doc"} and not keys.isdisjoint(("filtered_resps", "resps", "metrics"))


def _one_filter(records: Iterable[Record], wanted: str | None) -> tuple[dict[str, Record], str | None]:
    """One record by each doc_id, and the name of the filter kept: `wanted`, or else the file's first.

    The harness writes every document once per filter. Before v0.4.7 it did not name the filter, so there the
    name is None and a document's first record is kept.
    """
    by_filter: dict[str | None, dict[str, Record]] = {}
    file = ""
    for record in records:
        file = record.file
        if not is_sample(record.value):
            raise record.error("found a row of another kind, expected an lm-evaluation-harness sample")
        doc_id, name = as_id(record.value["doc_id"]), record.value.get("filter")
        if doc_id is None:
            raise record.error(f"doc_id: found {shown(record.value['doc_id'])}, expected a whole number")
        if not isinstance(name, (str, type(None))):
            raise record.error(f"filter: found {shown(name)}, expected the filter's name")
        first = by_filter.setdefault(name, {}).setdefault(doc_id, record)
        if first is not record and (name is not None or first.value["doc"] != record.value["doc"]):
            raise record.error(
                f"doc_id: found {doc_id} again after line {first.line}, expected one task and run in a file"
            )
    used = next(iter(by_filter), None) if wanted is None else wanted
    if by_filter and used not in by_filter:
        names = listed([name for name in by_filter if name is not None]) or "no named filter"
        raise InputError(f"{file}: --filter: found {shown(wanted)}, but the file has {names}")
    kept = by_filter.get(used, {})
    lacking = list(dict.fromkeys(key for other in by_filter.values() for key in other if key not in kept))
    if lacking:
        raise InputError(
            f"{file}: found no record with the filter {shown(used)} for doc_id {listed(lacking)}, "
            "expected every document under it; is the file cut off?"
        )
    return kept, used


def lm_eval_log(records: list[Record], wanted_filter: str | None) -> HarnessLog:
    samples, used = _one_filter(records, wanted_filter)
    likelihoods = _target_log_likelihoods([sample.value for sample in samples.values()])
    named = records[0].value.get("metrics")
    names = [name for name in named if type(name) is str] if isinstance(named, list) else _USUAL_METRICS
    attempts = [
        Attempt(sample, name, sample.value["doc"], _metrics(sample.value), place_of(name), likelihood)
        for (name, sample), likelihood in zip(samples.items(), likelihoods)
    ]
    usual = [*(name for name in _USUAL_METRICS if name in names), *names, _ACCURACY]
    return HarnessLog(records[0].file, attempts, "doc_id", usual, True, used)


def _metrics(sample: dict[str, Any]) -> dict[str, Any]:
    """Of a metric for a whole set, such as MCC, an item has only its label and the model's."""
    pair = sample.get("mcc") or sample.get("f1")
    metrics = sample | {_ACCURACY: pair[0] == pair[1]} if type(pair) is list and len(pair) == 2 else sample
    return metrics | {"doc_id": None, "target": None}


def _target_log_likelihoods(samples: Sequence[dict[str, Any]]) -> Sequence[Any]:
    """The right answer's log-likelihood in each sample, where the task has one.

    A target is a choice's text or its index, and "1" may be either, so one reading must fit the whole file.
    """
    for place_of_target in (_place_by_text, _place_by_index):
        try:
            answers = [sample["filtered_resps"][place_of_target(sample)] for sample in samples]
        except LookupError, TypeError, ValueError, AttributeError:
            continue
        if all(type(pair) is list and len(pair) == 2 and str(pair[1]) in _TRUTHS for pair in answers):
            return [pair[0] for pair in answers]
    return [None] * len(samples)


def _place_by_text(sample: dict[str, Any]) -> int:
    requests = sample["arguments"]
    if isinstance(requests, dict):
        continuations = [requests[f"gen_args_{at}"]["arg_1"].strip() for at in range(len(requests))]
    else:
        continuations = [request[1].strip() for request in requests]
    if len(continuations) > 1 and len(set(continuations)) == 1:
        raise ValueError("the choices differ in their context, as in Winogrande")
    return continuations.index(sample["target"].strip())


def _place_by_index(sample: dict[str, Any]) -> int:
    if not str(sample["target"]).isdecimal():
        raise ValueError("the target is not an index")
    return int(sample["target"])
