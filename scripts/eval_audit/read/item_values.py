"""An item's question, choices and answers, in any shape that benchmarks give them."""

import json
from collections.abc import Collection
from itertools import chain, count
from typing import Any
lazy from ast import literal_eval

from ..shapes import plain_name
lazy from ..report.types.leaks import ItemFields

# A row's choices, and their labels where it gives any.
Choices = tuple[list[str], list[str]]

ANSWERS = (
    *("canonical_solution", "solution", "Correct Answer", "answer", "answerKey", "answers_spans", "answers"),
    *("target", "label", "reference", "output", "code", "gold"),
)
_USUAL = frozenset(map(plain_name, ANSWERS))
_OTHER_SPEAKERS = ("system", "developer", "assistant", "gpt", "model", "tool", "function")
_ANSWER_PARTS = ("value", "aliases", "text", "spans", "number")
_COUNTED_FROM_ONE = ("option1", "answera")  # as in Winogrande and Social IQa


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


def answers_of(
    rows: list[dict[str, Any]], fields: ItemFields, choices: list[Choices], named: Collection[str]
) -> list[tuple[str | None, tuple[str, ...]]]:
    """For each row, each answer that is accepted, after the text of the fields `named` or the usual one."""
    names = fields["answer"]
    given = [[row.get(name) for name in names] for row in rows]
    if any(texts for texts, _ in choices):
        return [(answer, (answer,) if answer else ()) for answer in _right_choices(rows, fields, choices)]
    whole = [at for at, name in enumerate(names) if name in named] or [0] * (
        plain_name((names or [""])[0]) in _USUAL
    )
    return [
        (text_of([values[at] for at in whole]) or None, tuple(dict.fromkeys(_alternatives(values))))
        for values in given
    ]


def _alternatives(value: Any) -> list[str]:
    if isinstance(value, dict):
        return _alternatives([value[key] for key in _ANSWER_PARTS if key in value] or text_of(value))
    if isinstance(value, list):
        return list(chain.from_iterable(map(_alternatives, value)))
    text = text_of(int(value) if type(value) is float and value.is_integer() else value)
    return [text] if text.strip() else []


def _right_choices(
    rows: list[dict[str, Any]], fields: ItemFields, choices: list[Choices]
) -> list[str | None]:
    """Whether an answer is a choice's text, or a label or an index of one, is the same for a whole file."""
    if not fields["answer"]:
        scores = (row.get(fields["choices"][0]) if fields["choices"] else None for row in rows)
        return [
            next((text for text, score in own.items() if score == 1), None) if type(own) is dict else None
            for own in scores
        ]
    values = [row.get(fields["answer"][0]) for row in rows]
    answers = list(map(text_of, values))
    given = [(answer, *own) for answer, own in zip(answers, choices) if answer and own[0]]
    sizes = {int(answer) - len(texts) for answer, texts, _ in given if answer.isdecimal() and len(answer) < 4}
    are_texts = all(answer in texts for answer, texts, _ in given)
    are_indexes = any(type(value) is int for value in values) and max(sizes, default=0) < 0
    if are_texts and not are_indexes and not any(answer in labels for answer, _, labels in given):
        return [answer or None for answer in answers]
    first = plain_name((fields["choices"] or [""])[0]) in _COUNTED_FROM_ONE or (
        0 in sizes and "0" not in answers
    )
    return [_labelled(answer, *own, int(first)) for answer, own in zip(answers, choices)]


def _labelled(answer: str, texts: list[str], labels: list[str], first: int) -> str | None:
    key = answer.strip("() ").lower()
    for keys in (map(str.lower, labels), "abcdefghij", map(str, count(first))):
        for label, text in zip(keys, texts):
            if label == key:
                return text
    return answer or None


def _as_list(value: Any) -> Any:
    """A list that a table holds in one cell, as JSON or as Python prints it."""
    if not isinstance(value, str):
        return value
    try:
        parsed = literal_eval(value)
    except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
        return [value]
    return parsed if isinstance(parsed, (list, dict)) else [value]
