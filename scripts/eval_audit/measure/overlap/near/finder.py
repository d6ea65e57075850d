"""Finds the few places in a text that are worth comparing closely with an item.

Most rewordings keep some three of an item's content words together, in one order or another. So every three
neighbouring content words of the text are looked up, and an item is compared where enough else of it is near.
"""

import struct
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from itertools import chain, compress, count, repeat
from operator import not_, or_

from ....evidence import Lines
from ....words.document import Document
from ....words.normaliser import spaced
from ..prepared import PreparedItems
from ..tally import SUSPECT, Candidate, Claim, claim_of
from ..terms import is_content
from .code import CodeLikeness, CodingTasks, code_around, is_coding_task, is_rewrite
from .forms import BORDER_CODE, OTHER_CODE, word_forms
from .posing import Window
from .probes import Probes, Requirement
from .profiles import Profiles
from .verdict import compare

_SLICE = 16_000  # bytes whose words fit the processor's cache
_GROUP = 16  # triples asked about in one call, so that their waits for memory overlap

# An item, and where one of its triples starts, counted in the document's content words.
Lead = tuple[int, int]
_Test = Callable[[Requirement, list[int], int, int], bool]


class NearFinder:
    def __init__(self, items: PreparedItems, sought: Sequence[int]) -> None:
        self.items, self.profiles = items, Profiles(items)
        self._coding_tasks = cache(partial(CodingTasks, items))
        self.requirements: dict[int, tuple[Requirement, ...]] = {}
        by_benchmark = defaultdict(list)
        for number in sought:
            by_benchmark[items.targets[number].item.benchmark].append(number)
        for numbers in by_benchmark.values():
            own = Probes(self.profiles, numbers).requirements
            both = own.keys() & self.requirements.keys()
            self.requirements |= own | {key: self.requirements[key] + own[key] for key in both}
        self._known = set(self.requirements)
        self.forms = {
            benchmark: word_forms(map(items.targets.__getitem__, own))
            for benchmark, own in by_benchmark.items()
        }
        self.all_forms = reduce(or_, self.forms.values())

    def leads(self, batch: bytes) -> dict[int, list[str]]:
        """The benchmarks to look for in each document. Words of one can only add to another's leads."""
        stream: list[int] = []
        text, start = spaced(batch), 0
        while start < len(text):
            end = text.find(b" ", start + _SLICE) + 1 or len(text)
            stream += filter(None, map(self.all_forms.get, text[start:end].split(), repeat(OTHER_CODE)))
            start = end
        stream.append(BORDER_CODE)
        packed = struct.pack(f"<{len(stream)}I", *stream)
        hits, top_bytes = self._hits(packed), packed[3::4]
        leads, document, start, done = {}, 0, 0, 0
        while done < len(hits):
            end = top_bytes.index(BORDER_CODE >> 24, start)
            own = [at - start for at in hits[done : bisect_left(hits, end, done)]]
            if own and (found := list(self._leads_in(stream[start:end], own, _could_be_met))):
                leads[document] = sorted({self.items.targets[item].item.benchmark for item, _ in found})
            document, start, done = document + 1, end + 1, done + len(own)
        return leads

    def _leads_in(self, stream: list[int], hits: list[int], is_met: _Test) -> Iterator[Lead]:
        """In one document."""
        resume: dict[int, int] = {}  # by the identity of a requirement, as an item has several
        for at in hits:
            for requirement in self.requirements[sum(stream[at : at + 3])]:
                if at >= resume.get(id(requirement), 0):
                    # One look answers for the next few places too, so that time stays linear for long items.
                    step = 1 + requirement.reach // 6
                    if is_met(requirement, stream, at, step):
                        yield requirement.item, at
                        step = requirement.reach // 2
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

    def windows(self, document: Document, benchmark: str) -> Iterator[tuple[int, Window]]:
        """The leads of one benchmark, as if it were alone: each item, and where a copy could stand."""
        words = document.words
        codes = list(map(self.forms[benchmark].get, words, repeat(OTHER_CODE)))
        places, stream = list(compress(count(), codes)), [*filter(None, codes), BORDER_CODE]
        hits = self._hits(struct.pack(f"<{len(stream)}I", *stream))
        for item, at in self._leads_in(stream, [at for at in hits if at + 2 < len(places)], _is_met):
            if self.items.targets[item].item.benchmark == benchmark:
                reach, first, last = self.profiles.longest_copy(item), places[at], places[at + 2]
                start, end = max(0, min(first, last - reach)), min(len(words), max(last, first + reach) + 1)
                yield item, Window(document, start, end)

    def confirm(self, candidate: Candidate, leads: list[str]) -> None:
        for item, window in chain.from_iterable(
            self.windows(candidate.document, benchmark) for benchmark in leads
        ):
            owner = self.items.targets[item].owner
            if candidate.leaks(owner) and not isinstance(
                candidate.row, Lines
            ):  # a text may hold other copies
                continue
            if claim := compare(self.profiles, item, window) or self._as_code(item, window):
                candidate.add_claim(owner, claim)

    def code_likeness(self, number: int, window: Window) -> CodeLikeness | None:
        item = self.items.targets[number].item
        if not is_coding_task(item):
            return None
        return self._coding_tasks(item.benchmark).likeness(number, code_around(window, item))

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


def _could_be_met(requirement: Requirement, stream: list[int], at: int, step: int) -> bool:
    """Whether all the words around this place and the next few hold enough. Most places fail this."""
    _, reach, codes, least = requirement
    return sum(set(codes).intersection(stream[max(0, at + 3 - reach) : at + reach + 2 * step])) >= least


def _is_met(requirement: Requirement, stream: list[int], at: int, step: int) -> bool:
    """Whether `reach` neighbouring words do."""
    _, reach, codes, least = requirement
    starts = range(max(0, at + 3 - reach), at + 2 * step, step)
    return any(
        sum(set(codes).intersection(stream[start : min(start, at + step) + reach])) >= least
        for start in starts
    )
