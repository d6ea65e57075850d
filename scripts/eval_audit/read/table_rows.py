"""Rows of CSV and TSV."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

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


def table_rows(stream: Stream, delimiter: str) -> Iterator[Row]:
    """Each row's value is its list of cells."""
    csv.field_size_limit(ROW_LIMIT)
    taken: list[str] = []
    stray = False

    def lines() -> Iterator[str]:
        nonlocal stray
        for block in whole_rows(stream.name, stream.chunks):
            text, is_text = decoded(block)
            stray |= not is_text
            for line in io.StringIO(text, newline=""):
                taken.append(line)
                yield line

    reader = csv.reader(lines(), delimiter=delimiter, strict=True)
    line = 1
    while True:
        problem = None
        try:
            cells = next(reader)
        except StopIteration:
            return
        except Unreadable as error:
            if taken:
                yield Row(line, ["".join(taken)], "".join(taken), error.reason)
            raise
        except csv.Error as error:
            # Much TSV is written with no quoting at all.
            cells = "".join(taken).rstrip("\r\n").split(delimiter)
            if delimiter != "\t" or len(taken) > 1:
                problem = f"not valid CSV ({error})"
        raw = "".join(taken)
        if stray and has_stray_bytes(raw):
            problem = NOT_UTF8
        yield Row(line, cells if any(map(str.strip, cells)) else NOTHING, raw, problem)
        line += len(taken)
        taken.clear()
