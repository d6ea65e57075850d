"""Running text and source code. The file is one document."""

from collections.abc import Iterator
from functools import partial

from ...evidence import Batch, Lines
from ..decoding import checked_text
from ..streams import Stream
from .pieces import CorpusFormat, Piece, ReadSettings, overlapping_parts


def _pieces(file: int, stream: Stream, settings: ReadSettings) -> Iterator[Piece]:
    for part, line, data, size in overlapping_parts(stream.chunks, settings.overlap):
        yield Piece(file, partial(_batch, data, file, line, part), size, part is not None)


def _batch(data: bytes, file: int, line: int, part: int | None) -> Batch:
    text, problems = checked_text(data, line)
    documents = int(not part and bool(text.strip()))
    return Batch([text], [(file, 1, 0)], [Lines(line)], documents, problems, part is not None)


def without_lines(stream: Stream, _: object, dropped: set[int]) -> Iterator[bytes]:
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


TEXT = CorpusFormat(lambda stream: True, _pieces, without_lines, loses_lines=True)
