"""The triples of content words that stand near each other in an item."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, combinations
from operator import add
from typing import NamedTuple

from ..memo import Remembered
from ..terms import LEAST_EVIDENCE
from .codes import HASHES, UNIT, code_of
from .profiles import Profiles, least_shared

# Where a triple's second and third words stand after its first, in the item. The closest come first.
_SPREADS = ((1, 3), (2, 3), (2, 4), (1, 4), (3, 4), (2, 5), (3, 5), (1, 5), (4, 5))
# A large benchmark gets fewer triples for each item, to bound memory and time.
_TRIPLES_IN_ALL = 350_000
_FEWEST_TRIPLES, _MOST_TRIPLES = 20, 300
_LONG_TEXT = 60  # content words; past this and the budget, the heavier half of the closest triples will do
_LIGHTEST_TRIPLE = 6 * UNIT  # a triple that weighs less is in too much text
_REMEMBERED_TERMS = 100_000
_STANDS_ALONE = 22 * UNIT  # a question that weighs less is looked for with its choices
# A text on the topic shares a weight of about this much anyway, so a copy must share its part on top of it.
_USUAL_BASE = 9
_CHOICES_ALONE = 16 * UNIT
# Of choices: 2 always stands between two of them. Letters are function words, and drop out.
LABELS = (b"2", b"1", b"3", b"4")


class Requirement(NamedTuple):
    """Within `reach` content words of a triple, those of `codes` that are present must sum to `least`."""

    item: int
    reach: int
    codes: Collection[int]
    least: float


class Probes:
    """Requirements and their triples, in flat arrays. `sizes` and `triple_counts` say how many each has."""

    def __init__(self) -> None:
        self.items, self.reaches, self.leasts = array("I"), array("I"), array("d")
        self.codes, self.sizes = array("I"), array("I")
        self.triples, self.triple_counts = array("I"), array("I")

    def add(self, requirement: Requirement, triples: Collection[int]) -> None:
        self.items.append(requirement.item)
        self.reaches.append(requirement.reach)
        self.leasts.append(requirement.least)
        self.codes.extend(requirement.codes)
        self.sizes.append(len(requirement.codes))
        self.triples.extend(triples)
        self.triple_counts.append(len(triples))

    def extend(self, other: Probes) -> None:
        for name, values in vars(other).items():
            getattr(self, name).extend(values)


def _triples(codes: list[int], second: int = 1, third: int = 2) -> Iterator[int]:
    return map(add, map(add, codes, codes[second:]), codes[third:])


class ProbeMaker:
    def __init__(self, profiles: Profiles) -> None:
        self.profiles, self.codes = profiles, Remembered(code_of, _REMEMBERED_TERMS)
        self._labels = self._encode(LABELS)
        self._each = _MOST_TRIPLES

    def probes_of(self, targets: Sequence[int], among: int) -> Probes:
        """For some of the targets of a benchmark that has so many."""
        probes, self._each = Probes(), min(_MOST_TRIPLES, max(_FEWEST_TRIPLES, _TRIPLES_IN_ALL // among))
        for requirement, triples in chain.from_iterable(map(self._probes, targets)):
            probes.add(requirement, triples)
        return probes

    def _encode(self, terms: Iterable[bytes]) -> list[int]:
        return list(filter(None, map(self.codes.__getitem__, terms)))

    def _probes(self, item: int) -> Iterator[tuple[Requirement, set[int]]]:
        """For the question, for a slight question with its choices, and for distinctive choices alone."""
        target, own = self.profiles.items.targets[item], self.profiles.own(item)
        parts = self.profiles.parts(item)
        choices = list(filter(None, map(self._encode, parts[1:])))
        question, listed = self._encode(own), list(chain.from_iterable(choices))
        weight, with_choices = sum(set(question)), target.asked != target.question
        if weight >= LEAST_EVIDENCE * UNIT and not with_choices:
            yield self._requirement(item, question, own, 1), self._spread(question, question)
        if choices and (with_choices or weight < _STANDS_ALONE):
            question = self._encode(parts[0])
            if sum({*question, *listed}) >= LEAST_EVIDENCE * UNIT / 2:
                keys = self._spread(question + listed, question)
                keys.update(self._in_any_order(choices, question) if len(question) < 3 else ())
                yield self._requirement(item, question + listed, [*chain(*parts)], 0.7), keys
        if sum(wanted := set(listed)) >= _CHOICES_ALONE:
            all_there = Requirement(item, len(listed) + 6, wanted, sum(wanted))
            yield all_there, set(self._in_any_order(choices, []))

    def _requirement(self, item: int, codes: list[int], terms: list[bytes], share: float) -> Requirement:
        """`share` of the whole weight is always enough."""
        distinct = set(codes)
        total, numbers = sum(distinct) / UNIT, sum(set(self._encode(filter(bytes.isdigit, terms)))) / UNIT
        least = least_shared(total - len(distinct) * HASHES / UNIT, numbers, len(terms))
        least = max(least, min(_USUAL_BASE + 0.3 * (total - numbers) + 0.1 * numbers, 0.8 * total))
        return Requirement(item, len(codes) * 5 // 4 + 4, distinct, min(least, share * total) * UNIT)

    def _spread(self, codes: list[int], question: list[int]) -> set[int]:
        """Triples from all over a text, with one at least that a list of choices cannot upset."""
        if len(codes) > max(_LONG_TEXT, self._each):
            return set(sorted(_triples(codes))[len(codes) // 2 :])
        keys = set(_triples(codes))
        for spread in _SPREADS:
            if len(keys) >= self._each:
                break
            keys.update(_triples(codes, *spread))
        if keys and min(keys) < _LIGHTEST_TRIPLE:
            keys = {key for key in keys if key >= _LIGHTEST_TRIPLE}
            keys.update(sorted(_triples(question))[-2 - len(question) // 4 :])
        return keys

    def _in_any_order(self, choices: list[list[int]], question: list[int]) -> Iterator[int]:
        """Triples of which a list of the choices holds one, whatever their order and labels."""
        choices = sorted(choices, key=len, reverse=True)[:6]
        for choice in choices[:2]:
            if len(choice) > 2:
                yield max(_triples(choice))
            elif len(choice) == 2:
                neighbours = {other[end] for other in choices if other is not choice for end in (0, -1)}
                yield from (sum(choice) + code for code in chain(neighbours, self._labels))
            else:
                singles = [other[0] for other in choices if len(other) == 1]
                yield from map(sum, combinations([*singles, self._labels[0], *question[-1:]], 3))
                return
