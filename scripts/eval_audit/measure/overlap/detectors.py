"""The ways in which a copy is found. Each adds what it sees to a document's sightings."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from ...words import WORD_WEIGHT
from .prepared import PreparedItems
from .sightings import LEAK, NONE, SUSPECT, Candidate, claim_of
from .targets import SHORTEST_EVIDENCE
lazy from ...report.types.leaks import MatchKind
lazy from .claims.finder import ClaimFinder
lazy from .decided import DecisionFinder
lazy from .exact import ExactFinder
lazy from .near.finder import NearFinder
lazy from .near.renumbered import RenumberedFinder
lazy from .template_finder import TemplateFinder
lazy from .terms import could_be_copy


class Finder(Protocol):
    """Searches a corpus for all the items: first in whole batches, then closely where there are leads."""

    def leads(self, batch: bytes, /) -> Mapping[int, list[Any]]:
        """By document, for a batch as `folded` gives it."""

    def confirm(self, candidate: Candidate, leads: list[Any], /) -> None:
        """Called for each document in which any finder has a lead."""


class Detector(NamedTuple):
    """`compare` takes one item and its excerpt, which seldom needs the finder's tables or its code."""

    finder: Callable[[PreparedItems], Finder]
    compare: Callable[[PreparedItems, int, Candidate], None] | None
    is_exact: bool = True


# Naming a class in DETECTORS would load its module for every run.
def _exact_finder(items: PreparedItems) -> Finder:
    return ExactFinder(items)


def _template_finder(items: PreparedItems) -> Finder:
    return TemplateFinder(items)


def _claim_finder(items: PreparedItems) -> Finder:
    return ClaimFinder(items)


def _near_finder(items: PreparedItems, only: Sequence[int] = ()) -> Finder:
    return NearFinder(
        items, only or [at for at, target in enumerate(items.targets) if target.role in ("item", "wording")]
    )


def _renumbered_finder(items: PreparedItems) -> Finder:
    return RenumberedFinder(items)


def _decision_finder(items: PreparedItems) -> Finder:
    return DecisionFinder(items)


def _compare_exactly(items: PreparedItems, item: int, excerpt: Candidate) -> None:
    excerpt.add(item, items.comparer(item).compare(excerpt.document.words))


def _apply_limits(items: PreparedItems, item: int, excerpt: Candidate) -> None:
    """Someone picked the excerpt for this item, so the published limits decide."""
    overlap, length = excerpt.sightings[item].overlap, items.targets[item].length
    if not items.is_breach(item, overlap):
        is_short = not items.sizes(item).grams and length >= SHORTEST_EVIDENCE * WORD_WEIGHT
        level = SUSPECT if overlap.whole and is_short else NONE
    else:
        own = 0 if overlap.whole else items.own_words(item)
        is_own = own and (own & overlap.in_seeds).bit_count() >= min(items.rules.seed, own.bit_count())
        level = LEAK if overlap.whole or is_own else NONE
    if level:
        kind: MatchKind = "verbatim" if overlap.whole else "partial"
        excerpt.add_claim(item, claim_of(level, kind, (overlap.start, overlap.end)))


def _compare_nearly(items: PreparedItems, item: int, excerpt: Candidate) -> None:
    words = excerpt.document.words
    if not excerpt.leaks(item) and could_be_copy(items.targets[item].text.split(), words):
        finder = _near_finder(items, [item])
        finder.confirm(excerpt, finder.leads(b" ".join(words)).get(0, []))


# In order: claims rest on all overlaps, a leak needs no search for a near copy, and decisions come last.
DETECTORS = [
    Detector(_exact_finder, _compare_exactly),
    Detector(_template_finder, None),
    Detector(_claim_finder, _apply_limits),
    Detector(_near_finder, _compare_nearly, is_exact=False),
    Detector(_renumbered_finder, None, is_exact=False),
    Detector(_decision_finder, None),
]
