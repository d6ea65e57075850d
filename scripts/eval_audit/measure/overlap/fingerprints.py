"""One byte per word, computed for a whole batch of text at once.

Making a Python object for every word is what limits a scan. Here the batch becomes one huge integer, a few
operations on it hash the last two bytes of every word and mark where words end, and `translate` keeps only
the marked bytes. Equal words always get equal bytes; what matches is then checked on the words themselves.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ...words.normaliser import APOSTROPHES, BORDER, LOWER_CASE, spaced

_IN_WORD = 0x80
_CODES = 40  # a code plus twice another stays under _IN_WORD, so no sum carries into the next byte
_BORDER_CODE = 42

BORDER_FINGERPRINT = bytes([_IN_WORD | 3 * _BORDER_CODE])

_CODE_OF = bytes(
    0 if byte == 32 else _IN_WORD | (_BORDER_CODE if byte == BORDER[0] else 1 + byte * 17 % _CODES)
    for byte in LOWER_CASE
)
_UNMARKED = bytes(range(_IN_WORD))


@lru_cache(maxsize=32)
def _top_bits(size: int) -> int:
    return int.from_bytes(bytes([_IN_WORD]) * size, "little")


def fingerprints_of(data: bytes) -> bytes:
    """For folded or normalised text. By byte, in hexadecimal:

        text        a   b       c
        codes       8a  9b  00  84   the top bit is set inside a word
        word_ends   00  80  00  80   set here, and not in the next byte
        hashes      0a  2f  36  04   the rest of each code, plus twice the one before

    >>> fingerprints_of(b"ab c").hex(" ")
    'af 84'
    """
    codes = data.translate(_CODE_OF, APOSTROPHES)
    packed = int.from_bytes(codes, "little")
    in_word = packed & _top_bits(1 << len(codes).bit_length())
    word_ends = in_word ^ (in_word & (in_word >> 8))
    hashes = (packed ^ in_word) * (1 + 2 * 256)
    return (hashes | word_ends).to_bytes(len(codes) + 1, "little").translate(None, _UNMARKED)


# More than one finder asks for these of each batch.
spaced_batch = lru_cache(maxsize=1)(spaced)
batch_fingerprints = lru_cache(maxsize=1)(fingerprints_of)


def by_document[Value](
    fingerprints: bytes, found: Iterable[tuple[int, Value]]
) -> dict[int, list[tuple[int, Value]]]:
    """Places in a batch's fingerprints as words of its documents."""
    leads, document, first, done = defaultdict(list), 0, 0, 0
    for start, value in sorted(found, key=lambda lead: lead[0]):
        if borders := fingerprints.count(BORDER_FINGERPRINT, done, start):
            document, first = document + borders, fingerprints.rfind(BORDER_FINGERPRINT, done, start) + 1
        done = start
        leads[document].append((start - first, value))
    return leads
