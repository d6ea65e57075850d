"""How an item is named in a message."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .report.types.leaks import AuditedSample, ReportedPair, Summary


def item_names(summary: Summary | None) -> Callable[[AuditedSample | ReportedPair], str]:
    """An id is unique only inside its benchmark."""
    if summary and len(summary.get("benchmarks", ())) > 1:
        return lambda sample: f"{sample['benchmark']}:{sample['id']}"
    return lambda sample: sample["id"]
