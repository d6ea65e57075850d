"""Issues and notes of the score without the leaks."""

from collections.abc import Sequence

from ..errors import counted, listed
from . import gap, note
lazy from ..report.types import Issue, Note
lazy from ..report.types.model import ScoreImpact

IMPACT_CODES = ("clean_score_unassessed", "scores_partial", "scores_averaged", "scores_unusable")


def impact_issues(impact: ScoreImpact | None) -> list[Issue]:
    if not impact or impact["cleanScore"] is not None:
        return []
    message = "There is no score without leaks: no item that has a score is known to be clean."
    return [gap("clean_score_unassessed", message, "Decide the suspects, or score items that did not leak.")]


def impact_notes(impact: ScoreImpact | None, unscored_logs: Sequence[str] = ()) -> list[Note]:
    notes = []
    if impact and (unscored := impact["unscoredItems"]):
        scored = impact["groups"]["all"]["count"]
        message = (
            f"Only {scored:,} of {scored + unscored:,} items have a score, and the figures are for those."
        )
        partly = [row["name"] for row in impact["benchmarks"] if row["unscoredItems"]]
        notes.append(note("scores_partial", message, partly))
    if impact and (count := impact["itemsInSeveralFiles"]):
        message = (
            f"Results in several files were averaged for {counted(count, 'item')}. Are all of one model?"
        )
        notes.append(note("scores_averaged", message))
    if unscored_logs:
        message = f"There is no usual score for each item in {listed(unscored_logs)}; see --score-field."
        notes.append(note("scores_unusable", message))
    return notes
