"""Judges a question that is there word for word. The plainer it is, the more must be beside it."""

import re
from array import array
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from ....evidence import stated_answers
from ....words.document import Document, is_break
from ..comparison import NO_OVERLAP
from ..flat_table import FlatTable
from ..outline import ASKS
from ..prepared import PreparedItems
from ..sightings import LEAK, NONE, SUSPECT, Candidate, Claim, Span, claim_of
from ..targets import PUBLISHED_NGRAM, Target
from ..templates import is_widespread
from ..terms import UNMISTAKABLE
from ..weights import Weights

# Weights, as `Weights.of` gives them. A rare word weighs 7.5 and a common one 3 to 5.
_DISTINCT = 14
_SLIGHT = 8
_ANSWER_WITHIN, _LONG_PASSAGE = 40, 60  # words

_LINE_BREAK = re.compile(r"[\n\r\t]|\\[nr]").search
_SYMBOLS = re.compile(r"[-+*/^=<>()\[\]{}]").findall
_OPERATORS = re.compile(r"[-+*/^=<>]").findall

# A question that is there whole is no less an item for its benchmark's having others like it.
_weight = Weights([]).of


class _Question(NamedTuple):
    size: int
    weight: float
    asks: bool  # else it is a stem or a term, which prose has too
    is_stock: bool  # other items ask it too, with other choices or of another passage
    is_instruction: bool  # many do
    differs_by_symbols: bool  # and by nothing else, from several other items
    is_formula: bool


class Questions:
    def __init__(self, items: PreparedItems) -> None:
        self.items = items
        self._by_question = FlatTable(array("I", (crc32(target.question) for target in items.targets)))
        self.question = lru_cache(maxsize=4096)(self._question)

    def _askers(self, target: Target) -> list[Target]:
        others = map(self.items.targets.__getitem__, self._by_question.places(crc32(target.question)))
        asked = target.item.benchmark, target.question
        return [one for one in others if (one.item.benchmark, one.question) == asked and one.role != "answer"]

    def _question(self, number: int) -> _Question:
        target = self.items.targets[number]
        words, item, askers = (
            target.question.split(),
            target.item,
            self._askers(target),
        )
        settings = {(one.item.passage, frozenset(one.item.choices), one.item.wordings) for one in askers}
        symbols = {"".join(_SYMBOLS(one.written)) for one in askers}
        is_formula = _weight(list(filter(bytes.isalpha, words))) < _SLIGHT and any(map(bytes.isdigit, words))
        return _Question(
            len(words),
            _weight(words),
            len(words) > 3 and bool(ASKS.search(target.written)),
            len(settings) > 1,
            is_widespread(len(settings), self.items.benchmark_sizes[item.benchmark]),
            len(symbols) > 3,
            is_formula,
        )

    def claims(self, candidate: Candidate, number: int) -> Iterator[Claim]:
        target, question = self.items.targets[number], self.question(number)
        for start in candidate.document.places(target.question):
            span = start, start + question.size
            if question.differs_by_symbols and not _has_symbols(candidate.document, span, target, _SYMBOLS):
                continue
            level = self._level(candidate, target, question, span)
            if (
                level
                and question.is_formula
                and not _has_symbols(candidate.document, span, target, _OPERATORS)
            ):
                level = SUSPECT if question.size >= PUBLISHED_NGRAM else NONE
            if level:
                yield claim_of(level, "verbatim", span)

    def _level(self, candidate: Candidate, target: Target, question: _Question, span: Span) -> int:
        document, item, answer = candidate.document, target.item, self.items.answer(target.owner)
        beside_passage = self._passage_level(candidate, target.owner) if item.passage else NONE
        if beside_passage and (question.size > 2 or _is_apart(document, span)):
            return beside_passage
        if 0 < self.items.targets[target.owner].passage.count(b" ") < _LONG_PASSAGE:
            return SUSPECT if question.weight >= UNMISTAKABLE else NONE
        is_own = not (question.is_instruction or (question.is_stock and item.passage))
        if question.weight >= UNMISTAKABLE and is_own:
            return LEAK
        if not item.passage and answer.are_choices_beside(document.words, *span):
            return LEAK
        is_row = len(document.words) <= question.size + answer.size + 4
        answered = answer.follows(document.words, span[1], _ANSWER_WITHIN, stated_answers(candidate.row))
        if answered and is_row and is_own and question.asks:
            return LEAK
        if not _is_apart(document, span):
            return SUSPECT if question.weight >= 2 * _DISTINCT and is_own else NONE
        if answered and (is_row or _weight(target.question.split() + answered) >= _DISTINCT):
            return LEAK if not item.passage or question.weight >= _DISTINCT else SUSPECT
        return NONE if question.is_stock else _level_alone(target, question, is_row, _is_line(document, span))

    def _passage_level(self, candidate: Candidate, item: int) -> int:
        """A short passage is part of the problem, and with any change it poses another."""
        passage = self.items.targets[item].passage
        if candidate.document.find(passage) is not None:
            return LEAK
        overlap = candidate.in_templates[item][0] if item in candidate.in_templates else NO_OVERLAP
        seen = candidate.sightings[item].overlap if item in candidate.sightings else overlap
        size = passage.count(b" ") + 1
        if 2 * (seen.in_seeds & ((1 << size) - 1)).bit_count() < size:
            return NONE
        return LEAK if size >= _LONG_PASSAGE else SUSPECT


def _has_symbols(document: Document, span: Span, target: Target, symbols: Callable[[str], list[str]]) -> bool:
    """Words leave symbols out, and 2 + 3 is not 2 * 3."""
    first, last = document.span(*span)
    around = document.text[max(0, first - 20) : last + len(target.written)]
    return "".join(symbols(target.written)) in "".join(symbols(around))


def _level_alone(target: Target, question: _Question, is_row: bool, is_line: bool) -> int:
    """For a question in sentences of its own, with no answer or choices."""
    item = target.item
    if question.weight >= 2 * _DISTINCT:
        return LEAK
    if item.passage or not (question.asks or is_row):
        return NONE
    if question.weight >= _DISTINCT or (is_line and question.size >= PUBLISHED_NGRAM):
        return LEAK
    is_follow_up = target.written in item.wordings[1:]
    if is_follow_up or question.size <= 2 or not question.weight or not (is_row or is_line):
        return NONE
    return LEAK if is_row or not (item.answers or item.choices) else SUSPECT


def _is_apart(document: Document, span: Span) -> bool:
    """Whether the words are sentences of their own, and not part of a longer one."""
    return all(is_break(document.gap_before(word)) for word in span)


def _is_line(document: Document, span: Span) -> bool:
    """A label, as in "Question 3:", may stand before them."""
    starts = any(_LINE_BREAK(document.gap_before(span[0] - label)) for label in range(3))
    return starts and bool(_LINE_BREAK(document.gap_before(span[1])))
