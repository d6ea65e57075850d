"""The items, prepared for comparison. What only some runs need is built on first use."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from typing import Any

from ...evidence import GUID, Benchmark, Item
from ...words import WORD_WEIGHT
from ...words.document import Document
from ...words.normaliser import words_of
from .comparison import Comparer, ItemSizes, Overlap, breaches
from .memo import Memo, Remembered
from .pairs import item_hash
from .sightings import Stretch
from .targets import Rules, Target, further_targets, item_targets, with_passage
from .templates import without_template
lazy from .answers import Answers
lazy from .index import SeedIndex
lazy from .packed import PackedTargets
lazy from .terms import terms_in
lazy from .weights import Weights

_MEMO_WORDS = 2_000_000
_COMPARED_WORDS = 80_000

# What some words hold: the overlaps of single items, and the templates with their offsets.
Held = tuple[dict[int, Overlap], list[tuple[Stretch, int]]]


class PreparedItems:
    def __init__(
        self, benchmark: Benchmark, rules: Rules, decisions: Mapping[str, bool] | None = None
    ) -> None:
        self.decisions = decisions or {}
        self.rules, self.items, self.files = rules, benchmark.items, benchmark.files
        self.count = len(benchmark.items)
        self.benchmark_sizes = Counter(item.benchmark for item in benchmark.items)
        # The items' own targets come first, so that an item's number is its target's too.
        own = item_targets(list(map(with_passage, benchmark.items)), rules)
        self.targets: Sequence[Target] = own + further_targets(own, rules)
        self.canaries = {phrase: canary for canary in benchmark.canaries for phrase in _phrases(canary.id)}
        self._sizes: dict[int, ItemSizes] = {}
        self._repeating: dict[int, bool] = {}
        self.held: Memo[Stretch, Held] = Memo(_MEMO_WORDS)
        self.comparer = self.remembering(self._comparer, _COMPARED_WORDS)
        self.own_words = lru_cache(maxsize=2**14)(self._own_words)
        self.hash = cache(self._hash)
        self._weights: dict[tuple[str, str], Weights] = {}
        self.spread: Callable[..., Iterable[Any]] = map  # a scan puts one here that uses every core
        self.answer = lru_cache(maxsize=2048)(self._answer)

    @cached_property
    def index(self) -> SeedIndex:
        return SeedIndex(self.targets, self.rules.seed)

    @contextmanager
    def packed(self) -> Iterator[None]:
        """Processes that fork meanwhile share the targets' memory."""
        targets = self.targets
        self.targets = self.index.targets = self._packed
        try:
            yield
        finally:
            self.targets = self.index.targets = targets

    @cached_property
    def _packed(self) -> Sequence[Target]:
        return PackedTargets(self.targets)

    def remembering[Value](self, function: Callable[[int], Value], words: int) -> Callable[[int], Value]:
        """The same function of a target, whose results are kept for targets of so many words in all."""
        return Remembered(
            function, words, lambda number: 20 + self.targets[number].length // WORD_WEIGHT
        ).__getitem__

    def canaries_in(self, document: Document) -> list[Item]:
        return [*{one: None for phrase, one in self.canaries.items() if document.find(phrase) is not None}]

    def sizes(self, item: int) -> ItemSizes:
        return self._sizes.get(item) or self.comparer(item).sizes

    def is_breach(self, item: int, overlap: Overlap) -> bool:
        return breaches(overlap.grams.bit_count(), self.sizes(item).grams, overlap.run, self.rules)

    def _own_words(self, number: int) -> int:
        """The mask of a target's words that are neither its passage nor a template."""
        target = self.targets[number]
        passage = target.passage_size
        size = passage + target.asked.count(b" ") + bool(target.asked)
        own = (1 << size) - (1 << passage)  # five words, of which two are the passage: 11100
        items = self.benchmark_sizes[target.item.benchmark]
        if items == 1:
            return own
        # Questions on one passage share the seeds that begin in it, and that says nothing of them.
        return without_template(own >> passage, self.index.sharing(number), self.rules.seed, items) << passage

    @cached_property
    def families(self) -> dict[tuple[str, str], list[int]]:
        families = defaultdict(list)
        for number, target in enumerate(self.targets):
            families[target.family].append(number)
        return dict(families)

    def weights(self, benchmark: str, of_answers: bool) -> Weights:
        family = benchmark, "answer" if of_answers else "item"
        if family not in self._weights:
            self._weights[family] = self._weigh(family)
        return self._weights[family]

    def weigh_all(self) -> None:
        """Else each worker would, and would copy every item's memory as it read them."""
        wanted = [one for one in self.families if one[1] in ("item", "answer") and one not in self._weights]
        self._weights.update(zip(wanted, self.spread(self._weigh, wanted)))

    def _weigh(self, family: tuple[str, str]) -> Weights:
        return Weights(terms_in(self.targets[at].asked.split()) for at in self.families.get(family, ()))

    def weights_for(self, target: Target) -> Weights:
        return self.weights(target.item.benchmark, target.role == "answer")

    def _hash(self, item: int) -> str:
        return item_hash(self.targets[item])

    def _answer(self, item: int) -> Answers:
        return Answers(self.targets[item].item)

    def _comparer(self, item: int) -> Comparer:
        comparer = Comparer(self.targets[item], self.rules, self._repeating.get(item))
        self._sizes[item], self._repeating[item] = comparer.sizes, comparer.repeats_itself
        return comparer


def _phrases(canary: str) -> list[bytes]:
    """A canary that holds a GUID is known by that alone, with or without its hyphens."""
    guids = re.findall(GUID, canary)
    forms = [form for guid in guids for form in (guid, guid.replace("-", ""))] or [canary]
    return [b" ".join(words_of(form)) for form in forms]
