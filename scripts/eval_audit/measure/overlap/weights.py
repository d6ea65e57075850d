"""How much a term singles out an item. That comes from a lexicon and its benchmark, never the corpus."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import chain
from zlib import crc32

from .lexicon import FRAME_WORDS
from .terms import counting_in, is_content, surprise, terms_in

# A small benchmark says little about how common a term is, so it counts as this many items more.
_PRIOR_ITEMS = 100
_FRAME_WEIGHT = 1.5
FRAME_TERMS = frozenset(terms_in(FRAME_WORDS.encode().split()))


class Weights(dict[bytes, float]):
    """By term, for texts of one kind in one benchmark. A function word weighs nothing."""

    def __init__(self, texts: Iterable[list[bytes]]) -> None:
        # Wordings of one question count once, or they would make its terms look common.
        versions: dict[int, list[bytes]] = defaultdict(list)
        for terms in map(set, texts):
            versions[_signature(terms)] += terms
        self._texts = len(versions)
        counts = Counter(chain.from_iterable(map(set, versions.values())))
        self._others_with = {term: uses - 1 for term, uses in counts.items() if uses > 1}

    def __missing__(self, term: bytes) -> float:
        share = self._others_with.get(term, 0) / (self._texts + _PRIOR_ITEMS)
        most = 0 if not is_content(term) else _FRAME_WEIGHT if term in FRAME_TERMS else surprise(term)
        # Sums of such fractions are exact, so the order of a set cannot tip a comparison.
        self[term] = round(-64 * math.log(max(share, math.exp(-most)))) / 64
        return self[term]

    def of(self, words: Collection[bytes]) -> float:
        terms = terms_in(words)
        return sum(map(self.__getitem__, set(terms) - counting_in(terms) - FRAME_TERMS))


@lru_cache(maxsize=2**16)
def _rank(term: bytes) -> int:
    return (int(4 * surprise(term)) << 32) + crc32(term) if is_content(term) else 0


def _signature(terms: set[bytes]) -> int:
    """Stands for a text's four rarest terms, which its other wordings mostly have too."""
    return sum(sorted(map(_rank, terms))[-4:])
