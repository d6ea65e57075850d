"""A judge's records, grouped as the measures need them."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from ...evidence.judge import TIE, GroupKey, Judged
lazy from ...report.types.judge import LengthUnit


class Group:
    """One judge's records on one model or model pair, sorted into what the measures need."""

    def __init__(self, key: GroupKey, records: list[Judged]) -> None:
        self.key, self.records = key, records
        self.verdicts = joined([record.verdicts for record in records])
        self.verdict_count = len(self.verdicts)
        self.unparsed = Counter([verdict for verdict in self.verdicts if type(verdict) is str])
        self.usable = records
        if failed := set(self.unparsed):  # a failed game takes its whole pair out
            self.usable = [record for record in records if failed.isdisjoint(record.verdicts)]
            self.verdicts = joined([record.verdicts for record in self.usable])
        self.sized = [record for record in self.usable if record.lengths]
        self.scores = _mean_verdicts(self.sized)
        unsized = [record for record in self.usable if not record.lengths]
        self.total_score = math.fsum(self.scores + _mean_verdicts(unsized))
        self.lengths = [record.lengths[-1] for record in self.sized if record.lengths]
        pairs = [record.lengths for record in self.sized if record.lengths] if key.pairwise else []
        self.differences = [second - first for first, second in pairs]
        self.error_ids = [record.id for record in records if record.has_error_answer]
        ids = [record.id for record in records if record.id is not None]
        self.repeats = len(ids) - len(set(ids))
        self.repeated_ids = [name for name, uses in Counter(ids).items() if uses > 1] if self.repeats else []
        self.ties = self.verdicts.count(TIE) if key.pairwise else 0

    @property
    def has_audit_keys(self) -> bool:
        return self.key.format in ("audit_file", "rows")

    @property
    def unit(self) -> LengthUnit:
        if self.key.format == "length_columns":
            return "the log's unit"
        return "tokens" if self.has_audit_keys else "characters"


def _mean_verdicts(records: list[Judged]) -> list[float]:
    return [(record.verdicts[0] + record.verdicts[-1]) / 2 for record in records]


def joined[T](lists: Iterable[Iterable[T]]) -> list[T]:
    return list(chain.from_iterable(lists))


def name_of(judge: str | None, models: Iterable[str | None] = ()) -> str:
    """A judge, or its group of records, as messages and ids call it."""
    names = " vs ".join(filter(None, models))
    return (judge or "the judge") + (f" on {names}" if names else "")
