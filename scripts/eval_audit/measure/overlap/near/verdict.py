"""Whether some text is a near copy of an item."""

import math
from operator import mul
from typing import Literal

from ..tally import Span
from .likeness import Likeness, at_best, measure
from .profiles import COPY_GROWTH, Profiles
from .terms import LEAST_EVIDENCE, is_content, surprise

# As in Sighting.near. The place is in the terms that were searched.
_Copy = tuple[float, Literal["edited", "reworded"], Span]


# The weight of each measure in a logistic model, from tests/bench/fit_rewording.py.
REWORDING_WEIGHTS = Likeness(
    share=0.8,
    evidence=4.0,
    aligned=11.2,
    rare_lost=-2.9,
    numbers_kept=7.3,
    numbers_lost=-11.9,
    numbers_added=-6.9,
    question_lost=-2.7,
)
REWORDING_THRESHOLD = 18.0


def compare(profiles: Profiles, item: int, terms: list[bytes]) -> _Copy | None:
    question, *choices = profiles.parts(item)
    near = _with_choices(question, choices, terms) if choices else None
    for profile in profiles.versions(item):
        # Finding the best window is slow, and most leads fail even without that limit.
        if not near and _as_near(at_best(profile, terms)):
            near = _as_near(measure(profile, terms))
    return near and (round(near[0], 4), *near[1:])


def is_edited(found: Likeness) -> bool:
    """The less there is to recognise, the closer and the longer the copy must be."""
    if found.evidence >= math.log(25) and found.share >= 0.55 and found.aligned >= 0.7:
        return True
    enough = found.evidence >= math.log(LEAST_EVIDENCE) or found.end - found.start >= 15
    return enough and found.share >= 0.5 and found.aligned >= 0.8


def _as_near(found: Likeness | None) -> _Copy | None:
    if found is None:
        return None
    if is_edited(found):
        return found.aligned, "edited", (found.start, found.end)
    telling = found.evidence >= math.log(LEAST_EVIDENCE) and found.share >= 0.25
    if telling and sum(map(mul, REWORDING_WEIGHTS, found)) > REWORDING_THRESHOLD:
        return found.share, "reworded", (found.start, found.end)
    return None


def _with_choices(question: list[bytes], choices: list[list[bytes]], terms: list[bytes]) -> _Copy | None:
    """The choices, labelled or not, in any order, with their question. One of four may be missing."""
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
    if asked:
        if _weight(shared) < LEAST_EVIDENCE / 2:
            return None
        similarity = sum(end - start for start, end in found + asked) / (len(question) + sum(map(len, parts)))
        return similarity, "edited", (min(found + asked)[0], max(end for _, end in found + asked))
    # Telling choices, all there and close together, leave room for a loosely reworded question before them.
    first, last = min(found)[0], max(end for _, end in found)
    start, own = max(0, first - int(COPY_GROWTH * len(question)) - 3), set(question) - shared
    kept = own.intersection(terms[start:first])
    listed = len(found) == len(parts) and last - first <= sum(len(part) + 2 for part in parts)
    # One word, such as "colour", stands before any list of the kind.
    echoed = sum(map(is_content, kept)) > 1 and _weight(kept) > 0.25 * _weight(own)
    if listed and echoed and _weight(shared | kept) >= 1.5 * LEAST_EVIDENCE:
        return _weight(shared | kept) / _weight(shared | own), "reworded", (start, last)
    return None


def _weight(terms: set[bytes]) -> float:
    return math.fsum(map(surprise, filter(is_content, terms)))
