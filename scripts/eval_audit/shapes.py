"""A small language for declaring input fields once. Validation, flags and JSON Schema all derive from it."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from .errors import InputError, shown

Json = dict[str, Any]

# Squares and sums of such numbers stay finite, and no real score or length comes near it.
LARGEST_NUMBER = 1e50


class Kind(NamedTuple):
    """A type of value. `parse(value, path, ignored_keys)` returns it cleaned or raises InputError."""

    parse: Callable[[Any, str, list[str]], Any]
    schema: Json
    fields: tuple[Field, ...] = ()


class Field(NamedTuple):
    """A key of an object. One with a `flag` is a setting: the flag overrides it and the report records it."""

    key: str
    kind: Kind
    help: str
    required: bool = False
    default: Any = None
    flag: str | None = None


class Pairs(list[tuple[str, Any]]):
    """A JSON object as it was written, so that a repeated key can be seen."""


def mismatch(path: str, value: object, expected: str) -> InputError:
    found = "an object" if isinstance(value, (Pairs, dict)) else shown(value)
    return InputError(f"{path or 'top level'}: found {found}, expected {expected}")


def scalar(expected: str, schema: Json, convert: Callable[[Any], Any]) -> Kind:
    """A kind whose `convert` gives the cleaned value, or None to refuse it."""

    def parse(value: Any, path: str, ignored: list[str]) -> Any:
        cleaned = convert(value)
        if cleaned is None:
            raise mismatch(path, value, expected)
        return cleaned

    return Kind(parse, schema)


def number(low: float = -LARGEST_NUMBER, high: float = LARGEST_NUMBER, *, whole: bool = False) -> Kind:
    def convert(value: Any) -> float | None:
        if type(value) not in (int, float) or not low <= value <= high or (whole and value % 1):
            return None
        return int(value) if whole else float(value)

    expected = f"{'a whole' if whole else 'a'} number from {low:g} to {high:g}"
    schema = {"type": "integer" if whole else "number", "minimum": low, "maximum": high}
    return scalar(expected, schema, convert)


def as_id(value: Any) -> str | None:
    """An id as text, so that 7, 7.0 and "7" are one id."""
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    return value.strip() or None if isinstance(value, str) else None


def _as_date(value: Any) -> str | None:
    from datetime import date

    try:
        return value if date.fromisoformat(value).isoformat() == value else None
    except (TypeError, ValueError):
        return None


ANY_TEXT = scalar("text", {"type": "string"}, lambda value: value if isinstance(value, str) else None)
TEXT = scalar(
    "non-empty text",
    {"type": "string", "pattern": r"\S"},
    lambda value: value if isinstance(value, str) and value.strip() else None,
)
ID = scalar("non-empty text or a whole number", {"type": ["string", "integer"], "pattern": r"\S"}, as_id)
DATE = scalar("a date as YYYY-MM-DD", {"type": "string", "format": "date"}, _as_date)
SWITCH = scalar("true or false", {"type": "boolean"}, lambda value: value if type(value) is bool else None)
SHARE = number(0, 1)


def list_of(element: Kind, *, non_empty: bool = False, unique: str | None = None) -> Kind:
    """A list; `unique` names the key in which its objects must differ."""

    def parse(value: Any, path: str, ignored: list[str]) -> list[Any]:
        if type(value) is not list or (non_empty and not value):
            raise mismatch(path, value, "a non-empty list" if non_empty else "a list")
        parsed = [element.parse(entry, f"{path}[{at}]", ignored) for at, entry in enumerate(value)]
        first_use: dict[str, int] = {}
        for at, entry in enumerate(parsed if unique else ()):
            first = first_use.setdefault(entry[unique], at)
            if first != at:
                raise mismatch(f"{path}[{at}].{unique}", entry[unique], f"an id that {path}[{first}] lacks")
        return parsed

    return Kind(parse, {"type": "array", "items": element.schema} | ({"minItems": 1} if non_empty else {}))


@lru_cache(maxsize=1024)
def plain_name(key: str) -> str:
    """A key or column name without letter case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", key).lower()


def misspelt(key: str, known: tuple[str, ...]) -> str | None:
    """The known key that `key` was probably meant to be."""
    from difflib import get_close_matches

    by_plain_name = {plain_name(name): name for name in known}
    close = get_close_matches(plain_name(key[:100]), by_plain_name, n=1, cutoff=0.8)
    return by_plain_name[close[0]] if close else None


def record(*fields: Field) -> Kind:
    """An object. Absent and null optional fields take their defaults."""
    known = tuple(field.key for field in fields)
    # A flag's name, such as `canary`, is a likely slip for its key.
    spellings = {field.flag: field.key for field in fields if field.flag} | dict(zip(known, known))
    meant: dict[str, str | None] = {}

    def parse(value: Any, path: str, ignored: list[str]) -> Json:
        if not isinstance(value, (Pairs, dict)):
            raise mismatch(path, value, "an object")
        prefix = f"{path}." if path else ""
        given: Json = {}
        for key, entry in value if isinstance(value, Pairs) else value.items():
            if key in given:
                raise InputError(f"{prefix}{key[:100]}: found this key twice, expected it once")
            given[key] = entry
            if key not in known:
                if key not in meant:
                    meant[key] = spellings.get(misspelt(key, tuple(spellings)) or "")
                if meant[key]:
                    raise InputError(f"{prefix}{key[:100]}: found an unknown key, expected {meant[key]!r}")
                ignored.append(prefix + key[:100])
        parsed = {}
        for key, kind, meaning, required, default, _ in fields:
            if required and key not in given:
                raise InputError(f"{prefix}{key}: found nothing, expected this key ({meaning})")
            entry = given.get(key)
            present = required or entry is not None
            parsed[key] = kind.parse(entry, prefix + key, ignored) if present else default
        return parsed

    schema = {
        "type": "object",
        "required": [field.key for field in fields if field.required],
        "properties": {field.key: _field_schema(field) for field in fields},
    }
    return Kind(parse, schema, fields)


def _field_schema(field: Field) -> Json:
    schema = field.kind.schema if field.required else {"anyOf": [field.kind.schema, {"type": "null"}]}
    return (
        {"description": field.help} | schema | ({} if field.default is None else {"default": field.default})
    )
