"""Common Crawl's WET. Each record is a document."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise

from ...errors import Unreadable
from ...evidence import Batch, Lines
from ..decoding import as_label, checked_text
from ..streams import ROW_LIMIT, ROW_TOO_LONG, Stream
from .cutting import Cut, Cutter
from .pieces import CorpusFormat, Piece, ReadSettings

_START = b"WARC/1."
_HEADER = re.compile(rb"(?im)^(WARC-Type|WARC-Target-URI|Content-Length): *(\S+)")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_NEXT = re.compile(rb"[\r\n]{0,8}(?=WARC/1\.)")


def _header(data: bytes, start: int) -> tuple[dict[bytes, bytes], int | None]:
    """Of the record that starts there, and where its text does."""
    blank_line = _BLANK_LINE.search(data, start)
    end = blank_line.end() if blank_line else None
    return {key.lower(): value for key, value in _HEADER.findall(data, start, end or start)}, end


def _length(header: dict[bytes, bytes]) -> int:
    declared = header.get(b"content-length", b"")
    return int(declared) if declared.isdigit() and len(declared) < 15 else 0


def _end(data: bytes, start: int, is_all: bool) -> int | None:
    """Where the next record starts. A page may quote one, so a search is only for a wrong length."""
    header, text = _header(data, start)
    declared = (text or start) + _length(header)
    if text and (following := _NEXT.match(data, declared)):
        return following.end()
    if not is_all and (text is None or len(data) < declared + 16) and declared - start < ROW_LIMIT:
        return None
    if is_all and declared <= len(data) and not data[declared:].strip():
        return None
    return data.find(b"\n" + _START, start) + 1 or None


def _record_groups(stream: Stream) -> Iterator[list[bytes]]:
    """The file's records, about a chunk at a time."""
    data, failure, is_all = b"", None, False
    while not is_all:
        try:
            chunk = next(stream.chunks, b"")
        except Unreadable as error:
            chunk, failure = b"", error
        data, is_all, ends = data + chunk, not chunk, [0]
        while end := _end(data, ends[-1], is_all):
            ends.append(end)
        yield [data[start:end] for start, end in pairwise(ends + [len(data)] * is_all)]
        data = data[ends[-1] :]
        if len(data) > ROW_LIMIT:
            raise Unreadable(stream.name, ROW_TOO_LONG)
    if failure:
        raise failure


def _pieces(file: int, stream: Stream, settings: ReadSettings) -> Iterator[Piece]:
    line = 1
    for records in _record_groups(stream):
        yield Piece(file, partial(_batch, records, file, line), sum(map(len, records)))
        line += sum(record.count(b"\n") for record in records)


def _batch(records: list[bytes], file: int, line: int) -> Batch:
    batch, documents = Batch([], [], [], 0, []), 0
    for record in records:
        header, start = _header(record, 0)
        first = line + record.count(b"\n", 0, start or 0)
        text, problems = checked_text(record[start:], first)
        if start is None or len(record) - start < _length(header):
            problems.append((line, "the record is cut off"))
        batch.texts.append(text)
        batch.places.append((file, line, 0))
        batch.rows.append(Lines(first, as_label(header.get(b"warc-target-uri", b"")) or None))
        batch.problems.extend(problems)
        documents += header.get(b"warc-type") != b"warcinfo"
        line += record.count(b"\n")
    return batch._replace(documents=documents)


def _without(stream: Stream, cutter: Cutter) -> Iterator[bytes]:
    line, dropped = 1, {line: found for (_, line, _), found in cutter.places.items()}
    for record in chain.from_iterable(_record_groups(stream)):
        if line in dropped:
            cutter.cuts.append(Cut(line, len(record), dropped[line]))
        else:
            yield record
        line += record.count(b"\n")


WET = CorpusFormat(lambda stream: stream.head.startswith(_START), _pieces, _without)
