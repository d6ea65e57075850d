"""Judges what a document shows of each item, and enters it in a tally."""

from typing import NamedTuple

from ...evidence import Batch, Lines, Place, id_of, stated_answers
from ...words.document import Document
from .comparison import Overlap
from .memo import Memo
from .pairs import pair_of
from .prepared import PreparedItems
from .sightings import (
    BACKGROUND,
    CANARY,
    EXCERPT,
    LEAK,
    NEVER,
    NONE,
    SUSPECT,
    Candidate,
    Claim,
    Quote,
    Sighting,
    Span,
    Stretch,
    joined_spans,
)
from .tally import ItemTally, Match, Removal, SuspectPair, Tally

_MEMO_TEMPLATES = 100_000
_AROUND_A_PAIR = 20  # words before a passage; twice as many follow, for its choices or its answer
_CONTEXT = 40  # words quoted on each side of a run, where the item goes on
_LONGEST_REPEAT = 5000  # characters
_MEMO_BYTES, _SIGHTING_BYTES = 60 * 2**20, 700


class _Leak(NamedTuple):
    """What the detectors found in a row. They find the same in a later one with its text and answers."""

    place: Place
    stated: list[str]
    sightings: dict[int, Sighting]


class Recorder:
    """The tally also lists every match of the level `removing` or above."""

    def __init__(self, items: PreparedItems, removing: int = NEVER) -> None:
        self.items, self.removing, self.tally = items, removing, Tally()
        self.earlier: Memo[frozenset[Stretch], list[Place]] = Memo(_MEMO_TEMPLATES)
        self._leaks: Memo[str, _Leak] = Memo(_MEMO_BYTES)

    def without_repeats(self, batch: Batch) -> list[str]:
        """Records the rows that repeat an earlier leak, as leaks do, and gives the texts with those blank."""
        texts = list(batch.texts)
        for at, size in enumerate(map(len, texts) if self._leaks and not batch.partial else ()):
            known = self._leaks.get(texts[at]) if size <= _LONGEST_REPEAT else None
            if not known or known.place > batch.places[at] or isinstance(row := batch.rows[at], Lines):
                continue
            if stated_answers(row) == known.stated:
                again, texts[at] = Candidate(Document(texts[at]), batch.places[at], row), ""
                again.sightings = known.sightings
                self._enter_all(again)
                self._leaks[again.document.text] = _Leak(
                    again.place, known.stated, self._worth_keeping(again)
                )
        return texts

    def record(self, candidate: Candidate) -> None:
        is_leak, text = self._enter_all(candidate) == LEAK, candidate.document.text
        is_plain = not (candidate.partial or candidate.canaries or isinstance(candidate.row, Lines))
        if is_leak and is_plain and len(text) <= _LONGEST_REPEAT:
            known = _Leak(candidate.place, stated_answers(candidate.row), self._worth_keeping(candidate))
            self._leaks.keep(text, known, len(text) + _SIGHTING_BYTES * (1 + len(known.sightings)))

    def _worth_keeping(self, candidate: Candidate) -> dict[int, Sighting]:
        """The sightings that a later row like this could still add something with."""
        return {
            item: sighting
            for item, sighting in candidate.sightings.items()
            if sighting.claims
            or self.removing == BACKGROUND
            or (
                item in self.tally.items
                and any(one.place == candidate.place for one in self.tally.items[item].matches)
            )
        }

    def _enter_all(self, candidate: Candidate) -> int:
        """Returns the highest level."""
        worst = max([NONE, *[self._record(candidate, *entry) for entry in candidate.sightings.items()]])
        self.tally.decided |= candidate.decided
        if worst >= SUSPECT and not candidate.partial:
            self.tally.count_document(candidate.place, worst)
        for span in candidate.canaries:
            self.tally.add_canaries([(candidate.place, _quote(candidate, span))])
            if self.removing <= LEAK:
                self.tally.removals.append(Removal(candidate.place, CANARY, LEAK, "canary"))
        return worst

    def close(self, place: Place) -> None:
        """Judges a long document, all of whose parts have been recorded."""
        worst = NONE
        for item, sighting in self.tally.open.pop(place, {}).items():
            match = self._judged(place, item, sighting)
            self._measure(item, sighting.overlap, match.level, place)
            self._enter(item, sighting, match)
            worst = max(worst, match.level)
        if worst >= SUSPECT:
            self.tally.count_document(place, worst)

    def _record(self, candidate: Candidate, item: int, sighting: Sighting) -> int:
        target, overlap, claim = self.items.targets[item], sighting.overlap, sighting.claim
        if target.role != "item":
            if target.role == "answer":
                self._measure(item, overlap, NONE, candidate.place)
            return NONE
        match, quoted, may_answer = self._judged(candidate.place, item, sighting), True, False
        level = match.level
        if level == SUSPECT and candidate.place != EXCERPT:
            self._add_pairs(candidate, item, sighting.claims)
        if not candidate.partial:
            found = self._measure(item, overlap, level, candidate.place)
            quoted = found.would_keep(match)
            may_answer = (
                level >= SUSPECT and bool(target.item.answers) and found.would_keep_for_its_answer(match)
            )
            if not (quoted or may_answer or level >= self.removing):
                return level
        if not (claim.level or overlap.run):
            return level
        sighting.shown = span = sighting.shown or self._shown(candidate, item, sighting)
        if sighting.quote_rank:  # from an earlier row with the same text
            sighting.quote = sighting.quote._replace(
                line=candidate.place[1] or None, row_id=id_of(candidate.row)
            )
        elif quoted or (sighting.answer and may_answer):
            # A rewording's first and last words are seldom the item's own.
            sighting.quote = _quote(candidate, span, whole_sentences=bool(claim.similarity))
            sighting.quote_rank = level, claim.exactness, claim.similarity, overlap.run
        if candidate.partial:
            self.tally.hold(candidate.place, item, sighting)
        else:
            self._enter(item, sighting, match)
        return level

    def _shown(self, candidate: Candidate, item: int, sighting: Sighting) -> Span:
        """The words to quote. It also notes whether the answer is there."""
        overlap, claim = sighting.overlap, sighting.claim
        spans = [self._with_answer(candidate, item, sighting, one) for one in sighting.claims]
        span = spans[sighting.claims.index(claim)] if claim.level else (overlap.start, overlap.end)
        if claim.level and claim.kind != "solution":
            span = max(0, span[0] - self._passage_words(item)), span[1]
        if overlap.run and span[0] < overlap.end and overlap.start < span[1] and not claim.similarity:
            first = overlap.start - min(overlap.before, _CONTEXT)
            return min(span[0], first), max(span[1], overlap.end + min(overlap.after, _CONTEXT))
        return span

    def _passage_words(self, item: int) -> int:
        """A claim spans the question, but a short passage before it tells one problem from another."""
        size = self.items.targets[item].passage_size
        return size if size <= 2 * _CONTEXT else 0

    def _add_pairs(self, candidate: Candidate, item: int, claims: list[Claim]) -> None:
        """Claims that overlap are about one passage."""
        before = _AROUND_A_PAIR + self._passage_words(item)
        after = 2 * _AROUND_A_PAIR + min(self.items.answer(item).size, 2 * _CONTEXT)
        for start, end in joined_spans([claim.span for claim in claims], -1):
            key = item, pair_of(self.items.hash(item), candidate.document.words[start:end])
            if key not in self.tally.pairs or candidate.place <= self.tally.pairs[key].place:
                best = max(claim for claim in claims if start <= claim.span[0] < end)
                quote = _quote(candidate, (max(0, start - before), end + after), True)
                line = (
                    _quote(candidate, (start, end)).line if isinstance(candidate.row, Lines) else quote.line
                )
                self.tally.add_pair(
                    key, SuspectPair(candidate.place, quote._replace(line=line), best.kind, best.similarity)
                )

    def _with_answer(self, candidate: Candidate, item: int, sighting: Sighting, claim: Claim) -> Span:
        """The claim's words, and on to the answer where that is beside them."""
        (start, end), stated = claim.span, stated_answers(candidate.row)
        answer: Span | None = claim.span
        if claim.kind != "solution":
            answer = self.items.answer(item).find(candidate.document.words, start, end, stated)
        sighting.answer |= bool(answer)
        return (min(start, answer[0]), max(end, answer[1])) if answer else claim.span

    def _judged(self, place: Place, item: int, sighting: Sighting) -> Match:
        """Still without its answer and quote."""
        overlap, (level, _, similarity, kind, _) = sighting.overlap, sighting.claim
        if not level and self.items.is_breach(item, overlap):
            level, kind = BACKGROUND, "background"
        grams = overlap.grams.bit_count()
        order = -level, -(kind == "verbatim"), -similarity, -grams, -overlap.run
        return Match(order, place, level, kind, grams, overlap.run, similarity, False, sighting.quote)

    def _measure(self, item: int, overlap: Overlap, level: int, place: Place) -> ItemTally:
        if level >= SUSPECT:
            self.tally.file(place[0]).flag([(item, level)])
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
        if match.level >= self.removing:
            self.tally.removals.append(Removal(match.place, item, match.level, match.kind))


def _quote(candidate: Candidate, span: Span, whole_sentences: bool = False) -> Quote:
    document, row, line = candidate.document, candidate.row, candidate.place[1] or None
    if isinstance(row, Lines):
        line = row.first + document.line_of(document.span(*span)[0])
    return Quote(line, id_of(row), document.quote(*span, whole_sentences))
