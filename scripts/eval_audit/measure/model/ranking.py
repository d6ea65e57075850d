"""The benchmark's items, most familiar first. A rank is a lead to follow, never a finding."""

import json
from collections.abc import Mapping

from ...read.model.scores import Column, Results
from ...saving import save_text
from ...shapes import Json
from .item_scores import SHOWN_FRACTIONS, min_k_name

MOST_ITEMS = 200
MOST_LEADS = 20
_RANKED_BY = ("referenceAdjusted", "minK", "logLikelihood")
_NAMES = (
    "score",
    "logLikelihood",
    "referenceAdjusted",
    "minK",
    "minKPlusPlus",
    "meanTokenLogprob",
    "zlibRatio",
)


def ranking(results: Results, scores: Mapping[str, Column], statuses: Mapping[str, str] | None) -> Json:
    """`statuses` are those of a scan of the same items, where there was one."""
    ranked_by = next((name for name in _RANKED_BY if name in scores), None)
    column: Column = scores[ranked_by] if ranked_by else [None] * len(results.ids)
    known = {at: value for at, value in enumerate(column) if value is not None}
    order = sorted(known, key=known.__getitem__, reverse=True)
    unassessed = [at for at, value in enumerate(column) if value is None]
    leads = None
    if statuses is not None:
        missed = [at for at in order if statuses[results.ids[at]] not in ("leaked", "suspect")]
        leads = [
            {"id": results.ids[at], "value": known[at], "scanStatus": statuses[results.ids[at]]}
            for at in missed[:MOST_LEADS]
        ]
    return {
        "count": len(results.ids),
        "rankedBy": ranked_by,
        "unassessedCount": len(unassessed),
        "omittedCount": max(0, len(results.ids) - MOST_ITEMS),
        "highestNotFoundByScan": leads,
        "items": [_row(results, scores, at) for at in (order + unassessed)[:MOST_ITEMS]],
    }


def save_item_scores(path: str, sets: Mapping[str, tuple[Results, Mapping[str, Column]]]) -> None:
    rows = (
        {"set": role} | _row(results, scores, at)
        for role, (results, scores) in sets.items()
        for at in range(len(results.ids))
    )
    save_text(path, (json.dumps(row) + "\n" for row in rows))


def _row(results: Results, scores: Mapping[str, Column], at: int) -> Json:
    def value(name: str) -> float | None:
        return scores[name][at] if name in scores else None

    return {
        "id": results.ids[at],
        **{name: value(name) for name in _NAMES},
        "minKByFraction": {str(k): value(min_k_name(k)) for k in SHOWN_FRACTIONS if "minK" in scores},
    }
