"""How alike two pieces of code are, in what survives a rewrite: their words, values and structure."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, filterfalse, pairwise, repeat
from operator import mul
from typing import NamedTuple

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
_READ_WHOLE = 4000  # characters
_SHAPE = 5  # tokens in a piece of structure
# A small benchmark cannot show which features any code has, so each counts as if more items had it.
_PRIOR_ITEMS = 20


class Code(NamedTuple):
    """All but `terms` are hashes, which a benchmark's tasks keep in arrays."""

    terms: set[bytes]  # of comments and names alike
    pairs: set[int]  # of neighbouring terms, in either order
    values: set[int]  # three literals in a row
    structure: set[int]  # with the names of variables left out


class _Task(NamedTuple):
    terms: list[bytes]
    features: list[Sequence[int]]  # its pairs, values and structure
    weight: float
    rarities: list[float]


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


def is_code(text: str) -> bool:
    return "```" in text or ("(" in text and bool(_DEFINES(text)))


@lru_cache(maxsize=1)
def has_code(document: Document) -> bool:
    return is_code(document.text)


def _prose_of(item: Item) -> str:
    """What a coding task says, without the examples, which a rewrite changes."""
    lines = without_matter(item.question).splitlines()
    return "\n".join(filterfalse(_EXAMPLE_OR_IMPORT, lines))


def terms_and_names(text: str) -> list[bytes]:
    """Its content terms, with identifiers split into words."""
    return list(filter(is_content, terms_in(words_of(_HUMPS.sub(" ", text)))))


def code_in(prose: str, whole: str) -> Code:
    words = [term for term in terms_and_names(prose) if len(term) > 1 and term not in FRAME_TERMS]
    values = list(map("".join, _VALUES(whole)))
    code = whole[first.start() :] if (first := _DEFINES(whole)) else whole
    shape = [
        "x" if token.isidentifier() and following != "(" and not _KEYWORDS(token) else _SAME.get(token, token)
        for token, following in pairwise(_TOKENS(_REMARKS.sub("", code)))
    ]
    pairs = set(map(hash, map(frozenset, pairwise(words))))
    return Code(set(words), pairs, _runs(values, 3), _runs(shape, _SHAPE))


@lru_cache(maxsize=1)
def _all_code(document: Document) -> Code:
    return code_in(document.text, document.text)


def _runs(tokens: list[str], size: int) -> set[int]:
    return set(map(hash, zip(*(tokens[offset:] for offset in range(size)))))


class CodingTasks:
    """Those of one benchmark, by item."""

    def __init__(self, items: PreparedItems, benchmark: str) -> None:
        self.weights, found = items.weights(benchmark, False), {}
        for target in map(items.targets.__getitem__, items.families[benchmark, "item"]):
            if is_coding_task(item := target.item):
                code = code_in(_prose_of(item), f"{without_matter(item.question)}\n{item.answer or ''}")
                found[target.owner] = list(code.terms), [array("q", features) for features in code[1:]]
        counts = Counter(chain.from_iterable(chain(*features) for _, features in found.values()))
        prior = _PRIOR_ITEMS / (len(found) + _PRIOR_ITEMS)
        self._unique = 1 / (1 + prior)
        self._common = {feature: 1 / (uses + prior) for feature, uses in counts.items() if uses > 1}
        self.tasks = {
            number: _Task(terms, [*features], self._weight(terms), list(map(self._rarity, features)))
            for number, (terms, features) in found.items()
        }

    def could_be_in(self, item: int, document: Document) -> bool:
        """A part of a document seldom has more of a task than the whole, which is read once for all leads."""
        return len(document.text) > _READ_WHOLE or is_rewrite(self.likeness(item, _all_code(document)))

    def likeness(self, item: int, there: Code) -> CodeLikeness:
        task = self.tasks[item]
        pairs, values, structure = map(self._rarity, map(set.intersection, there[1:], task.features))
        return CodeLikeness(
            self._weight(there.terms.intersection(task.terms)) / (task.weight + 8),
            math.log(1 + pairs),
            values / (task.rarities[1] + 3),
            structure / (task.rarities[2] + 10),
        )

    def _weight(self, terms: Iterable[bytes]) -> float:
        return sum(map(self.weights.__getitem__, terms))

    def _rarity(self, features: Iterable[int]) -> float:
        return math.fsum(map(self._common.get, features, repeat(self._unique)))


def code_around(window: Window, item: Item) -> str:
    """The text that a rewrite of the item's task and solution there could span."""
    first, last = window.document.span(window.places.start, window.places.stop)
    reach = 300 + 2 * len(item.answer or "")
    return window.document.text[max(0, first - reach // 2) : last + reach]


def is_rewrite(found: CodeLikeness) -> bool:
    return sum(map(mul, CODE_WEIGHTS, found)) > CODE_THRESHOLD
