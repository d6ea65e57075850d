"""The items, prepared for comparison. What only some runs need is built on first use."""

from __future__ import annotations

import re
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from ...evidence import GUID, Benchmark, Item
from ...words import WORD_WEIGHT
from ...words.document import Document
from ...words.normaliser import words_of
from .comparison import Comparer, ItemSizes, Overlap, breaches, mask_of
from .memo import Memo
from .tally import BACKGROUND, LEAK, NONE, SUSPECT, Candidate
from .targets import SHORTEST_EVIDENCE, Rules, make_targets

if TYPE_CHECKING:
    from .answers import Answer
    from .index import SeedIndex
    from .near.profiles import Profiles


_MEMO_WORDS = 2_500_000

# What some words hold: the overlaps of single items, and the templates with their offsets.
Held = tuple[dict[int, Overlap], list[tuple[bytes, int]]]


class PreparedItems:
    def __init__(self, benchmark: Benchmark, rules: Rules) -> None:
        self.rules, self.files = rules, benchmark.files
        self.targets = make_targets(benchmark.items, rules)
        self.canaries = {phrase: canary for canary in benchmark.canaries for phrase in _phrases(canary.id)}
        self._sizes: dict[int, ItemSizes] = {}
        self.held: Memo[tuple[bytes, int], Held] = Memo(_MEMO_WORDS)
        self.comparer = lru_cache(maxsize=128)(self._comparer)
        self.own_words = cache(self._own_words)
        self.answer = lru_cache(maxsize=2048)(self._answer)

    @cached_property
    def index(self) -> SeedIndex:
        from .index import SeedIndex

        return SeedIndex([target.text for target in self.targets], self.rules.seed)

    @cached_property
    def profiles(self) -> Profiles:
        from .near.profiles import Profiles

        return Profiles(self.targets, self.own_words)

    def canaries_in(self, document: Document) -> list[Item]:
        return [*{one: None for phrase, one in self.canaries.items() if document.find(phrase) is not None}]

    def sizes(self, item: int) -> ItemSizes:
        return self._sizes.get(item) or self.comparer(item).sizes

    def level(self, item: int, overlap: Overlap) -> int:
        """How much one document's overlap says about the item."""
        target, grams = self.targets[item], self.sizes(item).grams
        if not breaches(overlap.grams.bit_count(), grams, overlap.run, self.rules):
            # The limits cannot see an item shorter than an n-gram, or a question without its long passage.
            is_short = not grams and target.length >= SHORTEST_EVIDENCE * WORD_WEIGHT
            unseen = is_short or (target.passage and overlap.grams)
            return SUSPECT if overlap.whole and unseen else NONE
        if overlap.whole:
            return LEAK
        own = self.own_words(item)
        enough = min(self.rules.seed, own.bit_count())
        return LEAK if own and (own & overlap.in_seeds).bit_count() >= enough else BACKGROUND

    def is_leaked(self, item: int, candidate: Candidate) -> bool:
        return item in candidate.sightings and self.level(item, candidate.sightings[item].overlap) == LEAK

    def _own_words(self, item: int) -> int:
        """The mask of the item's words that are neither its passage nor a template."""
        target = self.targets[item]
        passage, seed = len(target.passage.split()), self.rules.seed
        size = passage + target.asked.count(b" ") + bool(target.asked)
        own = (1 << size) - (1 << passage)  # five words, of which two are the passage: 11100
        if len(self.targets) == 1:
            return own
        # Two items that differ in a few words are twins; what they share is the question itself.
        for fewest in (2, 3):
            spans = self.index.shared_spans(item, max(0, passage - seed + 1), fewest)
            rest = own & ~mask_of(spans, size) if spans else own
            if rest.bit_count() >= seed:
                break
        return rest

    def _answer(self, item: int) -> Answer:
        from .answers import Answer

        return Answer(self.targets[item].item)

    def _comparer(self, item: int) -> Comparer:
        comparer = Comparer(self.targets[item], self.rules)
        self._sizes[item] = comparer.sizes
        return comparer


def _phrases(canary: str) -> list[bytes]:
    """A canary that holds a GUID is known by that alone, with or without its hyphens."""
    guids = re.findall(GUID, canary)
    forms = [form for guid in guids for form in (guid, guid.replace("-", ""))] or [canary]
    return [b" ".join(words_of(form)) for form in forms]
