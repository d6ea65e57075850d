"""Rows, text and WET records as batches of documents, with what could not be read."""

import re
from typing import Any, NamedTuple

from ...errors import listed
from ..layouts import NOT_UTF8, NOTHING, decoded
from .row_text import holds_token_ids, only_fields, text_of, texts_of

WET_RECORD = b"\nWARC/1."
_WET_HEADER = re.compile(rb"(?im)^(WARC-Type|WARC-Target-URI|Content-Length): *(\S+)")

# A document's file (by its number in the listing), its line, and its number where rows can share a line.
Place = tuple[int, int, int]


class Lines(NamedTuple):
    """Stands for the row of a document that is lines of its file, starting at `first`."""

    first: int
    id: str | None = None


class Batch(NamedTuple):
    """Documents, in parallel lists. A `partial` batch is one part of a long document."""

    texts: list[str]
    places: list[Place]
    rows: list[Any]
    documents: int
    problems: list[tuple[int | None, str]]
    partial: bool = False


def row_batch(values: list[Any], places: list[Place], problems: dict[int, str], fields: list[str]) -> Batch:
    if fields:
        chosen = [value if at in problems else only_fields(value, fields) for at, value in enumerate(values)]
        lacking = f"has no field {listed(fields)}"
        problems |= {
            at: lacking for at, value in enumerate(chosen) if value == [] and values[at] is not NOTHING
        }
        texts = list(map(text_of, chosen))
    else:
        texts = texts_of(values)
    first = next((at for at, value in enumerate(values) if value is not NOTHING), None)
    # Rows of one shape show in the first; a stray one of ids alone shows by having no spaces.
    doubtful = [] if first is None else [first, *(at for at, text in enumerate(texts) if " " not in text)]
    tokenised = next((at for at in doubtful if holds_token_ids(values[at], texts[at])), None)
    if tokenised is not None:
        problems[tokenised] = "holds token ids, not text; decode them first"
    found: list[tuple[int | None, str]] = [(places[at][1], problem) for at, problem in problems.items()]
    return Batch(texts, places, values, len(values) - values.count(NOTHING), found)


def _checked_text(data: bytes, line: int) -> tuple[str, list[tuple[int | None, str]]]:
    text, is_text = decoded(data)
    stray = None if is_text and "\0" not in text else re.search("[\0\udc80-\udcff]", text)
    return text, [(line + text.count("\n", 0, stray.start()), NOT_UTF8)] if stray else []


def text_batch(data: bytes, file: int, line: int, part: int | None) -> Batch:
    text, problems = _checked_text(data, line)
    documents = int(not part and bool(text.strip()))
    return Batch([text], [(file, 1, 0)], [Lines(line)], documents, problems, part is not None)


def wet_records(block: bytes) -> list[bytes]:
    return block.replace(WET_RECORD, b"\n\xff\0" + WET_RECORD[1:]).split(b"\xff\0")


def wet_batch(data: bytes, file: int, line: int) -> Batch:
    batch, documents = Batch([], [], [], 0, []), 0
    for record in wet_records(data):
        blank_line = re.search(rb"\n\r?\n", record)
        start = blank_line.end() if blank_line else 0
        header = {key.lower(): value for key, value in _WET_HEADER.findall(record, 0, start)}
        first = line + record.count(b"\n", 0, start)
        text, problems = _checked_text(record[start:], first)
        declared = header.get(b"content-length", b"")
        if not blank_line or (declared.isdigit() and len(record) - start < float(declared)):
            problems.append((line, "the record is cut off"))
        batch.texts.append(text)
        batch.places.append((file, line, 0))
        batch.rows.append(Lines(first, header.get(b"warc-target-uri", b"").decode(errors="replace") or None))
        batch.problems.extend(problems)
        documents += header.get(b"warc-type") != b"warcinfo"
        line += record.count(b"\n")
    return batch._replace(documents=documents)
