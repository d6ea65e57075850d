"""Searches batches of corpus documents for every item."""

from __future__ import annotations

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ...read.corpus.batches import Batch, Lines
from ...read.corpus.row_text import id_of, stated_answers
from ...words.document import Document
from ...words.normaliser import WORD, documents, folded, length_of, spaced
from .comparison import NO_OVERLAP, Overlap
from .exact import BACKGROUND, LEAK, SUSPECT
from .fingerprints import BORDER_PRINT, fingerprints
from .phrases import Phrases
from .recorder import CANARY, Hit, Recorder, Source, Span
from .search import Search
from .tally import BEST_FEW, Place
from .targets import SHORTEST_EVIDENCE

if TYPE_CHECKING:
    from .near.finder import NearFinder
    from .near.verdict import Near


_CROWD_MEMO = 100_000


class _Lead(NamedTuple):
    """Words of a document whose fingerprints are a stretch of seeds, or else those of `phrase`."""

    start: int
    prints: bytes
    phrase: bytes | None


class _Crowd(NamedTuple):
    """What a set of template parts alone gives each item, and where it was first seen.

    Later documents with the same parts change nothing, except for the items in `always`.
    """

    overlaps: dict[int, tuple[Overlap, bytes]]
    always: set[int]
    seen: list[Place]


class Scanner:
    def __init__(self, search: Search, cleaning: bool) -> None:
        self.search, self.exact, self.index = search, search.exact, search.exact.index
        self.recorder = Recorder(search.exact, cleaning)
        owners = defaultdict(list)
        for item, target in enumerate(search.targets):
            if SHORTEST_EVIDENCE * WORD <= target.length < search.rules.seed * WORD:
                owners[target.text.strip()].append(item)
        for phrase in search.canaries:
            owners[phrase].append(CANARY)
        self.phrases = Phrases(owners)
        self.near: NearFinder | None = None
        if search.rules.near_copies:
            from .near import finder

            self.near = finder.NearFinder(search.profiles, range(len(search.targets)))
        self._crowds: dict[frozenset[bytes], _Crowd] = {}
        self._crowd_entries = 0

    def scan(self, batch: Batch) -> None:
        data = folded(batch.texts)
        leads = self._leads(fingerprints(data))
        tally = self.recorder.tally
        if not (leads or self.near) and tally.has_long_document:
            return
        texts = documents(data)
        if not tally.has_long_document:
            enough = self.search.rules.ngram_size * WORD
            tally.has_long_document = any(length_of(spaced(text)) >= enough for text in texts)
        near_leads = self.near.leads(spaced(data)) if self.near else {}
        for at in sorted(leads.keys() | near_leads.keys()):
            document = Document(batch.texts[at], spaced(texts[at]))
            place, row = batch.places[at], batch.rows[at]
            hits, crowded, canaries = self._exact_hits(document, leads.get(at, []))
            nears: dict[int, list[Near]] = {}
            if self.near and at in near_leads:
                leaked = {item for item, hit in hits.items() if self.exact.level(item, hit.overlap) == LEAK}
                open_leads = [lead for lead in near_leads[at] if batch.partial or lead[0] not in leaked]
                nears = self.near.confirm(document.words, open_leads)
            for item, found in nears.items():
                hit = hits.get(item, Hit(NO_OVERLAP, None, []))
                spans = [*hit.spans, *((near.start, near.end) for near in found)]
                hits[item] = Hit(hit.overlap, max(found), spans)
            if crowded:
                self._add_crowds(hits, crowded, None if batch.partial else place)
            if hits or canaries:
                if isinstance(row, Lines):
                    source = Source(document, place, row.id, (), row.first, batch.partial)
                else:
                    source = Source(document, place, id_of(row), stated_answers(row), None, batch.partial)
                self.recorder.record(source, hits)
                for span in canaries:
                    self.recorder.record_canary(source, span)

    def _leads(self, prints: bytes) -> dict[int, list[_Lead]]:
        """By document, with word offsets within it."""
        found: list[tuple[int, int, bytes | None]] = [
            (start, end, None) for start, end in self.index.stretches(prints)
        ]
        found += [(at, at + phrase.count(b" ") + 1, phrase) for at, phrase in self.phrases.candidates(prints)]
        leads, document, first, done = defaultdict(list), 0, 0, 0
        for start, end, phrase in sorted(found, key=lambda lead: lead[0]):
            if borders := prints.count(BORDER_PRINT, done, start):
                document, first = document + borders, prints.rfind(BORDER_PRINT, done, start) + 1
            done = start
            leads[document].append(_Lead(start - first, prints[start:end], phrase))
        return leads

    def _exact_hits(
        self, document: Document, leads: list[_Lead]
    ) -> tuple[dict[int, Hit], dict[bytes, list[int]], list[Span]]:
        """The items' own hits, where the document has each template part, and where it has the canary."""
        hits: dict[int, Hit] = {}
        crowded, canaries = defaultdict(list), []
        for start, prints, phrase in leads:
            span = start, start + len(prints)
            words = document.words[start : span[1]]
            if phrase is None:
                overlaps, parts = self.exact.stretch(words, prints)
                for part, offset in parts:
                    crowded[part].append(start + offset)
            elif phrase == b" ".join(words):
                owners = self.phrases.owners[phrase]
                canaries += [span] * (CANARY in owners)
                overlaps = {
                    item: self.exact.comparer(item).compare(words) for item in owners if item != CANARY
                }
            else:
                continue
            for item, overlap in overlaps.items():
                _add(hits, item, overlap.moved(start), [span])
        return hits, crowded, canaries

    def _add_crowds(self, hits: dict[int, Hit], crowded: dict[bytes, list[int]], place: Place | None) -> None:
        crowd = self._crowd(frozenset(crowded))
        items = [*crowd.always, *hits]
        if place is None or len(crowd.seen) < BEST_FEW or place < crowd.seen[-1]:
            items = list(crowd.overlaps)
            if place:
                insort(crowd.seen, place)
                del crowd.seen[BEST_FEW:]
        for item in dict.fromkeys(items):
            if item in crowd.overlaps:
                overlap, part = crowd.overlaps[item]
                spans = ((start, start + part.count(b" ") + 1) for start in crowded[part])
                _add(hits, item, overlap.moved(crowded[part][0]), spans if item in crowd.always else ())

    def _crowd(self, parts: frozenset[bytes]) -> _Crowd:
        if parts not in self._crowds:
            overlaps: dict[int, tuple[Overlap, bytes]] = {}
            for part in sorted(parts):
                for item, overlap in self.exact.crowd(part).items():
                    earlier, longest = overlaps.get(item, (overlap, part))
                    overlaps[item] = earlier.joined(overlap), part if overlap.run > earlier.run else longest
            always = {
                item
                for item, (overlap, _) in overlaps.items()
                if self.exact.level(item, overlap)
                >= (BACKGROUND if self.search.targets[item].passage else SUSPECT)
            }
            self._crowd_entries += len(overlaps)
            if self._crowd_entries > _CROWD_MEMO:
                self._crowds, self._crowd_entries = {}, len(overlaps)
            self._crowds[parts] = _Crowd(overlaps, always, [])
        return self._crowds[parts]


def _add(hits: dict[int, Hit], item: int, overlap: Overlap, spans: Iterable[Span]) -> None:
    if item in hits:
        hit = hits[item]
        hit.spans.extend(spans)
        hits[item] = Hit(hit.overlap.joined(overlap), hit.near, hit.spans)
    else:
        hits[item] = Hit(overlap, None, list(spans))
