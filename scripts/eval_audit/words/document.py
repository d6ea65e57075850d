"""A document in which something was found: its words, and the way back from them to its own text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from .normaliser import folded, normalised, spaced, words_of
lazy from .markup import TAG

QUOTE_LIMIT = 2000
_SENTENCE_REACH = 120
_SENTENCE_END = r"(?<=[.?!])\s+|\n\s*|(?<=[。？！])"

# Cuts fall at spaces, or else where the text is not ASCII, so that no word or markup is cut in two.
_SLICES = r"(?s).{1,400}(?:\s|\Z)|.{1,400}(?<=[\u3000-\u9fff\u0e00-\u0e7f])|\S+"
_ATOMS = r"[\u3000-\u9fff\u0e00-\u0eff\uff0c\uff1a\uff1f]|[^\s\u3000-\u9fff\u0e00-\u0eff\uff0c\uff1a\uff1f]+"
# Finer than an atom. An entity, an escape or a thousands separator stays with its word.
_WORD = (
    r"[\u3000-\u9fff\u0e00-\u0eff]|\\[nrt](?![a-z])"
    r"|(?:&#?\w+;|\\?[^\s!-/:-@\[-`{-~\u3000-\u9fff\u0e00-\u0eff\uff0c\uff1a\uff1f“”]"
    r"|(?<=\w)'(?=\w)|(?<=\d),(?=\d{3}))+"
)
_ENDING = re.compile(r"\A[.?!。？！]*")
# Of a gap between two words: whether a sentence or a line ends there.
is_break = re.compile(r"[^\s\w,'’-]|[\n\r\t_]| - |(?<=[\u0e00-\u0eff]) ").search
_JOINERS = re.compile(r"['’](?<=[a-z].)(?=[a-z])|,(?<=\d,)(?=\d{3}\b)")
_TRAILING = re.compile(r"(?:\\[nr]|</?\w+>|[\W_]){0,40}\Z")
_LEADING = re.compile(r"\A(?:\\[nr]|</?\w+>|[\W_])*")


class Document:
    def __init__(self, text: str, words: list[bytes] | None = None) -> None:
        self.text = text
        if words is not None:
            self.words = words

    @cached_property
    def words(self) -> list[bytes]:
        return words_of(self.text)

    @cached_property
    def joined(self) -> bytes:
        """The words with one space before and after each, for finding a phrase."""
        return b" " + b" ".join(self.words) + b" "

    def find(self, phrase: bytes) -> int | None:
        """The first word of the first place where the document has these normalised words."""
        return next(self.places(phrase), None)

    def places(self, phrase: bytes) -> Iterator[int]:
        joined, wanted, word, done = self.joined, b" " + phrase + b" ", 0, 0
        at = joined.find(wanted)
        while at >= 0:
            word, done = word + joined.count(b" ", done, at), at
            yield word
            at = joined.find(wanted, at + len(wanted) - 1)

    def gap_before(self, word: int) -> str:
        """What stands between a word and the one before it. The text's two ends count as line breaks."""
        if not 0 < word < len(self.words):
            return "\n"
        (first, end), (start, last) = self._characters(word - 1), self._characters(word)
        if first == start:
            # Both are in one stretch without spaces, as in "Q:Why" or around an escaped line break.
            marks = re.sub(r"\\[nr]|<(?:br|/?p|/?li) ?/?>", "\n", self.text[first:last])
            return "".join(re.findall(r"(?<=\w)\W+(?=\w)", marks))
        return str(
            _TRAILING.findall(self.text[first:end])[0]
            + self.text[end:start]
            + _LEADING.findall(self.text[start:last])[0]
        )

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The characters that hold words `start` to `end`."""
        return self._characters(max(start, 0))[0], self._characters(min(end, len(self.words)) - 1)[1]

    def line_of(self, character: int) -> int:
        """The number of line feeds before a character."""
        starts, _, lines = self._slices
        at = bisect_right(starts, character) - 1
        return lines[at] + self.text.count("\n", starts[at], character)

    def sentence_span(self, start: int, end: int) -> tuple[int, int]:
        """The same, widened to whole sentences unless those are very long."""
        first, last = self.span(start, end)
        before = re.split(_SENTENCE_END, self.text[max(0, first - _SENTENCE_REACH) : first])[-1]
        after = re.split(_SENTENCE_END, self.text[last - 1 : last + _SENTENCE_REACH])[0]
        first -= len(before) if len(before) < _SENTENCE_REACH else 0
        return first, last + (len(after) - 1 if len(after) <= _SENTENCE_REACH else 0)

    def quote(self, start: int, end: int, whole_sentences: bool = False) -> str:
        first, last = self.sentence_span(start, end) if whole_sentences else self.span(start, end)
        quote = self.text[first : min(last, first + QUOTE_LIMIT + 1)]
        return quote if len(quote) <= QUOTE_LIMIT else quote[:QUOTE_LIMIT] + "…"

    def exact_span(self, start: int, end: int) -> tuple[int, int]:
        """The characters of those words alone, with the marks that end their last sentence."""
        first, last = self._characters(start, _WORD)[0], self._characters(end - 1, _WORD)[1]
        return first, last + len(_ENDING.findall(self.text[last : last + 4])[0])

    @cached_property
    def _untagged(self) -> str:
        """With spaces for its tags, which a slice or an atom would cut in two."""
        if "<" not in self.text:
            return self.text
        return re.sub(TAG, lambda tag: re.sub(".", " ", tag[0]), self.text)

    @cached_property
    def _slices(self) -> tuple[list[int], list[int], list[int]]:
        """The characters, words and line feeds before each slice of the text."""
        slices = re.findall(_SLICES, self._untagged) if len(self.text) > 400 else [self._untagged]
        words = (len(text.split()) for text in normalised(slices))
        lines = (text.count("\n") for text in slices)
        return [0, *accumulate(map(len, slices))], [0, *accumulate(words)], [0, *accumulate(lines)]

    def _characters(self, word: int, pattern: str = "") -> tuple[int, int]:
        starts, words, _ = self._slices
        at = min(bisect_right(words, word), len(words) - 1) - 1
        piece = self._untagged[starts[at] : starts[at + 1]]
        if not pattern and (plain := _plain_atom(piece, word - words[at])):
            return starts[at] + plain[0], starts[at] + plain[1]
        atoms = list(re.finditer(pattern or (r"\S+" if piece.isascii() else _ATOMS), piece))
        found = bisect_right(atoms, word - words[at], key=lambda atom: len(words_of(piece[: atom.end()])))
        start, end = atoms[found].span() if found < len(atoms) else (0, len(piece))
        return starts[at] + start, starts[at] + end


def _plain_atom(piece: str, word: int) -> tuple[int, int] | None:
    """The characters between the spaces around a word, where normalising would move none. It is quicker."""
    same_length = _JOINERS.sub("0", piece)
    words = spaced(folded([same_length])) if same_length.isascii() else b""
    rest = words.split(None, word)[word:] if len(words) == len(piece) and words.isascii() else []
    if not rest:
        return None
    at = len(piece) - len(rest[0])
    before = "" if not at or piece[at - 1].isspace() else piece[:at].rsplit(None, 1)[-1]
    return at - len(before), at + len(piece[at:].split(None, 1)[0])
