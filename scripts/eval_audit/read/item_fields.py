"""Which fields of a benchmark's rows hold the question, passage, choices, answer and id."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from itertools import chain, count
from typing import TYPE_CHECKING, Any, cast

from ..errors import listed, shown
from ..shapes import plain_name
from .records import Record

if TYPE_CHECKING:
    from ..report.types.leaks import ItemFields


# In each tier of question names, two that are both present leave it unclear which is meant.
_QUESTION_TIERS = (
    ("question", "problem", "evalText", "question_stem", "question_content", "turns", "ctx", "goal"),
    ("prompt", "input", "query", "instruction", "sentence"),
    ("text",),
)
_PASSAGES = ("passage", "context", "article", "paragraph", "story")
_CHOICES = ("choices", "options", "endings", "target_scores")
_ANSWERS = (
    *("canonical_solution", "solution", "Correct Answer", "answer", "answerKey", "answers_spans", "answers"),
    *("target", "label", "reference", "output", "code", "gold"),
)
_IDS = ("id", "task_id", "question_id", "query_id", "unique_id", "Record ID", "uid", "ind")
_CHOICE_COLUMN = re.compile(r"[a-j]|(?:choice|option|ending|sol)(?:[a-j]|\d)|correctanswer|incorrectanswer\d")
_OTHER_SPEAKERS = ("system", "developer", "assistant", "gpt", "model", "tool", "function")

QUESTIONS = tuple(name for tier in _QUESTION_TIERS for name in tier)
COLUMNS = (*QUESTIONS, *_PASSAGES, *_CHOICES, *_ANSWERS, *_IDS)


# By role, the names that options gave.
Wanted = Mapping[str, list[str] | None]


def choose_fields(first: Record, rows: list[dict[str, Any]], wanted: Wanted) -> ItemFields:
    columns = list(dict.fromkeys(chain.from_iterable(rows)))
    by_plain_name = {plain_name(column): column for column in reversed(columns)}

    def present(names: Iterable[str]) -> list[str]:
        return [by_plain_name[plain_name(name)] for name in names if plain_name(name) in by_plain_name]

    question = next(filter(None, map(present, _QUESTION_TIERS)), [])
    if len(present(("premise", "choice1"))) == 2:  # COPA's `question` is only "cause" or "effect"
        question = present(("premise",))
    elif question == present(("input", "instruction")):
        question.reverse()
    elif len(question) > 1:
        question = []
    spread = [column for column in columns if _CHOICE_COLUMN.fullmatch(plain_name(column))]
    chosen = {
        "question": question,
        "passage": present(_PASSAGES)[:1],
        "choices": present(_CHOICES)[:1] or (spread if len(spread) > 1 else []),
        "answer": present(_ANSWERS)[:1],
        "id": present(_IDS)[:1],
    }
    named = [name for names in wanted.values() for name in present(names or ())]
    for role, names in wanted.items():
        if names and len(present(names)) < len(names):
            raise first.error(f"--{role}-field: found {listed(names)}, expected one of {listed(columns, 30)}")
        chosen[role] = present(names) if names else [name for name in chosen[role] if name not in named]
    if not chosen["question"]:
        raise first.error(
            f"cannot tell which field holds the question; name it with --question-field. "
            f"The first row is {shown(first.value)} and the fields are {listed(columns, 30)}"
        )
    return cast("ItemFields", chosen)


def text_of(value: Any) -> str:
    """A field's text, in any shape that benchmarks give it: a list of turns or spans, or an object."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return text_of(_inside(value))
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    return "" if value is None else str(value) if type(value) is int else json.dumps(value)


def _inside(value: dict[str, Any]) -> Any:
    inner = next((key for key in ("stem", "text", "content", "spans", "number") if value.get(key)), None)
    return value[inner] if inner else list(value.values())


def wordings_of(value: Any) -> list[str]:
    """The texts of a question that has several, less the turns that a user does not write."""
    if isinstance(value, dict):
        speaker = f"{value.get('role') or value.get('from')}".lower()
        return [] if speaker in _OTHER_SPEAKERS else wordings_of(_inside(value))
    if isinstance(value, list):
        return list(chain.from_iterable(map(wordings_of, value)))
    return [value] if isinstance(value, str) else []


def choices_of(row: dict[str, Any], fields: ItemFields) -> tuple[list[str], list[str]]:
    """The choices' texts, and their labels where the row gives any."""
    values: Any = [row.get(name) for name in fields["choices"]]
    question = row.get(fields["question"][0])
    if len(values) == 1:
        values = _as_list(values[0])
    elif not values and isinstance(question, dict):  # ARC's own layout
        values = question.get("choices")
    labels: list[Any] = []
    if isinstance(values, dict):
        if isinstance(values.get("text"), list):
            labels, values = _as_list(values.get("label")), values["text"]
        elif all(isinstance(score, (int, float)) for score in values.values()):  # BIG-bench's target_scores
            values = list(values)
        else:
            labels, values = list(values), list(values.values())
    elif isinstance(values, list):
        labels = [choice.get("label") for choice in values if isinstance(choice, dict)]
    texts = list(map(text_of, values)) if isinstance(values, list) else []
    return texts, list(map(text_of, labels)) if isinstance(labels, list) else []


def answer_of(row: dict[str, Any], fields: ItemFields, choices: list[str], labels: list[str]) -> str | None:
    """The answer's text. A label, letter or index stands for its choice."""
    scores = row.get("target_scores")
    if isinstance(scores, dict) and not fields["answer"]:
        return next((choice for choice, score in scores.items() if score == 1), None)
    answer = text_of([row.get(name) for name in fields["answer"]])
    key = answer.strip("() ").lower()
    if choices and "correctanswer" not in map(plain_name, fields["answer"]):
        counted_from = "option1" in map(plain_name, fields["choices"])  # Winogrande
        for keys in (map(str.lower, labels), "abcdefghij", map(str, count(int(counted_from)))):
            for label, choice in zip(keys, choices):
                if label == key:
                    return choice
    return answer or None


def _as_list(value: Any) -> Any:
    """A list that a table holds in one cell, as JSON or as Python prints it."""
    if not isinstance(value, str):
        return value
    from ast import literal_eval

    try:
        parsed = literal_eval(value)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return [value]
    return parsed if isinstance(parsed, (list, dict)) else [value]
