"""Issues and notes about leaks."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from ..errors import counted, listed
from . import finding, gap, note

if TYPE_CHECKING:
    from ..report.types import Issue, Note
    from ..report.types.leaks import CorpusScan, LeakSections


_UNASSESSED = {
    "no_reference": (
        "had no excerpt and no corpus to be compared with",
        "Give the training data with --corpus, or a referenceCorpusExcerpt for each.",
    ),
    "item_too_short": (
        "had fewer words than an n-gram",
        "Report them apart, or test the model itself on them with --scores and --fresh-scores.",
    ),
    "reference_too_short": (
        "had only text shorter than an n-gram to be compared with",
        "Supply the training text itself, in full.",
    ),
}


def overlap_issues(sections: LeakSections) -> list[Issue]:
    ids: dict[str, list[str]] = defaultdict(list)
    for sample in sections["auditedSamples"] or ():
        ids[sample["unassessedReason"] or sample["state"]].append(sample["id"])
        if sample["unassessedReason"] and sample["matchKind"]:
            ids["short_found"].append(sample["id"])
    issues, answers = [], sections["summary"] and sections["summary"]["answersLeaked"]
    if found := ids["leaked"]:
        with_answer = f", {answers:,} with the answer" if answers else ""
        message = (
            f"The training text holds {counted(len(found), 'item')} past the overlap limits{with_answer}."
        )
        remedy = (
            "Remove the leaking rows (--clean-output) and train again, or report the score without these "
            "items. For a claim that must hold, use a holdout kept apart from all training data."
        )
        issues.append(finding("leak", message, remedy, found))
    if found := ids["suspect"]:
        message = (
            f"The training text holds what may be a copy of {counted(len(found), 'item')}, under the limits."
        )
        remedy = (
            "Read each item beside its match. To clean out these rows too, give --remove the value suspects. "
            "Some rewordings escape every scan, so drop the whole of a file that has many."
        )
        issues.append(finding("near_copy", message, remedy, found))
    if found := ids["short_found"]:
        message = f"Found whole or nearly so, but too short to measure: {counted(len(found), 'item')}."
        issues.append(
            finding("short_item_found", message, "Read each match: short text can be there by chance.", found)
        )
    if found := ids["background"]:
        message = (
            f"{counted(len(found), 'item')} breached a limit only through a shared template or a source "
            "passage. The questions themselves were not found, so these are not counted as leaks."
        )
        issues.append(
            finding("background", message, "Check that the matched text gives no answer away.", found)
        )
    if canary := sections["canaryFound"]:
        places = [f"{match['file']}:{match['line']}" for match in canary["matches"]] + canary["excerptIds"]
        message = f"The benchmark's canary is in the training text ({listed(places, 3)})."
        remedy = "Find where that text came from: the benchmark's own files were probably collected."
        issues.append(finding("canary_found", message, remedy, canary["excerptIds"]))
    for reason, (cause, remedy) in _UNASSESSED.items():
        if found := ids[reason]:
            issues.append(gap(reason, f"Not assessed: {counted(len(found), 'item')} {cause}.", remedy, found))
    return issues + (_scan_issues(sections["corpusScan"]) if sections["corpusScan"] else [])


def _scan_issues(scan: CorpusScan) -> list[Issue]:
    issues = []
    if unread := scan["unread"]:
        first = unread[0]
        line = f", line {first['line']}" if first["line"] else ""
        message = (
            f"{counted(scan['unreadCount'], 'part')} of the corpus could not be read properly. "
            f"First: {first['file']}{line}: {first['reason']}."
        )
        issues.append(
            gap("corpus_unread", message, "Repair or convert what corpusScan.unread lists, and scan again.")
        )
    if missing := scan["missingShards"]:
        message = f"The merge lacks {counted(len(missing), 'shard')} of the scan: {listed(missing)}."
        issues.append(
            gap("shards_missing", message, "Run only those shards again, then merge all the parts.")
        )
    return issues


def overlap_notes(sections: LeakSections) -> list[Note]:
    notes, scan = [], sections["corpusScan"]
    if groups := sections["repeatedItems"]:
        ids = [name for group in groups for name in group]
        message = f"{len(ids):,} items are repeated inside the benchmark, in {counted(len(groups), 'group')}."
        notes.append(note("repeated_items", message, ids))
    if scan and scan["hiddenFolders"]:
        notes.append(
            note("hidden_folders", f"Hidden folders were left out: {listed(scan['hiddenFolders'], 5)}.")
        )
    return notes
