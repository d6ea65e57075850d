"""Terms as numbers. A code is a term's weight, with a hash in the low digits, and 0 for a function word.

So a sum of three both names a triple, in any order, and weighs it; and it fits Python's fastest integers.
Were UNIT 1000, weights of 2, 3 and 7 might have the codes 2017, 3101 and 7042, and their triple 12160.
"""

from itertools import islice
from zlib import crc32

from ....words.normaliser import BORDER
from ..terms import RAREST, is_content, split_terms, surprise

UNIT = 2**25  # of weight
HASHES = UNIT // 8
BORDER_CODE = 2**30  # no triple that holds it is an item's
_MOST_WORDS, _FIRST_WORDS = 120_000, 40_000


def code_of(term: bytes) -> int:
    if not is_content(term):
        return 0
    weight = surprise.__wrapped__(term)  # codes are remembered already
    # Most terms have the top weight, so those need the most room to differ.
    room = 2 * UNIT if weight >= RAREST else HASHES
    return int(weight * UNIT) + (crc32(term) * 0x9E3779B1 >> 20) % room + 1


class WordCodes(dict[bytes, int]):
    """That of each word's first term. When full, it keeps the words met first, which are the commonest."""

    def __missing__(self, word: bytes) -> int:
        if len(self) >= _MOST_WORDS:
            first = list(islice(self.items(), _FIRST_WORDS))
            self.clear()
            self.update(first)
        code = self[word] = BORDER_CODE if word == BORDER else code_of(split_terms(word)[0])
        return code
