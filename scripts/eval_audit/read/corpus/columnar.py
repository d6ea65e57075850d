"""Parquet and Arrow. Each row is a document, and its line is its number from 1."""

from collections.abc import Iterator
from functools import partial
from itertools import count, repeat
from typing import Any

from ...evidence import Batch
from ..streams import Stream
from .cutting import Cut, Cutter
from .pieces import CorpusFormat, Piece, ReadSettings
from .row_text import row_batch
lazy from ..packages.arrow import ColumnarFile, rows_of


def _pieces(file: int, stream: Stream, settings: ReadSettings) -> Iterator[Piece]:
    line = 1
    for batch in ColumnarFile(stream).batches():
        yield Piece(file, partial(_batch, batch, file, line, settings.fields), batch.nbytes)
        line += len(batch)


def _batch(rows: Any, file: int, line: int, fields: list[str]) -> Batch:
    try:
        values = rows_of(rows)
    except ValueError as error:  # text that is not UTF-8
        return Batch([], [], [], 0, [(0, f"damaged from row {line} on ({str(error)[:100]})")])
    return row_batch(values, list(zip(repeat(file, len(values)), count(line), repeat(0))), {}, fields)


def _without(stream: Stream, cutter: Cutter) -> Iterator[bytes]:
    dropped, sizes = {line: found for (_, line, _), found in cutter.places.items()}, dict[int, int]()
    yield from ColumnarFile(stream).without(dropped, sizes)
    cutter.cuts += [Cut(line, size, dropped[line]) for line, size in sizes.items()]


COLUMNAR = CorpusFormat(lambda stream: bool(stream.columnar), _pieces, _without)
