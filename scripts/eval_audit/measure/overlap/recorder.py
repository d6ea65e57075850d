"""Judges what a document shares with each item, and enters it in the tally."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ...words.document import Document
from .comparison import Overlap
from .exact import BACKGROUND, LEAK, NONE, SUSPECT, ExactSearch
from .tally import ItemTally, Match, Place, Quote, Removal, Sighting, Tally

if TYPE_CHECKING:
    from .answers import Answer
    from .near.verdict import Near


CANARY = -1
_CONTEXT = 40  # words quoted on each side of a run, where the item goes on

Span = tuple[int, int]


class Source(NamedTuple):
    """`first_line` is set where the document's lines are lines of its file."""

    document: Document
    place: Place
    row_id: str | None = None
    stated_answers: Sequence[str] = ()
    first_line: int | None = None
    partial: bool = False


class Hit(NamedTuple):
    """`spans` are all the places where the document has something of the item."""

    overlap: Overlap
    near: Near | None
    spans: list[Span]


class Recorder:
    def __init__(self, search: ExactSearch, cleaning: bool = False) -> None:
        self.search, self.cleaning = search, cleaning
        self.tally = Tally()
        self._answer = lru_cache(maxsize=2048)(self._make_answer)

    def record(self, source: Source, hits: dict[int, Hit]) -> None:
        worst = NONE
        for item, hit in hits.items():
            worst = max(worst, self._record_item(source, item, hit))
        if worst >= SUSPECT and not source.partial:
            self.tally.count_document(source.place, worst)

    def record_canary(self, source: Source, span: Span) -> None:
        self.tally.add_canaries([(source.place, self._quote(source, span))])
        if self.cleaning:
            self.tally.removals.append(
                Removal(source.place, CANARY, LEAK, "canary", self._lines(source, [span]))
            )

    def close(self, place: Place) -> None:
        """Judges a long document, all of whose parts have been recorded."""
        worst = NONE
        for item, sighting in self.tally.open.pop(place).items():
            level, kind = self._verdict(item, sighting.overlap, sighting.near_kind)
            self._measure(item, sighting.overlap, level)
            self._enter(place, item, sighting, level, kind)
            worst = max(worst, level)
        if worst >= SUSPECT:
            self.tally.count_document(place, worst)

    def _record_item(self, source: Source, item: int, hit: Hit) -> int:
        overlap = self._with_question(source.document, item, hit.overlap)
        near = hit.near
        sighting = Sighting(overlap, near.kind, near.similarity) if near else Sighting(overlap)
        level, kind = self._verdict(item, overlap, sighting.near_kind)
        quoted = True
        if not source.partial:
            found = self._measure(item, overlap, level)
            removed = self.cleaning and level >= SUSPECT
            answer_is_news = level >= SUSPECT and not found.answer and self.search.targets[item].item.answer
            quoted = found.would_keep(_order(sighting, level, kind), source.place)
            if not (quoted or removed or answer_is_news):
                return level
        if near and kind == near.kind:
            span = near.start, near.end
        elif overlap.run:
            span = overlap.start - min(overlap.before, _CONTEXT), overlap.end + min(overlap.after, _CONTEXT)
        else:
            return level
        spans = [span, *hit.spans]
        if level >= SUSPECT and self.search.targets[item].item.answer:
            question = span if kind == sighting.near_kind else (overlap.start, overlap.end)
            answer = self._answer(item).find(source.document.words, *question, source.stated_answers)
            sighting = sighting._replace(answer=answer is not None)
            if answer:
                spans.append(answer)
                span = span[0], max(span[1], answer[1])
        if quoted:
            rank = level, overlap.whole, sighting.similarity, overlap.run
            sighting = sighting._replace(
                quote=self._quote(source, span, kind == sighting.near_kind), quote_rank=rank
            )
        if self.cleaning:
            sighting = sighting._replace(lines=self._lines(source, spans))
        if source.partial:
            self.tally.hold(source.place, item, sighting)
        else:
            self._enter(source.place, item, sighting, level, kind)
        return level

    def _with_question(self, document: Document, item: int, overlap: Overlap) -> Overlap:
        """Beside its passage, a question counts as found even when it is too short to have a seed."""
        target = self.search.targets[item]
        if (
            target.passage
            and overlap.grams
            and not overlap.whole
            and document.find(target.question) is not None
        ):
            return overlap._replace(whole=len(target.question.split()) > 2)
        return overlap

    def _verdict(self, item: int, overlap: Overlap, near_kind: str) -> tuple[int, str]:
        level = self.search.level(item, overlap)
        if level >= SUSPECT:
            return level, "verbatim" if overlap.whole else "partial"
        if near_kind:
            return SUSPECT, near_kind
        return level, "background" if level == BACKGROUND else "none"

    def _measure(self, item: int, overlap: Overlap, level: int) -> ItemTally:
        if item not in self.tally.items:
            self.tally.items[item] = ItemTally(self.search.sizes(item))
        found = self.tally.items[item]
        found.measure(overlap)
        found.documents += level == LEAK
        return found

    def _enter(self, place: Place, item: int, sighting: Sighting, level: int, kind: str) -> None:
        found, overlap = self.tally.items[item], sighting.overlap
        answer = sighting.answer and level >= SUSPECT
        found.answer |= answer
        if level or overlap.in_seeds:
            similarity = sighting.similarity if kind == sighting.near_kind else 0.0
            figures = overlap.grams.bit_count(), overlap.run, similarity, answer
            found.keep([Match(_order(sighting, level, kind), place, level, kind, *figures, sighting.quote)])
        if self.cleaning and level >= SUSPECT:
            self.tally.removals.append(Removal(place, item, level, kind, sighting.lines))

    def _quote(self, source: Source, span: Span, is_near: bool = False) -> Quote:
        line = source.place[1] or None
        if source.first_line:
            line = source.first_line + source.document.line_of(source.document.span(*span)[0])
        # A rewording's first and last words are seldom the item's own.
        return Quote(line, source.row_id, source.document.quote(*span, whole_sentences=is_near))

    def _lines(self, source: Source, spans: Sequence[Span]) -> tuple[Span, ...]:
        first, document = source.first_line, source.document
        if not first:
            return ()
        characters = (document.span(*span) for span in set(spans))
        return tuple(
            {
                (first + document.line_of(start), first + document.line_of(end - 1))
                for start, end in characters
            }
        )

    def _make_answer(self, item: int) -> Answer:
        from .answers import Answer

        return Answer(self.search.targets[item].item)


def _order(sighting: Sighting, level: int, kind: str) -> tuple[float, ...]:
    similarity = sighting.similarity if kind == sighting.near_kind else 0.0
    overlap = sighting.overlap
    return -level, -(kind == "verbatim"), -similarity, -overlap.grams.bit_count(), -overlap.run
