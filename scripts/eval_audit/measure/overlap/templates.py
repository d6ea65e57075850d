"""Tells an item's own words from the wording that it shares with others of its benchmark."""

import re

from .comparison import mask_of

_MANY = 12  # more items than this are not versions of one question
_SEVERAL = 4


def is_widespread(texts: int, items: int) -> bool:
    """Whether so many, in a benchmark of so many items, share an instruction rather than a question."""
    return texts > _MANY or (texts >= _SEVERAL and 2 * texts > items)


def without_template(words: int, sharing: bytearray, seed: int, items: int) -> int:
    """A mask of words, less its template. `sharing` counts the texts that have the seed at each word.

    What a few items share is a template only if it is the lesser part. Else they word one question.
    """
    for fewest in sorted(set(sharing) - {0, 1}):
        marks = sharing.translate(bytes(fewest) + b"\1" * (256 - fewest))
        spans = ((run.start(), run.end() + seed - 1) for run in re.finditer(b"\1+", marks))
        rest = words & ~mask_of(spans, len(sharing) + seed)
        if rest and (2 * rest.bit_count() >= words.bit_count() or is_widespread(fewest, items)):
            return rest
    return words
