"""Turns the stretches that the index finds in a document into each item's exact overlap with it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ...words.normaliser import WORD
from .comparison import Comparer, Overlap, Sizes, breaches, mask_of
from .targets import SHORTEST_EVIDENCE, Rules, Target

if TYPE_CHECKING:
    from .index import SeedIndex


# A seed that more items than this share is a template's. Comparing all of them with every row that holds
# the template would take items times rows, so those results are remembered by the template's words.
_CROWD = 8
_MEMO_WORDS = 2_500_000
_OVERLAP_WORDS = 60  # a remembered overlap takes about as much memory as this many words

NONE, BACKGROUND, SUSPECT, LEAK = range(4)

Overlaps = dict[int, Overlap]


class Stretch(NamedTuple):
    """What a stretch holds: the overlaps of single items, and the parts that a crowd shares, with offsets."""

    own: Overlaps
    crowded: list[tuple[bytes, int]]


class ExactSearch:
    def __init__(self, targets: Sequence[Target], rules: Rules) -> None:
        self.targets, self.rules = targets, rules
        self._sizes: dict[int, Sizes] = {}
        self.comparer = lru_cache(maxsize=128)(self._comparer)
        self.own_words = lru_cache(maxsize=None)(self._own_words)
        self._stretches: dict[bytes, Stretch] = {}
        self._crowds: dict[bytes, Overlaps] = {}
        self._remembered = 0

    @cached_property
    def index(self) -> SeedIndex:
        from .index import SeedIndex

        return SeedIndex(self.targets, self.rules.seed)

    def stretch(self, words: list[bytes], prints: bytes) -> Stretch:
        key = b" ".join(words)
        if key not in self._stretches:
            seed = self.rules.seed
            own: set[int] = set()
            crowded: list[list[int]] = []
            for at, owners in self.index.owners(words, prints):
                if len(owners) <= _CROWD:
                    own.update(owners)
                elif crowded and crowded[-1][1] == at + seed - 1:
                    crowded[-1][1] += 1
                else:
                    crowded.append([at, at + seed])
            parts = [(b" ".join(words[start:end]), start) for start, end in crowded]
            self._make_room(len(words) + _OVERLAP_WORDS * len(own))
            self._stretches[key] = Stretch(self._compare(own, words), parts)
        return self._stretches[key]

    def crowd(self, part: bytes) -> Overlaps:
        if part not in self._crowds:
            from .fingerprints import fingerprints

            words = part.split()
            items = {item for _, owners in self.index.owners(words, fingerprints(part)) for item in owners}
            self._make_room(len(words) + _OVERLAP_WORDS * len(items))
            self._crowds[part] = self._compare(items, words)
        return self._crowds[part]

    def sizes(self, item: int) -> Sizes:
        return self._sizes.get(item) or self.comparer(item).sizes

    def level(self, item: int, overlap: Overlap) -> int:
        """How much one document's overlap says about the item."""
        target, grams = self.targets[item], self.sizes(item).grams
        if not breaches(overlap.grams.bit_count(), grams, overlap.run, self.rules):
            # The limits cannot see an item shorter than an n-gram, or a question without its long passage.
            unseen = (target.passage and overlap.grams) or (
                not grams and target.length >= SHORTEST_EVIDENCE * WORD
            )
            return SUSPECT if overlap.whole and unseen else NONE
        if overlap.whole:
            return LEAK
        own = self.own_words(item)
        enough = min(self.rules.seed, own.bit_count())
        return LEAK if own and (own & overlap.in_seeds).bit_count() >= enough else BACKGROUND

    def _own_words(self, item: int) -> int:
        """The mask of the item's words that are neither its passage nor a template."""
        target = self.targets[item]
        passage, seed = len(target.passage.split()), self.rules.seed
        size = passage + target.asked.count(b" ") + bool(target.asked)
        own = (1 << size) - (1 << passage)
        if len(self.targets) == 1:
            return own
        # Two items that differ in a few words are twins; what they share is the question itself.
        for fewest in (2, 3):
            spans = self.index.shared_spans(item, max(0, passage - seed + 1), fewest)
            rest = own & ~mask_of(spans, size) if spans else own
            if rest.bit_count() >= seed:
                break
        return rest

    def _comparer(self, item: int) -> Comparer:
        comparer = Comparer(self.targets[item], self.rules)
        self._sizes[item] = comparer.sizes
        return comparer

    def _compare(self, items: Iterable[int], words: list[bytes]) -> Overlaps:
        compared = ((item, self.comparer(item).compare(words)) for item in sorted(items))
        return {item: overlap for item, overlap in compared if overlap.in_seeds}

    def _make_room(self, words: int) -> None:
        self._remembered += words
        if self._remembered > _MEMO_WORDS:
            self._stretches.clear()
            self._crowds.clear()
            self._remembered = words
