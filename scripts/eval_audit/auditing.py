"""One run: read and check the evidence, measure it, and report. Each family loads only if it has evidence."""

import json
from collections.abc import Sequence
from typing import cast

from .audit_file import Settings
from .effects import check_effects
from .errors import InputError
from .evidence import Benchmark
from .files import save_text
from .findings import gap
from .matcher import Matcher
from .measure.overlap.results import leak_sections, no_leak_sections
from .options import MODEL_FILES, Options, flag_of
from .read.audit_file import AuditInput, audit_file_judgements, read_audit_file, read_items
from .read.decisions import check_nothing_is_lost, read_decisions
from .render.json_text import json_text
from .report.build import build_report
from .report.review import decision_counts, review_lines
lazy from .evidence.model import ItemScores
lazy from .findings.model import plan_notes
lazy from .measure.judge.section import judge_audit
lazy from .measure.model.impact import score_impact
lazy from .measure.model.plan import how_unlike, make_plan, repeats
lazy from .measure.model.section import ModelMeasures
lazy from .read.judge.logs import read_logs
lazy from .read.model.gathering import read_model_evidence, read_scores_of
lazy from .read.suite import read_suite
lazy from .report.saved import read_report
lazy from .report.scored import with_impact
lazy from .report.types import Report, SavedPlan, SavedShard
lazy from .report.types.judge import JudgeAudit, JudgeLog
lazy from .report.types.leaks import LeakSections
lazy from .scan.run import run_scan, scan_shard


def audit(audit_file: object = None, **options: object) -> Report:
    """The command's report, as a dict. Options are its flags, with underscores. Raises InputError."""
    # With `shard` or `write_plan` there is no report, and the answer is what the command prints.
    return cast("Report", carry_out(Options({"audit_file": audit_file, **options}))[0])


def carry_out(options: Options) -> tuple[Report | SavedShard | SavedPlan, str]:
    """The answer, and its JSON if that was saved."""
    if options.write_review:
        check_nothing_is_lost(options.write_review, "--write-review")
    if options.report:
        report = _saved_report(options.report, options)
    else:
        given = read_audit_file(options)
        benchmark = read_items(given, options)
        if options.write_plan or "shard" in options.given:
            check_effects(options, given, benchmark, None, None)
        if options.write_plan:
            return _save_plan(options.write_plan, benchmark, given.settings, options), ""
        if options.output and "shard" in options.given:
            return _save_shard(options.output, benchmark, given.settings, options), ""
        report = _report(given, benchmark, options)
    if options.write_review:
        if report.get("suspectPairs") is None:
            raise InputError(
                "--write-review: the report has no pairs, expected that of a scan by this version"
            )
        save_text(options.write_review, review_lines(report))
    if not options.output:
        return report, ""
    save_text(options.output, [text := json_text(report)])
    return report, text


def _report(given: AuditInput, benchmark: Benchmark, options: Options) -> Report:
    # A bad log or score file is refused before a long scan, not after it.
    judge = _judge(given, options) if given.judge or options.judge_log else None
    results = None
    if given.model or benchmark.logs or set(MODEL_FILES).intersection(options.given):
        results = read_model_evidence(given, benchmark, options)
    elif unusable := [name for name in ("score_field", "write_item_scores") if name in options.given]:
        raise InputError(f"{flag_of(unusable[0])} needs a model's results, such as --scores")
    if not (benchmark.items or judge or results):
        raise InputError(
            "nothing to audit: give an audit file, --benchmark, --judge-log or --scores; see --help"
        )
    check_effects(options, given, benchmark, judge, results)

    leaks = _leaks(benchmark, given.settings, options) if benchmark.items else no_leak_sections()
    if not results:
        return build_report(options, given, benchmark, leaks, judge, None)
    measures = ModelMeasures(results, given.settings, leaks["auditedSamples"] or ())
    if options.write_item_scores:
        save_text(options.write_item_scores, (json.dumps(row) + "\n" for row in measures.item_rows()))
    report = build_report(options, given, benchmark, leaks, judge, measures.section())
    return _scored(report, results.item_scores, results.unscored_logs)


def _scored(report: Report, scores: ItemScores | None, unscored_logs: Sequence[str] = ()) -> Report:
    return with_impact(report, scores and score_impact(scores, report["auditedSamples"] or ()), unscored_logs)


def _saved_report(path: str, options: Options) -> Report:
    report = read_report(path)
    if not options.scores:
        return report
    summary = report["summary"]
    if not summary or summary["unassessed"] == summary["items"]:
        raise InputError(f"{path}: found no items that were searched for, expected a scan for --scores")
    return _scored(report, read_scores_of(report["auditedSamples"] or (), summary["benchmarkFiles"], options))


def _judge(given: AuditInput, options: Options) -> JudgeAudit:
    records = audit_file_judgements(given)
    logs: list[JudgeLog] = []
    if options.judge_log:
        logged, logs = read_logs(options, given.settings["judgeModel"])
        records |= logged
    return judge_audit(records, logs, given.settings)


def _leaks(benchmark: Benchmark, settings: Settings, options: Options) -> LeakSections:
    decisions = read_decisions(options.decisions)
    matcher = Matcher.of(benchmark, settings, options.corpus_field, decisions.verdicts)
    items, tally = matcher.items, matcher.search_excerpts()
    if not (options.corpus or options.merge):
        return leak_sections(items, tally)
    scan = run_scan(matcher, options, tally)
    del matcher  # its tables need not be in memory beside the report
    return {**leak_sections(items, tally, *scan), "decisions": decision_counts(decisions, tally.decided)}


def _save_shard(path: str, benchmark: Benchmark, settings: Settings, options: Options) -> SavedShard:
    matcher = Matcher.of(
        benchmark, settings, options.corpus_field, read_decisions(options.decisions).verdicts
    )
    save_text(path, [scan_shard(matcher, options)])
    message = "Shard {}/{} is saved. One shard decides nothing.".format(*options.shard)
    issue = gap("shard_only", message, "Run --merge on all the parts.")
    return {"status": "review", "issues": [issue], "part": path}


def _save_plan(path: str, benchmark: Benchmark, settings: Settings, options: Options) -> SavedPlan:
    """Warnings do not stop a pipeline here. They travel in the plan, and the audit weighs them."""
    if not benchmark.items:
        raise InputError("--write-plan: found no items, expected --benchmark or an audit file with samples")
    fresh = read_suite([options.fresh_benchmark], options).items if options.fresh_benchmark else []
    sizes = options.plan_shards, options.plan_shuffles
    header, text = make_plan(benchmark.items, fresh, settings["seed"], *sizes)
    save_text(path, [text])
    notes = plan_notes(
        header, *repeats(benchmark.items, fresh), how_unlike(benchmark.items, fresh, settings["seed"])
    )
    return {"status": "pass", "plan": path, **header, "issues": [], "notes": notes}
