"""What the detectors see in one document."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...evidence import Lines, Place
from ...shapes import Strictness
from ...words.document import Document
from .comparison import NO_OVERLAP, Overlap
from .memo import Memo
lazy from ...report.types.leaks import MatchKind

# How much a document says about an item.
NONE, BACKGROUND, SUSPECT, LEAK, NEVER = range(5)
LEVEL_OF: dict[Strictness, int] = {"leaks": LEAK, "suspects": SUSPECT, "background": BACKGROUND}

Span = tuple[int, int]
Stretch = tuple[int, bytes]  # words, after the rank of their seeds
EXCERPT: Place = (-1, 0, 0)
CANARY = -1


def joined_spans(spans: list[Span], gap: int) -> list[Span]:
    """Those that lie within `gap` of each other become one."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start - joined[-1][1] <= gap:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


class Quote(NamedTuple):
    line: int | None
    row_id: str | None
    text: str


class Claim(NamedTuple):
    """A detector's word that some text is the item, or may be. The greatest is the one reported."""

    level: int
    exactness: int
    similarity: float
    kind: MatchKind
    span: Span


NO_CLAIM = Claim(NONE, 0, 0.0, "none", (0, 0))
_EXACTNESS = {"verbatim": 3, "partial": 2, "solution": 1}


def claim_of(level: int, kind: MatchKind, span: Span, similarity: float = 0.0) -> Claim:
    # Of a suspect, a near copy's measures say more than that some part is shared.
    exactness = _EXACTNESS.get(kind, 0) if level == LEAK or kind == "verbatim" else 0
    return Claim(level, exactness, similarity, kind, span)


class Sighting:
    """All that one document, or a part of a long one, shows of one target. `spans` hold its seeds."""

    claim = NO_CLAIM
    answer = False
    shown: Span | None = None
    quote = Quote(None, None, "")
    quote_rank: tuple[float, ...] = ()

    def __init__(self, overlap: Overlap = NO_OVERLAP, spans: Iterable[Span] = ()) -> None:
        self.overlap, self.spans = overlap, list(spans)
        self.claims: list[Claim] = []

    def add_part(self, part: Sighting) -> None:
        """Parts may come in any order, so no place within one is kept."""
        self.overlap = self.overlap.joined(part.overlap)._replace(start=0, end=0, before=0, after=0)
        self.claim = max(self.claim, part.claim._replace(span=(0, 0)))
        self.answer |= part.answer
        best = max(self, part, key=lambda one: (one.quote_rank, -(one.quote.line or 0), one.quote.text))
        self.quote, self.quote_rank = best.quote, best.quote_rank


class Candidate:
    """A document that may hold items, and what the detectors have seen in it. If `partial`, a part of one."""

    def __init__(self, document: Document, place: Place, row: object = None, partial: bool = False) -> None:
        self.document, self.place, self.row, self.partial = document, place, row, partial
        self.needs_all = False  # even the matches that change no item's figures
        # In its tally, the first documents with some templates.
        self.earlier: Memo[frozenset[Stretch], list[Place]] = Memo(1)
        self.decided: set[str] = set()  # the pairs whose decisions applied
        self.sightings: dict[int, Sighting] = {}
        self.canaries: list[Span] = []
        self.templates: dict[Stretch, list[int]] = {}  # where each starts
        self.in_templates: Mapping[int, tuple[Overlap, Stretch]] = {}  # by target, with its longest template

    def add(self, item: int, overlap: Overlap, spans: Iterable[Span] = ()) -> Sighting:
        if sighting := self.sightings.get(item):
            sighting.overlap = sighting.overlap.joined(overlap)
            sighting.spans += spans
        else:
            sighting = self.sightings[item] = Sighting(overlap, spans)
        return sighting

    def add_templates(self, target: int) -> None:
        overlap, template = self.in_templates[target]
        starts, size = self.templates[template], template[1].count(b" ") + 1
        self.add(target, overlap.moved(starts[0]), ((start, start + size) for start in starts))

    def add_claim(self, item: int, claim: Claim) -> None:
        if item not in self.sightings and item in self.in_templates:
            self.add_templates(item)
        sighting = self.sightings.setdefault(item, Sighting())
        sighting.claims.append(claim)
        if claim[:3] > sighting.claim[:3]:
            sighting.claim = claim

    def is_settled(self, item: int) -> bool:
        """A row that leaks an item is done with, but running text may hold other copies."""
        return self.leaks(item) and not isinstance(self.row, Lines)

    def leaks(self, item: int) -> bool:
        return item in self.sightings and self.sightings[item].claim.level == LEAK
