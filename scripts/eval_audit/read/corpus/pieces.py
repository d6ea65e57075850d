"""What every corpus format provides: its file as pieces that can be scanned apart."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...errors import Unreadable
from ...evidence import Batch, Lines, labels_of
from ...words.normaliser import words_of
from ..decoding import decoded, size_of
from ..streams import CHUNK_SIZE, NOTHING, Row, Stream
from .cutting import Cutter
from .row_text import row_batch

_LONGEST_TAIL = 8 * CHUNK_SIZE


class ReadSettings(NamedTuple):
    fields: list[str]  # the plain names of those to read; all if none
    overlap: int  # the words that each part of a long document repeats of the one before


class Piece(NamedTuple):
    """A batch or, so that a worker does the parsing, a function that gives it. `size` is in bytes."""

    file: int
    batch: Batch | Callable[[], Batch]
    size: int
    is_part: bool = False  # of a long document
    is_failure: bool = False  # stands for the rest of a file, which could not be read
    stored: int = 0  # the bytes on disk that it came from, roughly


class CorpusFormat(NamedTuple):
    """`without` gives the file's bytes less what must go. If that cannot be done safely, it is Unreadable."""

    recognises: Callable[[Stream], bool]
    pieces: Callable[[int, Stream, ReadSettings], Iterator[Piece]]
    without: Callable[[Stream, Cutter], Iterator[bytes]]


def unread(file: int, line: int, reason: str, size: int = 0) -> Piece:
    return Piece(file, Batch([], [], [], 0, [(line, reason)]), size, is_failure=not line)


def parsed_piece(
    file: int, rows: list[tuple[int, Row]], size: int, fields: list[str], header: Sequence[str] = ()
) -> Piece:
    """For formats in which only a reader of the whole file can find the rows. `header` names their cells."""
    values = [
        raw if problem else dict(zip(header, value)) if header and len(value) == len(header) else value
        for _, (_, value, raw, problem) in rows
    ]
    problems = {at: row.problem for at, (_, row) in enumerate(rows) if row.problem}
    batch = row_batch(values, [(file, row.line, ordinal) for ordinal, row in rows], problems, fields)
    return Piece(file, batch._replace(rows=list(map(labels_of, values))), size)


def row_groups(rows: Iterable[Row]) -> Iterator[tuple[list[tuple[int, Row]], int]]:
    """About a chunk of numbered rows at a time, without the text between them, and its size in bytes."""
    group: list[tuple[int, Row]] = []
    size = 0
    try:
        for entry in enumerate(rows):
            _, value, raw, problem = entry[1]
            size += size_of(raw)
            if value is not NOTHING or problem:
                group.append(entry)
            if size >= CHUNK_SIZE:
                yield group, size
                group, size = [], 0
    except Unreadable:
        yield group, size
        raise
    yield group, size


def unpack(piece: Piece, settings: ReadSettings) -> Iterator[Batch]:
    """The piece's documents. None is much longer than a chunk, so that memory stays flat."""
    batch = piece.batch if isinstance(piece.batch, Batch) else piece.batch()
    for at, text in enumerate(batch.texts if piece.size > 2 * CHUNK_SIZE and not piece.is_part else ()):
        if len(text) > 2 * CHUNK_SIZE:
            batch.texts[at], row = "", batch.rows[at]
            slices = (text[start : start + CHUNK_SIZE] for start in range(0, len(text), CHUNK_SIZE))
            chunks = (part.encode(errors="replace") for part in slices)
            for _, line, data, _ in overlapping_parts(chunks, settings.overlap):
                within = row._replace(first=row.first + line - 1) if isinstance(row, Lines) else row
                yield Batch([decoded(data)[0]], [batch.places[at]], [within], 0, [], partial=True)
    yield batch


def overlapping_parts(chunks: Iterable[bytes], overlap: int) -> Iterator[tuple[int | None, int, bytes, int]]:
    """A long text in parts that overlap: each one's number (None if it is all), line, bytes and new bytes."""
    part, line, repeated, rest = 0, 1, b"", b""
    try:
        for chunk in chunks:
            if len(rest) > CHUNK_SIZE // 2:
                cut = max(map(rest.rfind, b" \n\t")) + 1
                if cut < len(rest) // 2:  # no spaces: cut before a character instead
                    starts = (at for at in range(len(rest) - 4, len(rest)) if rest[at] >> 6 != 2)
                    cut = next(starts, len(rest))
                data, rest = repeated + rest[:cut], rest[cut:]
                yield part, line, data, cut
                repeated = _tail(data, overlap)
                part, line = part + 1, line + data.count(b"\n") - repeated.count(b"\n")
            rest += chunk
    except Unreadable:
        yield part or None, line, repeated + rest, len(rest)
        raise
    yield part or None, line, repeated + rest, len(rest)


def _tail(data: bytes, words: int) -> bytes:
    """The end of `data`, with at least so many words."""
    size = 8 * words
    while size < min(len(data), _LONGEST_TAIL) and len(words_of(decoded(data[-size:])[0])) < words:
        size *= 2
    if size >= len(data):
        return data
    # From a space if there is one near, and never from the middle of a character.
    start = data.find(b" ", -size, 100 - size) + 1 or len(data) - size
    return data[start:].lstrip(bytes(range(0x80, 0xC0)))
