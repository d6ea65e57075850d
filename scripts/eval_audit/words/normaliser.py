"""The normaliser: text in, comparable words out, with no Python-level step per word."""

import codecs
import re
from collections.abc import Iterable

from . import FOLD, WORD_WEIGHT
lazy from .folding import fold_error, weight_of
lazy from .markup import without_markup

NORMALISER = "words-2"

# Never part of UTF-8, so it can stand between documents that are normalised together.
BORDER = b"\xff\xff"
APOSTROPHES = b"'`"
LOWER_CASE = bytes(
    byte if byte > 127 else ord(chr(byte).lower() if chr(byte).isalnum() else " ") for byte in range(256)
)


# As in 1,000,000, the Indian 10,00,000 and LaTeX's 1{,}000.
_split_at_thousands = re.compile(rb",(?:(?<=\d,)|(?<=\d\{,)\})(?=(?:\d\d,){0,8}\d{3}(?!\d))").split


def _fold_stretch(error: UnicodeError) -> tuple[bytes, int]:
    """Loads the Unicode tables on first need; from then on the encoder calls them directly."""
    codecs.register_error(FOLD, fold_error)
    return fold_error(error)


codecs.register_error(FOLD, _fold_stretch)


def folded(texts: Iterable[str]) -> bytes:
    """The texts with BORDER between them, normalised but for ASCII case and punctuation."""
    data = (b" " + BORDER + b" ").join([text.encode("ascii", FOLD) for text in texts])
    if b"&" in data or b"\\" in data or b"<" in data or b"]" in data:
        data = without_markup(data)
    return b"".join([part.removesuffix(b"{") for part in _split_at_thousands(data)])


def spaced(data: bytes) -> bytes:
    """Finishes what `folded` began: only words and spaces are left."""
    return data.translate(LOWER_CASE, APOSTROPHES)


def documents(data: bytes) -> list[bytes]:
    return data.split(BORDER[:1])[::2]  # one byte is found many times faster than two


def normalised(texts: Iterable[str]) -> list[bytes]:
    """Each of one or more texts as its words, with spaces between them."""
    return documents(spaced(folded(texts)))


def words_of(text: str) -> list[bytes]:
    return spaced(folded([text])).split()


def weights_of(words: list[bytes]) -> list[int]:
    if b"".join(words).isascii():
        return [WORD_WEIGHT] * len(words)
    return list(map(weight_of, words))


def length_of(text: bytes) -> int:
    """The weight of a normalised text."""
    return len(text.split()) * WORD_WEIGHT if text.isascii() else sum(weights_of(text.split()))
