"""Puts a model's scores into the report of a scan, in place of any that it had."""

from collections.abc import Sequence

from ..findings.impact import IMPACT_CODES, impact_issues, impact_notes
from .types import Report
from .types.model import ScoreImpact


def with_impact(report: Report, impact: ScoreImpact | None, unscored_logs: Sequence[str] = ()) -> Report:
    issues = [issue for issue in report["issues"] if issue["code"] not in IMPACT_CODES] + impact_issues(
        impact
    )
    notes = [note for note in report["notes"] if note["code"] not in IMPACT_CODES]
    return {
        **report,
        "status": "review" if issues else "pass",
        "issues": issues,
        "notes": notes + impact_notes(impact, unscored_logs),
        "scoreImpact": impact,
    }
