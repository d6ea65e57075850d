"""Each item as weighted terms."""

from itertools import chain
from typing import Literal, NamedTuple

from ....words.normaliser import normalised, words_of
from ..comparison import in_mask
from ..outline import parts_of
from ..prepared import PreparedItems
from ..terms import LEAST_EVIDENCE, MANY_WORDS, RAREST, counting_in, is_content, surprise, terms_in
from ..weights import Weights
from .posing import asking_terms

_SHORTEST = 5  # terms; fewer, as a template can leave of a question, only name a topic
_REMEMBERED_WORDS = 120_000
COPY_GROWTH = 1.5  # a copy may be this much longer than its item

# A stem is completed by its choices. A statement asks nothing, so its copy need not ask either.
Form = Literal["question", "stem", "statement"]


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
    rare: list[bytes]
    asked: list[bytes]  # in its sentences that ask or, if none does, in all
    known: list[bytes]  # anywhere in the item
    formula: float
    form: Form


class Profiles:
    """By target."""

    def __init__(self, items: PreparedItems) -> None:
        self.items = items
        self.parts = items.remembering(self._parts, _REMEMBERED_WORDS)
        self.versions = items.remembering(self._versions, _REMEMBERED_WORDS)

    def own(self, number: int) -> list[bytes]:
        """The terms of its own task: no passage, template, quotation, constraints or counting."""
        target = self.items.targets[number]
        words, around = target.asked.split(), parts_of(target)
        mask = (self.items.own_words(number) & ~around.matter & ~around.quoted) >> target.passage_size
        terms = terms_in(words if mask.bit_count() == len(words) else in_mask(words, mask))
        return [term for term in terms if term not in counting] if (counting := counting_in(terms)) else terms

    def _versions(self, number: int) -> list[Profile]:
        """The item without its choices and with them, where each has enough in it to be recognised."""
        own, target = self.own(number), self.items.targets[number]
        versions = [own]
        if target.item.choices and target.asked == target.question:
            versions.append(own + list(chain.from_iterable(self.parts(number)[1:])))
        asking = asking_terms(target.written)
        asked = list((asking or set(own)).intersection(own))
        form: Form = "question" if asking else "stem" if target.item.choices else "statement"
        known = list({*chain(*self.parts(number)), *terms_in(words_of("\n".join(target.item.answers)))})
        profiles = (
            _weighed(terms, self.items.weights_for(target), asked, known, form)
            for terms in versions
            if len(terms) >= _SHORTEST
        )
        return [profile for profile in profiles if profile.total >= LEAST_EVIDENCE]

    def _parts(self, number: int) -> list[list[bytes]]:
        """The terms of the whole question, and then those of each choice."""
        target = self.items.targets[number]
        choices = normalised(target.item.choices) if target.item.choices else []
        return [terms_in(text.split()) for text in (target.question, *choices)]

    def longest_copy(self, number: int) -> int:
        """In words, with room for the choices' labels."""
        return sum(int(COPY_GROWTH * len(part)) + 3 for part in self.parts(number))


def _weighed(
    terms: list[bytes], by_term: Weights, asked: list[bytes], known: list[bytes], form: Form
) -> Profile:
    weights = {term: by_term[term] for term in terms if is_content(term)}
    numbers = sum(weight for term, weight in weights.items() if term.isdigit())
    total, rare = sum(weights.values()), [term for term in weights if surprise(term) >= RAREST]
    formula = sum(term.isdigit() or (len(term) < 3 and term != b".a") for term in terms) / len(terms)
    return Profile(
        terms,
        weights,
        total,
        numbers,
        least_shared(total, numbers, len(terms)),
        rare,
        asked,
        known,
        formula,
        form,
    )
