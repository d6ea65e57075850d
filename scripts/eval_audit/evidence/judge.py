"""What a judge decided, in one form whichever harness wrote it."""

from __future__ import annotations

from typing import Any, NamedTuple

lazy from ..report.types.judge import LogFormat

# A grade, or candidate 2's share of the win: 0 lost, 0.5 tie, 1 won. Text is the label of a failed verdict.
Verdict = float | str
TIE = 0.5


class Judged(NamedTuple):
    """One record. Of two verdicts, the first was given with candidate 1 shown first."""

    id: str | None
    verdicts: tuple[Any, ...]
    lengths: tuple[float, ...] | None = None
    has_error_answer: bool = False
    shown_first: int | None = None  # the candidate, where a pair was judged once and the log says which
    strength_differs: bool = False
    truth: float | None = None


class GroupKey(NamedTuple):
    judge: str | None
    format: LogFormat
    pairwise: bool
    models: tuple[str, ...]


Judgements = dict[GroupKey, list[Judged]]
