"""How often the judge is right, where the log has true labels."""

from ...shapes import Json
from .evidence import Group, Judged
from .position import rate


def measure_accuracy(groups: list[Group]) -> Json | None:
    """JudgeBench's own figure counts a failed call against the judge, so it is also given without them."""
    every = [_is_right(record) for group in groups for record in group.records if record.truth is not None]
    if not every:
        return None
    usable = [_is_right(record) for group in groups for record in group.usable if record.truth is not None]
    return {"allRecords": rate(sum(every), len(every)), "usableRecords": rate(sum(usable), len(usable))}


def _is_right(record: Judged) -> bool:
    """More of its verdicts agree with the label than oppose it."""
    return record.verdicts.count(record.truth) > record.verdicts.count(0.0 if record.truth else 1.0)
