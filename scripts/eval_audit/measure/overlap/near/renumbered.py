"""Finds a question that is word for word an item's, but for its numbers.

A short problem in mathematics has too few telling words for the search for rewordings.
"""

from collections import defaultdict
from itertools import compress, count

from ....words import WORD_WEIGHT
from ....words.document import Document
from ....words.normaliser import length_of, words_of
from ..outline import without_matter
from ..phrases import SentenceIndex
from ..prepared import PreparedItems
from ..tally import SUSPECT, Candidate, claim_of
from ..templates import is_widespread
from .likeness import common_subsequence

_DIGITS = b"0123456789"
_FEWEST_WORDS, _MOST_WORDS = 8, 60
_LEAST_WEIGHT = 4

_Frame = tuple[str, bytes]  # a benchmark, and words


class RenumberedFinder:
    def __init__(self, items: PreparedItems) -> None:
        self.items = items
        self.owners: dict[_Frame, list[int]] = defaultdict(list)
        texts: list[tuple[str, _Frame]] = []
        for target in items.targets[: items.count]:
            is_short = not target.passage and target.length <= _MOST_WORDS * WORD_WEIGHT
            if is_short and target.question.translate(None, _DIGITS) != target.question:
                text = without_matter(target.written)
                frame = (
                    target.item.benchmark,
                    b" ".join(b" ".join(words_of(text)).translate(None, _DIGITS).split()),
                )
                if length_of(frame[1]) >= _FEWEST_WORDS * WORD_WEIGHT:
                    self.owners[frame].append(target.owner)
                    texts.append((text, frame))
        self.sentences = SentenceIndex((entry for entry in texts if self._is_telling(entry[1])), _DIGITS)

    def _is_telling(self, frame: _Frame) -> bool:
        benchmark, words = frame
        is_template = is_widespread(len(self.owners[frame]), self.items.benchmark_sizes[benchmark])
        return not is_template and self.items.weights(benchmark, False).of(words.split()) >= _LEAST_WEIGHT

    def leads(self, batch: bytes) -> dict[int, list[_Frame]]:
        return {at: sorted(frames) for at, _, frames in self.sentences.search(batch)}

    def confirm(self, candidate: Candidate, leads: list[_Frame]) -> None:
        words = candidate.document.words if leads else []
        bare = [word.translate(None, _DIGITS) for word in words]
        places, framed = list(compress(count(), bare)), Document("", list(filter(None, bare)))
        for frame in leads:
            for start in framed.places(frame[1]):
                first, last = places[start], places[start + frame[1].count(b" ")]
                for item in self.owners[frame]:
                    own = self.items.targets[item].question.split()
                    same = common_subsequence(own, words[first : first + len(own)]) / len(own)
                    if same < 1:
                        candidate.add_claim(
                            item, claim_of(SUSPECT, "edited", (first, last + 1), round(same, 4))
                        )
