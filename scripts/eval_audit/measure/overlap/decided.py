"""Applies decisions. A copy is a leak wherever it is, and a passage found different is no suspect."""

from collections import Counter, defaultdict
from functools import partial
from itertools import product

from .bloom import WIDEST, BloomFilter, places_of
from .fingerprints import batch_fingerprints, by_document, fingerprints_of
from .pairs import ANCHOR, pair_of, parts_of_pair
from .phrases import Phrases
from .prepared import PreparedItems
from .sightings import LEAK, NO_CLAIM, Candidate, Span, claim_of

_STRIDE = ANCHOR - WIDEST + 1
_SLACK = 3  # words by which a suspect's edges move with the text around it

# By a passage's first fingerprints: its pair, the item's hash, and its length.
_Passages = dict[bytes, list[tuple[str, str, int]]]


class DecisionFinder:
    def __init__(self, items: PreparedItems) -> None:
        self.items = items
        self.owners: dict[str, list[int]] = defaultdict(list)
        for item in range(items.count if items.decisions else 0):
            self.owners[items.hash(item)].append(item)
        self.copies: _Passages = defaultdict(list)
        self.others: dict[str, _Passages] = defaultdict(partial(defaultdict, list))
        self.longest: Counter[str] = Counter()
        for pair, is_copy in items.decisions.items():
            if (parts := parts_of_pair(pair)) and parts.item in self.owners:
                (self.copies if is_copy else self.others[parts.item])[parts.anchor].append(
                    (pair, parts.item, parts.size)
                )
                self.longest[parts.item] = max(self.longest[parts.item], parts.size)
        self.short = Phrases([(anchor, anchor) for anchor in self.copies if len(anchor) < ANCHOR])
        self.windows = BloomFilter(b"".join(self.copies), WIDEST) if self.copies else None

    def leads(self, batch: bytes) -> dict[int, list[tuple[int, bytes]]]:
        if not self.windows:
            return {}
        fingerprints = batch_fingerprints(batch)
        probes = places_of(self.windows.test(fingerprints, _STRIDE), b"\1")
        starts = (probe * _STRIDE - back for probe in probes for back in range(_STRIDE))
        found = [
            (at, anchor)
            for at in starts
            if at >= 0 and (anchor := fingerprints[at : at + ANCHOR]) in self.copies
        ]
        found += [(at, anchor) for at, _, anchor in self.short.candidates(fingerprints)]
        return by_document(fingerprints, found)

    def confirm(self, candidate: Candidate, leads: list[tuple[int, bytes]]) -> None:
        words = candidate.document.words
        for start, anchor in leads:
            for pair, item, size in self.copies[anchor]:
                if pair_of(item, words[start : start + size]) == pair:
                    candidate.decided.add(pair)
                    for owner in self.owners[item]:
                        candidate.add_claim(owner, claim_of(LEAK, "decided", (start, start + size)))
        for owner, sighting in candidate.sightings.items() if self.others else ():
            if sighting.claims and (item := self.items.hash(owner)) in self.others:
                kept = [
                    claim
                    for claim in sighting.claims
                    if claim.level == LEAK or not self._is_decided(candidate, item, claim.span)
                ]
                sighting.claims, sighting.claim = (
                    kept,
                    max(kept, key=lambda claim: claim[:3], default=NO_CLAIM),
                )

    def _is_decided(self, candidate: Candidate, item: str, span: Span) -> bool:
        """Whether the span lies within a passage that was found different."""
        words, passages = candidate.document.words, self.others[item]
        first = max(0, span[1] - _SLACK - self.longest[item])
        fingerprints = fingerprints_of(b" ".join(words[first : span[0] + _SLACK + ANCHOR]))
        for start, size in product(range(first, span[0] + _SLACK + 1), {*map(len, passages)}):
            for pair, _, length in passages.get(fingerprints[start - first : start - first + size], ()):
                if (
                    start + length + _SLACK >= span[1]
                    and pair_of(item, words[start : start + length]) == pair
                ):
                    candidate.decided.add(pair)
                    return True
        return False
