"""A Python caller's texts and rows, as the documents that JSON Lines would give."""

from collections.abc import Iterable, Mapping
from itertools import chain, repeat
from typing import Any

from ...errors import InputError
from ...evidence import Batch
from ...shapes import mismatch, plain_name
from ..decoding import text_in
from .row_text import row_batch

_SCALARS = frozenset((str, int, float, bool, type(None)))


def batch_of(rows: Any, fields: list[str] | None) -> Batch:
    """A document's line is its index. What a scan would call unread is an InputError."""
    if isinstance(rows, Mapping):
        columns = [_listed(rows[name], f"rows[{name!r}]") for name in rows]
        if len(set(map(len, columns))) > 1:
            raise InputError("rows: found columns of different lengths, expected one value a row in each")
        rows = map(dict, map(zip, repeat(list(rows)), zip(*columns)))
    values = _listed(rows, "rows")
    keys_are_text = {*map(type, chain.from_iterable(row for row in values if type(row) is dict))} <= {str}
    for at, row in enumerate(values):
        is_flat = keys_are_text and type(row) is dict and _SCALARS.issuperset(map(type, row.values()))
        if is_flat or type(row) is str:
            continue
        if not isinstance(row, (str, Mapping, list, tuple)):
            raise mismatch(f"rows[{at}]", row, "text, a mapping or a list")
        try:
            values[at] = _plain(row)
        except RecursionError:
            raise InputError(f"rows[{at}]: nested too deeply") from None
    places = list(zip(repeat(0), range(len(values)), repeat(0)))
    batch = row_batch(values, places, {}, [plain_name(field) for field in fields or ()])
    for at, problem in batch.problems:
        raise InputError(f"rows[{at}]: {problem}")
    return batch


def _listed(values: Any, name: str) -> list[Any]:
    # A text would give its letters, and a data frame the names of its columns.
    is_list = isinstance(values, Iterable) and not hasattr(values, "columns")
    if not is_list or isinstance(values, (str, bytes, Mapping)):
        raise InputError(f"{name}: found a {type(values).__name__}, expected a list")
    return list(values)


def _plain(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    if isinstance(value, (dict, Mapping)):
        return {str(key): inner if type(inner) is str else _plain(inner) for key, inner in value.items()}
    if isinstance(value, (list, tuple)):
        return list(value if _SCALARS.issuperset(map(type, value)) else map(_plain, value))
    if isinstance(value, bytes):
        return text_in(value)
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)
