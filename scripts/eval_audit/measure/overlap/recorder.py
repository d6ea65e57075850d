"""Judges what a document shows of each item, and enters it in a tally."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...evidence import Lines, Place, id_of, stated_answers
from .comparison import Overlap
from .prepared import PreparedItems
from .tally import (
    BACKGROUND,
    CANARY,
    LEAK,
    NONE,
    SUSPECT,
    Candidate,
    ItemTally,
    Match,
    Quote,
    Removal,
    Sighting,
    Span,
    Tally,
)

if TYPE_CHECKING:
    from ...report.types.leaks import MatchKind


_CONTEXT = 40  # words quoted on each side of a run, where the item goes on


class Recorder:
    """If `cleaning`, the tally also lists every leak and suspect."""

    def __init__(self, items: PreparedItems, cleaning: bool = False) -> None:
        self.items, self.cleaning, self.tally = items, cleaning, Tally()

    def record(self, candidate: Candidate) -> None:
        worst = max([NONE, *(self._record(candidate, *entry) for entry in candidate.sightings.items())])
        if worst >= SUSPECT and not candidate.partial:
            self.tally.count_document(candidate.place, worst)
        for span in candidate.canaries:
            self.tally.add_canaries([(candidate.place, _quote(candidate, span))])
            if self.cleaning:
                lines = _lines(candidate, [span])
                self.tally.removals.append(Removal(candidate.place, CANARY, LEAK, "canary", lines))

    def close(self, place: Place) -> None:
        """Judges a long document, all of whose parts have been recorded."""
        worst = NONE
        for item, sighting in self.tally.open.pop(place, {}).items():
            match = self._judged(place, item, sighting)
            self._measure(item, sighting.overlap, match.level)
            self._enter(item, sighting, match)
            worst = max(worst, match.level)
        if worst >= SUSPECT:
            self.tally.count_document(place, worst)

    def _record(self, candidate: Candidate, item: int, sighting: Sighting) -> int:
        target, overlap, document = self.items.targets[item], sighting.overlap, candidate.document
        # Beside its passage, a question counts as found even when it is too short to have a seed.
        beside_passage = target.passage and overlap.grams and not overlap.whole
        if beside_passage and document.find(target.question) is not None:
            overlap = sighting.overlap = overlap._replace(whole=len(target.question.split()) > 2)
        match, quoted = self._judged(candidate.place, item, sighting), True
        level, is_near = match.level, match.kind == sighting.near[1]
        has_answer = level >= SUSPECT and target.item.answer
        if not candidate.partial:
            found = self._measure(item, overlap, level)
            quoted = found.would_keep(match)
            if not (quoted or (self.cleaning and level >= SUSPECT) or (has_answer and not found.answer)):
                return level
        if is_near:
            span = question = sighting.near[2]
        elif overlap.run:
            question = overlap.start, overlap.end
            span = overlap.start - min(overlap.before, _CONTEXT), overlap.end + min(overlap.after, _CONTEXT)
        else:
            return level
        sighting.spans.append(span)
        if has_answer:
            stated = stated_answers(candidate.row)
            if answer := self.items.answer(item).find(document.words, *question, stated):
                sighting.answer, span = True, (span[0], max(span[1], answer[1]))
                sighting.spans.append(answer)
        if quoted:
            # A rewording's first and last words are seldom the item's own.
            sighting.quote = _quote(candidate, span, whole_sentences=is_near)
            sighting.quote_rank = level, overlap.whole, sighting.near[0], overlap.run
        if self.cleaning:
            sighting.lines = _lines(candidate, sighting.spans)
        if candidate.partial:
            self.tally.hold(candidate.place, item, sighting)
        else:
            self._enter(item, sighting, match)
        return level

    def _judged(self, place: Place, item: int, sighting: Sighting) -> Match:
        """Still without its answer and quote."""
        overlap, similarity = sighting.overlap, 0.0
        level, grams = self.items.level(item, overlap), overlap.grams.bit_count()
        kind: MatchKind = "background" if level == BACKGROUND else "none"
        if level >= SUSPECT:
            kind = "verbatim" if overlap.whole else "partial"
        elif near_kind := sighting.near[1]:
            level, kind, similarity = SUSPECT, near_kind, sighting.near[0]
        order = -level, -(kind == "verbatim"), -similarity, -grams, -overlap.run
        return Match(order, place, level, kind, grams, overlap.run, similarity, False, sighting.quote)

    def _measure(self, item: int, overlap: Overlap, level: int) -> ItemTally:
        if item not in self.tally.items:
            self.tally.items[item] = ItemTally(self.items.sizes(item))
        found = self.tally.items[item]
        found.measure(overlap)
        found.documents += level == LEAK
        return found

    def _enter(self, item: int, sighting: Sighting, match: Match) -> None:
        found, answer = self.tally.items[item], sighting.answer and match.level >= SUSPECT
        found.answer |= answer
        if match.level or sighting.overlap.in_seeds:
            found.keep([Match(*match[:7], answer, sighting.quote)])
        if self.cleaning and match.level >= SUSPECT:
            self.tally.removals.append(Removal(match.place, item, match.level, match.kind, sighting.lines))


def _quote(candidate: Candidate, span: Span, whole_sentences: bool = False) -> Quote:
    document, row, line = candidate.document, candidate.row, candidate.place[1] or None
    if isinstance(row, Lines):
        line = row.first + document.line_of(document.span(*span)[0])
    return Quote(line, id_of(row), document.quote(*span, whole_sentences))


def _lines(candidate: Candidate, spans: Iterable[Span]) -> tuple[Span, ...]:
    row, line_of = candidate.row, candidate.document.line_of
    if not isinstance(row, Lines):
        return ()
    characters = (candidate.document.span(*span) for span in set(spans))
    return tuple({(row.first + line_of(start), row.first + line_of(end - 1)) for start, end in characters})
