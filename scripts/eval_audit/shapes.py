"""Checks values against their declared types: options, the audit file and saved reports."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin
lazy from difflib import get_close_matches

from .errors import InputError, listed, shown

# Squares and sums of such numbers stay finite, and no real score or length comes near it.
LARGEST_NUMBER = 1e50

# Takes a value, its path and a list to add unknown keys to. Returns the value cleaned, or raises InputError.
Parse = Callable[[Any, str, list[str]], Any]


class Rule:
    """Annotates a value. `convert` cleans it, or refuses it with None. `schema` is for JSON Schema."""

    def __init__(self, expected: str, convert: Callable[[Any], Any], **schema: object) -> None:
        self.expected, self.convert, self.schema = expected, convert, schema

    def parse(self, value: object, path: str, _: object = None) -> Any:
        cleaned = self.convert(value)
        if cleaned is None:
            raise mismatch(path, value, self.expected)
        return cleaned


class Entries:
    """Annotates a list. `unique` names the key in which its objects must differ."""

    def __init__(self, *, non_empty: bool = False, length: int = 0, unique: str = "") -> None:
        self.non_empty, self.length, self.unique = non_empty, length, unique


class Key:
    """Annotates a key of the audit file. `option` overrides it, where its name is not the key's."""

    def __init__(
        self, help: str, default: object = None, *, required: bool = False, option: str = ""
    ) -> None:
        self.help, self.default, self.required, self.option = help, default, required, option


class Added:
    """Annotates a key of the report that reports saved before it was added do not have."""


class Pairs(list[tuple[str, Any]]):
    """A JSON object as it was written, so that a repeated key can be seen."""


def mismatch(path: str, value: object, expected: str) -> InputError:
    found = "an object" if isinstance(value, (Pairs, dict)) else shown(value)
    return InputError(f"{path or 'top level'}: found {found}, expected {expected}")


def number(low: float = -LARGEST_NUMBER, high: float = LARGEST_NUMBER, *, whole: bool = False) -> Rule:
    def convert(value: Any) -> float | None:
        if type(value) not in (int, float) or not low <= value <= high or (whole and value % 1):
            return None
        return int(value) if whole else float(value)

    expected = f"{'a whole' if whole else 'a'} number from {low:g} to {high:g}"
    return Rule(expected, convert, type="integer" if whole else "number", minimum=low, maximum=high)


def of_type(expected: str, *kinds: type, **schema: object) -> Rule:
    return Rule(expected, lambda value: value if type(value) in kinds else None, **schema)


Share = Annotated[float, number(0, 1)]
Strictness = Literal["leaks", "suspects", "background"]  # each includes those before it
Interval = Annotated[list[float], Entries(length=2)]

_PLAIN = {
    str: of_type("text", str, type="string"),
    bool: of_type("true or false", bool, type="boolean"),
    int: Rule("a count", lambda n: n if type(n) is int and n >= 0 else None, type="integer", minimum=0),
    float: of_type("a number", int, float, type="number"),
    NoneType: Rule("null", lambda value: value is None or None, type="null"),
}


def unpacked(shape: Any) -> tuple[Any, dict[type, Any], bool]:
    """A declared type's core, its annotations by their class, and whether it allows None."""
    notes, nullable = dict[type, Any](), False
    while get_origin(shape) is Annotated or NoneType in get_args(shape):
        shape, *others = get_args(shape)
        nullable |= NoneType in others
        notes |= {type(note): note for note in others}
    if get_origin(shape) is Literal:
        values = get_args(shape)
        notes[Rule] = Rule(listed(values), lambda found: found if found in values else None, enum=values)
    elif shape in _PLAIN:
        notes.setdefault(Rule, _PLAIN[shape])
    return shape, notes, nullable


def members_of(shape: Any) -> dict[str, Any]:
    """The type of each key of a TypedDict, or of a dict with literal keys. Any other dict has none."""
    if not get_origin(shape):
        return dict(shape.__annotations__)
    names, kind = get_args(shape)
    return dict.fromkeys(get_args(names), kind)


def keys_of(shape: Any) -> dict[str, Key]:
    """Those of a part of the audit file."""
    return {name: kind.__metadata__[-1] for name, kind in shape.__annotations__.items()}


def parser(shape: Any, saved: bool = False) -> Parse:
    """A `saved` value is one that this program wrote: it has every key, and null where the type allows."""
    core, notes, nullable = unpacked(shape)
    parse: Parse
    if Rule in notes:
        parse = notes[Rule].parse
    elif get_origin(core) is list:
        parse = _list_parser(parser(get_args(core)[0], saved), notes.get(Entries) or Entries())
    else:
        parse = _saved_object_parser(core) if saved else _object_parser(core)
    if saved and nullable:
        return lambda value, path, ignored: None if value is None else parse(value, path, ignored)
    return parse


def _list_parser(element: Parse, rule: Entries) -> Parse:
    expected = f"a list of {rule.length}" if rule.length else f"a {'non-empty ' * rule.non_empty}list"
    unique = rule.unique

    def parse(value: Any, path: str, ignored: list[str]) -> list[Any]:
        if type(value) is not list or len(value) < rule.non_empty or rule.length not in (0, len(value)):
            raise mismatch(path, value, expected)
        parsed = [element(entry, f"{path}[{at}]", ignored) for at, entry in enumerate(value)]
        first_use: dict[str, int] = {}
        for at, entry in enumerate(parsed if unique else ()):
            first = first_use.setdefault(entry[unique], at)
            if first != at:
                raise mismatch(f"{path}[{at}].{unique}", entry[unique], f"an id that {path}[{first}] lacks")
        return parsed

    return parse


def _saved_object_parser(shape: Any) -> Parse:
    declared = {name: parser(kind, True) for name, kind in members_of(shape).items()}
    optional = {name for name, kind in members_of(shape).items() if Added in unpacked(kind)[1]}
    each = None if declared else parser(get_args(shape)[1], True)

    def parse(value: Any, path: str, ignored: list[str]) -> Any:
        if type(value) is not dict:
            raise mismatch(path, value, "an object")
        prefix = path and f"{path}."
        for name, check in (dict.fromkeys(value, each) if each else declared).items():
            if name in value:
                check(value[name], prefix + name[:100], ignored)
            elif name not in optional:
                raise InputError(f"{prefix}{name}: found nothing, expected this key")
        return value

    return parse


def _object_parser(shape: Any) -> Parse:
    """Optional keys that are absent or null take their defaults."""
    keys = keys_of(shape)
    fields = [(name, key, parser(shape.__annotations__[name])) for name, key in keys.items()]
    # An option's name, such as `canary`, is a likely slip for its key.
    spellings = {key.option or name: name for name, key in keys.items()} | dict(zip(keys, keys))
    meant = cache(lambda name: spellings.get(misspelt(name, spellings) or ""))

    def parse(value: Any, path: str, ignored: list[str]) -> dict[str, Any]:
        if not isinstance(value, Pairs):
            raise mismatch(path, value, "an object")
        prefix, given, parsed = path and f"{path}.", {}, {}
        for name, entry in value:
            if name in given:
                raise InputError(f"{prefix}{name[:100]}: found this key twice, expected it once")
            given[name] = entry
            if name not in keys:
                if meant(name):
                    raise InputError(f"{prefix}{name[:100]}: found an unknown key, expected {meant(name)!r}")
                ignored.append(prefix + name[:100])
        for name, key, clean in fields:
            if key.required and name not in given:
                raise InputError(f"{prefix}{name}: found nothing, expected this key ({key.help})")
            entry = given.get(name)
            is_there = key.required or entry is not None
            parsed[name] = clean(entry, prefix + name, ignored) if is_there else key.default
        return parsed

    return parse


def as_id(value: Any) -> str | None:
    """An id as text, so that 7, 7.0 and "7" are one id."""
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    return value.strip() or None if isinstance(value, str) else None


@lru_cache(maxsize=1024)
def plain_name(key: str) -> str:
    """A key or column name without letter case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", key).lower()


def misspelt(key: str, known: Iterable[str]) -> str | None:
    """The known key that `key` was probably meant to be."""
    by_plain_name = {plain_name(name): name for name in known}
    close = get_close_matches(plain_name(key[:100]), by_plain_name, n=1, cutoff=0.8)
    return by_plain_name[close[0]] if close else None
