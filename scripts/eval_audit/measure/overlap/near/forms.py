"""The words of a corpus that stand for an item's terms. Stemming every word of it would be slow."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import chain

from ....words.normaliser import BORDER, words_of
from ..lexicon import SYNONYMS
from ..targets import Target
from ..terms import STANDARD_FORMS, STOP_WORDS, split_terms
from .probes import code_of

BORDER_CODE = 2**30  # no triple that holds it is an item's
OTHER_CODE = 1  # of any other word that is not a function word

_ALIASES = [*STANDARD_FORMS, *STANDARD_FORMS.values(), *SYNONYMS.encode().replace(b"=", b" ").split()]
_ending = re.compile(rb"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")


def word_forms(targets: Iterable[Target]) -> dict[bytes, int]:
    """The code of each of the targets' words, of its synonyms and of its English inflections."""
    texts = chain.from_iterable((target.written, *target.item.choices) for target in targets)
    # These copies of the words lie together in memory, and so stay in the processor's cache.
    words = b" ".join(dict.fromkeys(chain(sorted(STOP_WORDS), words_of("\n".join(texts)), _ALIASES))).split()
    roots = dict.fromkeys(_ending.sub(b"", word) for word in words if len(word) > 2 and word.isalpha())
    forms = dict.fromkeys(chain(words, *map(_inflections, roots)))
    code = cache(code_of)
    return {form: code(split_terms(form)[0]) for form in forms} | {BORDER: BORDER_CODE}


def _inflections(root: bytes) -> list[bytes]:
    if root.endswith((b"y", b"i")):
        return [root[:-1] + ending for ending in (b"y", b"ys", b"ies", b"ied", b"yed", b"ying")]
    doubled = [root + root[-1:] + ending for ending in (b"ed", b"ing")] if len(root) < 5 else []
    return doubled + [root + ending for ending in (b"", b"s", b"e", b"es", b"ed", b"ing", b"ly")]
