"""A corpus file's bytes without some of its rows."""

from collections.abc import Collection, Iterable, Iterator

from ..layouts import NOTHING, Layout, layout_of
from ..streams import Stream, whole_rows
from .batches import WET_RECORD, Place, wet_records
from .pieces import numbered_rows


def without_rows(
    stream: Stream, places: Collection[Place], lines: Iterable[tuple[int, int]]
) -> tuple[bool, Iterator[bytes]]:
    """Whether the file is plain text, which loses the ranges of `lines` instead of rows, and what is kept."""
    layout = layout_of(stream)
    if layout == "text":
        return True, _without_lines(
            stream, {line for first, last in lines for line in range(first, last + 1)}
        )
    if layout in ("json", "table"):
        return False, _without_parsed(stream, layout, {ordinal for _, _, ordinal in places})
    first_lines = {line for _, line, _ in places}
    return False, (_without_records if layout == "wet" else _without_lines)(stream, first_lines)


def _without_lines(stream: Stream, dropped: set[int]) -> Iterator[bytes]:
    first = 1
    for chunk in stream.chunks:
        last = first + chunk.count(b"\n")
        if dropped.isdisjoint(range(first, last + 1)):
            yield chunk
        else:
            *ended, rest = chunk.split(b"\n")
            kept = [line for number, line in enumerate(ended, first) if number not in dropped]
            yield b"\n".join([*kept, b"" if last in dropped else rest])
        first = last


def _without_records(stream: Stream, dropped: set[int]) -> Iterator[bytes]:
    line = 1
    for block in whole_rows(stream.name, stream.chunks, WET_RECORD):
        for record in wet_records(block):
            if line not in dropped:
                yield record
            line += record.count(b"\n")


def _without_parsed(stream: Stream, layout: Layout, dropped: set[int]) -> Iterator[bytes]:
    """In an array, a comma is kept only between two elements that are."""
    comma, after_element = "", False
    for ordinal, row in numbered_rows(stream, layout):
        if layout == "json" and row.value is NOTHING and row.raw.endswith(","):
            comma = row.raw
        elif ordinal not in dropped:
            is_element = row.value is not NOTHING
            yield ((comma if after_element and is_element else "") + row.raw).encode(errors="surrogateescape")
            comma, after_element = "", is_element
