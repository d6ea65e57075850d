"""A corpus file as pieces that can be scanned apart, and a piece as a batch of documents."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, repeat
from typing import NamedTuple

from ...errors import Unreadable
from ..json_rows import array_rows, parse_lines
from ..layouts import NOTHING, Layout, Row, layout_of
from ..streams import CHUNK_SIZE, ROW_TOO_LONG, NeedsPipe, Stream, open_stream, row_blocks, whole_rows
from ..table_rows import column_names, delimiter_of, table_rows
from .batches import WET_RECORD, Batch, Lines, row_batch, text_batch, wet_batch
from .listing import CorpusFile
from .row_text import labels_of

Numbered = tuple[int, Row]


class Reading(NamedTuple):
    """`tail` gives the end of a part of a long document, which the next part repeats."""

    fields: list[str]
    tail: Callable[[bytes], bytes]


class Piece(NamedTuple):
    """Bytes that are still to be parsed or, where only a reader of the whole file can find rows, a batch."""

    file: int
    layout: Layout
    line: int
    data: bytes | Batch
    size: int
    part: int | None = None
    stored: int = 0  # the bytes on disk that it came from, roughly

    @property
    def is_failure(self) -> bool:
        """Whether it stands for the rest of a file that could not be read."""
        return isinstance(self.data, Batch) and any(line is None for line, _ in self.data.problems)


def read_pieces(number: int, file: CorpusFile, reading: Reading) -> Iterator[Piece]:
    """The same pieces for the same content. A failure comes last, as a piece with a problem."""
    try:
        with open_stream(file.path, "--corpus", file.name) as stream:
            done = 0
            for piece in _pieces(number, stream, reading):
                position = stream.file.tell() if file.size and stream.compression else done + piece.size
                yield piece._replace(stored=position - done)
                done = position
    except Unreadable as error:
        if file.path == file.root and (isinstance(error, NeedsPipe) or error.reason.startswith("cannot be")):
            raise
        yield _unread(number, None, error.reason, 0)


def _unread(number: int, line: int | None, reason: str, size: int) -> Piece:
    return Piece(number, "text", 0, Batch([], [], [], 0, [(line, reason)]), size)


def _pieces(number: int, stream: Stream, reading: Reading) -> Iterator[Piece]:
    layout = layout_of(stream)
    if layout == "text":
        for part, line, data, size in _parts(stream.chunks, reading):
            yield Piece(number, layout, line, data, size, part)
    elif layout in ("json", "table"):
        yield from _parsed_pieces(number, layout, numbered_rows(stream, layout), reading.fields)
    else:
        line, is_wet = 1, layout == "wet"
        for block in (
            whole_rows(stream.name, stream.chunks, WET_RECORD) if is_wet else row_blocks(stream.chunks)
        ):
            if isinstance(block, int):
                yield _unread(number, line, ROW_TOO_LONG, block)
                line += 1
            else:
                yield Piece(number, layout, line, block, len(block))
                line += block.count(b"\n")


def numbered_rows(stream: Stream, layout: Layout) -> Iterator[Numbered]:
    return enumerate(array_rows(stream) if layout == "json" else table_rows(stream, delimiter_of(stream)))


def _parts(chunks: Iterable[bytes], reading: Reading) -> Iterator[tuple[int | None, int, bytes, int]]:
    """A long text in parts that overlap: each one's number (None if it is all), line, bytes and new bytes."""
    part, line, repeated, rest = 0, 1, b"", b""
    try:
        for chunk in chunks:
            if len(rest) > CHUNK_SIZE // 2:
                cut = max(map(rest.rfind, b" \n\t")) + 1
                if cut < len(rest) // 2:  # no spaces: cut before a character instead
                    cut = next(
                        (at for at in range(len(rest) - 4, len(rest)) if rest[at] >> 6 != 2), len(rest)
                    )
                data, rest = repeated + rest[:cut], rest[cut:]
                yield part, line, data, cut
                repeated = reading.tail(data)
                part, line = part + 1, line + data.count(b"\n") - repeated.count(b"\n")
            rest += chunk
    except Unreadable:
        yield part or None, line, repeated + rest, len(rest)
        raise
    yield part or None, line, repeated + rest, len(rest)


def _parsed_pieces(
    number: int, layout: Layout, rows: Iterator[Numbered], fields: list[str]
) -> Iterator[Piece]:
    header = None if layout == "table" else list[str]()
    for group, size in _groups(rows):
        if header is None and group:
            ordinal, first = group[0]
            header = [] if first.problem else column_names(first.value, fields)
            if header:
                del group[0]
            if header and not fields:  # the header is a guess, so it is searched too, though not counted
                batch = row_batch([first.value], [(number, first.line, ordinal)], {}, fields)
                yield Piece(number, layout, 0, batch._replace(documents=0), 0)
        values = [row.raw if row.problem else row.value for _, row in group]
        problems = {at: row.problem for at, (_, row) in enumerate(group) if row.problem}
        if header:
            values = [
                cells if at in problems or len(cells) != len(header) else dict(zip(header, cells))
                for at, cells in enumerate(values)
            ]
        batch = row_batch(values, [(number, row.line, ordinal) for ordinal, row in group], problems, fields)
        yield Piece(number, layout, 0, batch._replace(rows=list(map(labels_of, values))), size)


def _groups(rows: Iterator[Numbered]) -> Iterator[tuple[list[Numbered], int]]:
    """About a chunk of rows at a time, without the text between them, and the bytes that they came from."""
    group: list[Numbered] = []
    size = 0
    try:
        for entry in rows:
            _, value, raw, problem = entry[1]
            size += len(raw) if raw.isascii() else len(raw.encode(errors="surrogateescape"))
            if value is not NOTHING or problem:
                group.append(entry)
            if size >= CHUNK_SIZE:
                yield group, size
                group, size = [], 0
    except Unreadable:
        yield group, size
        raise
    yield group, size


def unpack(piece: Piece, reading: Reading) -> Iterator[Batch]:
    """The piece's documents. None is much longer than a chunk, so that memory stays flat."""
    if isinstance(piece.data, Batch):
        batch = piece.data
    elif piece.layout == "text":
        yield text_batch(piece.data, piece.file, piece.line, piece.part)
        return
    elif piece.layout == "wet":
        batch = wet_batch(piece.data, piece.file, piece.line)
    else:
        values, problems = parse_lines(piece.data.removesuffix(b"\n").split(b"\n"))
        places = list(zip(repeat(piece.file, len(values)), count(piece.line), repeat(0)))
        batch = row_batch(values, places, problems, reading.fields)
    if piece.size > 2 * CHUNK_SIZE:
        for at, text in enumerate(batch.texts):
            if len(text) > 2 * CHUNK_SIZE:
                batch.texts[at], row = "", batch.rows[at]
                slices = (text[start : start + CHUNK_SIZE] for start in range(0, len(text), CHUNK_SIZE))
                for _, line, data, _ in _parts((part.encode(errors="replace") for part in slices), reading):
                    within = row._replace(first=row.first + line - 1) if isinstance(row, Lines) else row
                    yield Batch(
                        [data.decode(errors="replace")], [batch.places[at]], [within], 0, [], partial=True
                    )
    yield batch
