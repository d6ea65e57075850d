"""Finds the words that a document shares exactly with each item, and the canary."""

import sys
from bisect import insort
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from ...words import WORD_WEIGHT
from ...words.document import Document
from ...words.normaliser import spaced
from .claims.finder import could_be_claimed
from .comparison import Overlap
from .fingerprints import batch_fingerprints, by_document, fingerprints_of
from .memo import Memo
from .phrases import Phrases, SentenceIndex
from .prepared import Held, PreparedItems
from .tally import BEST_FEW, CANARY, Candidate
from .targets import SHORTEST_EVIDENCE

# A seed that more items than this share is a template's.
_MOST_OWNERS = 8
_MEMO_OVERLAPS = 100_000
_OVERLAP_WORDS = 60  # a remembered overlap takes about as much memory as this many words

# A word of a document, the fingerprints from there on, and their phrase unless they are a stretch of seeds.
_Lead = tuple[int, tuple[bytes, bytes | None]]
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
        # So few words are evidence only as a sentence of their own, and are too common to look for elsewhere.
        briefest: dict[bytes, list[str]] = defaultdict(list)
        for number, target in enumerate(items.targets):
            if 0 < target.length < items.rules.seed * WORD_WEIGHT:
                owners[phrase := target.text.strip()].append(number)
                if target.length < SHORTEST_EVIDENCE * WORD_WEIGHT:
                    briefest[phrase].append(target.written)
        for phrase in items.canaries:
            owners[phrase].append(CANARY)
            briefest.pop(phrase, None)
        self.owners = owners
        self.sentences = SentenceIndex((text, phrase) for phrase in briefest for text in briefest[phrase])
        self.phrases = Phrases(
            [(phrase, fingerprints_of(phrase)) for phrase in owners if phrase not in briefest]
        )

    def leads(self, batch: bytes) -> dict[int, list[_Lead]]:
        fingerprints = batch_fingerprints(batch)
        found: list[_Place] = [(start, end, None) for start, end in self.index.stretches(fingerprints)]
        found += self.phrases.candidates(fingerprints)
        leads = by_document(
            fingerprints, ((start, (fingerprints[start:end], phrase)) for start, end, phrase in found)
        )
        for document, part, phrases in self.sentences.search(batch):
            words = Document("", spaced(part).split())
            for phrase in sorted(phrases):
                leads[document] += [
                    (at, (fingerprints_of(phrase), phrase)) for at in islice(words.places(phrase), 1)
                ]
        return leads

    def confirm(self, candidate: Candidate, leads: list[_Lead]) -> None:
        for start, (fingerprints, phrase) in leads:
            span = start, start + len(fingerprints)
            words = candidate.document.words[start : span[1]]
            text = b" ".join(words)
            if phrase is None:
                overlaps, templates = _held(self.items, text, _MOST_OWNERS, fingerprints)
                for template, offset in templates:
                    candidate.templates.setdefault(template, []).append(start + offset)
            elif phrase == text:
                owners = self.owners[phrase]
                candidate.canaries += [span] * (CANARY in owners)
                overlaps = {one: self.items.comparer(one).compare(words) for one in owners if one != CANARY}
            else:
                continue
            for item, overlap in overlaps.items():
                candidate.add(item, overlap.moved(start), [span])


class _Templates(NamedTuple):
    """What some templates alone give each item.

    After the first few documents with just these, others change nothing, except for the items in `always`.
    """

    overlaps: dict[int, tuple[Overlap, bytes]]
    always: set[int]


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
        overlaps, always = self._together.get(key) or self._joined(key)
        seen = candidate.earlier.get(key) or candidate.earlier.keep(key, [], 1)
        is_early = candidate.partial or len(seen) < BEST_FEW or place < seen[-1]
        if is_early and not candidate.partial:
            insort(seen, place)
            del seen[BEST_FEW:]
        candidate.in_templates = overlaps
        for item in (
            overlaps
            if is_early or candidate.needs_all
            else always | (candidate.sightings.keys() & overlaps.keys())
        ):
            candidate.add_templates(item)

    def _joined(self, templates: frozenset[bytes]) -> _Templates:
        overlaps: dict[int, tuple[Overlap, bytes]] = {}
        for template in sorted(templates):
            alone, _ = _held(self.items, template, sys.maxsize)
            for item, overlap in alone.items():
                earlier, longest = overlaps.get(item, (overlap, template))
                overlaps[item] = earlier.joined(overlap), template if overlap.run > earlier.run else longest
        always = {
            item for item, (overlap, _) in overlaps.items() if could_be_claimed(self.items, item, overlap)
        }
        return self._together.keep(templates, _Templates(overlaps, always), len(overlaps))
