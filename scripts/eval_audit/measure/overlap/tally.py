"""What a scan has found so far. Tallies of any pieces merge, in any order, to the same result."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ...evidence import Place
from .comparison import ItemSizes, Overlap
from .sightings import EXCERPT, LEAK, NONE, Quote, Sighting
lazy from ...report.types.leaks import MatchKind

BEST_FEW = 3
FIRST_PROBLEMS = 20


class Match(NamedTuple):
    """A sighting as judged. The best has the lowest `order`, and then the earliest place."""

    order: tuple[float, ...]
    place: Place
    level: int
    kind: MatchKind
    grams: int
    run: int
    similarity: float
    answer: bool
    quote: Quote


class SuspectPair(NamedTuple):
    """Of several places that have one passage, the least is kept."""

    place: Place
    quote: Quote
    kind: MatchKind
    similarity: float

    @property
    def rank(self) -> tuple[Place, int, str]:
        return self.place, self.quote.line or 0, self.quote.text


class Removal(NamedTuple):
    place: Place
    item: int  # or CANARY
    level: int
    kind: MatchKind | Literal["canary"]


class ItemTally:
    """`grams`, `run` and `covered` are the most in one document. The two masks cover all documents."""

    def __init__(self, sizes: ItemSizes) -> None:
        self.sizes = sizes
        self.grams = self.run = self.covered = self.anywhere = self.published_grams = self.documents = 0
        self.answer = False
        self.matches: list[Match] = []

    def measure(self, overlap: Overlap) -> None:
        self.grams = max(self.grams, overlap.grams.bit_count())
        self.run = max(self.run, overlap.run)
        self.covered = max(self.covered, overlap.in_published_grams.bit_count())
        self.anywhere |= overlap.grams
        self.published_grams |= overlap.published_grams

    def would_keep(self, match: Match) -> bool:
        return len(self.matches) < BEST_FEW or match[:2] < self.matches[BEST_FEW - 1][:2]

    def would_keep_for_its_answer(self, match: Match) -> bool:
        return not any(kept.answer and kept[:2] < match[:2] for kept in self.matches)

    def keep(self, matches: Iterable[Match]) -> None:
        ranked = sorted([*self.matches, *matches], key=lambda match: match[:2])
        answered = next((match for match in ranked if match.answer), None)
        self.matches = ranked[:BEST_FEW] + [
            one for one in ranked[BEST_FEW:] if one is answered or one.place == EXCERPT
        ]

    def best(self) -> list[Match]:
        """The best few, but that the best with the answer and an excerpt always have a place."""
        answered = next((match for match in self.matches if match.answer), None)
        rest = sorted(self.matches[1:], key=lambda match: match is not answered and match.place != EXCERPT)
        return sorted(self.matches[:1] + rest[: BEST_FEW - 1], key=lambda match: match[:2])

    def merge(self, other: ItemTally) -> None:
        self.grams, self.run = max(self.grams, other.grams), max(self.run, other.run)
        self.covered = max(self.covered, other.covered)
        self.anywhere |= other.anywhere
        self.published_grams |= other.published_grams
        self.documents += other.documents
        self.answer |= other.answer
        self.keep(other.matches)


class FileTally:
    """A problem's line is 0 where it concerns the whole file, or the rest of it.

    `problem_count` leaves those out, since several shards can meet the same one.
    """

    __slots__ = (
        "bytes",
        "characters",
        "documents",
        "leaking",
        "levels",
        "problem_count",
        "problems",
        "suspect",
    )

    def __init__(self) -> None:
        self.bytes = self.characters = self.documents = self.leaking = self.suspect = self.problem_count = 0
        self.problems: list[tuple[int, str]] = []
        self.levels: dict[int, int] = {}  # the highest, for each item that it leaks or may leak

    @property
    def is_cut_short(self) -> bool:
        return any(not line for line, _ in self.problems)

    def flag(self, levels: Iterable[tuple[int, int]]) -> None:
        for item, level in levels:
            self.levels[item] = max(level, self.levels.get(item, NONE))

    def add_problems(self, problems: Iterable[tuple[int, str]], count: int) -> None:
        self.problems = sorted({*self.problems, *problems})[:FIRST_PROBLEMS]
        self.problem_count += count

    def merge(self, other: FileTally) -> None:
        for name in ("bytes", "characters", "documents", "leaking", "suspect"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.flag(other.levels.items())
        self.add_problems(other.problems, other.problem_count)


class Tally:
    def __init__(self) -> None:
        self.items: dict[int, ItemTally] = {}
        self.files: dict[int, FileTally] = {}
        # Long documents are judged once all their parts have been seen.
        self.open: dict[Place, dict[int, Sighting]] = {}
        self.canaries: list[tuple[Place, Quote]] = []
        self.removals: list[Removal] = []
        self.pairs: dict[tuple[int, str], SuspectPair] = {}  # by item and pair
        self.decided: set[str] = set()
        self.has_comparable_document = False  # one as long as an n-gram
        self.has_earlier_verdicts = False  # from parts of the first format
        # These two are by item, and are not merged.
        self.excerpt_lengths: dict[int, int] = {}
        self.excerpts_with_canary: list[int] = []

    def file(self, number: int) -> FileTally:
        if number not in self.files:
            self.files[number] = FileTally()
        return self.files[number]

    def count_document(self, place: Place, level: int) -> None:
        file = self.file(place[0])
        file.leaking += level == LEAK
        file.suspect += level != LEAK

    def hold(self, place: Place, item: int, sighting: Sighting) -> None:
        self.open.setdefault(place, {}).setdefault(item, Sighting()).add_part(sighting)

    def add_canaries(self, found: Iterable[tuple[Place, Quote]]) -> None:
        every = {*self.canaries, *found}
        self.canaries = sorted(every, key=lambda one: (one[0], one[1].line or 0, one[1].text))[:BEST_FEW]

    def add_pair(self, key: tuple[int, str], found: SuspectPair) -> None:
        self.pairs[key] = min(self.pairs.get(key, found), found, key=lambda one: one.rank)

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
        for key, found in other.pairs.items():
            self.add_pair(key, found)
        self.decided |= other.decided
        self.has_comparable_document |= other.has_comparable_document
        self.has_earlier_verdicts |= other.has_earlier_verdicts
