"""Judges a document that has most of a question or a solution, or a part of one."""

from collections.abc import Iterator
from difflib import Match as Block
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from ....evidence import Lines
from ....words import WORD_WEIGHT
from ....words.document import Document, is_break
from ..comparison import in_mask, mask_of
from ..outline import asking_words, parts_of
from ..prepared import PreparedItems
from ..sightings import LEAK, NONE, SUSPECT, Candidate, Claim, Span, claim_of, joined_spans
from ..targets import PUBLISHED_NGRAM
from ..terms import UNMISTAKABLE, is_content, split_terms

_SHORTEST_BLOCK = 3  # words; fewer align by chance, unless they are next to more
_WIDEST_GAP = 8  # words that a copy may add in one place, unless it goes on in another turn
_TURN = 2000  # words between two turns of a row
_NEARLY_ALL = 0.88
_WORDS_PER_CHANGE = 30
_WORTH_READING, _LONG_PART = 24, 100  # weights: the least for a suspect, and what always makes one
_SHORT_TEXT = 25  # words
_WORKED_WORDS, _CODE_WORDS = 20, 12
_NEGATIONS = frozenset((b"not", b"no", b"never", b"except"))


class Alignable:
    def __init__(self, items: PreparedItems, number: int) -> None:
        self.target = target = items.targets[number]
        self.words, self.weights = target.text.split(), items.weights_for(target)
        self.own, around = items.own_words(number), parts_of(target)
        task = self.own & ~around.matter & ~around.examples
        # A copy may leave out what surrounds the task, if the task is unmistakable without it.
        self.needed = task if self.weight(task) >= UNMISTAKABLE else self.own
        self.asking = self.needed & asking_words(target) & ~around.quoted
        self.askers_own = self.needed & ~around.matter & ~around.quoted

    def weight(self, mask: int) -> float:
        return self.weights.of(in_mask(self.words, mask))

    @cached_property
    def is_solution(self) -> bool:
        """Whether an answer is worked out, and so is no mere fact, choice or line that anyone would write."""
        target, item = self.target, self.target.item
        if (
            target.written in item.choices
            or target.written in item.passage
            or target.written in item.question
        ):
            return False
        lines = target.written.strip().count("\n") + 1
        least = _CODE_WORDS if lines > 1 or "=" in target.written else _WORKED_WORDS
        is_long = self.own.bit_count() >= _WORKED_WORDS
        return target.length >= least * WORD_WEIGHT and (
            is_long or self.weight(self.own) >= (12 if lines > 2 else 20)
        )

    @cached_property
    def _matcher(self) -> SequenceMatcher[bytes]:
        return SequenceMatcher(None, [], self.words)

    def claims(self, candidate: Candidate, seeds: list[Span]) -> Iterator[Claim]:
        """One for each copy. `seeds` are where the document shares words with the text."""
        document, size = candidate.document, len(self.words)
        is_row = not isinstance(candidate.row, Lines)
        reach = size + _TURN * is_row
        pending = [(max(0, start - reach), end + reach) for start, end in joined_spans(seeds, 2 * reach)]
        while pending:
            start, end = pending.pop()
            if not any(first < end and start < last for first, last in seeds):
                continue
            self._matcher.set_seq1(document.words[start:end])
            blocks = [block._replace(a=block.a + start) for block in self._matcher.get_matching_blocks()[:-1]]
            blocks = max(_stretches(blocks, document, is_row), key=_size, default=[])
            if not blocks or _size(blocks) < PUBLISHED_NGRAM:
                continue
            span = blocks[0].a, blocks[-1].a + blocks[-1].size
            if level := self._level(blocks, document):
                yield claim_of(level, "solution" if self.target.role == "answer" else "partial", span)
            pending += [(start, span[0]), (span[1], end)]

    def _level(self, blocks: list[Block], document: Document) -> int:
        shared = mask_of(((block.b, block.b + block.size) for block in blocks), len(self.words))
        replaced = in_mask(self.words, self._changed(blocks, document) & (self.needed | ~self.own))
        changed = [word for word in replaced if word in _NEGATIONS or is_content(split_terms(word)[0])]
        is_same = not any(word.isdigit() or word in _NEGATIONS for word in changed)
        if (
            is_same
            and _WORDS_PER_CHANGE * len(changed) <= self.needed.bit_count()
            and self._is_nearly_all(shared)
        ):
            return LEAK
        weight, whole = self.weight(self.askers_own & shared), self.weight(self.askers_own)
        if self.target.role == "answer":
            return SUSPECT if is_same and weight >= max(_LONG_PART, 0.7 * whole) else NONE
        # A short text with another word in it is the same frame about another thing.
        if len(self.words) < _SHORT_TEXT and not all(map(bytes.isdigit, changed)):
            return NONE
        return SUSPECT if weight >= max(_WORTH_READING, min(0.55 * whole, _LONG_PART)) else NONE

    def _is_nearly_all(self, shared: int) -> bool:
        kept = self.needed & shared
        share, weight = kept.bit_count() / self.needed.bit_count(), self.weight(kept)
        if weight < max(UNMISTAKABLE, 0.85 * self.weight(self.needed)):
            return False
        if self.target.role == "answer":
            return share >= 0.7  # copies drop a calculator's notes
        if len(self.words) < _SHORT_TEXT and kept.bit_count() < self.needed.bit_count() - 1:
            return False  # a reply that restates a short question has most of it
        return share >= _NEARLY_ALL and 3 * (self.asking & shared).bit_count() >= 2 * self.asking.bit_count()

    def _changed(self, blocks: list[Block], document: Document) -> int:
        """The mask of words that have others in their place, and are not just left out."""
        spans = [
            (one.b + one.size, following.b)
            for one, following in pairwise(blocks)
            if one.a + one.size < following.a
        ]
        first, last, size = blocks[0], blocks[-1], len(self.words)
        if first.b and not is_break(document.gap_before(first.a)):
            spans.insert(0, (0, first.b))
        if last.b + last.size < size and not is_break(document.gap_before(last.a + last.size)):
            spans.append((last.b + last.size, size))
        return mask_of(spans, size)


def _size(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks)


def _stretches(blocks: list[Block], document: Document, is_row: bool) -> Iterator[list[Block]]:
    """The blocks, in groups that are each one piece of text or one that goes on in later turns."""
    group: list[Block] = []
    for block in blocks:
        if group:
            last = group[-1]
            added, lost = block.a - last.a - last.size, block.b - last.b - last.size
            if added > _WIDEST_GAP + lost or block.size < _SHORTEST_BLOCK <= min(added, lost):
                if block.size < _SHORTEST_BLOCK:
                    continue
                ends = last.a + last.size, block.a
                if not (is_row and lost <= 2 and all(is_break(document.gap_before(word)) for word in ends)):
                    yield group
                    group = []
        if group or block.size >= _SHORTEST_BLOCK:
            group.append(block)
    yield group
