"""Finds the characters that cleaning cuts out of running text."""

from collections.abc import Iterator

from .prepared import PreparedItems
from .recorder import Recorder
from .sightings import BACKGROUND, CANARY, Candidate, Span

# The first and last character, the item or CANARY, and the kind of match.
Located = tuple[int, int, int, str]


class Locator(Recorder):
    def __init__(self, items: PreparedItems, removing: int) -> None:
        super().__init__(items, removing)
        self.found: list[Located] = []

    def record(self, candidate: Candidate) -> None:
        for span, item, kind in self._spans(candidate):
            self.found.append((*candidate.document.exact_span(*span), item, kind))

    def _spans(self, candidate: Candidate) -> Iterator[tuple[Span, int, str]]:
        yield from ((span, CANARY, "canary") for span in candidate.canaries)
        for item, sighting in candidate.sightings.items():
            for level, _, _, kind, (start, end) in sighting.claims:
                if level >= self.removing:
                    answer, words = self.items.answer(item), candidate.document.words
                    yield (start, end if kind == "solution" else answer.end_after(words, end)), item, kind
            is_breach = item < self.items.count and self.items.is_breach(item, sighting.overlap)
            if self.removing == BACKGROUND and is_breach and not sighting.claims:
                yield from ((span, item, "background") for span in sighting.spans)
