"""Finds the words that a document shares exactly with each item, and the canary."""

from collections import defaultdict
from itertools import chain, islice

from ...words import WORD_WEIGHT
from ...words.document import Document
from ...words.normaliser import documents, spaced
from .bloom import places_of
from .fingerprints import batch_fingerprints, by_document, fingerprints_of, spaced_batch
from .phrases import Phrases, SentenceIndex
from .prepared import PreparedItems
from .sightings import CANARY, Candidate
from .stretches import held_in
from .targets import SHORTEST_EVIDENCE

# A word of a document, the fingerprints from there on, and their phrase unless they are a stretch of seeds.
_Lead = tuple[int, tuple[bytes, bytes | None]]
_Place = tuple[int, int, bytes | None]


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
        self.sentences = SentenceIndex([(text, phrase) for phrase in briefest for text in briefest[phrase]])
        phrases = [(phrase, fingerprints_of(phrase)) for phrase in owners if phrase not in briefest]
        # The fingerprints of so few words, such as a canary's one, are in any text.
        self.brief = [entry for entry in phrases if len(entry[1]) < SHORTEST_EVIDENCE]
        self.phrases = Phrases([entry for entry in phrases if len(entry[1]) >= SHORTEST_EVIDENCE])

    def leads(self, batch: bytes) -> dict[int, list[_Lead]]:
        fingerprints = batch_fingerprints(batch)
        found: list[_Place] = [(start, end, None) for start, end in self.index.stretches(fingerprints)]
        found += self.phrases.candidates(fingerprints)
        for phrase, wanted in self.brief:
            if max(phrase.split(), key=len) in spaced_batch(batch):
                found += [(at, at + len(wanted), phrase) for at in places_of(fingerprints, wanted)]
        leads = by_document(
            fingerprints, ((start, (fingerprints[start:end], phrase)) for start, end, phrase in found)
        )
        in_sentences = list(self.sentences.search(batch))
        parts = documents(batch) if in_sentences else []
        for document, phrases in in_sentences:
            words = Document("", spaced(parts[document]).split())
            for phrase in sorted(set(chain(*phrases))):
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
                overlaps, templates = held_in(self.items, (0, text), fingerprints)
                for template, offset in templates:
                    candidate.templates.setdefault(template, []).append(start + offset)
            elif phrase == text:
                owners = self.owners[phrase]
                candidate.canaries += [span] * (CANARY in owners)
                overlaps = {
                    one: self.items.comparer(one).compare(words, [(0, len(words))])
                    for one in owners
                    if one != CANARY
                }
            else:
                continue
            for item, overlap in overlaps.items():
                candidate.add(item, overlap.moved(start), [span])
