"""What is said and drawn about text overlap."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import get_args

from ..errors import counted
from ..report.types import Report
from ..report.types.leaks import LeakCode, State, Summary
from .html_text import Markup, tag
from .parts import Check, Result, Section, Table, not_asked
from .plain import Name, between, estimate, percent
from .plot import RIGHT, TOP, Axis, box, figure, label, line, round_ticks, share_text, x_axis
from .sources import benchmark_tables, dataset_table, file_tables, place

STATE_LABELS: dict[State, str] = {
    "leaked": "Leaked",
    "suspect": "Suspect",
    "background": "Background",
    "clean": "Not found",
    "unassessed": "Unassessed",
}
_OVERLAP = "Text overlap"
PARTLY_READ = "Part of the corpus was not read, so there may be more leaks."

_BINS = 20
ROW_LABELS = 118


def overlap_section(report: Report) -> Section:
    summary = report["summary"]
    if summary is None:
        return Section("summary", _OVERLAP, [not_asked(_OVERLAP, "--benchmark and --corpus")])
    benchmarks, *files = benchmark_tables(summary, STATE_LABELS)
    scan = report["corpusScan"]
    tables = [benchmarks, *(dataset_table(scan) + file_tables(scan) if scan else ()), *files]
    if report["canaryFound"] and (matches := report["canaryFound"]["matches"]):
        tables.append(Table("First places with the canary", ["Place"], [[place(match)] for match in matches]))
    check = _overlap_check(report, summary)
    return Section("summary", _OVERLAP, [check], _overlap_facts(report, summary), tables)


def _overlap_check(report: Report, summary: Summary) -> Check:
    kinds = {issue["kind"] for issue in report["issues"] if issue["code"] in get_args(LeakCode)}
    outcome = Result.FOUND if "finding" in kinds else Result.UNDECIDED if kinds else Result.NOTHING_FOUND
    return Check(_OVERLAP, outcome, " ".join(_overlap_sentences(report, summary)))


def _overlap_sentences(report: Report, summary: Summary) -> Iterator[str]:
    if assessed := summary["items"] - summary["unassessed"]:
        rate = estimate(summary["leaked"] / assessed, summary["leakRateInterval"], percent)
        yield f"{summary['leaked']:,} of {counted(assessed, 'assessed item')} leaked: {rate}."
        if decided := sum(row["matchKind"] == "decided" for row in report["auditedSamples"] or ()):
            yield f"Of those, {decided:,} by a decision."
        others = [
            f"{summary[key]:,} {key}" for key in ("suspect", "background", "unassessed") if summary[key]
        ]
        if others:
            yield f"Not counted as leaks: {', '.join(others)}."
    else:
        yield f"Of {counted(summary['items'], 'item')}, none could be assessed."
    if report["canaryFound"]:
        yield "The canary was found."
    if cleaned := report["cleanOutput"]:
        yield f"Cleaning took all or part of {counted(cleaned['removed'], 'document')} out of the copy."
    if is_partly_read(report):
        yield PARTLY_READ


def is_partly_read(report: Report) -> bool:
    scan = report["corpusScan"]
    return bool(scan and (scan["unreadCount"] or scan["missingShards"]))


def _overlap_facts(report: Report, summary: Summary) -> list[tuple[str, str]]:
    settings, scan, cleaned = report["provenance"]["settings"], report["corpusScan"], report["cleanOutput"]
    limits = (
        f"more than {percent(settings['maxAllowedContaminationRatio'])} of an item's "
        f"{settings['ngramSize']:d}-grams in one document, or a run of {settings['verbatimRunLimit']:d} words"
    )
    searched = "only the excerpts in the audit file, if any"
    if scan:
        sizes = map(counted, (scan["files"], scan["documents"], scan["bytes"]), ("file", "document", "byte"))
        searched = ", ".join(sizes) + (f"; {counted(n, 'part')} unread" if (n := scan["unreadCount"]) else "")
    facts = [("Searched", searched), ("Limits", limits)]
    if settings["exactOnly"]:
        facts.append(("Near copies", "not searched for"))
    if rules := summary["dirtyByPublishedRules"]:
        counts = f"{rules['gpt3']:,} by GPT-3's, {rules['palm']:,} by PaLM's, {rules['tulu3']:,} by Tülu 3's"
        facts.append(("Dirty by published rules", f"{counts} (counted in words, not model tokens)"))
    if report["canaryProvided"]:
        unseen = "not found, which proves nothing about what training left out"
        facts.append(("Canary", "found in the training text" if report["canaryFound"] else unseen))
    if decisions := report.get("decisions"):
        facts.append(
            (
                "Decisions",
                f"{decisions['copy']:,} copy, {decisions['different']:,} different; "
                f"{decisions['unmatched']:,} matched nothing",
            )
        )
        deciders = (
            f"{one['by'] or 'unnamed'} ({one['copy'] + one['different']:,})" for one in decisions["by"]
        )
        facts += [("Decided by", Name(", ".join(deciders)))] * bool(decisions["by"])
    if cleaned:
        kept = (
            f"all or part of {cleaned['removed']:,} of {counted(cleaned['read'], 'document')}, "
            f"as {cleaned['removes']}; {counted(cleaned['suspectsKept'], 'suspect')} and "
            f"{counted(cleaned.get('unsearchedKept', 0), 'unsearched row')} kept, "
            f"{counted(len(cleaned['filesLeftOut']), 'file')} left out"
        )
        facts += [("Cleaned copy", Name(cleaned["folder"])), ("Removed", kept)]
    return facts


def containment_chart(report: Report) -> list[Markup]:
    """A histogram for each state, since thousands of clean items would flatten a dozen leaks."""
    bins: dict[str, Counter[int]] = defaultdict(Counter)
    for sample in report["auditedSamples"] or ():
        if (ratio := sample["containmentRatio"]) is not None:
            # A bin holds its upper edge, so that an item exactly at the limit stands to the left of it.
            bins[sample["state"]][max(0, math.ceil(round(ratio * _BINS, 6)) - 1)] += 1
    states = [state for state in STATE_LABELS if state in bins]
    if not states:
        return []
    x = Axis(round_ticks([0, 1]), ROW_LABELS, RIGHT, share_text)
    pitch = max(46, 130 / len(states))
    bottom = TOP + pitch * len(states)
    marks = []
    for row, state in enumerate(states, 1):
        marks += _histogram_row(state, bins[state], x, TOP + pitch * row, pitch - 14)
    limit = report["provenance"]["settings"]["maxAllowedContaminationRatio"]
    marks += [
        line([(x.at(limit), TOP - 6), (x.at(limit), bottom)], "guide"),
        label(f"limit {share_text(limit)}", x.at(limit), TOP - 11, "middle" if limit < 0.9 else "end"),
        *x_axis(x, "Share of the item's n-grams in one document", bottom),
    ]
    caption = "Number of items at each containment. Each row has its own scale."
    if report["summary"] and (unassessed := report["summary"]["unassessed"]):
        caption += f" Not drawn: {counted(unassessed, 'unassessed item')}."
    return [figure("Containment across items", caption, marks, bottom)]


def _histogram_row(state: State, counts: Counter[int], x: Axis, floor: float, room: float) -> list[Markup]:
    tallest, width = max(counts.values()), (x.end - x.start) / _BINS
    marks = [
        *row_label(STATE_LABELS[state], counts.total(), floor - room / 2 - 2),
        line(
            [(x.start - 3, floor - room), (x.start, floor - room), (x.start, floor), (x.end, floor)], "axis"
        ),
        label(f"{tallest:,}", x.start - 6, floor - room + 4, "end small"),
        label("0", x.start - 6, floor + 1, "end small"),
    ]
    for at, count in sorted(counts.items()):
        height = max(1.5, room * count / tallest)
        edges = between([at / _BINS, (at + 1) / _BINS], share_text)
        hint = tag("title", f"{counted(count, 'item')} at {edges}")
        left = x.start + at * width + 0.8
        marks.append(box(left, floor - height, width - 1.6, height, f"solid {state}", hint))
    return marks


def row_label(name: str, count: int, y: float) -> list[Markup]:
    return [label(name, 0, y, "title"), label(counted(count, "item"), 0, y + 13, "small")]
