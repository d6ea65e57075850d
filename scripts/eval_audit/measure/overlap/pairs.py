"""The name of a pair of an item and a passage. It gives neither away, yet a scan can find the passage.

In hexadecimal: a hash of the item, a hash of both, the passage's first fingerprints, and its length in words.
"""

import re
from hashlib import sha256
from typing import NamedTuple

from ...words.normaliser import normalised
from .fingerprints import fingerprints_of
from .targets import Target

ANCHOR = 8  # words
_LONGEST = 0xFFFF
_PAIR = re.compile("([0-9a-f]{12})[0-9a-f]{20}([0-9a-f]{16})([0-9a-f]{4})").fullmatch


class PairParts(NamedTuple):
    item: str
    anchor: bytes
    size: int


def item_hash(target: Target) -> str:
    choices = sorted(b" ".join(text.split()) for text in normalised(target.item.choices))
    return sha256(b"\n".join([target.passage, target.question, *choices])).hexdigest()[:12]


def pair_of(item: str, words: list[bytes]) -> str:
    """`item` is its hash."""
    words = words[:_LONGEST]
    both = sha256(b" ".join([item.encode(), *words])).hexdigest()[:20]
    anchor = fingerprints_of(b" ".join(words[:ANCHOR])).ljust(ANCHOR, b"\0")
    return f"{item}{both}{anchor.hex()}{len(words):04x}"


def parts_of_pair(pair: str) -> PairParts | None:
    if not (found := _PAIR(pair)) or not (size := int(found[3], 16)):
        return None
    return PairParts(found[1], bytes.fromhex(found[2])[:size], size)
