"""Common Crawl's WET. Each record is a document."""

import re
from collections.abc import Iterator
from functools import partial

from ...evidence import Batch, Lines, Place
from ..decoding import as_label, checked_text
from ..streams import Stream, whole_rows
from .pieces import CorpusFormat, Piece, ReadSettings

_RECORD = b"\nWARC/1."
_HEADER = re.compile(rb"(?im)^(WARC-Type|WARC-Target-URI|Content-Length): *(\S+)")


def _pieces(file: int, stream: Stream, settings: ReadSettings) -> Iterator[Piece]:
    line = 1
    for block in whole_rows(stream.name, stream.chunks, _RECORD):
        yield Piece(file, partial(_batch, block, file, line), len(block))
        line += block.count(b"\n")


def _records(block: bytes) -> list[bytes]:
    return block.replace(_RECORD, b"\n\xff\0" + _RECORD[1:]).split(b"\xff\0")


def _batch(data: bytes, file: int, line: int) -> Batch:
    batch, documents = Batch([], [], [], 0, []), 0
    for record in _records(data):
        blank_line = re.search(rb"\n\r?\n", record)
        start = blank_line.end() if blank_line else 0
        header = {key.lower(): value for key, value in _HEADER.findall(record, 0, start)}
        first = line + record.count(b"\n", 0, start)
        text, problems = checked_text(record[start:], first)
        declared = header.get(b"content-length", b"")
        if not blank_line or (declared.isdigit() and len(record) - start < float(declared)):
            problems.append((line, "the record is cut off"))
        batch.texts.append(text)
        batch.places.append((file, line, 0))
        batch.rows.append(Lines(first, as_label(header.get(b"warc-target-uri", b"")) or None))
        batch.problems.extend(problems)
        documents += header.get(b"warc-type") != b"warcinfo"
        line += record.count(b"\n")
    return batch._replace(documents=documents)


def _without(stream: Stream, places: set[Place], _: object) -> Iterator[bytes]:
    line, dropped = 1, {place[1] for place in places}
    for block in whole_rows(stream.name, stream.chunks, _RECORD):
        for record in _records(block):
            if line not in dropped:
                yield record
            line += record.count(b"\n")


WET = CorpusFormat(lambda stream: stream.head.startswith(_RECORD[1:]), _pieces, _without)
