"""Finds where a batch of text shares a seed, a run of a few words, with any item."""

import sys
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress

from ...words.normaliser import BORDER
from .bloom import WIDEST, BloomFilter, lanes_of, places_of
from .fingerprints import BORDER_FINGERPRINT, fingerprints_of
from .flat_table import FlatTable
from .memo import Remembered
from .targets import Target

# Unlike a document's, so that no seed across two items matches one across two documents.
_ITEM_BORDER = b"\xff"
_MOST_COUNTED = 254
_FARTHEST = 256  # words that are compared in one step
_AT_ONCE = 200  # texts
_REMEMBERED = 20_000


class SeedIndex:
    """Each distinct text is in it once. A passage is a text apart from its questions, which are many."""

    def __init__(self, targets: Sequence[Target], seed: int) -> None:
        self.seed, self.targets = seed, targets
        numbers: dict[bytes, int] = {}
        # Two for each target: the numbers of its passage, and of the text with all its other seeds.
        self.texts_of = array(
            "I",
            (
                numbers.setdefault(text, len(numbers))
                for target in targets
                for text in (target.passage, self._rest(target))
            ),
        )
        self.users = FlatTable(self.texts_of)
        texts, border = list(numbers), b" " + BORDER + b" "
        parts = (
            fingerprints_of(border.join(texts[at : at + _AT_ONCE])) for at in range(0, len(texts), _AT_ONCE)
        )
        self.fingerprints = BORDER_FINGERPRINT.join(parts).replace(BORDER_FINGERPRINT, _ITEM_BORDER)
        self.starts = array(
            "I", accumulate((len(own) + 1 for own in self.fingerprints.split(_ITEM_BORDER)), initial=0)
        )
        # Every seed holds a window of `width` words that starts at a multiple of `stride`, so none is lost.
        width = min(seed, WIDEST)
        self.stride = seed - width + 1
        self.windows = BloomFilter(self.fingerprints, width)
        self.seeds = FlatTable(self._keys(self.fingerprints))
        self.seeds.key_at = self._key_at  # the keys took eight times the memory of their fingerprints
        self._texts_with = Remembered(self._texts_with_key, _REMEMBERED)
        self._owners = Remembered(self._owners_of, 10 * _REMEMBERED, lambda texts: 10 + len(texts))
        self._sizes = Remembered(self._family_sizes, 10 * _REMEMBERED, lambda texts: 10 + len(texts))
        self._sizes_with = Remembered(self._sizes_with_key, _REMEMBERED)

    def _rest(self, target: Target) -> bytes:
        if not target.passage:
            return target.asked
        return b" ".join([*target.passage.rsplit(b" ", self.seed - 1)[1 - self.seed :], target.asked])

    def _keys(self, fingerprints: bytes) -> Sequence[int]:
        """One for each seed."""
        return memoryview(lanes_of(fingerprints, self.seed)).cast("Q")

    def _key_at(self, place: int) -> int:
        return _key_of(self.fingerprints[place : place + self.seed])

    def stretches(self, fingerprints: bytes) -> Iterator[tuple[int, int]]:
        """Each longest span of fingerprints in which every seed may be an item's."""
        seed, stride = self.seed, self.stride
        # Around each probe that hits, a seed needs `stride` windows in a row.
        size = seed + stride - 1
        padded = _ITEM_BORDER * (stride - 1) + fingerprints + _ITEM_BORDER * size
        hits = places_of(self.windows.test(fingerprints, stride), b"\1")
        around = b"".join([padded[hit * stride : hit * stride + size] for hit in hits])
        likely = (divmod(at, size) for at in places_of(self.windows.test(around, 1), b"\1" * stride))
        start = end = 0  # of the seeds found in a row
        for at in [(hits[hit] - 1) * stride + 1 + offset for hit, offset in likely if offset < stride]:
            if at < end or len(wanted := fingerprints[at : at + seed]) < seed:
                continue
            if (place := self.seeds.last(_key_of(wanted))) >= 0:
                if at > end > start:
                    yield start, end + seed - 1
                start, end = at if at > end else start, at + self._followed(fingerprints, at, place)
        if end > start:
            yield start, end + seed - 1

    def owners(self, fingerprints: bytes) -> list[tuple[int, int, frozenset[int]]]:
        """Spans of a stretch's seeds, with the targets that may have them. None that has one is missing."""
        seeds, keys, at = self.seeds, self._keys(fingerprints), 0
        groups: list[tuple[int, int, frozenset[int]]] = []
        while at < len(keys):
            place, size = seeds.last(keys[at]), 1
            if seeds.is_repeated[place]:
                texts = self._texts_with[keys[at]]
            else:
                texts, size = (self._text_at(place),), self._followed(fingerprints, at, place)
                size = (seeds.is_repeated[place : place + size] + b"\1").find(1)
            owners = self._owners[texts]
            groups.append((groups.pop()[0] if groups and groups[-1][2] is owners else at, at + size, owners))
            at += size
        return groups

    def _followed(self, fingerprints: bytes, at: int, place: int) -> int:
        """How many seeds in a row the text has from `at` on as the index has them from `place`."""
        own = fingerprints[at : at + _FARTHEST]
        known = self.fingerprints[place : place + len(own)].ljust(len(own), _ITEM_BORDER)
        differing = int.from_bytes(own, "big") ^ int.from_bytes(known, "big")
        return len(own) - (differing.bit_length() + 7) // 8 - self.seed + 1

    def sharing(self, number: int) -> bytearray:
        """For each seed after the target's passage, how many texts of its family have it."""
        target, text = self.targets[number], self.texts_of[2 * number + 1]
        end = self.starts[text + 1] - self.seed
        start = self.starts[text] + min(self.seed - 1, target.passage.count(b" ") + bool(target.passage))
        if end <= start:
            return bytearray()
        family, repeats = target.family, self.seeds.is_repeated[start:end]
        alone = self._sizes[(text,)][family] if self.users.is_repeated[2 * number + 1] else 1
        counts = bytearray([alone]) * (end - start)
        if 1 in repeats:
            for at, key in compress(
                enumerate(self._keys(self.fingerprints[start : end + self.seed - 1])), repeats
            ):
                counts[at] = self._sizes_with[key][family]
        return counts

    def _texts_with_key(self, key: int) -> tuple[int, ...]:
        return tuple(dict.fromkeys(map(self._text_at, self.seeds.places(key))))

    def _sizes_with_key(self, key: int) -> dict[tuple[str, str], int]:
        return self._sizes[self._texts_with_key(key)]

    def _owners_of(self, texts: tuple[int, ...]) -> frozenset[int]:
        return frozenset(place // 2 for text in texts for place in self.users.places(text))

    def _family_sizes(self, texts: tuple[int, ...]) -> dict[tuple[str, str], int]:
        families = defaultdict(list)
        for target in map(self.targets.__getitem__, self._owners_of(texts)):
            families[target.family].append(target)
        return {family: _distinct(own) if own[1:] else 1 for family, own in families.items()}

    def _text_at(self, place: int) -> int:
        return bisect_right(self.starts, place) - 1


def _key_of(seed: bytes) -> int:
    return int.from_bytes(seed.ljust(8, b"\0"), sys.byteorder)


def _distinct(targets: list[Target]) -> int:
    """Texts that each hold the shortest whole are one question in several wrappings."""
    texts = {target.text for target in targets}
    shortest = min(texts, key=len)
    return 1 if all(shortest in text for text in texts) else min(len(texts), _MOST_COUNTED)
