"""Benchmark items as the texts that are searched for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...evidence import Item
from ...words import WORD_WEIGHT
from ...words.normaliser import length_of, normalised

RUN_LIMIT = 13  # GPT-3's rule (Brown et al. 2020)
PUBLISHED_NGRAM = 8  # PaLM's and Tulu 3's
SHORTEST_EVIDENCE = 4  # an item of fewer words is in any corpus


class Rules(NamedTuple):
    ngram_size: int
    limit: float

    @property
    def seed(self) -> int:
        """A corpus scan finds every shared run of this many words."""
        return min(self.ngram_size, PUBLISHED_NGRAM)


class Target(NamedTuple):
    """An item in normalised words. Containment is measured on `passage` followed by `asked`.

    `asked` is the question, so that long choices or answers cannot dilute a leak. The choices join it only
    where the question is too short, or too common in the benchmark, to tell the item from others.
    """

    passage: bytes
    asked: bytes
    question: bytes
    item: Item
    length: int

    @property
    def text(self) -> bytes:
        return self.passage + b" " + self.asked


def make_targets(items: Sequence[Item], rules: Rules) -> list[Target]:
    passages = _tidy(item.passage for item in items)
    questions = _tidy(item.question for item in items)
    distinct = {(key, item.choices) for key, item in zip(zip(passages, questions), items)}
    variants = Counter(key for key, _ in distinct)
    targets = []
    for item, passage, question in zip(items, passages, questions):
        asked, length = question, length_of(question)
        is_short = length < rules.ngram_size * WORD_WEIGHT
        if item.choices and (is_short or _is_stock(variants[passage, question], length)):
            asked = _tidy(["\n".join([item.question, *item.choices])])[0]
            length = length_of(asked)
        targets.append(Target(passage, asked, question, item, length + length_of(passage)))
    return targets


def _tidy(texts: Iterable[str]) -> list[bytes]:
    return [b" ".join(text.split()) for text in normalised(texts)]


def _is_stock(variants: int, length: int) -> bool:
    """Like "Which one of the following statements is true?": short, and asked with different choices."""
    return variants > 1 and length < RUN_LIMIT * WORD_WEIGHT
