"""The text in a corpus row: every string in it, in the order written."""

from collections.abc import Collection
from typing import Any

from ...errors import listed
from ...evidence import Batch, Place
from ...shapes import plain_name
from ..json_rows import leaves_of
from ..streams import NOTHING
from .encoded_text import ENCODED, TOKEN_IDS, Ids, decoded_parts, doubtful, holds_token_ids, is_mostly_encoded

# Their values, such as "user" or "text", would stand in the middle of a question that spans two parts.
_MARKER_KEYS = frozenset(("role", "from", "type"))
_LONGEST_NAME = 24  # a longer key may itself be a question


def _texts_of(rows: list[Any]) -> tuple[list[str], dict[int, list[Ids]]]:
    """Each row's text and, by row, its lists of whole numbers."""
    try:
        keys: set[str] = set().union(*rows)
        if keys.isdisjoint(_MARKER_KEYS) and all(len(key) <= _LONGEST_NAME for key in keys):
            return list(map("\n".join, map(dict.values, rows))), {}
    except TypeError:
        pass  # not all rows are flat objects of strings
    texts, ids = list[str](), dict[int, list[Ids]]()
    for row in rows:
        found: list[str] = []
        lists: list[Ids] = []
        try:
            _gather([row] if type(row) is not dict else row, "", found, lists)
        except RecursionError:
            found = [text for text in leaves_of(row) if isinstance(text, str)]
        if lists:
            ids[len(texts)] = lists
        texts.append("\n".join(found))
    return texts, ids


def _gather(value: Any, name: str, found: list[str], lists: list[Ids]) -> None:
    if type(value) is dict:
        for key, inner in value.items():
            if len(key) > _LONGEST_NAME and not key.isidentifier():
                found.append(key)
            kind = type(inner)
            if kind is str:
                if key not in _MARKER_KEYS or len(inner) > 12:
                    found.append(inner)
            elif kind is dict or kind is list:
                _gather(inner, key, found, lists)
    elif len(value) > 2 and type(value[0]) is int and set(map(type, value)) == {int}:
        lists.append((name, value))
    else:
        for inner in value:
            kind = type(inner)
            if kind is str:
                found.append(inner)
            elif kind is dict or kind is list:
                _gather(inner, name, found, lists)


def _only_fields(row: Any, fields: Collection[str]) -> list[Any]:
    """The values of the named fields, at any depth. `fields` are plain names."""
    found, pending = [], [("", row)]
    while pending:
        name, value = pending.pop()
        if name in fields:
            found.append({name: value} if type(value) is list else value)
        elif isinstance(value, dict):
            pending += [(plain_name(key), inner) for key, inner in reversed(value.items())]
        elif isinstance(value, list):
            pending += [("", inner) for inner in reversed(value)]
    return found


def _turns(row: Any) -> int:
    lists = (value for value in row.values() if type(value) is list) if type(row) is dict else ()
    return sum(type(turn) is dict for value in lists for turn in value[:200])


def row_batch(values: list[Any], places: list[Place], problems: dict[int, str], fields: list[str]) -> Batch:
    chosen = values
    if fields:
        chosen = [value if at in problems else _only_fields(value, fields) for at, value in enumerate(values)]
        lacking = f"has no field {listed(fields)}"
        empty = (at for at, value in enumerate(chosen) if value == [] and values[at] is not NOTHING)
        problems |= dict.fromkeys(empty, lacking)
    texts, ids = _texts_of(chosen)
    odd = doubtful(texts)
    for at in odd | ids.keys():
        if at in odd and (parts := decoded_parts(texts[at])):
            texts[at] = f"{texts[at]}\n{parts}"
        elif holds_token_ids(ids.get(at, []), texts[at], _turns(values[at])):
            problems.setdefault(at, TOKEN_IDS)
    if 2 * len(odd) > len(texts) and is_mostly_encoded(texts):
        problems |= dict.fromkeys(odd - problems.keys(), ENCODED)
    found = [(places[at][1], problem) for at, problem in problems.items()]
    return Batch(texts, places, values, len(values) - values.count(NOTHING), found)
