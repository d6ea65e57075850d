"""Runs the families of measures that were asked for, and puts their sections into one report."""

import os
from argparse import Namespace

from .. import __version__
from ..audit_file import Audit, settings
from ..combinations import paths_in
from ..errors import InputError, listed
from ..findings import note
from ..findings.overlap import overlap_issues, overlap_notes
from ..leak_audit import Subject, leak_sections
from ..measure.model.spec import EVIDENCE_FLAGS
from ..measure.overlap.targets import RUN_LIMIT
from ..shapes import Json
from ..words.normaliser import NORMALISER

FORMAT_VERSION = 1

_LABELS = ("evalSuite", "version", "observedAt")
_NO_LEAK_AUDIT = dict.fromkeys(
    ["summary", "canaryFound", "corpusScan", "cleanOutput", "repeatedItems", "auditedSamples"]
) | {"totalSamplesAudited": 0}


def build_report(audit: Audit, subject: Subject, flags: Namespace) -> Json:
    issues: list[Json] = []
    notes: list[Json] = []
    if audit.ignored_keys:
        notes.append(note("ignored_keys", f"Unknown keys were ignored: {listed(audit.ignored_keys)}."))

    # A bad log or score file should be refused before a long scan, not after it.
    judge = None
    if "judgeAudit" in audit.sections or flags.judge_log:
        from ..measure.judge.section import judge_section

        judge = judge_section(audit.values["judgeAudit"], flags)

    if flags.corpus:
        _rehearse_model(audit, subject, flags)

    leaks = _NO_LEAK_AUDIT
    if subject.items:
        leaks = leak_sections(subject, audit, flags)
        issues += overlap_issues(leaks)
        notes += overlap_notes(leaks)

    if judge:
        from ..findings.judge import judge_issues, judge_notes

        issues += judge_issues(judge)
        notes += judge_notes(judge)

    model, impact = _model_sections(audit, subject, flags, _states(leaks))
    if model:
        from ..findings.model import model_issues, model_notes

        issues += model_issues(model)
        notes += model_notes(model)

    if not (subject.items or judge or model):
        raise InputError(
            "nothing to audit: give an audit file, --benchmark, --judge-log or --scores; see --help"
        )
    notes += _unused_settings(flags, {None: subject.items, "judgeAudit": judge, "modelAudit": model})
    named = flags.benchmark or flags.judge_log or flags.ordering or [flags.scores or "audit"]
    return {
        "status": "review" if issues else "pass",
        "formatVersion": FORMAT_VERSION,
        "evalSuite": audit.values["evalSuite"] or os.path.basename(named[0]),
        "version": audit.values["version"],
        "observedAt": audit.values["observedAt"],
        "scope": _scope(audit, leaks, judge, model),
        "summary": leaks["summary"],
        "issues": sorted(issues, key=lambda issue: issue["kind"]),
        "notes": notes,
        "provenance": {
            "programVersion": __version__,
            "normaliser": NORMALISER,
            "auditFileSha256": audit.sha256,
            "benchmarkSha256": subject.sha256,
            "settings": audit.settings()
            | {"verbatimRunLimit": RUN_LIMIT, "corpusFields": flags.corpus_field},
            "ignoredKeys": audit.ignored_keys,
        },
        "canaryProvided": bool(subject.canaries),
        "canaryProtectionVerified": None,
        "scoreImpact": impact,
        "judgeAudit": judge,
        "modelAudit": model,
    } | leaks


def _model_sections(
    audit: Audit, subject: Subject, flags: Namespace, states: dict[str, str] | None
) -> tuple[Json | None, Json | None]:
    asked = "modelAudit" in audit.sections
    scored_benchmark = any(file["fields"] and file["fields"]["id"] == ["doc_id"] for file in subject.files)
    if not (asked or scored_benchmark or any(getattr(flags, name) for name in EVIDENCE_FLAGS)):
        for name in ("score_field", "write_item_scores"):
            if getattr(flags, name):
                raise InputError(f"--{name.replace('_', '-')} needs a model's results, such as --scores")
        return None, None
    from ..measure.model.section import model_sections

    return model_sections(audit.values["modelAudit"], asked, flags, subject.items, states)


def _rehearse_model(audit: Audit, subject: Subject, flags: Namespace) -> None:
    """Raises what the model's files would raise after the scan, unless one is a pipe and cannot be reread."""
    for path in paths_in(flags, EVIDENCE_FLAGS):
        if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
            return
    writing_nothing = Namespace(**vars(flags) | {"write_item_scores": flags.write_item_scores and os.devnull})
    _model_sections(audit, subject, writing_nothing, {item.id: "unassessed" for item in subject.items})


def _states(leaks: Json) -> dict[str, str] | None:
    """Each item's state by its id; None where no item was compared with anything."""
    samples = leaks["auditedSamples"] or []
    compared = any(sample["unassessedReason"] != "no_reference" for sample in samples)
    return {sample["id"]: sample["state"] for sample in samples} if compared else None


def _unused_settings(flags: Namespace, made: dict[str | None, object]) -> list[Json]:
    """`made` holds what each section of settings was applied to."""
    unused = [
        field.flag or ""
        for section, field in settings()
        if getattr(flags, field.key) is not None and not made[section] and field.key not in _LABELS
    ]
    message = f"These had no effect, because the evidence they apply to was not given: {', '.join(unused)}."
    return [note("unused_settings", message)] if unused else []


def _scope(audit: Audit, leaks: Json, judge: Json | None, model: Json | None) -> str:
    copies = "exact copies" if audit.values["exactOnly"] else "exact copies, and most near copies,"
    text = "the corpus" if leaks["corpusScan"] else "the excerpts"
    parts = {
        f"{copies} of the items in {text} supplied": leaks["summary"],
        "position and length bias in the judge's verdicts supplied": judge,
        "signs of memorisation in the model's scores supplied": model,
    }
    return (
        f"Looked for: {'; '.join(part for part, section in parts.items() if section)}. A pass means that "
        "these checks found nothing in this evidence. It says nothing of other training data, of "
        "translations, of an answer without its question, or of a section that is null, and it is no "
        "permission to publish or deploy."
    )
