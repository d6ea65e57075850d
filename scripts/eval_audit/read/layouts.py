"""Telling how a file's rows are laid out."""

import re
from os.path import splitext
from typing import Any, Literal, NamedTuple

from .compression import PACKED_SUFFIXES
from .streams import Stream

Layout = Literal["jsonl", "json", "table", "wet", "text"]

NOT_UTF8 = "holds bytes that are not UTF-8; save the file as UTF-8"

# An object on each line closes at the line's end, or is followed by another in the first column.
_OBJECT_LINES = re.compile(rb'\s*\{[ \t]*"[^\n]*(?:\}[ \t\r]*(?:\n\s*\{|\s*\Z)|(?<![\[,])(?<![\[,]\r)\n\{)')
_ARRAY_LINES = re.compile(rb"\s*\[[^\n]*\][ \t\r]*\n\s*\[")
_JSON_START = re.compile(rb'\s*(?:\[\s*)?\{\s*"')


class Row(NamedTuple):
    """A row as parsed, and as written. A damaged one has a `problem`, and its `raw` text may still be read.

    Joined, the `raw` texts of a file's rows are the file. A `value` of NOTHING is text between rows.
    """

    line: int
    value: Any
    raw: str
    problem: str | None = None


NOTHING: Any = ...


def suffix(name: str) -> str:
    """The file's extension, below any for compression."""
    stem, extension = splitext(name.lower())
    return (splitext(stem)[1] if extension in PACKED_SUFFIXES else extension)[1:]


def layout_of(stream: Stream) -> Layout:
    head, extension = stream.head, suffix(stream.name)
    if head.startswith(b"WARC/1."):
        return "wet"
    if extension in ("csv", "tsv"):
        return "table"
    if line_end(head) == "\r" and _JSON_START.match(head):
        return "json"
    if _OBJECT_LINES.match(head):
        return "jsonl"
    if extension in ("jsonl", "ndjson") and re.match(rb'\{"[^\n]*(?:\Z|[^\[{,\s]\s*\n)', head):
        return "jsonl"  # the first row is longer than the head, or damaged
    if extension in ("json", "jsonl", "ndjson"):
        bracketed = head[:4096].lstrip().startswith((b"[", b"{"))
        return "json" if bracketed and not _ARRAY_LINES.match(head) else "jsonl"
    return "json" if not extension and _JSON_START.match(head) else "text"


def line_end(head: bytes) -> str:
    return "\r" if b"\n" not in head and b"\r" in head[:-1] else "\n"


def decoded(data: bytes) -> tuple[str, bool]:
    """The text, with any stray bytes kept as surrogates, and whether there were none."""
    try:
        return data.decode(), True
    except UnicodeDecodeError:
        return data.decode(errors="surrogateescape"), False


def has_stray_bytes(text: str) -> bool:
    return not text.isascii() and re.search("[\udc80-\udcff]", text) is not None
