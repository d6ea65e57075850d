"""JSON Lines. Each line is a document."""

from collections.abc import Iterator
from functools import partial
from itertools import count, repeat

from ...evidence import Batch, Place
from ..json_rows import is_json_lines, parse_lines
from ..streams import ROW_TOO_LONG, Stream, row_blocks
from .pieces import CorpusFormat, Piece, ReadSettings, unread
from .row_text import row_batch
from .text import without_lines


def _pieces(file: int, stream: Stream, settings: ReadSettings) -> Iterator[Piece]:
    line = 1
    for block in row_blocks(stream.chunks):
        if isinstance(block, int):
            yield unread(file, line, ROW_TOO_LONG, block)
            line += 1
        else:
            yield Piece(file, partial(_batch, block, file, line, settings.fields), len(block))
            line += block.count(b"\n")


def _batch(block: bytes, file: int, line: int, fields: list[str]) -> Batch:
    values, problems = parse_lines(block)
    return row_batch(values, list(zip(repeat(file, len(values)), count(line), repeat(0))), problems, fields)


def _without(stream: Stream, places: set[Place], _: object) -> Iterator[bytes]:
    return without_lines(stream, places, {line for _, line, _ in places})


JSON_LINES = CorpusFormat(is_json_lines, _pieces, _without)
