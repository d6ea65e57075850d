"""Whether a passage poses a question, or only speaks of its subject."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ....words.document import Document, is_break
from ....words.normaliser import words_of
from ..outline import SENTENCES, asking_spans
from ..sightings import Span
from ..terms import terms_in

_SHORT_ROW = 2.0  # a row no more than this many times as long as an item can pose a stem without asking


class Passage(NamedTuple):
    """The terms of whole sentences around a match, and of those among them that ask something."""

    terms: set[bytes]
    asking: set[bytes]
    of_lines: float  # the share of their lines that those sentences fill
    is_row: bool  # the row has little else


def asking_terms(text: str) -> set[bytes]:
    asking = (text[start:end] for start, end in asking_spans(text))
    return set(terms_in(words_of("\n".join(asking))))


def passage_at(document: Document, span: Span, size: int) -> Passage:
    """`size` is the item's, in words. The sentence that follows may be the one that asks."""
    first, last = document.sentence_span(*span)
    terms = set(terms_in(words_of(document.text[first:last])))
    before = document.text[max(0, first - 1000) : first].rpartition("\n")[2]
    after = document.text[last : last + 1000].partition("\n")[0]
    of_lines = (last - first) / (last - first + len(before) + len(after) + 1)
    # The longer the item, the more of its end a rewording can have changed.
    following = SENTENCES.search(document.text, last + size, last + size + 300)
    end = following.end() if following else last + size
    is_row = len(document.words) <= _SHORT_ROW * size + 4
    return Passage(terms, asking_terms(document.text[first:end]), of_lines, is_row)


class Window:
    """The terms of some of a document's words."""

    def __init__(self, document: Document, start: int, end: int) -> None:
        self.document, self.places = document, range(start, end)

    @cached_property
    def terms(self) -> list[bytes]:
        return terms_in(self.document.words[self.places.start : self.places.stop])

    @cached_property
    def _word_of(self) -> Sequence[int]:
        if len(self.terms) == len(self.places):
            return self.places
        return [at for at in self.places for _ in terms_in([self.document.words[at]])]

    def words_of(self, terms: Span) -> Span:
        return self._word_of[terms[0]], self._word_of[terms[1] - 1] + 1

    def are_listed(self, choices: list[Span]) -> bool:
        """Whether most of these end as the entries of a list do, and not as words in prose."""
        gaps = [self.document.gap_before(self.words_of(choice)[1]) for choice in choices]
        return 2 * sum(bool(is_break(gap)) for gap in gaps) > len(gaps)
