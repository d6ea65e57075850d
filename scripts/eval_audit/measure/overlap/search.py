"""Everything that is searched for, prepared once, and the search of an item's own excerpt."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ...evidence import GUID, Item
from ...words.document import Document
from ...words.normaliser import length_of, normalised, words_of
from .exact import LEAK, ExactSearch
from .recorder import Hit, Recorder, Source
from .tally import EXCERPT, Tally
from .targets import Rules, make_targets

if TYPE_CHECKING:
    from .near.profiles import Profiles
    from .near.verdict import Near


class Search:
    def __init__(self, items: Sequence[Item], canaries: Sequence[str], rules: Rules) -> None:
        self.rules = rules
        self.targets = make_targets(items, rules)
        self.exact = ExactSearch(self.targets, rules)
        self.canaries = [phrase for canary in canaries for phrase in _canary_phrases(canary)]

    @cached_property
    def profiles(self) -> Profiles:
        from .near.profiles import Profiles

        return Profiles(self.targets, self.exact.own_words)

    def excerpts(self) -> tuple[Tally, dict[int, int], list[int]]:
        """The findings, each excerpt's length by item, and the items whose excerpt holds the canary."""
        recorder, lengths, with_canary = Recorder(self.exact), {}, []
        for item, target in enumerate(self.targets):
            if not target.item.excerpt:
                continue
            [spaced] = normalised([target.item.excerpt])
            document = Document(target.item.excerpt, spaced)
            lengths[item] = length_of(spaced)
            overlap, near = self.exact.comparer(item).compare(document.words), None
            if self.rules.near_copies and self.exact.level(item, overlap) != LEAK:
                near = self._near_copy(item, document.words)
            recorder.record(Source(document, EXCERPT), {item: Hit(overlap, near, [])})
            if any(document.find(phrase) is not None for phrase in self.canaries):
                with_canary.append(item)
        return recorder.tally, lengths, with_canary

    def _near_copy(self, item: int, words: list[bytes]) -> Near | None:
        from .near.terms import could_be_copy

        if not could_be_copy(self.targets[item].text.split(), words):
            return None
        from .near.finder import NearFinder

        finder = NearFinder(self.profiles, [item])
        return max(
            finder.confirm(words, finder.leads(b" ".join(words)).get(0, [])).get(item, []), default=None
        )


def _canary_phrases(canary: str) -> list[bytes]:
    """A canary that holds a GUID is known by that alone, with or without its hyphens."""
    guids = re.findall(GUID, canary)
    forms = [form for guid in guids for form in (guid, guid.replace("-", ""))] or [canary]
    return [b" ".join(words_of(form)) for form in forms]
