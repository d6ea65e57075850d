"""The ways in which a copy is found. Each adds what it sees to a document's sightings."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from .prepared import PreparedItems
from .tally import Candidate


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


def _exact_finder(items: PreparedItems) -> Finder:
    from .exact import ExactFinder

    return ExactFinder(items)


def _template_finder(items: PreparedItems) -> Finder:
    from .exact import TemplateFinder

    return TemplateFinder(items)


def _near_finder(items: PreparedItems, only: Sequence[int] = ()) -> Finder:
    from .near.finder import NearFinder

    return NearFinder(items, only or range(len(items.targets)))


def _compare_exactly(items: PreparedItems, item: int, excerpt: Candidate) -> None:
    excerpt.add(item, items.comparer(item).compare(excerpt.document.words))


def _compare_nearly(items: PreparedItems, item: int, excerpt: Candidate) -> None:
    from .near.terms import could_be_copy

    words = excerpt.document.words
    if not items.is_leaked(item, excerpt) and could_be_copy(items.targets[item].text.split(), words):
        finder = _near_finder(items, [item])
        finder.confirm(excerpt, finder.leads(b" ".join(words)).get(0, []))


# In order: a leak needs no search for a near copy, and a template counts towards any item that was seen.
DETECTORS = [
    Detector(_exact_finder, _compare_exactly),
    Detector(_near_finder, _compare_nearly, is_exact=False),
    Detector(_template_finder, None),
]
