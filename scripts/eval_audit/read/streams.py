"""Opening a file or pipe as UTF-8 bytes, whatever its compression."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from itertools import chain
from typing import Any, NamedTuple

from ..errors import NotText, Unreadable
from ..files import PACKED_SUFFIXES, display_name, open_binary, suffix
from .compression import compression_of, reader
from .decoding import is_binary

CHUNK_SIZE = 2**20
ROW_LIMIT = 64 * 2**20
ROW_TOO_LONG = f"a row is longer than the limit of {ROW_LIMIT >> 20} MiB"

EMPTIED = "cut off (0 bytes); download or write it again"


class Row(NamedTuple):
    """A row as parsed, and as written. A damaged one has a `problem`, and its `raw` text may still be read.

    Joined, the `raw` texts of a file's rows are the file. A `value` of NOTHING is text between rows.
    """

    line: int
    value: Any
    raw: str
    problem: str | None = None


NOTHING: Any = ...


class Stream(NamedTuple):
    """An open file. `chunks` gives all of it as UTF-8 with no BOM; `head` is the first chunk.

    `encoding` is that of the file, with its byte order, where it starts with a BOM.
    """

    name: str
    extension: str
    compression: str | None
    encoding: str | None
    head: bytes
    chunks: Iterator[bytes]
    file: BufferedReader
    columnar: str | None = None  # then it is read through `file`


@contextmanager
def open_stream(path: str, name: str | None = None) -> Iterator[Stream]:
    name = name or display_name(path)
    with open_binary(path) as file:
        start = file.peek(8)[:8]
        if not start and name.lower().endswith(PACKED_SUFFIXES):
            raise Unreadable(name, EMPTIED)
        compression = compression_of(start)
        if columnar := _columnar(start, name):
            yield Stream(name, suffix(name), None, None, start, iter(()), file, columnar)
            return
        chunks = _chunks(name, reader(file, compression))
        head, encoding = next(chunks, b""), None
        # Only a BOM is trusted: without one, any binary file would pass for UTF-16.
        if head.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            codec = json.detect_encoding(head)
            encoding = "utf-8" if codec == "utf-8-sig" else codec + ("-le" if head[0] == 0xFF else "-be")
            chunks = chain([head[len("\ufeff".encode(encoding)) :]], chunks)
            chunks = chunks if encoding == "utf-8" else _as_utf8(name, chunks, encoding)
            head = next(chunks, b"")
        if head.startswith(b"version https://git-lfs"):
            raise Unreadable(name, "a Git LFS pointer, not the data; run `git lfs pull`")
        if is_binary(head):
            raise NotText(name)
        yield Stream(name, suffix(name), compression, encoding, head, chain([head], chunks), file)


def _columnar(start: bytes, name: str) -> str | None:
    """A text may begin PAR1, but not with the byte that follows it in Parquet."""
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    if start.startswith(b"ARROW1\0"):
        return "arrow file"
    return (
        "arrow stream" if start.startswith(b"\xff" * 4) and suffix(name) in ("arrow", "arrows", "") else None
    )


def as_stored(stream: Stream, chunks: Iterable[bytes]) -> Iterable[bytes]:
    """UTF-8 that came from `stream`, back in its file's encoding."""
    if not stream.encoding:
        return chunks
    marked = chain([codecs.BOM_UTF8], chunks)
    if stream.encoding == "utf-8":
        return marked
    return codecs.iterencode(codecs.iterdecode(marked, "utf-8"), stream.encoding)


def whole_rows(name: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same as `row_blocks`, for readers that cannot go on after a row that is too long."""
    for block in row_blocks(chunks):
        if isinstance(block, int):
            raise Unreadable(name, ROW_TOO_LONG)
        yield block


def row_blocks(chunks: Iterable[bytes]) -> Iterator[bytes | int]:
    """The same bytes, cut only after a line feed.

    A row past the limit is not held in memory: its size stands in for it.
    """
    pending: list[bytes] = []
    size, failure = 0, None
    try:
        for chunk in chunks:
            first = chunk.find(b"\n") + 1
            size += first or len(chunk)
            if size > ROW_LIMIT:
                pending = []
                if not first:
                    continue
                yield size
                chunk = chunk[first:]
            cut = chunk.rfind(b"\n") + 1
            if cut:
                block, pending = b"".join([*pending, chunk[:cut]]), []
                yield block
            pending.append(chunk[cut:])
            if first:
                size = len(chunk) - cut
    except Unreadable as error:
        failure = error
    if size:
        yield size if size > ROW_LIMIT else b"".join(pending)
    if failure:
        raise failure


def _chunks(name: str, read: Callable[[int], bytes]) -> Iterator[bytes]:
    """Chunks of one size, however a pipe delivers them. What came before a failure is still given."""
    while True:
        parts, size, failure = [], 0, None
        try:
            while size < CHUNK_SIZE and (part := read(CHUNK_SIZE - size)):
                parts.append(part)
                size += len(part)
        except Exception as error:  # each decompressor has an exception type of its own
            failure = Unreadable(name, f"cut off or damaged ({error})")
        if parts:
            yield b"".join(parts)
        if failure:
            raise failure
        if size < CHUNK_SIZE:
            return


def _as_utf8(name: str, chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    try:
        for text in codecs.iterdecode(chunks, encoding):
            yield text.encode()
    except UnicodeError:
        raise Unreadable(name, f"starts as {encoding} but holds bytes that are not") from None
