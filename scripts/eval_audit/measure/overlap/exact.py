"""Finds the words that a document shares exactly with each item, and the canary."""

import sys
from bisect import insort
from collections import defaultdict
from typing import NamedTuple

from ...evidence import Place
from ...words import WORD_WEIGHT
from .comparison import Overlap
from .fingerprints import BORDER_FINGERPRINT, fingerprints_of
from .memo import Memo
from .phrases import Phrases
from .prepared import Held, PreparedItems
from .tally import BACKGROUND, BEST_FEW, CANARY, SUSPECT, Candidate
from .targets import SHORTEST_EVIDENCE

# A seed that more items than this share is a template's.
_MOST_OWNERS = 8
_MEMO_OVERLAPS = 100_000
_OVERLAP_WORDS = 60  # a remembered overlap takes about as much memory as this many words

# A word of a document, the fingerprints from there on, and their phrase unless they are a stretch of seeds.
_Lead = tuple[int, bytes, bytes | None]
_Place = tuple[int, int, bytes | None]


def _held(items: PreparedItems, text: bytes, most_owners: int, fingerprints: bytes = b"") -> Held:
    """Seeds of more than `most_owners` items are set aside as templates."""
    if known := items.held.get((text, most_owners)):
        return known
    seed, words, own, shared = items.rules.seed, text.split(), set[int](), list[list[int]]()
    for at, owners in items.index.owners(words, fingerprints or fingerprints_of(text)):
        if len(owners) <= most_owners:
            own.update(owners)
        elif shared and shared[-1][1] == at + seed - 1:
            shared[-1][1] += 1
        else:
            shared.append([at, at + seed])
    compared = ((item, items.comparer(item).compare(words)) for item in sorted(own))
    overlaps = {item: overlap for item, overlap in compared if overlap.in_seeds}
    templates = [(b" ".join(words[start:end]), start) for start, end in shared]
    return items.held.keep((text, most_owners), (overlaps, templates), len(words) + _OVERLAP_WORDS * len(own))


class ExactFinder:
    def __init__(self, items: PreparedItems) -> None:
        self.items, self.index = items, items.index
        owners = defaultdict(list)
        for item, target in enumerate(items.targets):
            if SHORTEST_EVIDENCE * WORD_WEIGHT <= target.length < items.rules.seed * WORD_WEIGHT:
                owners[target.text.strip()].append(item)
        for phrase in items.canaries:
            owners[phrase].append(CANARY)
        self.phrases = Phrases(owners)

    def leads(self, batch: bytes) -> dict[int, list[_Lead]]:
        fingerprints = fingerprints_of(batch)
        found: list[_Place] = [(start, end, None) for start, end in self.index.stretches(fingerprints)]
        found += self.phrases.candidates(fingerprints)
        leads, document, first, done = defaultdict(list), 0, 0, 0
        for start, end, phrase in sorted(found, key=lambda lead: lead[0]):
            if borders := fingerprints.count(BORDER_FINGERPRINT, done, start):
                document, first = document + borders, fingerprints.rfind(BORDER_FINGERPRINT, done, start) + 1
            done = start
            leads[document].append((start - first, fingerprints[start:end], phrase))
        return leads

    def confirm(self, candidate: Candidate, leads: list[_Lead]) -> None:
        for start, fingerprints, phrase in leads:
            span = start, start + len(fingerprints)
            words = candidate.document.words[start : span[1]]
            text = b" ".join(words)
            if phrase is None:
                overlaps, templates = _held(self.items, text, _MOST_OWNERS, fingerprints)
                for template, offset in templates:
                    candidate.templates.setdefault(template, []).append(start + offset)
            elif phrase == text:
                owners = self.phrases.owners[phrase]
                candidate.canaries += [span] * (CANARY in owners)
                overlaps = {one: self.items.comparer(one).compare(words) for one in owners if one != CANARY}
            else:
                continue
            for item, overlap in overlaps.items():
                candidate.add(item, overlap.moved(start), [span])


class _Templates(NamedTuple):
    """What some templates alone give each item, and the first places that had just these.

    Later documents change nothing, except for the items in `always`.
    """

    overlaps: dict[int, tuple[Overlap, bytes]]
    always: set[int]
    seen: list[Place]


class TemplateFinder:
    """Follows the exact finder. Comparing a template's items with each of its rows would take too long."""

    def __init__(self, items: PreparedItems) -> None:
        self.items = items
        self._together: Memo[frozenset[bytes], _Templates] = Memo(_MEMO_OVERLAPS)

    def leads(self, batch: bytes) -> dict[int, list[None]]:
        return {}

    def confirm(self, candidate: Candidate, leads: list[None]) -> None:
        if not candidate.templates:
            return
        key, place = frozenset(candidate.templates), candidate.place
        overlaps, always, seen = self._together.get(key) or self._joined(key)
        is_early = candidate.partial or len(seen) < BEST_FEW or place < seen[-1]
        if is_early and not candidate.partial:
            insort(seen, place)
            del seen[BEST_FEW:]
        for item in overlaps if is_early else always | (candidate.sightings.keys() & overlaps.keys()):
            overlap, template = overlaps[item]
            starts = candidate.templates[template]
            spans = ((start, start + template.count(b" ") + 1) for start in starts)
            candidate.add(item, overlap.moved(starts[0]), spans if item in always else ())

    def _joined(self, templates: frozenset[bytes]) -> _Templates:
        overlaps: dict[int, tuple[Overlap, bytes]] = {}
        for template in sorted(templates):
            alone, _ = _held(self.items, template, sys.maxsize)
            for item, overlap in alone.items():
                earlier, longest = overlaps.get(item, (overlap, template))
                overlaps[item] = earlier.joined(overlap), template if overlap.run > earlier.run else longest
        always = {
            item
            for item, (overlap, _) in overlaps.items()
            if self.items.level(item, overlap)
            >= (BACKGROUND if self.items.targets[item].passage else SUSPECT)
        }
        return self._together.keep(templates, _Templates(overlaps, always, []), len(overlaps))
