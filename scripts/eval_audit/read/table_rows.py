"""Rows of CSV and TSV."""

import csv
import io
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from ..errors import Unreadable
from .decoding import NOT_UTF8, decoded, has_stray_bytes
from .streams import NOTHING, ROW_LIMIT, Row, Stream, whole_rows


def is_table(stream: Stream) -> bool:
    return stream.extension in ("csv", "tsv")


def delimiter_of(stream: Stream) -> str:
    """The delimiter that cuts the most leading rows into the same number of cells.

    csv.Sniffer is misled by titles and by decimal commas, and is slow on long quoted cells.
    """
    head = decoded(stream.head[: 2**16])[0]
    if head[:4].lower() == "sep=" and head[4:5] in (",", ";", "\t", "|"):
        return head[4]

    def regularity(delimiter: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            rows = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)
            widths.update(map(len, islice(rows, 50)))
        return max((rows for width, rows in widths.items() if width > 1), default=0)

    best = max("\t;,", key=regularity)
    rows = head.count("\n", 0, len(head) - 1) + 1
    if regularity(best) >= min(2, rows):
        return best
    return "\t" if stream.extension == "tsv" else best if regularity(best) and rows > 50 else ","


def even_rows(stream: Stream) -> list[list[str]]:
    """The first rows, if they look like a table's: equally wide, with several cells or with quoted ones."""
    head = decoded(stream.head[: 2**16])[0]
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter_of(stream))
    try:
        rows = list(filter(None, islice(reader, 50)))[: -1 if len(stream.head) > 2**16 else None]
    except csv.Error:
        return []
    is_even = len(rows) > 1 and len(set(map(len, rows))) == 1
    return rows if is_even and (len(rows[0]) > 1 or '\n"' in head) else []


def table_rows(stream: Stream, delimiter: str) -> Iterator[Row]:
    """Each row's value is its list of cells. A stray quote costs its own line, and no more."""
    csv.field_size_limit(ROW_LIMIT)
    taken: list[str] = []
    again: deque[str] = deque()
    blocks = (decoded(block)[0] for block in whole_rows(stream.name, stream.chunks))
    unread = chain.from_iterable(io.StringIO(text, newline="") for text in blocks)

    def take() -> str:
        taken.append(again.popleft() if again else next(unread))
        return taken[-1]

    line, width, reader = 1, 0, None
    while True:
        problem, reader = None, reader or csv.reader(iter(take, None), delimiter=delimiter, strict=True)
        try:
            cells = next(reader)
            if len(taken) > 1 and delimiter == "\t" and _are_rows(taken, width):
                raise csv.Error
        except StopIteration:
            return
        except Unreadable as error:
            if taken:
                yield Row(line, ["".join(taken)], "".join(taken), error.reason)
            raise
        except csv.Error as error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells, reader = taken[0].rstrip("\r\n").split(delimiter), None
            if delimiter != "\t":  # much TSV is written with no quoting at all
                problem = f"not valid CSV ({error})"
        raw, width = "".join(taken), width or len(cells)
        yield Row(
            line,
            cells if any(map(str.strip, cells)) else NOTHING,
            raw,
            NOT_UTF8 if has_stray_bytes(raw) else problem,
        )
        line += len(taken)
        taken.clear()


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether lines between two quotes are each a whole row of TSV, and so are no cell."""
    tabs = {line.count("\t") for line in lines if line.strip()}
    return len(tabs) == 1 and tabs != {0} and width in (0, tabs.pop() + 1)
