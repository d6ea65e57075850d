"""Signs that a benchmark file is not in random order, which the ordering test assumes."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import Any

from ...errors import shown
from ..stats import ranks
from .two_sample import mean_and_variance

PairScore = Callable[[int, int], float]

# Standard errors. A benchmark may be dozens of files, each looked at in several ways.
_VISIBLE = 4.5
_RANDOM_PAIRS = 2000


def visible_order(texts: Sequence[str], rows: Sequence[Any], rng: Random) -> list[str]:
    """Each way in which neighbouring items are plainly more alike than items picked at random."""
    if len(texts) < 3:
        return []
    neighbours = list(pairwise(range(len(texts))))
    strangers = [rng.sample(range(len(texts)), 2) for _ in range(max(_RANDOM_PAIRS, len(texts)))]
    signs = []
    for sign, score in _pair_scores(texts, rows):
        near, near_variance = mean_and_variance([score(*pair) for pair in neighbours])
        far, far_variance = mean_and_variance([score(*pair) for pair in strangers])
        # The larger variance, so that one pair of twins side by side does not make a file sorted.
        error = math.sqrt(max(near_variance, far_variance) / len(neighbours) + far_variance / len(strangers))
        if near - far > _VISIBLE * error:
            signs.append(sign)
    return signs


def _pair_scores(texts: Sequence[str], rows: Sequence[Any]) -> Iterator[tuple[str, PairScore]]:
    folded = [text.casefold() for text in texts]
    alphabetical = {text: at for at, text in enumerate(sorted(folded))}
    starts = _closeness([alphabetical[text] for text in folded])
    yield "neighbours start alike, as if sorted alphabetically", starts
    yield "neighbours are alike in length, as if sorted by it", _closeness(ranks(list(map(len, texts))))
    words = [set(text.split()) for text in folded]
    topic = "neighbours share words, as if sorted by topic"
    yield topic, lambda a, b: len(words[a] & words[b]) / (len(words[a] | words[b]) or 1)
    cells = [row if isinstance(row, dict) else dict(enumerate(row, 1)) for row in rows if _has_cells(row)]
    for key in cells[0] if len(cells) == len(rows) else ():
        labels = [row.get(key) for row in cells]
        if all(isinstance(label, (str, int)) for label in labels) and 1 < len(set(labels)) <= len(rows) / 2:
            yield f"rows are sorted or grouped by the column {shown(key)}", _sameness(labels)


def _has_cells(row: Any) -> bool:
    return isinstance(row, (dict, list))


def _closeness(places: Sequence[float]) -> PairScore:
    return lambda a, b: -abs(places[a] - places[b])


def _sameness(labels: Sequence[Any]) -> PairScore:
    return lambda a, b: float(labels[a] == labels[b])
