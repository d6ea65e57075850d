"""CSV and TSV. Each row is a document."""

import re
from collections.abc import Iterator

from ...shapes import plain_name
from ..decoding import encoded, size_of
from ..streams import Stream
from ..table_rows import delimiter_of, even_rows, is_table, table_rows
from .cutting import Cut, Cutter
from .pieces import CorpusFormat, Piece, ReadSettings, parsed_piece, row_groups
from .row_text import row_batch

_NAME = r"(?a)(?:[a-z_][\w.]{0,22}(?::? \w{1,10})?)?"


def _column_names(cells: list[str], fields: list[str]) -> list[str]:
    """The first row as names, if it has one of `fields` or only cells that look like names."""
    names = [cell.strip().lower() for cell in cells]
    named = any(plain_name(name) in fields for name in names)
    if not (named or all(re.fullmatch(_NAME, name) for name in names)):
        return []
    names = [name or f"#{column}" for column, name in enumerate(names, 1)]
    return names if len(set(names)) == len(names) else []


def _is_table(stream: Stream) -> bool:
    """Where no name says so, a header of names above rows as wide does."""
    if stream.extension or stream.head.lstrip().startswith((b"{", b"[")):
        return is_table(stream)
    rows = even_rows(stream)
    return bool(rows and _column_names(rows[0], []))


def _pieces(file: int, stream: Stream, settings: ReadSettings) -> Iterator[Piece]:
    header, fields = None, settings.fields
    for rows, size in row_groups(table_rows(stream, delimiter_of(stream))):
        if header is None and rows:
            ordinal, first = rows[0]
            if first.problem:
                fields = []  # the columns have no names to go by, so all are searched
            if header := [] if first.problem else _column_names(first.value, fields):
                del rows[0]
            if header and not fields:  # the header is a guess, so it is searched too, though not counted
                batch = row_batch([first.value], [(file, first.line, ordinal)], {}, fields)
                yield Piece(file, batch._replace(documents=0), 0)
        yield parsed_piece(file, rows, size, fields, header or ())


def _without(stream: Stream, cutter: Cutter) -> Iterator[bytes]:
    dropped = {ordinal: found for (_, _, ordinal), found in cutter.places.items()}
    for ordinal, row in enumerate(table_rows(stream, delimiter_of(stream))):
        if ordinal in dropped:
            cutter.cuts.append(Cut(row.line, size_of(row.raw), dropped[ordinal]))
        else:
            yield encoded(row.raw)


TABLE = CorpusFormat(_is_table, _pieces, _without)
