"""The record reader for benchmarks, scores and judge logs: strictly, and as a stream."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count, islice, repeat
from typing import Any, NamedTuple

from ..errors import InputError, shown
from ..evidence import GUID
from ..shapes import LARGEST_NUMBER, plain_name
from .decoding import NOT_UTF8, decoded
from .file_kinds import stand_in
from .json_rows import array_rows, is_json, is_json_lines, parse_lines
from .streams import NOTHING, Row, Stream, open_stream, whole_rows
from .table_rows import delimiter_of, even_rows, is_table, table_rows
lazy from .packages.arrow import ColumnarFile, rows_of

_TITLE_ROWS = 10
_SUMMARY = re.compile(
    r"(?i)\W*(?:(?:grand |sub-? ?)?totals?|sum|summary|mean|median|average|avg|overall|all)"
    r"(?: \(?(?:mean|average|total|score|rows|items|models|n ?= ?\d+)\)?)?\W*"
).fullmatch


class RecordError(InputError):
    """Already names its file and line."""


class Record(NamedTuple):
    """A JSON value, a table's row as a dict of text, or the list of cells where the table has no header."""

    file: str
    line: int
    value: Any
    delimiter: str | None = None

    def error(self, message: str) -> InputError:
        return RecordError(f"{self.file}: line {self.line}: {message}")

    def number(self, value: Any, field: str) -> float:
        """One of this record's values as a finite number, also where it was written as text."""
        text = value
        if isinstance(value, str):
            text = value.strip().replace("\u2212", "-")
            if self.delimiter != ";" and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
                raise self.error(
                    f"{field}: {shown(value)} may be thousands or a decimal; write it unambiguously"
                )
            text = text.replace(",", ".")
        try:
            if abs(parsed := float(text)) <= LARGEST_NUMBER:
                return parsed
        except TypeError, ValueError, OverflowError:
            pass
        raise self.error(f"{field}: found {shown(value)}, expected a finite number")


def read_records(
    path: str, columns: Collection[str] = (), preamble: list[str] | None = None, may_be_lines: bool = False
) -> Iterator[Record]:
    """A file's records. A damaged row, or no row at all, is an InputError.

    A table's header is the first row that names one of `columns`, in any letter case or spacing; such names
    come back spelt as in `columns`. Titles above it, and a canary above JSON Lines, go to `preamble`.
    If it `may_be_lines`, each line of a text that is no table is a record.
    """
    preamble = [] if preamble is None else preamble
    with open_stream(path) as stream:
        records: Iterator[Record]
        if stream.columnar:
            rows_in = chain.from_iterable(map(rows_of, ColumnarFile(stream).batches(every_number=True)))
            records = (Record(stream.name, line, row) for line, row in enumerate(rows_in, 1))
        elif not is_table(stream) and is_json_lines(stream):
            records = _line_records(stream, preamble)
        elif not is_table(stream) and is_json(stream):
            rows = _sound(stream, array_rows(_in_one_piece(stream)), preamble)
            records = (Record(stream.name, row.line, row.value) for row in rows)
        elif may_be_lines and _is_lines(stream, columns):
            records = _text_records(stream)
        else:
            records = _table_records(stream, columns, preamble)
        first = next(records, None)
        if first is None:
            raise InputError(f"{stream.name}: found no rows, expected JSON, JSONL or CSV with at least one")
        yield first
        yield from records


def _in_one_piece(stream: Stream) -> Stream:
    """One object, such as a harness's log, may be far longer than a row. Spaces show where it ends."""
    is_object = stream.head[:100].lstrip().startswith(b"{")
    return stream._replace(chunks=iter([b"".join([*stream.chunks, b"   "])])) if is_object else stream


def _is_lines(stream: Stream, columns: Collection[str]) -> bool:
    """Sentences have commas, so only tabs, a header or many cells make a table of a file not named as one."""
    if is_table(stream):
        return False
    top = decoded(stream.head[: 2**12])[0].splitlines()[:_TITLE_ROWS]
    known, delimiter = set(map(plain_name, columns)), delimiter_of(stream)
    rows = even_rows(stream)
    has_header = any(
        _is_header([cell.strip('"') for cell in line.split(delimiter)], known) for line in top if line
    )
    return not (has_header or (rows and (delimiter == "\t" or len(rows[0]) > 5)))


def _text_records(stream: Stream) -> Iterator[Record]:
    if reason := stand_in(stream):
        raise InputError(f"{stream.name}: {reason}")
    text, is_text = decoded(b"".join(stream.chunks))
    if not is_text:
        raise InputError(f"{stream.name}: {NOT_UTF8}")
    lines = enumerate(re.split(r"\r\n?|\n", text), 1)
    return (Record(stream.name, number, line.strip()) for number, line in lines if line.strip())


def _line_records(stream: Stream, preamble: list[str]) -> Iterator[Record]:
    started, first = False, 1
    for block in whole_rows(stream.name, stream.chunks):
        values, problems = parse_lines(block)
        if problems or NOTHING in values:
            rows = (Row(first + at, value, value, problems.get(at)) for at, value in enumerate(values))
            for row in _sound(stream, rows, preamble, started):
                started = True
                yield Record(stream.name, row.line, row.value)
        else:  # a Python call for each short line would cost as much as parsing it
            started = True
            fields = zip(repeat(stream.name), count(first), values, repeat(None))
            yield from map(tuple.__new__, repeat(Record), fields)
        first += len(values)


def _sound(stream: Stream, rows: Iterator[Row], preamble: list[str], started: bool = False) -> Iterator[Row]:
    for row in rows:
        if row.problem:
            if started or not re.search(GUID, row.raw) or row.raw.lstrip().startswith(("{", "[")):
                raise InputError(f"{stream.name}: line {row.line}: {row.problem}")
            preamble.append(row.raw)
        elif row.value is not NOTHING:
            started = True
            yield row


def _table_records(stream: Stream, columns: Collection[str], preamble: list[str]) -> Iterator[Record]:
    delimiter = delimiter_of(stream)
    rows = _sound(stream, table_rows(stream, delimiter), preamble)
    top = list(islice(rows, _TITLE_ROWS))
    known = {plain_name(column): column for column in columns}
    filled = [sum(bool(cell.strip()) for cell in row.value) for row in top]
    # A title fills one cell, or two for a label and its value; the header is as wide as the table.
    start = next((at for at, cells in enumerate(filled) if cells > 2 or cells == max(filled)), 0)
    if max(filled, default=0) == 1:
        start = next((at for at, row in enumerate(top) if _is_header(row.value, known)), 0)
    headers = (at for at, row in enumerate(top[: start + 1]) if _is_header(row.value, known))
    header_at = max(headers, default=None)
    if header_at is None and max(filled, default=0) <= 2:
        start = 0  # in so narrow a table, a title cannot be told from a row with a blank cell
    preamble.extend(row.raw for row in top[: start if header_at is None else header_at])
    if header_at is None:
        yield from _headerless(stream.name, chain(top[start:], rows), delimiter, preamble)
        return
    cells = top[header_at].value
    header = [known.get(plain_name(cell), cell.strip()) for cell in cells]
    for name in header:
        if name in columns and header.count(name) > 1:
            raise InputError(f"{stream.name}: line {top[header_at].line}: found the column {name!r} twice")
    for row in chain(top[header_at + 1 :], rows):
        if row.value == cells:  # files joined by `cat` repeat their header
            continue
        record = Record(stream.name, row.line, dict(zip(header, row.value)), delimiter)
        if any(map(str.strip, row.value[len(header) :])):
            raise _ragged(record, len(row.value), len(header))
        yield record


def _headerless(name: str, rows: Iterable[Row], delimiter: str, preamble: list[str]) -> Iterator[Record]:
    """Rows must be equally wide: in plain lines of text, a comma would otherwise cut an item short."""
    width = 0
    for row in rows:
        if not width and not any(row.value[1:]) and re.search(GUID, row.raw):
            preamble.append(row.raw)
            continue
        record, width = Record(name, row.line, row.value, delimiter), width or len(row.value)
        if len(row.value) != width:
            raise _ragged(record, len(row.value), width)
        yield record


def _is_header(cells: list[str], known: Collection[str]) -> bool:
    """In a row that opens with a sentence, one known name is a choice, such as "solution"."""
    names = sum(plain_name(cell) in known for cell in cells)
    return names > (len(cells[0].split()) > 3 and plain_name(cells[0]) not in known)


def _ragged(record: Record, cells: int, width: int) -> InputError:
    return record.error(f"found {cells} cells, expected {width}; is a {record.delimiter!r} unquoted?")


def check_is_no_summary(record: Record, id_key: str | None) -> None:
    """A spreadsheet's row of totals would count as one more result. Its label comes first, or is its id."""
    row = record.value
    for label in (next(iter(row.values()), None), row.get(id_key)):
        if type(label) is str and _SUMMARY(label):
            raise record.error(
                f"found a {shown(label)} row, expected only rows of results; remove the summary row"
            )
