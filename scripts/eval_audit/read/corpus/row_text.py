"""The text in a corpus row: every string in it, in the order written."""

from collections.abc import Collection, Iterable
from typing import Any

from ...errors import listed
from ...evidence import Batch, Place
from ...shapes import plain_name
from ..streams import NOTHING

# Their values, such as "user" or "text", would stand in the middle of a question that spans two parts.
_MARKER_KEYS = frozenset(("role", "from", "type"))
_TOKEN_KEYS = ("input_ids", "token_ids", "tokens")
TOKEN_IDS = "holds token ids, not text; decode them first"
_LONGEST_NAME = 24  # a longer key may itself be a question


def _texts_of(rows: list[Any]) -> list[str]:
    try:
        keys: set[str] = set().union(*rows)
        if keys.isdisjoint(_MARKER_KEYS) and all(len(key) <= _LONGEST_NAME for key in keys):
            return list(map("\n".join, map(dict.values, rows)))
    except TypeError:
        pass  # not all rows are flat objects of strings
    return list(map(_text_of, rows))


def _text_of(row: Any) -> str:
    found: list[str] = []
    try:
        _gather([row] if type(row) is not dict else row, found)
    except RecursionError:
        found = [text for text in _leaves(row) if isinstance(text, str)]
    return "\n".join(found)


def _gather(value: Any, found: list[str]) -> None:
    if type(value) is dict:
        for key, inner in value.items():
            if len(key) > _LONGEST_NAME and not key.isidentifier():
                found.append(key)
            kind = type(inner)
            if kind is str:
                if key not in _MARKER_KEYS or len(inner) > 12:
                    found.append(inner)
            elif kind is dict or kind is list:
                _gather(inner, found)
    else:
        for inner in value:
            kind = type(inner)
            if kind is str:
                found.append(inner)
            elif kind is dict or kind is list:
                _gather(inner, found)


def _leaves(row: Any) -> Iterable[Any]:
    pending = [row]
    while pending:
        value = pending.pop()
        if isinstance(value, (dict, list)):
            pending += reversed(value.values() if isinstance(value, dict) else value)
        else:
            yield value


def _only_fields(row: Any, fields: Collection[str]) -> list[Any]:
    """The values of the named fields, at any depth. `fields` are plain names."""
    found, pending = [], [(False, row)]
    while pending:
        wanted, value = pending.pop()
        if wanted:
            found.append(value)
        elif isinstance(value, dict):
            pending += [(plain_name(key) in fields, inner) for key, inner in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(False, inner) for inner in reversed(value)]
    return found


def holds_token_ids(row: Any, text: str) -> bool:
    """A tokenised row parses, but its words cannot be read."""
    if isinstance(row, dict) and any(_are_ids(row.get(key), len(text)) for key in _TOKEN_KEYS):
        return True
    if " " in text or len(text) > 200 or not isinstance(row, (dict, list)):
        return False
    return any(_are_ids(ids, 0) for ids in (row.values() if isinstance(row, dict) else [row]))


def _are_ids(value: Any, characters: int) -> bool:
    """Whether these are more token ids than a text of so many characters could stand for."""
    return type(value) is list and len(value) > max(2, characters) and all(type(id) is int for id in value)


def row_batch(values: list[Any], places: list[Place], problems: dict[int, str], fields: list[str]) -> Batch:
    if fields:
        chosen = [value if at in problems else _only_fields(value, fields) for at, value in enumerate(values)]
        lacking = f"has no field {listed(fields)}"
        empty = (at for at, value in enumerate(chosen) if value == [] and values[at] is not NOTHING)
        problems |= dict.fromkeys(empty, lacking)
        texts = list(map(_text_of, chosen))
    else:
        texts = _texts_of(values)
    first = next((at for at, value in enumerate(values) if value is not NOTHING), None)
    # Rows of one shape show in the first; a stray one of ids alone shows by having no spaces.
    doubtful = [] if first is None else [first, *(at for at, text in enumerate(texts) if " " not in text)]
    tokenised = next((at for at in doubtful if holds_token_ids(values[at], texts[at])), None)
    if tokenised is not None:
        problems[tokenised] = TOKEN_IDS
    found = [(places[at][1], problem) for at, problem in problems.items()]
    return Batch(texts, places, values, len(values) - values.count(NOTHING), found)
