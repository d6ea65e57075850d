"""Whether some text is a near copy of an item."""

import math
from collections.abc import Iterator
from operator import mul
from typing import Literal

from ..sightings import SUSPECT, Claim, Span, claim_of
from ..terms import LEAST_EVIDENCE, UNMISTAKABLE, is_content, surprise
from .likeness import Likeness, at_best, in_passage, measure
from .posing import Window, passage_at
from .profiles import COPY_GROWTH, Profiles

# The similarity, the kind, and the place among the terms that were searched.
_Copy = tuple[float, Literal["edited", "reworded"], Span]


# The weight of each measure in a logistic model, from tests/bench/fit_rewording.py.
REWORDING_WEIGHTS = Likeness(
    share=0.7,
    evidence=2.5,
    aligned=9.9,
    rare_lost=-1.9,
    numbers_kept=9.5,
    numbers_lost=-4.5,
    numbers_added=-6.7,
    asked=3.5,
    added=-1.5,
    apart=0.8,
    formula=-7.6,
)
REWORDING_THRESHOLD = 16.0


def compare(profiles: Profiles, item: int, window: Window) -> Claim | None:
    question, *choices = profiles.parts(item)
    near = _with_choices(question, choices, window) if choices else None
    near = near or next(filter(None, map(_as_near, likenesses(profiles, item, window))), None)
    return near and claim_of(SUSPECT, near[1], window.words_of(near[2]), round(near[0], 4))


def likenesses(profiles: Profiles, item: int, window: Window, thorough: bool = False) -> Iterator[Likeness]:
    """For each version of the item. Each step is slower than the last, and most leads fail the first."""
    for profile in profiles.versions(item):
        if thorough or _as_near(at_best(profile, window.terms)):
            found = measure(profile, window.terms)
            if found and (thorough or _as_near(found)):
                span, size = window.words_of((found.start, found.end)), sum(map(len, profiles.parts(item)))
                weights = profiles.items.weights_for(profiles.items.targets[item])
                yield in_passage(found, profile, passage_at(window.document, span, size), weights)


def is_edited(found: Likeness) -> bool:
    """The less there is to recognise, the closer and the longer the copy must be."""
    if not _is_posed(found):
        return False
    if found.evidence >= math.log(25) and found.share >= 0.55 and found.aligned >= 0.7:
        return True
    enough = found.evidence >= math.log(LEAST_EVIDENCE) or found.end - found.start >= 15
    return enough and found.share >= 0.5 and found.aligned >= 0.8


def could_be_reworded(found: Likeness) -> bool:
    return found.evidence >= math.log(LEAST_EVIDENCE) and found.share >= 0.25 and _is_posed(found)


def _is_posed(found: Likeness) -> bool:
    """Prose that asks nothing only states a fact, unless it has far more of the item than a fact takes."""
    return found.asked > 0 or found.evidence >= math.log(UNMISTAKABLE)


def _as_near(found: Likeness | None) -> _Copy | None:
    if found is None:
        return None
    if is_edited(found):
        return found.aligned, "edited", (found.start, found.end)
    if could_be_reworded(found) and sum(map(mul, REWORDING_WEIGHTS, found)) > REWORDING_THRESHOLD:
        return found.share, "reworded", (found.start, found.end)
    return None


def _with_choices(question: list[bytes], choices: list[list[bytes]], window: Window) -> _Copy | None:
    """The choices, labelled or not, in any order, with their question. One of four may be missing."""
    terms = window.terms
    text = b" %s " % b" ".join(terms)

    def spans(part: list[bytes]) -> list[tuple[int, int]]:
        at = text.find(b" %s " % b" ".join(part))
        return [(start := text.count(b" ", 0, at), start + len(part))] if at >= 0 else []

    parts = list(filter(None, choices))
    found = [span for choice in parts for span in spans(choice)]
    if not found or len(found) < len(parts) - len(parts) // 4:
        return None
    asked = spans(question) if question else []
    shared = {term for start, end in found + asked for term in terms[start:end]}
    first, last = min(found)[0], max(end for _, end in found)
    if asked:
        is_figures = all(map(bytes.isdigit, shared)) and last - first > 2 * sum(map(len, parts))
        if _weight(shared) < LEAST_EVIDENCE / 2 or is_figures or not window.are_listed(found):
            return None
        similarity = sum(end - start for start, end in found + asked) / (len(question) + sum(map(len, parts)))
        return similarity, "edited", (min(found + asked)[0], max(end for _, end in found + asked))
    # Distinctive choices, all there and close together, leave room for a loosely reworded question.
    start, own = max(0, first - int(COPY_GROWTH * len(question)) - 3), set(question) - shared
    kept = own.intersection(terms[start:first])
    listed = len(found) == len(parts) and last - first <= sum(len(part) + 2 for part in parts)
    # One word, such as "colour", stands before any list of the kind.
    echoed = sum(is_content(term) and not term.isdigit() for term in kept) > 1 and _weight(
        kept
    ) > 0.25 * _weight(own)
    if listed and echoed and _weight(shared | kept) >= 1.5 * LEAST_EVIDENCE and window.are_listed(found):
        return _weight(shared | kept) / _weight(shared | own), "reworded", (start, last)
    return None


def _weight(terms: set[bytes]) -> float:
    return math.fsum(map(surprise, filter(is_content, terms)))
