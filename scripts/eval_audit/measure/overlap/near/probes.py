"""The index of triples of content words that stand near each other in an item."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, combinations_with_replacement
from operator import add
from typing import NamedTuple
from zlib import crc32

from ..terms import LEAST_EVIDENCE, RAREST, is_content, surprise
from .profiles import Profiles, least_shared

_UNIT = 2**25  # of weight, in a code
_HASHES = _UNIT // 8
# Where a triple's second and third words stand after its first, in the item. The closest come first.
_SPREADS = ((1, 3), (2, 3), (2, 4), (1, 4), (3, 4), (2, 5), (3, 5), (1, 5), (4, 5))
# A large benchmark gets fewer triples for each item, to bound memory and time.
_TRIPLES_IN_ALL = 350_000
_FEWEST_TRIPLES, _MOST_TRIPLES = 20, 300
_LONG_TEXT = 60  # content words; past this and the budget, the heavier half of the closest triples will do
_TELLING = 6 * _UNIT  # a triple that weighs less is in too much text
_MOST_OWNERS = 12  # a triple with more is a stock phrase
_STANDS_ALONE = 22 * _UNIT  # a question that weighs less is looked for with its choices
_TELLING_CHOICES = 16 * _UNIT
_DIGITS = b"0 1 2 3 4 5 6 7 8 9".split()
# Of choices: 2 always stands between two of them. Letters are function words, and drop out.
_LABELS = (b"2", b"1", b"3", b"4")


class Requirement(NamedTuple):
    """Within `reach` content words of a triple, those of `codes` that are present must sum to `least`."""

    item: int
    reach: int
    codes: tuple[int, ...]
    least: float


def code_of(term: bytes) -> int:
    """A term's code is its weight, with a hash in the low digits, and 0 for a function word.

    So a sum of three both names a triple, in any order, and weighs it; and it fits Python's fastest integers.
    Were _UNIT 1000, weights of 2, 3 and 7 might have the codes 2017, 3101 and 7042, and their triple 12160.
    """
    if not is_content(term):
        return 0
    weight = surprise(term)
    # Most terms have the top weight, so those need the most room to differ.
    room = 2 * _UNIT if weight >= RAREST else _HASHES
    return int(weight * _UNIT) + (crc32(term) * 0x9E3779B1 >> 20) % room + 1


class _TermCodes(dict[bytes, int]):
    def __init__(self) -> None:
        self.numbers: set[int] = set()

    def __missing__(self, term: bytes) -> int:
        code = code_of(term)
        if term.isdigit():
            self.numbers.add(code)
        self[term] = code
        return code


def _triples(codes: list[int], second: int = 1, third: int = 2) -> Iterator[int]:
    return map(add, map(add, codes, codes[second:]), codes[third:])


class Probes:
    def __init__(self, profiles: Profiles, items: Sequence[int]) -> None:
        """For targets of one benchmark."""
        self.profiles, self.codes = profiles, _TermCodes()
        self.requirements: dict[int, tuple[Requirement, ...]] = {}
        self._each = min(_MOST_TRIPLES, max(_FEWEST_TRIPLES, _TRIPLES_IN_ALL // len(items)))
        self._labels = self._encode(_LABELS)
        # Any table of figures has every three digits side by side.
        stock = set(map(sum, combinations_with_replacement(self._encode(_DIGITS), 3)))
        requirements = self.requirements
        for requirement, keys in chain.from_iterable(map(self._probes, items)):
            own = (requirement,)
            for key in keys:
                if (earlier := requirements.setdefault(key, own)) is not own:
                    if len(earlier) < _MOST_OWNERS:
                        requirements[key] = earlier + own
                    else:
                        stock.add(key)
        for key in stock:
            requirements.pop(key, None)

    def _encode(self, terms: Iterable[bytes]) -> list[int]:
        return list(filter(None, map(self.codes.__getitem__, terms)))

    def _probes(self, item: int) -> Iterator[tuple[Requirement, Iterable[int]]]:
        """For the question, for a slight question with its choices, and for telling choices alone."""
        target, own = self.profiles.targets[item], self.profiles.own(item)
        parts = self.profiles.parts(item)
        choices = list(filter(None, map(self._encode, parts[1:])))
        question, listed = self._encode(own), list(chain.from_iterable(choices))
        weight, with_choices = sum(set(question)), target.asked != target.question
        if weight >= LEAST_EVIDENCE * _UNIT and not with_choices:
            yield self._requirement(item, question, len(own), 1), self._spread(question, question)
        if choices and (with_choices or weight < _STANDS_ALONE):
            question = self._encode(parts[0])
            if sum({*question, *listed}) >= LEAST_EVIDENCE * _UNIT / 2:
                keys = self._spread(question + listed, question)
                keys.update(self._in_any_order(choices, question) if len(question) < 3 else ())
                yield self._requirement(item, question + listed, sum(map(len, parts)), 0.7), keys
        if sum(wanted := set(listed)) >= _TELLING_CHOICES:
            all_there = Requirement(item, len(listed) + 6, tuple(wanted), sum(wanted))
            yield all_there, set(self._in_any_order(choices, []))

    def _requirement(self, item: int, codes: list[int], length: int, share: float) -> Requirement:
        """`share` of the whole weight is always enough."""
        distinct = set(codes)
        total, numbers = sum(distinct) / _UNIT, sum(self.codes.numbers & distinct) / _UNIT
        least = least_shared(total - len(distinct) * _HASHES / _UNIT, numbers, length)
        return Requirement(item, len(codes) * 5 // 4 + 4, tuple(distinct), min(least, share * total) * _UNIT)

    def _spread(self, codes: list[int], question: list[int]) -> set[int]:
        """Triples from all over a text, with one at least that a list of choices cannot upset."""
        if len(codes) > max(_LONG_TEXT, self._each):
            return set(sorted(_triples(codes))[len(codes) // 2 :])
        keys = set(_triples(codes))
        for spread in _SPREADS:
            if len(keys) >= self._each:
                break
            keys.update(_triples(codes, *spread))
        if keys and min(keys) < _TELLING:
            keys = {key for key in keys if key >= _TELLING}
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
