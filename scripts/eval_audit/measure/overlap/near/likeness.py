"""Measures of how alike an item is to the best window of some text."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress, count
from typing import NamedTuple

from ..weights import Weights
from .posing import Passage
from .profiles import COPY_GROWTH, Profile, is_mostly_words


class Likeness(NamedTuple):
    """All but `evidence` run from 0 to 1. Counts are damped, so that the first few matter most."""

    share: float  # of the weight of the item's terms, numbers aside
    evidence: float  # the logarithm of the weight of all shared terms
    aligned: float  # of all the item's words, found in order; any number stands for any other
    rare_lost: float  # names and technical terms, which a rewording would keep
    numbers_kept: float
    numbers_lost: float
    numbers_added: float
    asked: float  # of the weight of what the item asks, in sentences that ask something
    added: float  # of the weight of the passage's terms, those that the item lacks
    apart: float  # of its lines, the share that the passage fills
    formula: float  # of the item's words, the numbers and variables, which align by chance
    start: int = 0
    end: int = 0


def measure(profile: Profile, terms: list[bytes]) -> Likeness | None:
    """None where too little is shared to be worth measuring."""
    start, end = _best_window(profile, terms)
    window = terms[start:end]
    if not (found := at_best(profile, window)):
        return None
    added = len(set(filter(bytes.isdigit, window)) - profile.weights.keys())
    own = len(profile.terms)
    return found._replace(
        aligned=round(found.aligned * own) / max(own, (own + len(window)) / 2),
        numbers_added=added / (added + 2),
        start=start,
        end=end,
    )


def in_passage(found: Likeness, profile: Profile, passage: Passage, weights: Weights) -> Likeness:
    """With the measures that need the text's own sentences."""

    def weight(terms: Iterable[bytes]) -> float:
        return sum(weights[term] for term in terms if not term.isdigit())

    is_posed = profile.form == "statement" or (profile.form == "stem" and passage.is_row)
    asking = passage.terms if is_posed else passage.asking
    return found._replace(
        asked=(weight(asking.intersection(profile.asked)) + bool(asking)) / (weight(profile.asked) + 1),
        apart=passage.of_lines,
        added=weight(passage.terms.difference(profile.known)) / (weight(passage.terms) + 1),
    )


def at_best(profile: Profile, terms: list[bytes]) -> Likeness | None:
    """What no window of the terms can better: all that they share counts, and nothing counts against them."""
    weights, numbers = profile.weights, profile.numbers
    present = set(filter(weights.__contains__, terms))
    evidence = sum(map(weights.__getitem__, present))
    if evidence < profile.least:
        return None
    kept = sum(map(weights.__getitem__, filter(bytes.isdigit, present)))
    mostly_words = is_mostly_words(profile.total, numbers)
    own = profile.terms
    # An item that is mostly numbers would otherwise align with any table.
    if numbers and mostly_words:
        own, terms = _any_number(own), _any_number(terms)
    return Likeness(
        share=(evidence - kept) / (profile.total - numbers) if mostly_words else evidence / profile.total,
        evidence=math.log(evidence),
        aligned=common_subsequence(own, terms) / len(own),
        rare_lost=(len(profile.rare) - len(present.intersection(profile.rare))) / (len(profile.rare) + 1),
        numbers_kept=kept / (kept + 8),
        numbers_lost=(numbers - kept) / (numbers + 4),
        numbers_added=0.0,
        asked=1.0,
        added=0.0,
        apart=1.0,
        formula=profile.formula,
        end=len(terms),
    )


def _best_window(profile: Profile, terms: list[bytes]) -> tuple[int, int]:
    """The span, not much longer than the item, with the most of its terms and the least else."""
    size, wanted = int(COPY_GROWTH * len(profile.terms)) + 4, Counter(profile.terms)
    gains = {term: 1 + profile.weights.get(term, 0) / uses for term, uses in wanted.items()}
    places = list(compress(count(), map(wanted.__contains__, terms)))
    left, total, best, best_span = 0, 0.0, 0.0, (0, 0)
    room = dict(wanted)
    for right, at in enumerate(places):
        room[terms[at]] -= 1
        total += gains[terms[at]] * (room[terms[at]] >= 0)
        while at - places[left] >= size:
            term = terms[places[left]]
            total -= gains[term] * (room[term] >= 0)
            room[term] += 1
            left += 1
        if total > best + 1e-9:
            best, best_span = total, (left, right + 1)
    places = places[slice(*best_span)]
    # From each end, drop what does not pay for the words between it and the rest.
    for _ in range(2):
        room, total, best, keep = dict(wanted), 0.0, -math.inf, 0
        for kept, at in enumerate(places, 1):
            room[terms[at]] -= 1
            total += gains[terms[at]] * (room[terms[at]] >= 0)
            if (value := total - 0.6 * abs(at - places[0])) > best:
                best, keep = value, kept
        places = places[:keep][::-1]
    return (places[0], places[-1] + 1) if places else (0, 0)


def _any_number(terms: list[bytes]) -> list[bytes]:
    return [b"0" if term.isdigit() else term for term in terms]


def common_subsequence(first: Sequence[bytes], second: Sequence[bytes]) -> int:
    """The length of the longest. `row` has a bit for each word of `first`, and a 0 for each that is matched.

    For a b c, with a on the right: c turns 111 into 011. Then a takes the place of that match, giving 110,
    which leaves room for b to give 100.

    >>> common_subsequence([b"a", b"b", b"c"], [b"c", b"a", b"b"])
    2
    """
    masks: dict[bytes, int] = {}
    for at, term in enumerate(first):
        masks[term] = masks.get(term, 0) | 1 << at
    row = every = (1 << len(first)) - 1
    for mask in filter(None, map(masks.get, second)):
        matched = row & mask
        row = (row + matched) | (row - matched)
    return len(first) - (row & every).bit_count()
