"""Any table of a judge's verdicts, whose columns the options name."""

import re
from collections.abc import Iterable
from functools import cache
from zlib import crc32

from ...audit_file import failure
from ...errors import InputError, listed
from ...evidence.judge import TIE, Judged, Verdict
from ...options import Options
from ...shapes import as_id, mismatch, plain_name
from ..item_values import text_of
from ..records import Record, RecordError, check_is_no_summary
from .answers import lengths_of
from .audit_rows import grade_in, length_in
from .entries import Buckets, LogRow, failure_label
lazy from ...report.types.judge import LogFormat

# Candidate 2's share of the win, by the plain name of a label.
_WINNERS = {
    **dict.fromkeys(("a", "1", "first", "left"), 0.0),
    **dict.fromkeys(("b", "2", "second", "right"), 1.0),
    **dict.fromkeys(("tie", "draw", "equal", "both", "neither", "tiebothbad", "bothbad"), TIE),
}
_ORDERS = {
    **dict.fromkeys(("a", "1", "ab", "12", "standard", "original", "normal"), 1),
    **dict.fromkeys(("b", "2", "ba", "21", "swapped", "reversed", "flipped"), 2),
}
_SWAPPED = {**dict.fromkeys(("false", "no", "0"), 1), **dict.fromkeys(("true", "yes", "1"), 2)}
_SAYS_SWAPPED = re.compile("swap|switch|flip|revers", re.IGNORECASE).search
_NOUN = re.compile("model|answer|response|assistant|output|candidate")


class NamedColumns:
    def __init__(self, options: Options) -> None:
        self.answers, self.lengths = options.judge_answers or [], options.judge_lengths or []
        self.winners, self.score = options.judge_winner or [], options.judge_score
        self.order, self.id = options.judge_order, options.judge_id
        self.positions, sized = options.winners_are_positions, self.answers or self.lengths
        wanted = 1 if self.score else 2
        if len(sized) != wanted and (sized or self.score):
            flag = "--judge-answers" if self.answers else "--judge-lengths"
            raise mismatch(flag, sized, "one column with --judge-score, and two with --judge-winner")
        if len(self.winners) > (1 if self.order else 2):
            raise mismatch(
                "--judge-winner", self.winners, "one column or, without --judge-order, one for each order"
            )
        if self.positions and not self.order and len(self.winners) != 2:
            raise InputError(
                "--winners-are-positions needs --judge-order, or two columns after --judge-winner"
            )
        self.names = [*sized, *self.winners, *filter(None, [self.score, self.order, self.id])]
        self.format: LogFormat = "length_columns" if self.lengths else "answer_columns"
        self._winner, self._shown_first = cache(self._winner_of), cache(self._shown_first_of)

    def read(self, records: Iterable[Record]) -> Buckets:
        judged = []
        for record in records:
            row = record.value
            if type(row) is not dict or not all(map(row.__contains__, self.names)):
                found = listed(row, 30) if type(row) is dict else "no header"
                raise record.error(f"found {found}, expected the columns {listed(self.names)}")
            check_is_no_summary(record, self.id)
            try:
                judged.append(self._judged(record, row))
            except RecordError:
                raise
            except InputError as error:
                raise record.error(str(error)) from None
        return {(not self.score, None): judged}

    def _judged(self, record: Record, row: LogRow) -> Judged:
        name, has_error = as_id(row[self.id]) if self.id else None, False
        lengths: tuple[float, ...] | None = tuple(length_in(record, row, key) for key in self.lengths) or None
        if self.answers:
            texts = [text_of(row[key]) for key in self.answers]
            both, has_error = lengths_of(texts[0], texts[-1])
            lengths = both and both[: len(texts)]
            if self.order and not name:
                name = "".join(f"{crc32(text.encode(errors='replace')):08x}" for text in texts)
        if self.score:
            return Judged(name, (grade_in(record, row, self.score),), lengths, has_error)
        shown_first = self._shown_first(_cell(row[self.order])) if self.order else None
        verdicts = [self._winner(_cell(row[key])) for key in self.winners]
        if self.positions and shown_first != 1 and not isinstance(verdicts[-1], str):
            verdicts[-1] = 1 - verdicts[-1]
        return Judged(name, tuple(verdicts), lengths, has_error, shown_first)

    def _label(self, cell: str) -> str:
        """A column's name stands for its answer."""
        sides = dict(zip(map(plain_name, self.answers or self.lengths), "ab"))
        return sides.get(plain_name(cell)) or _NOUN.sub("", plain_name(cell))

    def _winner_of(self, cell: str) -> Verdict:
        if cell in ("0", "-1", "true", "false") or "." in cell[1:2]:
            raise mismatch(
                self.winners[0], cell, "A, B or tie; or 1 and 2, since other numbers could mean either"
            )
        return _WINNERS.get(self._label(cell), failure(cell) or failure_label(cell))

    def _shown_first_of(self, cell: str) -> int:
        is_flag = _SAYS_SWAPPED(self.order or "")
        if order := (is_flag and _SWAPPED.get(cell)) or _ORDERS.get(self._label(cell)):
            return order
        raise mismatch(f"{self.order}", cell, "the answer that was shown first: A or B, or AB or BA")


def _cell(value: object) -> str:
    return (as_id(value) or f"{value}").strip().lower()
