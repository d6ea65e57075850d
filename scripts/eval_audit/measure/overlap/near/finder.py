"""Finds the few places in a text that are worth comparing closely with an item.

Most rewordings keep some three of an item's content words together, in one order or another. So every three
neighbouring content words of the text are looked up, and an item is compared where enough else of it is near.
"""

import struct
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import compress, count, islice
from operator import not_

from ....words.normaliser import BORDER, spaced
from ..comparison import NO_OVERLAP
from ..prepared import PreparedItems
from ..tally import Candidate
from .probes import Probes, word_forms
from .terms import terms_in, terms_of
from .verdict import compare

_SLICE = 16_000  # bytes whose words fit the processor's cache
_GROUP = 16  # triples asked about in one call, so that their waits for memory overlap
_BORDER_CODE = 2**30  # no triple that holds it is an item's

# An item, and where one of its triples starts, counted in the document's content words.
Lead = tuple[int, int]


class NearFinder:
    def __init__(self, items: PreparedItems, sought: Sequence[int]) -> None:
        self.items, self.profiles = items, items.profiles
        self.probes = Probes(self.profiles, sought)
        self._known = set(self.probes.requirements)
        self.codes = word_forms(self.profiles.words(sought), self.probes.codes)
        self.codes[BORDER] = _BORDER_CODE

    def leads(self, batch: bytes) -> dict[int, list[Lead]]:
        stream: list[int] = []
        text, start = spaced(batch), 0
        while start < len(text):
            end = text.find(b" ", start + _SLICE) + 1 or len(text)
            stream += filter(None, map(self.codes.get, text[start:end].split()))
            start = end
        stream.append(_BORDER_CODE)
        packed = struct.pack(f"<{len(stream)}I", *stream)
        hits, top_bytes = self._hits(packed), packed[3::4]
        leads, document, start, done = {}, 0, 0, 0
        while done < len(hits):
            end = top_bytes.index(_BORDER_CODE >> 24, start)
            own = [at - start for at in hits[done : bisect_left(hits, end, done)]]
            if own and (found := list(self._leads_in(stream[start:end], own))):
                leads[document] = found
            document, start, done = document + 1, end + 1, done + len(own)
        return leads

    def _leads_in(self, stream: list[int], hits: list[int]) -> Iterator[Lead]:
        """In one document."""
        resume: dict[int, int] = {}  # by the identity of a requirement, as an item has several
        for at in hits:
            for requirement in self.probes.requirements[sum(stream[at : at + 3])]:
                if at >= resume.get(id(requirement), 0):
                    item, reach, codes, least = requirement
                    # One look answers for the next few places too, so that time stays linear for long items.
                    step = 1 + reach // 6
                    nearby = stream[max(0, at + 3 - reach) : at + reach + step]
                    if _is_met(set(codes), least, nearby, reach, step):
                        yield item, at
                        step = reach // 2
                    resume[id(requirement)] = at + step + 1

    def _hits(self, packed: bytes) -> list[int]:
        """Where the triples start that some item has."""
        # As lanes of one integer, all the sums take two additions. In decimal, for the codes 1, 2, 3, 4:
        # 04_03_02_01 + 04_03_02 + 04_03 = 04_07_09_06, whose lowest lanes are 1 + 2 + 3 and 2 + 3 + 4.
        lanes = int.from_bytes(packed, "little")
        lanes += (lanes >> 32) + (lanes >> 64)
        sums = lanes.to_bytes(len(packed) + -len(packed) % (4 * _GROUP), "little")
        groups, known = list(struct.iter_unpack(f"<{_GROUP}I", sums)), self._known
        hits: list[int] = []
        for group in compress(count(), map(not_, map(known.isdisjoint, groups))):
            hits += compress(count(_GROUP * group), map(known.__contains__, groups[group]))
        return hits

    def surroundings(self, words: list[bytes], leads: list[Lead]) -> Iterator[tuple[int, list[bytes], range]]:
        """For each lead: its item, the terms that a copy there could span, and their words' places."""
        needed = max((at + 3 for _, at in leads), default=0)
        places = list(islice(compress(count(), map(self.codes.get, words)), needed))
        for item, at in leads:
            reach, first, last = self.profiles.longest_copy(item), places[at], places[at + 2]
            start, end = max(0, min(first, last - reach)), min(len(words), max(last, first + reach) + 1)
            yield item, terms_in(words[start:end]), range(start, end)

    def confirm(self, candidate: Candidate, leads: list[Lead]) -> None:
        words = candidate.document.words
        if not candidate.partial:
            leaked = {item for item in {item for item, _ in leads} if self.items.is_leaked(item, candidate)}
            leads = [lead for lead in leads if lead[0] not in leaked]
        for item, terms, places in self.surroundings(words, leads):
            if near := compare(self.profiles, item, terms):
                similarity, kind, (start, end) = near
                word_of = [at for at in places for _ in terms_of(words[at])]
                span = word_of[start], word_of[end - 1] + 1
                sighting = candidate.add(item, NO_OVERLAP, [span])
                sighting.near = max(sighting.near, (similarity, kind, span))


def _is_met(codes: set[int], least: float, nearby: list[int], reach: int, step: int) -> bool:
    """Whether `reach` neighbouring words hold enough. One look at them all rules out most places."""
    if sum(codes.intersection(nearby)) < least:
        return False
    starts = range(0, max(0, len(nearby) - reach) + step, step)
    return any(sum(codes.intersection(nearby[at : at + reach])) >= least for at in starts)
