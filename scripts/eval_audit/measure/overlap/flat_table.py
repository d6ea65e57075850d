"""A hash table of millions of whole numbers, with no Python object for each.

Objects would take ten times the memory, and each forked worker would copy the pages that it reads.
"""

from array import array
from collections.abc import Callable, Sequence
from itertools import count
from math import isqrt

_STEP = 97  # from a slot that is taken to the next


class FlatTable:
    """Finds a key's places in `keys`. `is_repeated` has a 1 at each place whose key is at another too."""

    def __init__(self, keys: Sequence[int]) -> None:
        self.key_at: Callable[[int], int] = keys.__getitem__
        primes = (
            n for n in count(2 * len(keys) + 101) if all(n % factor for factor in range(2, isqrt(n) + 1))
        )
        self.size = size = next(primes)
        # Places count from 1 in these two, so that 0 is none.
        self.slots = slots = array("I", [0]) * size
        self.earlier = earlier = array("I", [0]) * (len(keys) + 1)
        self.is_repeated = is_repeated = bytearray(len(keys))
        for place, key in enumerate(keys, 1):
            slot = key % size
            while other := slots[slot]:
                if keys[other - 1] == key:
                    earlier[place] = other
                    is_repeated[place - 1] = is_repeated[other - 1] = 1
                    break
                slot = (slot + _STEP) % size
            slots[slot] = place

    def last(self, key: int) -> int:
        """-1 if it has none."""
        slot = key % self.size
        while (place := self.slots[slot]) and self.key_at(place - 1) != key:
            slot = (slot + _STEP) % self.size
        return place - 1

    def places(self, key: int) -> list[int]:
        found, place = [], self.last(key) + 1
        while place:
            found.append(place - 1)
            place = self.earlier[place]
        return found
