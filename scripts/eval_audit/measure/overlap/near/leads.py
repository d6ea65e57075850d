"""Finds the few places in a text that are worth comparing closely with an item.

Most rewordings keep some three of an item's content words together, in one order or another. So every three
neighbouring content words of the text are looked up, and an item is compared where enough else of it is near.
"""

import struct
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, combinations_with_replacement, count

from ..bloom import BloomFilter, places_of
from ..fingerprints import spaced_batch
from ..flat_table import FlatTable
from ..memo import Remembered
from .codes import BORDER_CODE, WordCodes, code_of
from .probes import LABELS, ProbeMaker, Probes
from .profiles import Profiles

_SLICE = 16_000  # bytes whose words fit the processor's cache
_AT_ONCE = 700  # targets
_MOST_OWNERS = 12  # a triple that more in one benchmark have is a stock phrase
_REMEMBERED_TRIPLES = 20_000

# A target, and where one of its triples starts, counted in the document's content words.
Lead = tuple[int, int]


class LeadSearch:
    """An item's leads depend on no other benchmark's: a word's code is its own, and a triple is checked."""

    def __init__(self, profiles: Profiles, sought: Sequence[int]) -> None:
        targets, self.codes = profiles.items.targets, WordCodes()
        by_benchmark = defaultdict(list)
        for number in sought:
            by_benchmark[targets[number].item.benchmark].append(number)
        parts = [
            (own[at : at + _AT_ONCE], len(own))
            for own in by_benchmark.values()
            for at in range(0, len(own), _AT_ONCE)
        ]
        self.probes = probes = Probes()
        maker = ProbeMaker(profiles)
        for some in profiles.items.spread(lambda part: maker.probes_of(*part), parts):
            probes.extend(some)
        self.code_starts = array("I", accumulate(probes.sizes, initial=0))
        self.triple_starts = array("I", accumulate(probes.triple_counts, initial=0))
        numbers = dict(zip(by_benchmark, count()))
        self.benchmarks = array("I", (numbers[targets[item].item.benchmark] for item in probes.items))
        self.table = FlatTable(probes.triples)
        slices = (probes.triples[at : at + _SLICE] for at in range(0, len(probes.triples), _SLICE))
        self.filter = BloomFilter(b"".join(map(_packed, slices)), 4, 4)
        self._labels = set(map(code_of, LABELS))
        # Any table of figures has every three digits side by side.
        self._figures = set(
            map(sum, combinations_with_replacement(map(code_of, b"0 1 2 3 4 5 6 7 8 9".split()), 3))
        )
        self._requirements = Remembered(self._requirements_with, _REMEMBERED_TRIPLES)

    def _requirements_with(self, triple: int) -> tuple[int, ...]:
        places = [] if triple in self._figures else self.table.places(triple)
        numbers = [bisect_right(self.triple_starts, place) - 1 for place in reversed(places)]
        if len(numbers) <= _MOST_OWNERS:
            return tuple(numbers)
        owners = Counter(map(self.benchmarks.__getitem__, numbers))
        return tuple(number for number in numbers if owners[self.benchmarks[number]] <= _MOST_OWNERS)

    def leads(self, batch: bytes) -> dict[int, list[Lead]]:
        stream: list[int] = []
        text, start = spaced_batch(batch), 0
        while start < len(text):
            end = text.find(b" ", start + _SLICE) + 1 or len(text)
            stream += filter(None, map(self.codes.__getitem__, text[start:end].split()))
            start = end
        stream.append(BORDER_CODE)
        packed = _packed(stream)
        # As lanes of one integer, all the sums take two additions. In decimal, for the codes 1, 2, 3, 4:
        # 04_03_02_01 + 04_03_02 + 04_03 = 04_07_09_06, whose lowest lanes are 1 + 2 + 3 and 2 + 3 + 4.
        lanes = int.from_bytes(packed, "little")
        sums = (lanes + (lanes >> 32) + (lanes >> 64)).to_bytes(len(packed), "little")
        hits, top_bytes = places_of(self.filter.test(sums, 4), b"\1"), packed[3::4]
        leads, document, start, done = {}, 0, 0, 0
        while done < len(hits):
            end = top_bytes.index(BORDER_CODE >> 24, start)
            own = [at - start for at in hits[done : bisect_left(hits, end - 2, done)]]
            if own and (found := self._leads_in(stream[start:end], own)):
                leads[document] = found
            document, start, done = document + 1, end + 1, bisect_right(hits, end, done)
        return leads

    def _leads_in(self, stream: list[int], hits: list[int]) -> list[Lead]:
        """In one document."""
        leads, resume, in_document = [], dict[int, int](), set(stream).intersection
        every_code, starts, leasts = self.probes.codes, self.code_starts, self.probes.leasts
        for at in hits:
            for number in self._requirements[sum(triple := stream[at : at + 3])]:
                if at < resume.get(number, 0):
                    continue
                codes, least = in_document(every_code[starts[number] : starts[number + 1]]), leasts[number]
                if sum(codes) < least:
                    resume[number] = len(stream)
                elif codes.issuperset(triple) or (codes | self._labels).issuperset(triple):
                    # One look answers for the next few places too, so that time stays linear for long items.
                    reach = self.probes.reaches[number]
                    step = 1 + reach // 6
                    if _is_met(codes, least, reach, stream, at, step):
                        leads.append((self.probes.items[number], at))
                        step = reach // 2
                    resume[number] = at + step + 1
        return leads


def _packed(codes: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(codes)}I", *codes)


def _is_met(codes: set[int], least: float, reach: int, stream: list[int], at: int, step: int) -> bool:
    """Whether `reach` neighbouring words, around this place or the next few, hold enough."""
    first = max(0, at + 3 - reach)
    if sum(codes.intersection(stream[first : at + reach + 2 * step])) < least:
        return False
    for start in range(first, at + 2 * step, step):
        if sum(codes.intersection(stream[start : min(start, at + step) + reach])) >= least:
            return True
    return False
