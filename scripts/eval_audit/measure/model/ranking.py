"""The benchmark's items, most familiar first. A rank is a lead to follow, never a finding."""

from collections.abc import Sequence
from typing import cast

from ...evidence.model import Column, Results
from ...report.types.leaks import State
from ...report.types.model import SCORE_NAMES, DecidingScore, FamiliarItem, Ranking, ScoredItem
from .item_scores import SHOWN_FRACTIONS, Scores, min_k_name

MOST_ITEMS = 200
MOST_LEADS = 20
_RANKED_BY: tuple[DecidingScore, ...] = ("referenceAdjusted", "minK", "logLikelihood")


def ranking(results: Results, scores: Scores, states: Sequence[State]) -> Ranking:
    """`states` are those of a scan of the same items, where there was one."""
    ranked_by = next((name for name in _RANKED_BY if name in scores), None)
    column: Column = scores[ranked_by] if ranked_by else [None] * len(results.ids)
    known = {at: value for at, value in enumerate(column) if value is not None}
    order = sorted(known, key=known.__getitem__, reverse=True)
    unassessed = [at for at, value in enumerate(column) if value is None]
    leads: list[FamiliarItem] | None = None
    if states:
        missed = [at for at in order if states[at] not in ("leaked", "suspect")]
        leads = [
            {"id": results.ids[at], "value": known[at], "scanStatus": states[at]}
            for at in missed[:MOST_LEADS]
        ]
    return {
        "count": len(results.ids),
        "rankedBy": ranked_by,
        "unassessedCount": len(unassessed),
        "omittedCount": max(0, len(results.ids) - MOST_ITEMS),
        "highestNotFoundByScan": leads,
        "items": [scored_item(results, scores, at) for at in (order + unassessed)[:MOST_ITEMS]],
    }


def scored_item(results: Results, scores: Scores, at: int) -> ScoredItem:
    values = {name: scores[name][at] if name in scores else None for name in SCORE_NAMES}
    fractions = {str(k): scores[min_k_name(k)][at] for k in SHOWN_FRACTIONS if "minK" in scores}
    return cast(ScoredItem, {"id": results.ids[at], **values, "minKByFraction": fractions})
