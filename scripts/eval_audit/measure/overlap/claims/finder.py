"""The detector that turns a corpus's exact overlaps into leaks and suspects."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

from ..comparison import Overlap
from ..prepared import PreparedItems
from ..sightings import LEAK, SUSPECT, Candidate, Claim, Sighting, Span, claim_of
from .alignment import Alignable
from .questions import Questions

_LEAST_IN_SEEDS = 0.2  # of a text's own words; with fewer, neither a copy nor much of one is there
_ALIGNED_WORDS = 40_000


def could_be_claimed(items: PreparedItems, target: int, overlap: Overlap) -> bool:
    if overlap.whole:
        return True
    own = items.own_words(target)
    shared = (own & overlap.in_seeds).bit_count()
    return shared > 0 and shared >= min(_LEAST_IN_SEEDS * own.bit_count(), 30)


class ClaimFinder:
    """Follows the finders of overlaps, and has no leads of its own."""

    def __init__(self, items: PreparedItems) -> None:
        self.items, self.questions = items, Questions(items)
        self.alignable = items.remembering(partial(Alignable, items), _ALIGNED_WORDS)

    def leads(self, batch: bytes) -> dict[int, list[None]]:
        return {}

    def confirm(self, candidate: Candidate, leads: list[None]) -> None:
        for number, sighting in sorted(candidate.sightings.items()):
            if could_be_claimed(self.items, number, sighting.overlap):
                for claim in self._claims(candidate, number, sighting):
                    candidate.add_claim(self.items.targets[number].owner, claim)

    def _claims(self, candidate: Candidate, number: int, sighting: Sighting) -> Iterator[Claim]:
        target, spans = self.items.targets[number], sighting.spans
        if target.role == "answer" and not self.alignable(number).is_solution:
            return
        if sighting.overlap.whole:
            if target.role == "answer":
                size = target.asked.count(b" ") + 1
                whole = [
                    claim_of(LEAK, "solution", (at, at + size))
                    for at in candidate.document.places(target.asked)
                ]
            else:
                whole = list(self.questions.claims(candidate, number))
            yield from whole
            copies = [
                (at, at + target.question.count(b" ") + 1)
                for at in candidate.document.places(target.question)
            ]
            spans = outside(spans, copies, self.items.rules.seed)
        if spans and target.role != "question":
            least = SUSPECT if self.items.is_breach(number, sighting.overlap) else LEAK
            yield from (one for one in self.alignable(number).claims(candidate, spans) if one.level >= least)


def outside(spans: list[Span], copies: list[Span], least: int) -> list[Span]:
    """The spans that do not begin or end within a copy. Copies come in order."""
    starts = [start for start, _ in copies]

    def is_apart(span: Span) -> bool:
        before = bisect_left(starts, span[1]) - 1
        return before < 0 or copies[before][1] <= span[0]

    return list(filter(is_apart, spans))
