"""Benchmark items as the texts that are searched for."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from ...evidence import Item
from ...words import WORD_WEIGHT
from ...words.normaliser import length_of, normalised

RUN_LIMIT = 13  # GPT-3's rule (Brown et al. 2020)
PUBLISHED_NGRAM = 8  # PaLM's and Tulu 3's
SHORTEST_EVIDENCE = 4  # fewer words are in any corpus, unless they stand alone there

_AT_ONCE = 200
_PASSAGE_LABELS = ("Passage:", "Context:")
_SHORT_QUESTION = 300  # characters; a longer one is nearly whole without its labels
_LABELS = re.compile(r"(?i)\A\s*(?:q|question|problem):|\n\s*(?:a|answer|solution):\s*\Z")


class Rules(NamedTuple):
    ngram_size: int
    limit: float

    @property
    def seed(self) -> int:
        """A corpus scan finds every shared run of this many words."""
        return min(self.ngram_size, PUBLISHED_NGRAM)


class Target(NamedTuple):
    """A text of the item numbered `owner`, in normalised words: `passage` followed by `asked`.

    Containment is measured on the "item" target, where `asked` is the question, so that long choices or
    answers cannot dilute a leak. The choices join it only where the question is too short, or too common in
    the benchmark, to tell the item from others. `written` is `question` before it was normalised.
    """

    passage: bytes
    asked: bytes
    question: bytes
    item: Item
    length: int
    owner: int
    written: str
    role: Literal["item", "question", "wording", "answer"] = "item"

    @property
    def text(self) -> bytes:
        return self.passage + b" " + self.asked

    @property
    def passage_size(self) -> int:
        return self.passage.count(b" ") + 1 if self.passage else 0

    @property
    def family(self) -> tuple[str, str]:
        """Only texts of one kind in one benchmark have a say in what is stock wording."""
        return self.item.benchmark, self.role


def with_passage(item: Item) -> Item:
    """A prompt that labels its passage and its question has both."""
    if item.passage or not item.question.startswith(_PASSAGE_LABELS) or "\nQuestion:" not in item.question:
        return item
    passage, _, question = item.question.rpartition("\nQuestion:")
    return item._replace(passage=sys.intern(f"{passage}\nQuestion:"), question=question)


def item_targets(items: Sequence[Item], rules: Rules) -> list[Target]:
    passages = _tidy(item.passage for item in items)
    questions = _tidy(item.question for item in items)
    keys = list(zip((item.benchmark for item in items), passages, questions))
    variants = Counter(key for key, _ in set(zip(keys, (item.choices for item in items))))
    targets, passage_length = [], cache(length_of)
    for owner, (item, key) in enumerate(zip(items, keys)):
        _, passage, question = key
        asked, length = question, length_of(question)
        is_short = length < rules.ngram_size * WORD_WEIGHT
        if item.choices and (is_short or _is_stock(variants[key], length)):
            asked = _tidy(["\n".join([item.question, *item.choices])])[0]
            length = length_of(asked)
        length += passage_length(passage)
        targets.append(Target(passage, asked, question, item, length, owner, item.question))
    return targets


def further_targets(targets: Sequence[Target], rules: Rules) -> list[Target]:
    """What else gives an item away: its question alone, each of its wordings, and a long answer."""
    wanted = [(target, *entry) for target in targets for entry in _further_texts(target, rules)]
    further = []
    for (target, role, written), text in zip(wanted, _tidy(written for *_, written in wanted)):
        length = length_of(text)
        if role == "answer":
            is_wanted = length >= PUBLISHED_NGRAM * WORD_WEIGHT
        else:
            # A wording of so few words is a label, such as a language's name.
            is_wanted = text != target.text.strip() and length >= (
                3 * WORD_WEIGHT if role == "wording" else 1
            )
        if is_wanted:
            further.append(Target(b"", text, text, target.item, length, target.owner, written, role))
    return further


def _further_texts(
    target: Target, rules: Rules
) -> Iterator[tuple[Literal["question", "wording", "answer"], str]]:
    item = target.item
    bare = _LABELS.sub("", item.question) if len(item.question) < _SHORT_QUESTION else item.question
    # A question at the end of a passage is found with the passage's seeds, if it has one of its own.
    lacks_seed = target.passage and length_of(target.question) < rules.seed * WORD_WEIGHT
    if bare != item.question or target.asked != target.question or lacks_seed:
        yield "question", bare
    for wording in item.wordings:
        yield "wording", wording
    yield from (("answer", answer) for answer in item.answers if len(answer) >= PUBLISHED_NGRAM)


def _tidy(texts: Iterable[str]) -> list[bytes]:
    """Equal texts share their memory."""
    every = list(texts)
    distinct, tidied = list(dict.fromkeys(every)), dict[str, bytes]()
    for first in range(0, len(distinct), _AT_ONCE):
        some = distinct[first : first + _AT_ONCE]
        tidied.update(zip(some, map(b" ".join, map(bytes.split, normalised(some)))))
    return list(map(tidied.__getitem__, every))


def _is_stock(variants: int, length: int) -> bool:
    """Like "Which one of the following statements is true?": short, and asked with different choices."""
    return variants > 1 and length < RUN_LIMIT * WORD_WEIGHT
