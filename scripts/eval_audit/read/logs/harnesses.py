"""The table of harnesses, and the two whose logs need only a few lines."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...errors import InputError
from ...shapes import as_id
from ..records import Record
from .helm import helm_log, is_helm_file
from .inspect_ai import inspect_log, is_inspect_log
from .lm_eval import is_sample, lm_eval_log
from .log import Attempt, HarnessLog, place_of

_FEWEST_FOR_A_TEMPLATE = 5


def _is_evalplus(value: dict[str, Any]) -> bool:
    return type(value.get("eval")) is dict and not value.keys().isdisjoint(("date", "hash"))


def _evalplus_log(records: list[Record], _: object) -> HarnessLog:
    attempts = [
        Attempt(record, task, None, {"base": base, "plus": None if plus is None else base and plus})
        for record in records
        for task, completions in record.value["eval"].items()
        for base, plus in _passes(completions)
    ]
    return HarnessLog(records[0].file, attempts, "task_id", ("plus", "base"))


def _passes(completions: Any) -> list[list[bool | None]]:
    """For each completion, whether it passed the base tests and, if they were run, the added ones."""
    if type(completions) is dict:  # the older layout
        base, plus = ([entry[0] for entry in completions.get(key) or ()] for key in ("base", "plus"))
        statuses = list(zip(base, plus or [None] * len(base), strict=True))
    else:
        statuses = [(entry["base_status"], entry.get("plus_status")) for entry in completions]
    return [[status and status in ("pass", "success") for status in pair] for pair in statuses]


def _is_lighteval(value: dict[str, Any]) -> bool:
    return value.keys() >= {"doc", "metric"} and type(value["doc"]) is dict and "query" in value["doc"]


def _lighteval_log(records: list[Record], _: object) -> HarnessLog:
    docs = [record.value["doc"] for record in records]
    names = [as_id(doc.get("id")) or f"{number}" for number, doc in enumerate(docs)]
    attempts = [
        Attempt(record, name, {"query": query}, record.value["metric"] or {}, place_of(name))
        for record, name, query in zip(records, names, _unwrapped([doc["query"] for doc in docs]))
    ]
    usual = sorted(attempts[0].metrics, key=lambda name: name not in ("acc", "em", "extractive_match"))
    return HarnessLog(records[0].file, attempts, "id", usual, True)


def _unwrapped(prompts: list[str]) -> list[str]:
    """Without the lines and the label that all of them begin or end with."""
    if len(set(prompts)) < _FEWEST_FOR_A_TEMPLATE:
        return prompts
    start, end = (_common_start([prompt[::step] for prompt in prompts]) for step in (1, -1))
    first, last = max(map(start.rfind, ":\n")) + 1, end.rfind("\n") + 1
    return [prompt[first : len(prompt) - last] for prompt in prompts]


def _common_start(texts: list[str]) -> str:
    first, last = min(texts), max(texts)
    return next((first[:at] for at, (one, other) in enumerate(zip(first, last)) if one != other), first)


class ResultFormat(NamedTuple):
    title: str
    fits: Callable[[dict[str, Any]], bool]
    read: Callable[[list[Record], str | None], HarnessLog]


_FORMATS = (
    ResultFormat("lm-evaluation-harness", is_sample, lm_eval_log),
    ResultFormat("Inspect", is_inspect_log, inspect_log),
    ResultFormat("EvalPlus", _is_evalplus, _evalplus_log),
    ResultFormat("HELM", is_helm_file, helm_log),
    ResultFormat("lighteval", _is_lighteval, _lighteval_log),
)


def harness_log(records: list[Record], wanted_filter: str | None) -> HarnessLog | None:
    """None if no harness wrote these."""
    first = records[0]
    for title, fits, read in _FORMATS if type(first.value) is dict else ():
        if fits(first.value):
            try:
                log = read(records, wanted_filter)
            except (LookupError, TypeError, AttributeError, ValueError) as error:
                raise InputError(
                    f"{first.file}: found a part missing or misshapen ({error}), "
                    f"expected the log as {title} wrote it"
                ) from None
            if not log.attempts:
                raise InputError(
                    f"{first.file}: found no items in this log of {title}, expected at least one"
                )
            return log
    return None
