"""A harness's log in one form, whichever wrote it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...errors import listed, shown
from ..records import Record


class Attempt(NamedTuple):
    """One try at an item. `row` holds the item as a benchmark would, where the log has it."""

    record: Record
    id: str
    row: Any
    metrics: Mapping[str, Any]
    place: int = 0  # in the published benchmark
    log_likelihood: Any = None


class HarnessLog(NamedTuple):
    """`usual` are the metrics to take for the score, best first. Ids that are `counted` say nothing."""

    file: str
    attempts: list[Attempt]
    id_field: str
    usual: Sequence[str]
    is_counted: bool = False
    filter: str | None = None
    model: str | None = None

    def items(self) -> list[Attempt]:
        """The first attempt at each."""
        first: dict[str, Attempt] = {}
        for attempt in self.attempts:
            first.setdefault(attempt.id, attempt)
        return list(first.values())

    def metric(self, wanted: str | None) -> str | None:
        def is_scored(name: str) -> bool:
            return any(is_number(attempt.metrics.get(name)) for attempt in self.attempts)

        if wanted is None or is_scored(wanted):
            return wanted or next(filter(is_scored, self.usual), None)
        raise self.attempts[0].record.error(
            f"--score-field: found {shown(wanted)}, expected a metric of this file ({self.metric_names()})"
        )

    def metric_names(self) -> str:
        names = {name: None for one in self.attempts for name in one.metrics if is_number(one.metrics[name])}
        return listed(names, 40) or "it has none that is a number"


def is_number(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, float) and not math.isnan(value))


def place_of(name: str) -> int:
    """The number in which an id ends."""
    return int(name[len(name.rstrip("0123456789")) :][:18] or 0)
