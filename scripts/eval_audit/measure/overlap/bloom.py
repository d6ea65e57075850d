"""A Bloom filter of short windows of fingerprints, asked about a whole batch at once.

A set of MMLU's windows is far larger than the processor's cache, and each lookup waits for memory. This table
is a tenth of the size, and is read by one call.
"""

import struct
from functools import lru_cache
from itertools import combinations, cycle, islice
from operator import itemgetter

WIDEST = 5
_AT_ONCE = 2**14 - 1

_THREE_BITS = [sum(1 << bit for bit in bits) for bits in combinations(range(8), 3)]
_PATTERN_OF = bytes(islice(cycle(_THREE_BITS), 256))
_IS_ZERO = bytes([1] + [0] * 255)


@lru_cache(maxsize=32)
def _lane_mask(bits: int, lanes: int) -> int:
    return int.from_bytes(((1 << bits) - 1).to_bytes(8, "little") * lanes, "little")


class BloomFilter:
    def __init__(self, fingerprints: bytes, width: int, stride: int = 1) -> None:
        """It holds the windows that start at a multiple of `stride`."""
        self.width = width
        self.bits = min(24, max(17, (3 * len(fingerprints) // stride).bit_length()))
        table = bytearray(1 << self.bits)
        for start in range(0, len(fingerprints), _AT_ONCE * stride):
            part = fingerprints[start : start + (_AT_ONCE - 1) * stride + width]
            for slot, pattern in zip(*self._hashes(part, stride)):
                table[slot] |= pattern
        self.lacks = bytes(table.translate(bytes(range(255, -1, -1))))

    def test(self, fingerprints: bytes, stride: int) -> bytes:
        """A byte for each window that starts at a multiple of `stride`: 1 if it may be held, else 0.

        One AND asks about all windows. One that sets 00001011 is held in a slot of 00101011, which lacks
        11010100: nothing is missing. In a slot of 00000011 it is not: 00001000 is missing.
        """
        slots, patterns = self._hashes(fingerprints, stride)
        lacking = bytes(itemgetter(*slots, 0, 0)(self.lacks))
        missing = int.from_bytes(lacking, "little") & int.from_bytes(patterns, "little")
        return missing.to_bytes(len(patterns), "little").translate(_IS_ZERO)

    def _hashes(self, fingerprints: bytes, stride: int) -> tuple[tuple[int, ...], bytes]:
        """Each window's place in the table, and the three bits that it sets there.

        Windows stand 8 bytes apart, so one product hashes them all, as 12_0034 * 7 = 84_0238 does in decimal.
        """
        lanes = lanes_of(fingerprints, self.width, stride)
        count = len(lanes) // 8
        # 40 bits times 24 stay within each 64-bit lane, and the middle of the product depends on them all.
        product = int.from_bytes(lanes, "little") * 0x9E3779
        slots = (product >> 16 & _lane_mask(self.bits, 1 << count.bit_length())).to_bytes(8 * count, "little")
        patterns = product.to_bytes(8 * count, "little")[5::8].translate(_PATTERN_OF)
        return struct.unpack(f"<{count}Q", slots), patterns


def lanes_of(fingerprints: bytes, width: int, stride: int = 1) -> bytearray:
    """Each window that starts at a multiple of `stride`, filled up to 8 bytes."""
    count = max(0, (len(fingerprints) - width) // stride + 1)
    lanes = bytearray(8 * count)
    for offset in range(width):
        lanes[offset::8] = fingerprints[offset : offset + stride * count : stride]
    return lanes


def places_of(marks: bytes, wanted: bytes) -> list[int]:
    """Every place where `wanted` starts, overlapping ones too."""
    found, at = [], marks.find(wanted)
    while at >= 0:
        found.append(at)
        at = marks.find(wanted, at + 1)
    return found
