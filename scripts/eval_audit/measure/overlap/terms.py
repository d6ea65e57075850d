"""Terms: what is left of a word when grammar is set aside, and how surprising it is to meet one."""

import math
import re
from collections.abc import Collection
from functools import lru_cache

from ...words import WORD_WEIGHT
from ...words.normaliser import weights_of
from .lexicon import COMMON_CHARACTERS, COMMON_STEMS, FUNCTION_WORDS, SAME_AS, SYNONYMS

RAREST = 7.5
# Shared terms that weigh less than this are a topic, not a copy: about three rare words or five common ones.
LEAST_EVIDENCE = 18
UNMISTAKABLE = 45  # so much, in one order, is no other text
MANY_WORDS = 10  # so many in the item's order can make up for half of that
_STEM_LETTERS = 6
_REMEMBERED_WORDS = 2**15
_ENDINGS = (b"ing", b"ed", b"ly")


STOP_WORDS = frozenset(FUNCTION_WORDS.encode().split())
STANDARD_FORMS = dict(pair.split(b"=") for pair in SAME_AS.encode().split())
_RANK = {stem: rank for rank, stem in enumerate(COMMON_STEMS.encode().split())}
_CHARACTER_RANK = {character.encode(): rank for rank, character in enumerate(COMMON_CHARACTERS)}
# Dialects of maths differ in spacing: 2x and 2 x, x2 (from x²) and x 2.
_glued = re.compile(rb"(\d+)([a-z]{1,3})|([a-z])(\d)").fullmatch


def stem_of(word: bytes) -> bytes:
    if not word.isascii():
        return word.decode(errors="replace")[:_STEM_LETTERS].encode()
    if not word.isalpha():
        return word
    if len(word) > 3 and word.endswith(b"s") and not word.endswith(b"ss"):
        word = word[:-1]
    for ending in _ENDINGS if word.endswith(_ENDINGS) else ():
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word[: -len(ending)]
            break
    if len(word) > 3 and (word[-1] == word[-2] or word.endswith(b"e")):
        word = word[:-1]
    return (word[:-1] + b"i" if word.endswith(b"y") else word)[:_STEM_LETTERS]


_SYNONYM_STEMS = [list(map(stem_of, group.split(b"="))) for group in SYNONYMS.encode().split()]
_SYNONYM = {stem: stems[0] for stems in _SYNONYM_STEMS for stem in stems}


def _term(word: bytes) -> bytes:
    if word in STOP_WORDS:
        return b"." + word
    stem = stem_of(STANDARD_FORMS.get(word, word))
    return _SYNONYM.get(stem, stem)


def split_terms(word: bytes) -> tuple[bytes, ...]:
    """A word's terms: nearly always one. A function word's term starts with a dot."""
    glued = None if word.isalpha() else _glued(word)
    return tuple(map(_term, filter(None, glued.groups()))) if glued else (_term(word),)


class _OnlyTerms(dict[bytes, bytes]):
    """Empty for a word that has several."""

    def __missing__(self, word: bytes) -> bytes:
        if len(self) >= _REMEMBERED_WORDS:
            self.clear()
        term, *more = split_terms(word)
        self[word] = b"" if more else word if term == word else term
        return self[word]


_only_term = _OnlyTerms().__getitem__


def terms_in(words: Collection[bytes]) -> list[bytes]:
    terms = list(map(_only_term, words))
    if all(terms):
        return terms
    return [one for word, term in zip(words, terms) for one in ((term,) if term else split_terms(word))]


def is_content(term: bytes) -> bool:
    return not term.startswith(b".")


@lru_cache(maxsize=2**15)
def surprise(term: bytes) -> float:
    """About -ln of the chance that a short passage holds the term, from Zipf's law and its rank."""
    if term.isdigit():
        digits = len(term.rstrip(b"0"))
        return 2.0 if len(term) == 1 else 3.0 if digits <= 1 else 4.0 if digits == 2 else 6.0
    if term in _RANK:
        return math.log(10 + _RANK[term] / 3)
    if term.isascii():
        return min(RAREST, 1.75 * len(term))
    if term in _CHARACTER_RANK:
        return math.log(2 + _CHARACTER_RANK[term] / 12)
    [weight] = weights_of([term])
    if weight < WORD_WEIGHT:  # one character of an unspaced script
        return 4.5 if weight > WORD_WEIGHT // 2 else 1.0
    return min(RAREST, 1.5 * len(term.decode()))


def could_be_copy(item: Collection[bytes], text: Collection[bytes]) -> bool:
    """Whether the words share as much as the weakest near copy does."""
    own, there = terms_in(item), set(terms_in(set(text)))
    weight = math.fsum(map(surprise, filter(is_content, there.intersection(own)))) + 0.5  # for rounding
    has_numbers = any(map(bytes.isdigit, there))
    found = sum(term in there or (has_numbers and term.isdigit()) for term in own)
    return weight >= (LEAST_EVIDENCE / 2 if found >= MANY_WORDS else LEAST_EVIDENCE)


def counting_in(terms: list[bytes]) -> set[bytes]:
    """The numbers that only count up, as in 1 2 3 4 5. Any table has them."""
    if sum(map(bytes.isdigit, terms)) < 5:
        return set()
    numbers = [int(term) if term.isdigit() and len(term) < 5 else -9 for term in terms]
    starts = [
        at
        for at, number in enumerate(numbers)
        if number >= 0 and numbers[at + 1 : at + 5] == [*range(number + 1, number + 5)]
    ]
    return {term for start in starts for term in terms[start : start + 5]}
