"""What a scan has found so far. Tallies of any pieces merge, in any order, to the same result."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from .comparison import Overlap, Sizes
from .exact import LEAK

Place = tuple[int, int, int]
EXCERPT: Place = (-1, 0, 0)
BEST_FEW = 3
FIRST_PROBLEMS = 20


class Quote(NamedTuple):
    line: int | None
    row_id: str | None
    text: str


class Sighting(NamedTuple):
    """All that one document, or a part of a long one, says about one item."""

    overlap: Overlap
    near_kind: str = ""
    similarity: float = 0.0
    answer: bool = False
    quote: Quote = Quote(None, None, "")
    quote_rank: tuple[float, ...] = ()
    lines: tuple[tuple[int, int], ...] = ()  # what cleaning removes from a text file

    def joined(self, other: Sighting) -> Sighting:
        quoted = max(
            self, other, key=lambda part: (part.quote_rank, -(part.quote.line or 0), part.quote.text)
        )
        similarity, near_kind = max((part.similarity, part.near_kind) for part in (self, other))
        overlap = self.overlap.joined(other.overlap)._replace(start=0, end=0, before=0, after=0)
        lines = tuple(sorted({*self.lines, *other.lines}))
        return Sighting(overlap, near_kind, similarity, self.answer or other.answer, *quoted[4:6], lines)


class Match(NamedTuple):
    """The best match has the lowest `order`, and then the earliest place."""

    order: tuple[float, ...]
    place: Place
    level: int
    kind: str
    grams: int
    run: int
    similarity: float
    answer: bool
    quote: Quote


class Removal(NamedTuple):
    place: Place
    item: int  # -1 for the canary
    level: int
    kind: str
    lines: tuple[tuple[int, int], ...]


class ItemTally:
    """`grams`, `run` and `covered` are the most in one document; `anywhere` and `eights` mask all."""

    __slots__ = ("answer", "anywhere", "covered", "documents", "eights", "grams", "matches", "run", "sizes")

    def __init__(self, sizes: Sizes) -> None:
        self.sizes = sizes
        self.grams = self.run = self.covered = self.anywhere = self.eights = self.documents = 0
        self.answer = False
        self.matches: list[Match] = []

    def measure(self, overlap: Overlap) -> None:
        self.grams = max(self.grams, overlap.grams.bit_count())
        self.run = max(self.run, overlap.run)
        self.covered = max(self.covered, overlap.in_eights.bit_count())
        self.anywhere |= overlap.grams
        self.eights |= overlap.eights

    def would_keep(self, order: tuple[float, ...], place: Place) -> bool:
        return len(self.matches) < BEST_FEW or (order, place) < self.matches[-1][:2]

    def keep(self, matches: Iterable[Match]) -> None:
        self.matches = sorted([*self.matches, *matches], key=lambda match: match[:2])[:BEST_FEW]

    def merge(self, other: ItemTally) -> None:
        self.grams, self.run = max(self.grams, other.grams), max(self.run, other.run)
        self.covered = max(self.covered, other.covered)
        self.anywhere |= other.anywhere
        self.eights |= other.eights
        self.documents += other.documents
        self.answer |= other.answer
        self.keep(other.matches)


class FileTally:
    """A problem's line is 0 where it concerns the whole file, or the rest of it.

    `problem_count` leaves those out, since several shards can meet the same one.
    """

    __slots__ = ("bytes", "characters", "documents", "leaking", "problem_count", "problems", "suspect")

    def __init__(self) -> None:
        self.bytes = self.characters = self.documents = self.leaking = self.suspect = self.problem_count = 0
        self.problems: list[tuple[int, str]] = []

    def add_problems(self, problems: Iterable[tuple[int, str]], count: int) -> None:
        self.problems = sorted({*self.problems, *problems})[:FIRST_PROBLEMS]
        self.problem_count += count

    def merge(self, other: FileTally) -> None:
        for name in ("bytes", "characters", "documents", "leaking", "suspect"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.add_problems(other.problems, other.problem_count)


class Tally:
    def __init__(self) -> None:
        self.items: dict[int, ItemTally] = {}
        self.files: dict[int, FileTally] = {}
        # Long documents are judged once all their parts have been seen.
        self.open: dict[Place, dict[int, Sighting]] = {}
        self.canaries: list[tuple[Place, Quote]] = []
        self.removals: list[Removal] = []
        self.has_long_document = False

    def file(self, number: int) -> FileTally:
        if number not in self.files:
            self.files[number] = FileTally()
        return self.files[number]

    def count_document(self, place: Place, level: int) -> None:
        file = self.file(place[0])
        file.leaking += level == LEAK
        file.suspect += level != LEAK

    def hold(self, place: Place, item: int, sighting: Sighting) -> None:
        held = self.open.setdefault(place, {})
        held[item] = sighting.joined(held.get(item, sighting))

    def add_canaries(self, found: Iterable[tuple[Place, Quote]]) -> None:
        self.canaries = sorted(
            {*self.canaries, *found}, key=lambda entry: (entry[0], entry[1].line or 0, entry[1].text)
        )[:BEST_FEW]

    def merge_items(self, items: dict[int, ItemTally]) -> None:
        for item, found in items.items():
            self.items.setdefault(item, ItemTally(found.sizes)).merge(found)

    def merge(self, other: Tally) -> None:
        self.merge_items(other.items)
        for number, file in other.files.items():
            self.file(number).merge(file)
        for place, sightings in other.open.items():
            for item, sighting in sightings.items():
                self.hold(place, item, sighting)
        self.add_canaries(other.canaries)
        self.removals += other.removals
        self.has_long_document |= other.has_long_document
