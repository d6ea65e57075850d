"""Names and phrases that the measures, the findings and the renderers share."""

from collections.abc import Callable

lazy from .report.types.leaks import AuditedSample, ReportedPair, Summary

ONLY_GRADES = "it does not apply to single grades"  # a `positionReason` that is no gap


def item_names(summary: Summary | None) -> Callable[[AuditedSample | ReportedPair], str]:
    """An id is unique only inside its benchmark."""
    if summary and len(summary.get("benchmarks", ())) > 1:
        return lambda sample: f"{sample['benchmark']}:{sample['id']}"
    return lambda sample: sample["id"]
