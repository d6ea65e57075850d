"""The detector of near copies: it compares each lead with its item."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import compress, count, islice

from ....words.document import Document
from ..prepared import PreparedItems
from ..sightings import SUSPECT, Candidate, Claim, claim_of
from ..terms import is_content
from .code import (
    CodeLikeness,
    CodingTasks,
    code_around,
    code_in,
    has_code,
    is_code,
    is_coding_task,
    is_rewrite,
)
from .leads import Lead, LeadSearch
from .posing import Window
from .profiles import Profiles
from .verdict import compare


class NearFinder:
    def __init__(self, items: PreparedItems, sought: Sequence[int]) -> None:
        self.items, self.profiles = items, Profiles(items)
        self.search = LeadSearch(self.profiles, sought)
        self._coding_tasks = cache(partial(CodingTasks, items))

    def leads(self, batch: bytes) -> dict[int, list[Lead]]:
        return self.search.leads(batch)

    def windows(self, document: Document, leads: list[Lead]) -> Iterator[tuple[int, Window]]:
        """Each lead's target, and where a copy could stand."""
        words = document.words
        content = compress(count(), map(self.search.codes.__getitem__, words))
        places = list(islice(content, leads[-1][1] + 3)) if leads else []
        for item, at in leads:
            reach, first, last = self.profiles.longest_copy(item), places[at], places[at + 2]
            start, end = max(0, min(first, last - reach)), min(len(words), max(last, first + reach) + 1)
            yield item, Window(document, start, end)

    def confirm(self, candidate: Candidate, leads: list[Lead]) -> None:
        open_leads = [lead for lead in leads if not candidate.is_settled(self.items.targets[lead[0]].owner)]
        for item, window in self.windows(candidate.document, open_leads):
            if claim := compare(self.profiles, item, window) or self._as_code(item, window):
                candidate.add_claim(self.items.targets[item].owner, claim)

    def code_likeness(self, number: int, window: Window, thorough: bool = False) -> CodeLikeness | None:
        item = self.items.targets[number].item
        if not (is_coding_task(item) and has_code(window.document)):
            return None
        coding = self._coding_tasks(item.benchmark)
        if number not in coding.tasks or not (thorough or coding.could_be_in(number, window.document)):
            return None
        text = code_around(window, item)
        return coding.likeness(number, code_in(text, text)) if is_code(text) else None

    def _as_code(self, item: int, window: Window) -> Claim | None:
        if not ((found := self.code_likeness(item, window)) and is_rewrite(found)):
            return None
        own = set(filter(is_content, self.profiles.parts(item)[0]))
        shared = [at for at, term in enumerate(window.terms) if term in own] or [0]
        return claim_of(
            SUSPECT,
            "reworded",
            window.words_of((shared[0], shared[-1] + 1)),
            max(0.01, round(found.share, 4)),
        )
