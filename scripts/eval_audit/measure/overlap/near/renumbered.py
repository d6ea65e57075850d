"""Finds a question that is word for word an item's, but for its numbers.

A short problem in mathematics has too few rare words for the search for rewordings.
"""

from collections import Counter, defaultdict
from itertools import compress, count

from ....words import WORD_WEIGHT
from ....words.document import Document
from ....words.normaliser import length_of, words_of
from ..memo import Remembered
from ..outline import without_matter
from ..phrases import SentenceIndex
from ..prepared import PreparedItems
from ..sightings import SUSPECT, Candidate, claim_of
from ..templates import is_widespread
from .likeness import common_subsequence

_DIGITS = b"0123456789"
_FEWEST_WORDS, _MOST_WORDS = 8, 60
_LEAST_WEIGHT = 4
_REMEMBERED_ITEMS = 20_000

_Frame = tuple[str, bytes]  # a benchmark, and words


class RenumberedFinder:
    def __init__(self, items: PreparedItems) -> None:
        self.items = items
        short = (
            target
            for target in items.targets[: items.count]
            if not target.passage and target.length <= _MOST_WORDS * WORD_WEIGHT
        )
        numbered = [target for target in short if target.question.translate(None, _DIGITS) != target.question]
        self.sentences = SentenceIndex(
            [(without_matter(one.written), one.owner) for one in numbered], _DIGITS
        )
        self._frames = Remembered(self._frames_by_word, _REMEMBERED_ITEMS, len)

    def _frames_by_word(self, numbers: tuple[int, ...]) -> dict[bytes, list[tuple[bytes, list[int]]]]:
        """Items that share a sentence, as words without digits, by the word that fewest of them have."""
        owners = defaultdict(list)
        for target in map(self.items.targets.__getitem__, numbers):
            words = b" ".join(words_of(without_matter(target.written))).translate(None, _DIGITS).split()
            owners[target.item.benchmark, b" ".join(words)].append(target.owner)
        uses, by_word = Counter(word for _, text in owners for word in text.split()), defaultdict(list)
        for frame, own in owners.items():
            if self._is_distinctive(frame, len(own)):
                by_word[min(frame[1].split(), key=uses.__getitem__)].append((frame[1], own))
        return by_word

    def _is_distinctive(self, frame: _Frame, owners: int) -> bool:
        benchmark, words = frame
        if length_of(words) < _FEWEST_WORDS * WORD_WEIGHT or is_widespread(
            owners, self.items.benchmark_sizes[benchmark]
        ):
            return False
        return self.items.weights(benchmark, False).of(words.split()) >= _LEAST_WEIGHT

    def leads(self, batch: bytes) -> dict[int, list[tuple[int, ...]]]:
        return {at: sorted(groups) for at, groups in self.sentences.search(batch)}

    def confirm(self, candidate: Candidate, leads: list[tuple[int, ...]]) -> None:
        groups = [self._frames[own] for own in leads if not all(map(candidate.is_settled, own))]
        if not any(groups):
            return
        words = candidate.document.words
        bare = b" ".join(words).translate(None, _DIGITS).split(b" ")
        places, framed = list(compress(count(), bare)), Document("", list(filter(None, bare)))
        frames = (entry for group in groups for word in sorted(group.keys() & bare) for entry in group[word])
        for frame, owners in frames:
            for start in framed.places(frame):
                first, last = places[start], places[start + frame.count(b" ")]
                for item in owners:
                    own = self.items.targets[item].question.split()
                    same = common_subsequence(own, words[first : first + len(own)]) / len(own)
                    if same < 1:
                        candidate.add_claim(
                            item, claim_of(SUSPECT, "edited", (first, last + 1), round(same, 4))
                        )
