"""Finds where a batch of text shares a seed, a run of a few words, with any item."""

import struct
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, compress
from operator import ne

from ...words.normaliser import BORDER
from .bloom import WIDEST, BloomFilter, places_of
from .fingerprints import BORDER_FINGERPRINT, fingerprints_of
from .targets import Target

# Unlike a document's, so that no seed across two items matches one across two documents.
_ITEM_BORDER = b"\xff"
_UNCOUNTED = 255


class SeedIndex:
    def __init__(self, targets: Sequence[Target], seed: int) -> None:
        self.seed, self.targets = seed, targets
        self.texts = texts = [target.text for target in targets]
        joined = fingerprints_of((b" " + BORDER + b" ").join(texts))
        self.fingerprints = joined.replace(BORDER_FINGERPRINT, _ITEM_BORDER)
        self.starts = [0]
        for fingerprints in self.fingerprints.split(_ITEM_BORDER):
            self.starts.append(self.starts[-1] + len(fingerprints) + 1)
        # Every seed holds a window of `width` words that starts at a multiple of `stride`, so none is lost.
        width = min(seed, WIDEST)
        self.stride = seed - width + 1
        self.windows = BloomFilter(self.fingerprints, width)
        self.first: dict[bytes, int] = {}
        self.others: dict[bytes, list[int]] = {}
        for offset in range(seed):
            places = range(offset, len(self.fingerprints) - seed + 1, seed)
            unpack = struct.Struct(f"{seed}s" * len(places)).unpack_from
            seeds = unpack(self.fingerprints, offset) if places else ()
            repeats = map(ne, map(self.first.setdefault, seeds, places), places)
            for fingerprints, place in compress(zip(seeds, places), repeats):
                self.others.setdefault(fingerprints, []).append(place)
        self._owners = lru_cache(maxsize=4096)(self._owners_by_words)
        self._family_sizes = lru_cache(maxsize=64)(self._sizes_among)
        self._words = lru_cache(maxsize=1024)(lambda item: self.texts[item].split())

    def stretches(self, fingerprints: bytes) -> Iterator[tuple[int, int]]:
        """Each longest span of fingerprints in which every seed may be an item's."""
        seed, stride, known = self.seed, self.stride, self.first
        # Around each probe that hits, a seed needs `stride` windows in a row.
        size = seed + stride - 1
        padded = _ITEM_BORDER * (stride - 1) + fingerprints + _ITEM_BORDER * size
        hits = places_of(self.windows.test(fingerprints, stride), b"\1")
        around = b"".join([padded[hit * stride : hit * stride + size] for hit in hits])
        likely = (divmod(at, size) for at in places_of(self.windows.test(around, 1), b"\1" * stride))
        starts = ((hits[hit] - 1) * stride + 1 + offset for hit, offset in likely if offset < stride)
        places = [at for at in starts if at >= 0 and fingerprints[at : at + seed] in known]
        start = last = -2
        for at in places:
            if at != last + 1:
                if start >= 0:
                    yield start, last + seed
                start = at
            last = at
        if start >= 0:
            yield start, last + seed

    def owners(self, words: list[bytes], fingerprints: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
        """Offsets of a stretch's seeds and the items that may have them. Every shared seed is among them."""
        seed, start, end = self.seed, 0, 0
        for at in range(len(words) - seed + 1):
            key = fingerprints[at : at + seed]
            if key in self.others:
                yield at, self._owners(key).get(b" ".join(words[at : at + seed]), ())
            elif not start <= self.first[key] < end:
                item = self._item_at(self.first[key])
                start, end = self.starts[item : item + 2]
                yield at, (item,)

    def sharing(self, target: int) -> bytearray:
        """For each of the target's seeds, how many texts of its family have it; 0 or 1 if no other does."""
        start, counts = self.starts[target], self._text_counts
        at, last = start, max(start, self.starts[target + 1] - self.seed)
        while (at := counts.find(_UNCOUNTED, at, last)) >= 0:
            for places in self._by_words(self.fingerprints[at : at + self.seed]).values():
                for place, size in zip(places, self._family_sizes(tuple(places.values()))):
                    counts[place] = size
        return counts[start:last]

    def _sizes_among(self, owners: tuple[int, ...]) -> list[int]:
        """For each owner of a seed, how many of its family have it."""
        families = defaultdict(set)
        for owner in owners:
            families[self.targets[owner].family].add(self.texts[owner])
        sizes = {family: _distinct(texts) for family, texts in families.items()}
        return [sizes[self.targets[owner].family] for owner in owners]

    @cached_property
    def _text_counts(self) -> bytearray:
        """By place; 0 where no other seed has the same fingerprints."""
        counts = bytearray(len(self.fingerprints))
        for place in chain(map(self.first.__getitem__, self.others), *self.others.values()):
            counts[place] = _UNCOUNTED
        return counts

    def _owners_by_words(self, fingerprints: bytes) -> dict[bytes, tuple[int, ...]]:
        by_words = self._by_words(fingerprints).items()
        return {words: tuple(dict.fromkeys(places.values())) for words, places in by_words}

    def _by_words(self, fingerprints: bytes) -> dict[bytes, dict[int, int]]:
        """Tells apart the seeds that have the same fingerprints: for each wording, the item at each place."""
        by_words: dict[bytes, dict[int, int]] = {}
        for place in sorted([self.first[fingerprints], *self.others[fingerprints]]):
            item = self._item_at(place)
            at = place - self.starts[item]
            by_words.setdefault(b" ".join(self._words(item)[at : at + self.seed]), {})[place] = item
        return by_words

    def _item_at(self, place: int) -> int:
        return bisect_right(self.starts, place) - 1


def _distinct(texts: set[bytes]) -> int:
    """Texts that each hold the shortest whole are one question in several wrappings."""
    shortest = min(texts, key=len)
    return 1 if all(shortest in text for text in texts) else min(len(texts), _UNCOUNTED - 1)
