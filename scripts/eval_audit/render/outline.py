"""The wording and figures of a report, in the order in which both formats give them."""

from typing import NamedTuple

from ..errors import counted
from ..report.types import Issue, Report
from .impact import impact_section
from .judge import judge_section
from .leaks import overlap_section
from .model import model_section
from .parts import Check, Result, Section
from .plain import Name

FINDINGS = "Findings"
GAPS = "Not assessed"
NEXT = "What to do next"
NOTES = "Notes"
PROVENANCE = "Scope and provenance"


class Outline(NamedTuple):
    """`absent` names the checks that had no evidence at all."""

    subject: Name
    verdict: str
    reason: str
    checks: list[Check]
    findings: list[Issue]
    gaps: list[Issue]
    absent: str | None
    sections: list[Section]
    provenance: list[tuple[str, str]]


def outline(report: Report) -> Outline:
    sections = [
        overlap_section(report),
        impact_section(report),
        model_section(report["modelAudit"]),
        judge_section(report["judgeAudit"]),
    ]
    checks = [check for section in sections for check in section.checks]
    checks.sort(key=lambda check: check.outcome is Result.ABSENT)
    findings = [issue for issue in report["issues"] if issue["kind"] == "finding"]
    gaps = [issue for issue in report["issues"] if issue["kind"] != "finding"]
    absent = "; ".join(check.title.lower() for check in checks if check.outcome is Result.ABSENT)
    return Outline(
        Name(report["evalSuite"] + (f", version {report['version']}" if report["version"] else "")),
        "Needs review" if report["issues"] else "Pass",
        _reason(len(findings), len(gaps)),
        checks,
        findings,
        gaps,
        f"This report says nothing about: {absent}." if absent else None,
        [section for section in sections if section.facts or section.tables],
        _provenance(report),
    )


def _reason(findings: int, gaps: int) -> str:
    if findings:
        more = f", and {counted(gaps, 'gap')} in the evidence" if gaps else ""
        return f"{counted(findings, 'finding')}{more}."
    if gaps:
        return f"No finding, but {counted(gaps, 'gap')} in the evidence. That is not a pass."
    return "The checks that ran found nothing in the evidence supplied. That is not proof of absence."


def _provenance(report: Report) -> list[tuple[str, str]]:
    source = report["provenance"]
    facts = {
        "Observed": report["observedAt"],
        "Program": f"eval-contamination-audit {source['programVersion']}",
        "Normaliser": source["normaliser"] if report["summary"] else None,
        "Benchmark SHA-256": source["benchmarkSha256"],
        "Audit file SHA-256": source["auditFileSha256"],
    }
    return [(label, Name(value)) for label, value in facts.items() if value]
