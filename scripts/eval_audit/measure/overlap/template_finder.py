"""Follows the exact finder. Comparing a template's items with each of its rows would take too long."""

from bisect import insort
from collections import ChainMap
from typing import NamedTuple

from .claims.finder import could_be_claimed
from .comparison import Overlap
from .memo import Memo
from .prepared import PreparedItems
from .sightings import Candidate, Stretch
from .stretches import held_in
from .tally import BEST_FEW

_MEMO_OVERLAPS = 60_000


class _Joined(NamedTuple):
    """What some templates together give the items of the lowest rank among them.

    After the first few documents with just these, others change nothing, except for the items in `always`.
    """

    overlaps: dict[int, tuple[Overlap, Stretch]]
    always: set[int]


class TemplateFinder:
    def __init__(self, items: PreparedItems) -> None:
        self.items = items
        self._together: Memo[frozenset[Stretch], _Joined] = Memo(_MEMO_OVERLAPS)

    def leads(self, batch: bytes) -> dict[int, list[None]]:
        return {}

    def confirm(self, candidate: Candidate, leads: list[None]) -> None:
        if not candidate.templates:
            return
        wanted, by_rank = set[int](), []
        for rank in sorted({rank for rank, _ in candidate.templates}):
            key = frozenset(one for one in candidate.templates if one[0] >= rank)
            overlaps, always = self._together.get(key) or self._joined(key, rank)
            by_rank.append(overlaps)
            if _is_early(candidate, key) or candidate.needs_all:
                wanted.update(overlaps)
            else:
                wanted.update(always, filter(overlaps.__contains__, candidate.sightings))
        candidate.in_templates = ChainMap(*by_rank) if by_rank[1:] else by_rank[0]
        for item in wanted:
            candidate.add_templates(item)

    def _joined(self, templates: frozenset[Stretch], rank: int) -> _Joined:
        overlaps: dict[int, tuple[Overlap, Stretch]] = {}
        for template in sorted(templates):
            alone, _ = held_in(self.items, template)
            for item in alone if template[0] == rank else list(filter(alone.__contains__, overlaps)):
                overlap = alone[item]
                earlier, longest = overlaps.get(item, (overlap, template))
                overlaps[item] = earlier.joined(overlap), template if overlap.run > earlier.run else longest
        always = {
            item for item, (overlap, _) in overlaps.items() if could_be_claimed(self.items, item, overlap)
        }
        return self._together.keep(templates, _Joined(overlaps, always), len(overlaps))


def _is_early(candidate: Candidate, templates: frozenset[Stretch]) -> bool:
    if candidate.partial:
        return True
    seen = candidate.earlier.get(templates) or candidate.earlier.keep(templates, [], 1)
    if len(seen) == BEST_FEW and candidate.place > seen[-1]:
        return False
    insort(seen, candidate.place)
    del seen[BEST_FEW:]
    return True
