"""Puts the measured sections, and the issues that follow from them, into one report."""

import os
from typing import Literal

from ..audit_file import Settings
from ..errors import counted, listed
from ..evidence import Benchmark
from ..files import stem
from ..findings import note
from ..findings.overlap import overlap_issues, overlap_notes
from ..measure.overlap.targets import RUN_LIMIT
from ..options import Options
from ..read.audit_file import AuditInput
from ..version import __version__
from ..words.normaliser import NORMALISER
lazy from ..findings.judge import judge_issues, judge_notes
lazy from ..findings.model import model_issues, model_notes
lazy from .types import Issue, Note, Report
lazy from .types.judge import JudgeAudit
lazy from .types.leaks import LeakSections
lazy from .types.model import ModelAudit

FORMAT_VERSION: Literal[1] = 1


def build_report(
    options: Options,
    given: AuditInput,
    benchmark: Benchmark,
    leaks: LeakSections,
    judge: JudgeAudit | None,
    model: ModelAudit | None,
) -> Report:
    settings = given.settings
    issues, notes = findings_of(leaks, judge, model)
    if given.ignored_keys:
        notes.insert(0, note("ignored_keys", f"Unknown keys were ignored: {listed(given.ignored_keys)}."))
    return {
        "status": "review" if issues else "pass",
        "formatVersion": FORMAT_VERSION,
        "evalSuite": settings["evalSuite"] or _title(options),
        "version": settings["version"],
        "observedAt": settings["observedAt"],
        "scope": _scope(settings, leaks, judge, model),
        "summary": leaks["summary"],
        "issues": sorted(issues, key=lambda issue: issue["kind"]),
        "notes": notes,
        "provenance": {
            "programVersion": __version__,
            "normaliser": NORMALISER,
            "auditFileSha256": given.sha256,
            "benchmarkSha256": benchmark.sha256,
            "settings": {**settings, "verbatimRunLimit": RUN_LIMIT, "corpusFields": options.corpus_field},
            "ignoredKeys": given.ignored_keys,
        },
        "canaryProvided": bool(benchmark.canaries),
        "canaryProtectionVerified": None,
        "scoreImpact": None,
        "judgeAudit": judge,
        "modelAudit": model,
        **leaks,
    }


def _title(options: Options) -> str:
    if options.suite:
        return stem(options.suite)
    if len(options.benchmark or ()) > 1:
        return counted(len(options.benchmark or ()), "benchmark")
    if not options.benchmark and len(options.judge_log or ()) > 1:
        return counted(len(options.judge_log or ()), "judge log")
    named = options.benchmark or options.judge_log or options.ordering or options.scores or ["audit"]
    return os.path.basename(os.path.normpath(named[0]))


def findings_of(
    leaks: LeakSections, judge: JudgeAudit | None, model: ModelAudit | None
) -> tuple[list[Issue], list[Note]]:
    issues, notes = overlap_issues(leaks), overlap_notes(leaks)
    if judge:
        issues, notes = issues + judge_issues(judge), notes + judge_notes(judge)
    if model:
        issues, notes = issues + model_issues(model), notes + model_notes(model)
    return issues, notes


def _scope(settings: Settings, leaks: LeakSections, judge: object, model: object) -> str:
    copies = "exact copies" if settings["exactOnly"] else "exact copies, and most near copies,"
    text = "the corpus" if leaks["corpusScan"] else "the excerpts"
    parts = {
        f"{copies} of the items in {text} supplied": leaks["summary"],
        "position and length bias in the judge's verdicts supplied": judge,
        "signs of memorisation in the model's scores supplied": model,
    }
    return (
        f"Looked for: {'; '.join(part for part, section in parts.items() if section)}. A pass means that "
        "these checks found nothing in this evidence. It says nothing of other training data, of "
        "translations, of a short answer without its question, or of a section that is null, and it is no "
        "permission to publish or deploy."
    )
