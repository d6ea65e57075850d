"""Which stretches of an item and of its source are the same words, as the search sees words."""

import math
from functools import lru_cache
from itertools import groupby

from ..report.types.leaks import AuditedSample, QuotedMatch, ReportedPair
from ..words import WORD_WEIGHT
from ..words.document import QUOTE_LIMIT, Document
from ..words.normaliser import weights_of
from .plain import cut

Segment = tuple[str, bool]

# A rewording shares single words. Beside a verbatim copy those would only be noise.
_SHORTEST_RUN = {"reworded": 1, "edited": 2}
_USUAL_RUN = 3


def shared_segments(sample: AuditedSample, match: QuotedMatch | ReportedPair) -> list[list[Segment]]:
    """The item and a match, each in pieces, with whether the piece is shared."""
    # The report's own cut adds one character, its ellipsis.
    texts = [cut(text, QUOTE_LIMIT + 1) for text in (sample["evalText"] or "", match["text"])]
    documents = list(map(_document, texts))
    words = documents[0].words
    if not all(document.words for document in documents):
        return [[(document.text, False)] for document in documents]
    tokens_a_word = WORD_WEIGHT * len(words) / sum(weights_of(words))
    size = math.ceil(_SHORTEST_RUN.get(match["matchKind"], _USUAL_RUN) * tokens_a_word)
    size = min(size, *(len(document.words) for document in documents))
    runs = [list(zip(*(document.words[at:] for at in range(size)))) for document in documents]
    shared = set(runs[0]) & set(runs[1])
    starts = ([start for start, run in enumerate(own) if run in shared] for own in runs)
    marked = ({start + at for start in own for at in range(size)} for own in starts)
    return list(map(_segments, documents, marked))


# An item is drawn beside each of its matches in turn.
_document = lru_cache(maxsize=4)(Document)


def _segments(document: Document, marked: set[int]) -> list[Segment]:
    pieces, done = [], 0
    for is_marked, group in groupby(range(len(document.words)), marked.__contains__):
        if is_marked:
            words = list(group)
            start, end = (max(done, edge) for edge in document.span(words[0], words[-1] + 1))
            pieces += [(document.text[done:start], False), (document.text[start:end], True)]
            done = end
    return [piece for piece in [*pieces, (document.text[done:], False)] if piece[0]]
