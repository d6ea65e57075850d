"""A document in which something was found: its words, and the way back from them to its own text."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from .normaliser import normalised, words_of

QUOTE_LIMIT = 2000
_SENTENCE_REACH = 120
_SENTENCE_END = r"(?<=[.?!])\s+|\n\s*|(?<=[。？！])"

# Cuts fall at spaces, or else where the text is not ASCII, so that no word or markup is cut in two.
_SLICES = r"(?s).{1,400}(?:\s|\Z)|.{1,400}(?<=[\u3000-\u9fff\u0e00-\u0e7f])|\S+"
_ATOMS = r"[\u3000-\u9fff\u0e00-\u0eff\uff0c\uff1a\uff1f]|[^\s\u3000-\u9fff\u0e00-\u0eff\uff0c\uff1a\uff1f]+"


class Document:
    def __init__(self, text: str, words: list[bytes] | None = None) -> None:
        self.text, self.words = text, words_of(text) if words is None else words

    @cached_property
    def joined(self) -> bytes:
        """The words with one space before and after each, for finding a phrase."""
        return b" " + b" ".join(self.words) + b" "

    def find(self, phrase: bytes) -> int | None:
        """The first word of the first place where the document has these normalised words."""
        at = self.joined.find(b" " + phrase + b" ")
        return self.joined.count(b" ", 0, at) if at >= 0 else None

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The characters that hold words `start` to `end`."""
        return self._characters(max(start, 0))[0], self._characters(min(end, len(self.words)) - 1)[1]

    def line_of(self, character: int) -> int:
        """The number of line feeds before a character."""
        starts, _, lines = self._slices
        at = bisect_right(starts, character) - 1
        return lines[at] + self.text.count("\n", starts[at], character)

    def quote(self, start: int, end: int, whole_sentences: bool = False) -> str:
        first, last = self.span(start, end)
        if whole_sentences:
            before = re.split(_SENTENCE_END, self.text[max(0, first - _SENTENCE_REACH) : first])[-1]
            after = re.split(_SENTENCE_END, self.text[last - 1 : last + _SENTENCE_REACH])[0]
            first -= len(before) if len(before) < _SENTENCE_REACH else 0
            last += len(after) - 1 if len(after) <= _SENTENCE_REACH else 0
        quote = self.text[first : min(last, first + QUOTE_LIMIT + 1)]
        return quote if len(quote) <= QUOTE_LIMIT else quote[:QUOTE_LIMIT] + "…"

    @cached_property
    def _slices(self) -> tuple[list[int], list[int], list[int]]:
        """The characters, words and line feeds before each slice of the text."""
        slices = re.findall(_SLICES, self.text) if len(self.text) > 400 else [self.text]
        words = (len(text.split()) for text in normalised(slices))
        lines = (text.count("\n") for text in slices)
        return [0, *accumulate(map(len, slices))], [0, *accumulate(words)], [0, *accumulate(lines)]

    def _characters(self, word: int) -> tuple[int, int]:
        starts, words, _ = self._slices
        at = min(bisect_right(words, word), len(words) - 1) - 1
        piece = self.text[starts[at] : starts[at + 1]]
        atoms = list(re.finditer(r"\S+" if piece.isascii() else _ATOMS, piece))
        found = bisect_right(atoms, word - words[at], key=lambda atom: len(words_of(piece[: atom.end()])))
        start, end = atoms[found].span() if found < len(atoms) else (0, len(piece))
        return starts[at] + start, starts[at] + end
