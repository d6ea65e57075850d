"""How alike two pieces of code are, in what survives a rewrite: their words, values and structure."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, filterfalse, pairwise
from operator import mul
from typing import Any, NamedTuple

from ....evidence import Item
from ....words.document import Document
from ....words.normaliser import words_of
from ..outline import without_matter
from ..prepared import PreparedItems
from ..terms import is_content, terms_in
from ..weights import FRAME_TERMS
from .posing import Window

_DEFINES = re.compile(
    r"\b(?:def|function|func|fn|fun|sub) +\w+ ?[(<]|\) ?=> ?[{(\w]|\w[ *&]+\w+ ?\([^()\n;]*\)\s{0,8}\{"
).search
_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z])")
_TOKENS = re.compile(r"[A-Za-z_]\w*|\d+(?:\.\d+)?|[-+*/%<>=!&|^]+|[(\[\]):.]").findall
_VALUES = re.compile(r"""(?<![\w"'])(?:"([^"\n]{1,40})"|'([^'\n]{1,40})'|(\d+(?:\.\d+)?))""").findall
_EXAMPLE_OR_IMPORT = re.compile(r""">>>|➞|==|=>|[\d"'\]]\)|^\W*(?:from \S+ )?import |^[\W\d]*$""").search
_REMARKS = re.compile(r'(?s)""".*?"""|\'\'\'.*?\'\'\'|/\*.*?\*/|(?:#|// )[^\n]*')
_KEYWORDS = re.compile("and|break|continue|elif|else|for|if|in|is|lambda|not|or|return|while").fullmatch
_SAME = {"&&": "and", "||": "or", "===": "==", "!==": "!=", "//": "/"}
_SHAPE = 5  # tokens in a piece of structure
# A small benchmark cannot show which features any code has, so each counts as if more items had it.
_PRIOR_ITEMS = 20


class Code(NamedTuple):
    terms: set[bytes]  # of comments and names alike
    pairs: set[tuple[bytes, ...]]  # of neighbouring terms, in either order
    values: set[tuple[str, ...]]  # three literals in a row
    structure: set[tuple[str, ...]]  # with the names of variables left out


class CodeLikeness(NamedTuple):
    share: float  # of the weight of the task's terms
    pairs: float  # the logarithm of their number
    values: float  # damped shares, as is the next
    structure: float


# The weight of each measure in a logistic model, from tests/bench/fit_rewording.py.
CODE_WEIGHTS = CodeLikeness(share=11.2, pairs=2.3, values=11.1, structure=8.4)
CODE_THRESHOLD = 10.1


def is_coding_task(item: Item) -> bool:
    return not item.choices and any(
        "(" in text and _DEFINES(text) for text in (item.question, item.answer or "")
    )


def _is_code(text: str) -> bool:
    return "```" in text or ("(" in text and bool(_DEFINES(text)))


@lru_cache(maxsize=1)
def has_code(document: Document) -> bool:
    return _is_code(document.text)


def _prose_of(item: Item) -> str:
    """What a coding task says, without the examples, which a rewrite changes."""
    lines = without_matter(item.question).splitlines()
    return "\n".join(filterfalse(_EXAMPLE_OR_IMPORT, lines))


def terms_and_names(text: str) -> list[bytes]:
    """Its content terms, with identifiers split into words."""
    return list(filter(is_content, terms_in(words_of(_HUMPS.sub(" ", text)))))


def _code_of(prose: str, whole: str) -> Code:
    telling = [term for term in terms_and_names(prose) if len(term) > 1 and term not in FRAME_TERMS]
    values = list(map("".join, _VALUES(whole)))
    code = whole[first.start() :] if (first := _DEFINES(whole)) else whole
    shape = [
        "x" if token.isidentifier() and following != "(" and not _KEYWORDS(token) else _SAME.get(token, token)
        for token, following in pairwise(_TOKENS(_REMARKS.sub("", code)))
    ]
    pairs = set(map(tuple, map(sorted, pairwise(telling))))
    return Code(set(telling), pairs, _runs(values, 3), _runs(shape, _SHAPE))


def _runs(tokens: list[str], size: int) -> set[tuple[str, ...]]:
    return set(zip(*(tokens[offset:] for offset in range(size))))


class CodingTasks:
    """Those of one benchmark, by item."""

    def __init__(self, items: PreparedItems, benchmark: str) -> None:
        self.weights, self.codes = items.weights(benchmark, False), dict[int, Code]()
        for target in map(items.targets.__getitem__, items.families[benchmark, "item"]):
            if is_coding_task(item := target.item):
                whole = f"{without_matter(item.question)}\n{item.answer or ''}"
                self.codes[target.owner] = _code_of(_prose_of(item), whole)
        self._items_with = Counter(chain.from_iterable(chain(*code[1:]) for code in self.codes.values()))
        self._prior = _PRIOR_ITEMS / (len(self.codes) + _PRIOR_ITEMS)

    def likeness(self, item: int, text: str) -> CodeLikeness | None:
        if item not in self.codes or not _is_code(text):
            return None
        own, there = self.codes[item], _code_of(text, text)
        shared, total = (
            sum(map(self.weights.__getitem__, terms)) for terms in (own.terms & there.terms, own.terms)
        )
        return CodeLikeness(
            shared / (total + 8),
            math.log(1 + self._rarity(own.pairs & there.pairs)),
            self._rarity(own.values & there.values) / (self._rarity(own.values) + 3),
            self._rarity(own.structure & there.structure) / (self._rarity(own.structure) + 10),
        )

    def _rarity(self, features: Iterable[Any]) -> float:
        return math.fsum(1 / (self._items_with[feature] + self._prior) for feature in features)


def code_around(window: Window, item: Item) -> str:
    """The text that a rewrite of the item's task and solution there could span."""
    first, last = window.document.span(window.places.start, window.places.stop)
    reach = 300 + 2 * len(item.answer or "")
    return window.document.text[max(0, first - reach // 2) : last + reach]


def is_rewrite(found: CodeLikeness) -> bool:
    return sum(map(mul, CODE_WEIGHTS, found)) > CODE_THRESHOLD
