"""The exact comparison of one item with one text. Excerpts and corpora both come through here."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, compress
from typing import NamedTuple

from ...words import WORD_WEIGHT
from ...words.normaliser import weights_of
from .automaton import Automaton, Run
from .targets import PUBLISHED_NGRAM, RUN_LIMIT, Rules, Target


class ItemSizes(NamedTuple):
    """An item's distinct n-grams, the same for PUBLISHED_NGRAM, and its tokens."""

    grams: int
    published_grams: int
    tokens: int


class Overlap(NamedTuple):
    """What one document shares with one item. Sets of the item's word positions are bit masks.

    An n-gram is known by its last word, and only where the item has it for the first time.
    """

    grams: int
    published_grams: int
    in_published_grams: int
    in_seeds: int
    whole: bool
    run: int
    # The longest run: its words in the text, and how many words of the item lie before and after it.
    start: int
    end: int
    before: int
    after: int

    def joined(self, other: Overlap) -> Overlap:
        """Two parts of one document. The place kept is that of the longer run, or else this one's."""
        return Overlap(
            self.grams | other.grams,
            self.published_grams | other.published_grams,
            self.in_published_grams | other.in_published_grams,
            self.in_seeds | other.in_seeds,
            self.whole or other.whole,
            *(other if other.run > self.run else self)[5:],
        )

    def moved(self, offset: int) -> Overlap:
        return Overlap(*self[:6], self.start + offset, self.end + offset, self.before, self.after)


NO_OVERLAP = Overlap(0, 0, 0, 0, False, 0, 0, 0, 0, 0)


def mask_of(spans: Iterable[tuple[int, int]], size: int) -> int:
    """The mask of spans that come in the order of their ends. Bit 0, on the right, is the first word.

    >>> bin(mask_of([(0, 2), (4, 7)], 8))
    '0b1110011'
    """
    digits, done = bytearray(b"0" * (size + 1)), 0
    for start, end in spans:
        start = max(start, done)
        if start < end:
            digits[start:end] = b"1" * (end - start)
            done = end
    return int(digits[::-1], 2)


def in_mask(words: Iterable[bytes], mask: int) -> list[bytes]:
    return list(compress(words, map("1".__eq__, reversed(f"{mask:b}"))))


class Comparer:
    def __init__(self, target: Target, rules: Rules) -> None:
        self.rules = rules
        self.words = words = target.text.split()
        self.asked_from = len(target.passage.split())
        self.reach = [0, *accumulate(weights_of(words))]
        seeds = set(zip(*(words[offset:] for offset in range(rules.seed))))
        self.repeats_itself = len(seeds) <= len(words) - rules.seed
        self.first_grams = {size: self._first_grams(size) for size in {rules.ngram_size, PUBLISHED_NGRAM}}
        grams, published_grams = self.first_grams[rules.ngram_size], self.first_grams[PUBLISHED_NGRAM]
        self.sizes = ItemSizes(grams.bit_count(), published_grams.bit_count(), len(words))

    @cached_property
    def automaton(self) -> Automaton:
        return Automaton(self.words)

    def compare(self, text: list[bytes]) -> Overlap:
        reach, size = self.reach, len(self.words)
        # The usual leak is the whole item and no more, which needs no search.
        runs = [Run(0, size, 0)] if size and text == self.words else self.automaton.shared_runs(text)
        if not runs:
            return NO_OVERLAP
        ends, covered = {}, {}
        for words, firsts in self.first_grams.items():
            least = words * WORD_WEIGHT
            long_runs = [(start, end) for start, end, _ in runs if reach[end] - reach[start] >= least]
            covered[words] = mask_of(long_runs, size)
            gram_ends = ((self._gram_end(start, words), end) for start, end in long_runs)
            ends[words] = firsts & mask_of(gram_ends, size)
        start, end, found_at = max(runs, key=lambda run: reach[run.end] - reach[run.start])
        return Overlap(
            grams=ends[self.rules.ngram_size],
            published_grams=ends[PUBLISHED_NGRAM],
            in_published_grams=covered[PUBLISHED_NGRAM],
            in_seeds=covered[self.rules.seed],
            whole=runs[-1].start <= self.asked_from < runs[-1].end == size,
            run=(reach[end] - reach[start]) // WORD_WEIGHT,
            start=found_at,
            end=found_at + end - start,
            before=start,
            after=size - end,
        )

    def _gram_end(self, start: int, words: int) -> int:
        return bisect_left(self.reach, self.reach[start] + words * WORD_WEIGHT) - 1

    def _first_grams(self, words: int) -> int:
        """An n-gram is the shortest run of its weight that ends at a given word."""
        reach, size, first = self.reach, len(self.words), self._gram_end(0, words)
        if not self.repeats_itself:
            return mask_of([(first, size)], size)
        repeated = self.automaton.repeated
        firsts = (
            (at, at + 1)
            for at in range(first, size)
            if at + 2 - bisect_right(reach, reach[at + 1] - words * WORD_WEIGHT) > repeated[at]
        )
        return mask_of(firsts, size)


def breaches(grams: int, all_grams: int, run: int, rules: Rules) -> bool:
    """Whether a count of shared n-grams, or a run, is past the limits."""
    return bool(all_grams) and (grams / all_grams > rules.limit or run >= RUN_LIMIT)
