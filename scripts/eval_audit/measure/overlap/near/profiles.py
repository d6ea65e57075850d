"""Each item as weighted terms. Weights come from the benchmark and a lexicon, never from the corpus."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from ....words.normaliser import normalised
from ..targets import Target
from .terms import LEAST_EVIDENCE, MANY_WORDS, QUESTION_WORDS, RAREST, is_content, surprise, terms_in

# A small benchmark says little about how common a term is, so it counts as this many items more.
_PRIOR_ITEMS = 100
_SHORTEST = 5  # terms; fewer, as a template can leave of a question, only name a topic
COPY_GROWTH = 1.5  # a copy may be this much longer than its item


def is_mostly_words(total: float, numbers: float) -> bool:
    return total > 2 * numbers


def least_shared(total: float, numbers: float, length: int) -> float:
    """The weight that any copy of an item shares with it, even with its numbers changed.

    Changed numbers can only be overlooked where there are many words to go by.
    """
    excused = 0.6 * numbers if length >= MANY_WORDS and is_mostly_words(total, numbers) else 0
    return max(0.4 * (total - numbers), LEAST_EVIDENCE - excused, LEAST_EVIDENCE / 2)


class Profile(NamedTuple):
    """`terms` are in order, function words included; `weights` has the distinct content terms."""

    terms: list[bytes]
    weights: dict[bytes, float]
    total: float
    numbers: float
    least: float
    rare: set[bytes]
    asks: bool


class Profiles:
    def __init__(self, targets: Sequence[Target], own_words: Callable[[int], int]) -> None:
        self.targets = targets
        self.own: list[list[bytes]] = []
        self._items_with: Counter[bytes] = Counter()
        for item, target in enumerate(targets):
            words, mask = target.text.split(), own_words(item)
            if mask.bit_count() < len(words):
                words = [word for word, digit in zip(words, reversed(f"{mask:b}")) if digit == "1"]
            self.own.append(terms_in(words))
        texts = iter(normalised(choice for target in targets for choice in target.item.choices))
        self._choice_texts = [list(islice(texts, len(target.item.choices))) for target in targets]
        self.choices = [[terms_in(text.split()) for text in own] for own in self._choice_texts]
        for terms in set(map(frozenset, self.own)):
            self._items_with.update(terms)
        self.weight = lru_cache(maxsize=None)(self._weight)
        self.parts = lru_cache(maxsize=2048)(self._parts)
        self.versions = lru_cache(maxsize=2048)(self._versions)

    def _weighed(self, terms: list[bytes], has_choices: bool) -> Profile:
        weights = {term: self.weight(term) for term in terms if is_content(term)}
        numbers = sum(weight for term, weight in weights.items() if term.isdigit())
        asks = has_choices or not QUESTION_WORDS.isdisjoint(terms)
        total, rare = sum(weights.values()), {term for term in weights if surprise(term) >= RAREST}
        return Profile(terms, weights, total, numbers, least_shared(total, numbers, len(terms)), rare, asks)

    def _weight(self, term: bytes) -> float:
        share = max(0, self._items_with[term] - 1) / (len(self.own) + _PRIOR_ITEMS)
        # Sums of such fractions are exact, so the order of a set cannot tip a comparison.
        return round(-64 * math.log(max(share, math.exp(-surprise(term))))) / 64

    def _versions(self, item: int) -> list[Profile]:
        """The item without its choices and with them, where each has enough in it to be recognised."""
        own, target = self.own[item], self.targets[item]
        versions = [own]
        if target.item.choices and target.asked == target.question:
            versions.append(own + [term for choice in self.choices[item] for term in choice])
        has_choices = bool(target.item.choices)
        profiles = (self._weighed(terms, has_choices) for terms in versions if len(terms) >= _SHORTEST)
        return [profile for profile in profiles if profile.total >= LEAST_EVIDENCE]

    def _parts(self, item: int) -> list[list[bytes]]:
        """The terms of the whole question, and then those of each choice."""
        return [terms_in(self.targets[item].question.split()), *self.choices[item]]

    def words(self, items: Sequence[int]) -> list[bytes]:
        """The items' distinct words. The commonest tend to come first."""
        texts = (b" ".join([self.targets[item].asked, *self._choice_texts[item]]) for item in items)
        return list(dict.fromkeys(chain.from_iterable(map(bytes.split, texts))))

    def longest_copy(self, item: int) -> int:
        """In words, with room for the choices' labels."""
        return sum(int(COPY_GROWTH * len(part)) + 3 for part in self.parts(item))
