"""What the readers hand to the measures, whichever file it came from."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .shapes import as_id

if TYPE_CHECKING:
    from .report.types.judge import LogFormat
    from .report.types.leaks import ItemSource
    from .report.types.model import ResultSource, Role, SetSource


GUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"  # as canaries have


class Item(NamedTuple):
    """`answer` is text: for multiple choice, that of the right choice. `row` is the record as it was read."""

    id: str
    file: str
    question: str
    passage: str = ""
    choices: tuple[str, ...] = ()
    answer: str | None = None
    excerpt: str | None = None
    row: Any = None


class Benchmark(NamedTuple):
    """A canary is an item whose id and question are its text. With `has_results`, rows hold a model's."""

    items: list[Item]
    files: list[ItemSource]
    canaries: list[Item]
    has_results: bool = False

    def sha256(self) -> str | None:
        content = [[item.id, item.passage, item.question, item.choices, item.answer] for item in self.items]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest() if content else None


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


# A grade, or candidate 2's share of the win: 0 lost, 0.5 tie, 1 won. Text is the label of a failed verdict.
Verdict = float | str
TIE = 0.5


class Judged(NamedTuple):
    """One record. Of two verdicts, the first was given with candidate 1 shown first."""

    id: str | None
    verdicts: tuple[Any, ...]
    lengths: tuple[float, ...] | None = None
    has_error_answer: bool = False
    shown_first: int | None = None  # the candidate, where a pair was judged once and the log says which
    strength_differs: bool = False
    truth: float | None = None


class GroupKey(NamedTuple):
    judge: str | None
    format: LogFormat
    pairwise: bool
    models: tuple[str, ...]


Judgements = dict[GroupKey, list[Judged]]

# A value for each item of a set. None is one that the item lacks.
Column = list[float | None]


def has_values(column: Sequence[object]) -> bool:
    return any(value is not None for value in column)


class Tokens(NamedTuple):
    """An item's usable tokens. `means` and `deviations` line up with `logprobs`, or are empty."""

    logprobs: list[float]
    means: list[float]
    deviations: list[float]
    skipped: int


class Results(NamedTuple):
    """One set's results, a list for each field."""

    ids: list[str]
    has_ids: bool
    score: Column
    log_likelihood: Column
    reference: Column
    tokens: list[Tokens | None]
    text: list[str | None]
    source: ResultSource
    from_harness: bool = False


class ScoredShard(NamedTuple):
    canonical: float
    shuffled: list[float]


class Ordering(NamedTuple):
    """The shards of one benchmark file."""

    name: str
    shards: list[ScoredShard]


PLAN_VERSION = 1


class ModelEvidence(NamedTuple):
    model: str | None
    sets: dict[Role, Results]
    sources: list[SetSource]
    orderings: list[Ordering]
    control: list[Ordering]
    order_warnings: list[str]
    join_problem: str | None  # why the results are not those of the items that were searched for
    gives_impact: bool
    is_tested: bool  # for memorisation
    lacks_fresh_set: bool
