"""The text in a corpus row: every string in it, in the order written."""

from collections.abc import Collection, Iterable
from typing import Any

from ...shapes import as_id, plain_name

_ID_KEYS = ("id", "_id", "uid", "uuid", "doc_id", "row_id", "task_id", "url")
_ANSWER_KEYS = ("answer", "label", "target", "output", "answerKey")
_LABEL_KEYS = frozenset((*_ID_KEYS, *_ANSWER_KEYS))
# Their values, such as "user" or "text", would stand in the middle of a question that spans two parts.
_MARKER_KEYS = frozenset(("role", "from", "type"))
_TOKEN_KEYS = ("input_ids", "token_ids", "tokens")
_LONGEST_NAME = 24  # a longer key may itself be a question


def texts_of(rows: list[Any]) -> list[str]:
    try:
        keys: set[str] = set().union(*rows)
        if keys.isdisjoint(_MARKER_KEYS) and all(len(key) <= _LONGEST_NAME for key in keys):
            return list(map("\n".join, map(dict.values, rows)))
    except TypeError:
        pass  # not all rows are flat objects of strings
    return list(map(text_of, rows))


def text_of(row: Any) -> str:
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


def only_fields(row: Any, fields: Collection[str]) -> list[Any]:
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


def labels_of(row: Any) -> dict[str, str | None]:
    """As much of the row as `id_of` and `stated_answers` need."""
    return {key: as_id(row[key]) for key in _LABEL_KEYS & row.keys()} if type(row) is dict else {}


def id_of(row: Any) -> str | None:
    ids = (as_id(row.get(key)) for key in _ID_KEYS) if isinstance(row, dict) else ()
    return next((found[:200] for found in ids if found), None)


def stated_answers(row: Any) -> list[str]:
    """Short values, numbers included, that the row gives as its answer."""
    values = map(row.get, _ANSWER_KEYS) if isinstance(row, dict) else ()
    return [found for found in map(as_id, values) if found and len(found) < 20]
