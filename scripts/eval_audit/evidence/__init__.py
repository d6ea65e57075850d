"""What the readers hand to the measures, whichever file it came from. Here: items and documents."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..shapes import as_id
from ..words.text_keys import text_keys
lazy from ..report.types.leaks import ItemSource

GUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"  # as canaries have


class Item(NamedTuple):
    """`answer` is text: for multiple choice, that of the right choice. `row` is the record as it was read.

    `wordings` each pose the item without the rest of `question`: a dialogue's turns, or its languages.
    `answers` each count as its answer. `id` is unique in the run, and `own_id` in its benchmark.
    """

    id: str
    file: str
    question: str
    passage: str = ""
    choices: tuple[str, ...] = ()
    answer: str | None = None
    excerpt: str | None = None
    row: Any = None
    wordings: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    benchmark: str = ""
    own_id: str = ""
    place: int = 0  # in the published order, where the file has another


def keys_of_items(items: Sequence[Item]) -> list[str]:
    return text_keys([(item.question, item.passage, item.choices) for item in items])


def canary_of(text: str, source: ItemSource) -> Item:
    return Item(text, source["file"], text, benchmark=source["benchmark"], own_id=text)


class Benchmark(NamedTuple):
    """A canary is an item whose id and question are its text. `logs` are the files that hold scores too."""

    items: list[Item]
    files: list[ItemSource]
    canaries: list[Item]
    logs: Sequence[Any] = ()
    sha256: str | None = None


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
    problems: list[tuple[int, str]]  # by line; 0 is the rest of the file
    partial: bool = False


_ID_KEYS = ("id", "_id", "uid", "uuid", "doc_id", "row_id", "task_id", "url")
_ANSWER_KEYS = ("answer", "label", "target", "output", "answerKey")
_LABEL_KEYS = frozenset((*_ID_KEYS, *_ANSWER_KEYS))


def labels_of(row: Any) -> dict[str, str | None]:
    """As much of the row as `id_of` and `stated_answers` need."""
    return {key: as_id(row[key]) for key in _LABEL_KEYS & row.keys()} if type(row) is dict else {}


def id_of(row: Any) -> str | None:
    if isinstance(row, Lines):
        return row.id
    ids = (as_id(row.get(key)) for key in _ID_KEYS) if isinstance(row, dict) else ()
    return next((found[:200] for found in ids if found), None)


def stated_answers(row: Any) -> list[str]:
    """Short values, numbers included, that the row gives as its answer."""
    values = map(row.get, _ANSWER_KEYS) if isinstance(row, dict) else ()
    return [found for found in map(as_id, values) if found and len(found) < 20]
