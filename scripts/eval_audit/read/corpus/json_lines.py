"""JSON Lines. Each line is a document."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count, repeat

from ...evidence import Batch
from ..decoding import decoded, encoded
from ..json_rows import decode_all, is_json_lines, parse_lines
from ..streams import ROW_TOO_LONG, Stream, row_blocks
from .cutting import Cut, Cutter, Found, cut_text
from .json_pruning import pruned
from .pieces import CorpusFormat, Piece, ReadSettings, unread
from .row_text import row_batch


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
    values, problems = parse_lines(block, decode_all)
    return row_batch(values, list(zip(repeat(file, len(values)), count(line), repeat(0))), problems, fields)


def _without(stream: Stream, cutter: Cutter) -> Iterator[bytes]:
    dropped = {line: found for (_, line, _), found in cutter.places.items()}
    line = 1
    pending: list[bytes] = []  # of a line that goes
    for chunk in stream.chunks:
        last = line + chunk.count(b"\n")
        if dropped.keys().isdisjoint(range(line, last + 1)):
            line = last
            yield chunk
            continue
        for part in re.findall(rb"[^\n]*\n|[^\n]+", chunk):
            if line in dropped:
                pending.append(part)
            else:
                yield part
            if part.endswith(b"\n"):
                yield _rest_of(b"".join(pending), line, dropped[line], stream, cutter) if pending else b""
                line, pending = line + 1, []
    if pending:
        yield _rest_of(b"".join(pending), line, dropped[line], stream, cutter)


def _rest_of(row: bytes, line: int, found: Found, stream: Stream, cutter: Cutter) -> bytes:
    """Nothing, unless the line is really several records."""
    text, is_damaged = decoded(row)[0], bool(parse_lines(row)[1])
    if is_damaged and re.search(r'\}[\s,]*\{\s*"', text):
        return encoded(cut_text(text, line, cutter))
    if (
        cutter.documents == 1
        and not is_damaged
        and (rest := pruned(text, line, cutter, stream.extension != "json"))
    ):
        return encoded(rest)
    cutter.cuts.append(Cut(line, len(row), found))
    return b""


JSON_LINES = CorpusFormat(is_json_lines, _pieces, _without)
