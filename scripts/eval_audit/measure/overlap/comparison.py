"""The exact comparison of one item with one text. Excerpts and corpora both come through here."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, compress, pairwise
from typing import NamedTuple

from ...words import WORD_WEIGHT
from ...words.normaliser import weights_of
from .automaton import Automaton, Run
from .memo import Remembered
from .targets import PUBLISHED_NGRAM, RUN_LIMIT, Rules, Target

_SHORT = 2000  # words; with more, a shift for each span would be slow
# By text, of so many bytes in all. An automaton takes a hundred times the memory of its text.
_AUTOMATA = Remembered[bytes, Automaton](lambda text: Automaton(text.split()), 100_000, len)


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
    if size < _SHORT:
        mask = 0
        for start, end in spans:
            mask |= (1 << end) - (1 << start) if start < end else 0
        return mask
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
    def __init__(self, target: Target, rules: Rules, repeats_itself: bool | None = None) -> None:
        """`repeats_itself`, whether it has some seed twice, is slow to find and may be known already."""
        self.rules, self.asked_from = rules, target.passage_size
        self.text = b" %s " % target.text.strip()
        self.size = size = self.text.count(b" ") - 1 if self.text[2:] else 0
        self.reach: Sequence[int] = range(0, (size + 1) * WORD_WEIGHT, WORD_WEIGHT)
        if target.length != size * WORD_WEIGHT:
            self.reach = [0, *accumulate(weights_of(self.text.split()))]
        if repeats_itself is None:
            words = self.text.split()
            repeats_itself = len(set(zip(*[words[at:] for at in range(rules.seed)]))) <= size - rules.seed
        self.repeats_itself = repeats_itself
        self.first_grams = {size: self._first_grams(size) for size in {rules.ngram_size, PUBLISHED_NGRAM}}
        grams, published_grams = self.first_grams[rules.ngram_size], self.first_grams[PUBLISHED_NGRAM]
        self.sizes = ItemSizes(grams.bit_count(), published_grams.bit_count(), size)

    def _runs_at(self, text: list[bytes], spans: Iterable[Sequence[int]]) -> list[Run] | None:
        """None, unless each span is plainly one run of the item. That is usual, and needs no automaton."""
        runs, seed = [], self.rules.seed
        for start, end in spans:
            # A word at an end may only have had the right fingerprint.
            while (at := self._find(text[start:end])) < 0 and end - start >= seed:
                if self._find(text[end - seed : end]) < 0:
                    end -= 1
                elif self._find(text[start : start + seed]) < 0:
                    start += 1
                else:
                    return None
            if at >= 0:
                runs.append(Run(first := self.text.count(b" ", 0, at), first + end - start, start))
        if self.repeats_itself and [run[:2] for run in runs] != [(0, self.size)]:
            return None
        runs.sort()
        return runs if all(a.start < b.start and a.end < b.end for a, b in pairwise(runs)) else None

    def _find(self, words: list[bytes]) -> int:
        return self.text.find(b" %s " % b" ".join(words))

    def compare(self, text: list[bytes], seeds: Sequence[Sequence[int]] = ()) -> Overlap:
        """`seeds`, if given, are the spans of the text that hold all its seeds of the item."""
        reach, size = self.reach, self.size
        if not seeds or (runs := self._runs_at(text, seeds)) is None:
            runs = _AUTOMATA[self.text].shared_runs(text)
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
        reach, size, first = self.reach, self.size, self._gram_end(0, words)
        if not self.repeats_itself:
            return mask_of([(first, size)], size)
        repeated = _AUTOMATA[self.text].repeated
        firsts = (
            (at, at + 1)
            for at in range(first, size)
            if at + 2 - bisect_right(reach, reach[at + 1] - words * WORD_WEIGHT) > repeated[at]
        )
        return mask_of(firsts, size)


def breaches(grams: int, all_grams: int, run: int, rules: Rules) -> bool:
    """Whether a count of shared n-grams, or a run, is past the limits."""
    return bool(all_grams) and (grams / all_grams > rules.limit or run >= RUN_LIMIT)
