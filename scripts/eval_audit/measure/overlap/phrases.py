"""Searching for whole phrases that the seed index cannot hold: short items, and the canary."""

from collections.abc import Iterator, Mapping

from .bloom import BloomFilter, places_of
from .fingerprints import fingerprints_of
from .targets import SHORTEST_EVIDENCE

_FEW = 24  # so many searches cost about as much as one pass that rules most of them out


class Phrases:
    def __init__(self, owners: Mapping[bytes, list[int]]) -> None:
        self.owners = owners
        self.always: list[tuple[bytes, bytes]] = []
        self.by_start: dict[bytes, list[tuple[bytes, bytes]]] = {}
        for phrase in owners:
            fingerprints = fingerprints_of(phrase)
            if len(owners) <= _FEW or len(fingerprints) < SHORTEST_EVIDENCE:
                self.always.append((phrase, fingerprints))
            else:
                self.by_start.setdefault(fingerprints[:SHORTEST_EVIDENCE], []).append((phrase, fingerprints))
        self.starts = BloomFilter(b"".join(self.by_start), SHORTEST_EVIDENCE)

    def candidates(self, fingerprints: bytes) -> Iterator[tuple[int, int, bytes]]:
        """Spans whose fingerprints are a phrase's, with the phrase."""
        for phrase, wanted in self.always:
            yield from ((at, at + len(wanted), phrase) for at in places_of(fingerprints, wanted))
        for at in places_of(self.starts.test(fingerprints, 1), b"\1") if self.by_start else ():
            for phrase, wanted in self.by_start.get(fingerprints[at : at + SHORTEST_EVIDENCE], ()):
                if fingerprints.startswith(wanted, at):
                    yield at, at + len(wanted), phrase
