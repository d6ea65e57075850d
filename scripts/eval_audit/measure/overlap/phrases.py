"""Searching for whole phrases that the seed index cannot hold: short items, and the canary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...words.normaliser import LOWER_CASE, documents, folded
from .bloom import BloomFilter, places_of
from .targets import SHORTEST_EVIDENCE

_FEW = 24  # so many searches cost about as much as one pass that rules most of them out


_SENTENCE_ENDS = b'\n\r\t?!.:"'
_TO_BREAKS = bytes(32 if byte in _SENTENCE_ENDS else LOWER_CASE[byte] for byte in range(256))
_WITHIN_SENTENCES = bytes(
    byte for byte in range(128) if LOWER_CASE[byte] == 32 and byte not in _SENTENCE_ENDS
)


class Phrases:
    """Each is known by its fingerprints, and by a name such as its words."""

    def __init__(self, phrases: Sequence[tuple[bytes, bytes]]) -> None:
        self.always: list[tuple[bytes, bytes]] = []
        self.by_start: dict[bytes, list[tuple[bytes, bytes]]] = {}
        for name, fingerprints in phrases:
            if len(phrases) <= _FEW or len(fingerprints) < SHORTEST_EVIDENCE:
                self.always.append((name, fingerprints))
            else:
                self.by_start.setdefault(fingerprints[:SHORTEST_EVIDENCE], []).append((name, fingerprints))
        self.starts = BloomFilter(b"".join(self.by_start), SHORTEST_EVIDENCE)

    def candidates(self, fingerprints: bytes) -> Iterator[tuple[int, int, bytes]]:
        """Spans whose fingerprints are a phrase's, with its name."""
        for name, wanted in self.always:
            yield from ((at, at + len(wanted), name) for at in places_of(fingerprints, wanted))
        for at in places_of(self.starts.test(fingerprints, 1), b"\1") if self.by_start else ():
            for name, wanted in self.by_start.get(fingerprints[at : at + SHORTEST_EVIDENCE], ()):
                if fingerprints.startswith(wanted, at):
                    yield at, at + len(wanted), name


class SentenceIndex[Value]:
    """Finds the documents that have a text's longest sentence as one of theirs, but for `ignored` bytes."""

    def __init__(self, texts: Sequence[tuple[str, Value]], ignored: bytes = b"") -> None:
        self._ignored = _WITHIN_SENTENCES + ignored
        by_sentence = defaultdict(list)
        for sentences, (_, value) in zip(self._sentences(folded(text for text, _ in texts)), texts):
            by_sentence[max(sentences, key=len, default=b"")].append(value)
        self.by_sentence = {sentence: tuple(values) for sentence, values in by_sentence.items()}

    def search(self, batch: bytes) -> Iterator[tuple[int, list[tuple[Value, ...]]]]:
        """Each such document's number, and for each sentence its texts' values."""
        known = self.by_sentence.keys()
        if not known:
            return
        for at, sentences in enumerate(self._sentences(batch)):
            if not known.isdisjoint(sentences):
                yield at, list(map(self.by_sentence.__getitem__, known & sentences))

    def _sentences(self, batch: bytes) -> Iterator[list[bytes]]:
        """Of each document: each as its letters and digits, with nothing between."""
        return map(bytes.split, documents(batch.translate(_TO_BREAKS, self._ignored)))
