"""CSV and TSV. Each row is a document."""

import re
from collections.abc import Iterator

from ...evidence import Place
from ...shapes import plain_name
from ..decoding import encoded
from ..streams import Stream
from ..table_rows import delimiter_of, is_table, table_rows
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


def _pieces(file: int, stream: Stream, settings: ReadSettings) -> Iterator[Piece]:
    header, fields = None, settings.fields
    for rows, size in row_groups(table_rows(stream, delimiter_of(stream))):
        if header is None and rows:
            ordinal, first = rows[0]
            if header := [] if first.problem else _column_names(first.value, fields):
                del rows[0]
            if header and not fields:  # the header is a guess, so it is searched too, though not counted
                batch = row_batch([first.value], [(file, first.line, ordinal)], {}, fields)
                yield Piece(file, batch._replace(documents=0), 0)
        yield parsed_piece(file, rows, size, fields, header or ())


def _without(stream: Stream, places: set[Place], _: object) -> Iterator[bytes]:
    dropped, rows = {place[2] for place in places}, table_rows(stream, delimiter_of(stream))
    return (encoded(row.raw) for ordinal, row in enumerate(rows) if ordinal not in dropped)


TABLE = CorpusFormat(is_table, _pieces, _without)
