"""The report as JSON that people can read and that is quick to write."""

import json
from collections.abc import Iterator

_compact = json.JSONEncoder(allow_nan=False).encode


def json_text(report: object) -> str:
    """Objects are indented; each entry of a list takes one line. ASCII only, to be safe on a terminal."""
    return "".join([*_indented(report, "\n"), "\n"])


def _indented(value: object, margin: str) -> Iterator[str]:
    inner = margin + "  "
    if isinstance(value, dict) and value:
        for at, (key, entry) in enumerate(value.items()):
            yield f"{',' if at else '{'}{inner}{_compact(str(key))}: "
            yield from _indented(entry, inner)
        yield margin + "}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        yield from (f"{',' if at else '['}{inner}{_compact(entry)}" for at, entry in enumerate(value))
        yield margin + "]"
    else:
        yield _compact(value)
