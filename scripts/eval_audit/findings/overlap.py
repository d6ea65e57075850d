"""Issues and notes about leaks."""

from collections import defaultdict

from ..errors import counted, listed
from ..naming import item_names
from . import finding, gap, note
lazy from ..report.types import Issue, Note
lazy from ..report.types.leaks import CorpusScan, LeakSections

_PASSING = {"leaks": ("suspect", "background"), "suspects": ("background",), "background": ()}
_LESSER = {
    "suspect": (
        "near_copy",
        "The training text holds what may be a copy of {}.",
        "Save the pairs with --write-review, or mark them in the HTML "
        "report, and scan again with --decisions. "
        "Some rewordings escape every scan, so drop the whole of a file that has many.",
    ),
    "short_found": (
        "short_item_found",
        "Found whole or nearly so, but too short to measure: {}.",
        "Read each match: short text can be there by chance.",
    ),
    "background": (
        "background",
        "{} breached a limit only through stock wording, a template, a quotation or a source passage. "
        "The items themselves were not found, so these are not counted as leaks.",
        "Check that the matched text gives no answer away.",
    ),
}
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
    ids, issues = _ids_by_outcome(sections, failing=True), []
    if found := ids["leaked"]:
        answers = sections["summary"] and sections["summary"]["answersLeaked"]
        with_answer = f", {answers:,} with the answer" if answers else ""
        message = f"The training text holds {counted(len(found), 'item')}{with_answer}."
        step = (
            "Scan the cleaned copy" if sections["cleanOutput"] else "Remove the leaking rows (--clean-output)"
        )
        remedy = (
            f"{step} and train again, or report the score without these items. "
            "For a claim that must hold, use a holdout kept apart from all training data."
        )
        issues.append(finding("leak", message, remedy, found))
    for state, (code, message, remedy) in _LESSER.items():
        if found := ids[state]:
            issues.append(finding(code, message.format(counted(len(found), "item")), remedy, found))
    if canary := sections["canaryFound"]:
        places = [f"{match['file']}:{match['line']}" for match in canary["matches"]] + canary["excerptIds"]
        message = f"The benchmark's canary is in the training text ({listed(places, 3)})."
        remedy = "Find where that text came from: the benchmark's own files were probably collected."
        issues.append(finding("canary_found", message, remedy, canary["excerptIds"]))
    for reason, (cause, remedy) in _UNASSESSED.items():
        if found := ids[reason]:
            issues.append(gap(reason, f"Not assessed: {counted(len(found), 'item')} {cause}.", remedy, found))
    return issues + (_scan_issues(sections["corpusScan"]) if sections["corpusScan"] else [])


def _ids_by_outcome(sections: LeakSections, failing: bool) -> dict[str, list[str]]:
    """Those that need review, or else those that --fail-on lets pass. No match in an excerpt ever passes."""
    scan, ids = sections["corpusScan"], defaultdict[str, list[str]](list)
    name = item_names(sections["summary"])
    passing = _PASSING[scan.get("failOn", "background") if scan else "background"]
    for sample in sections["auditedSamples"] or ():
        in_excerpt = any(not match["file"] and match["matchKind"] != "none" for match in sample["matches"])
        if failing == (in_excerpt or sample["state"] not in passing):
            ids[sample["unassessedReason"] or sample["state"]].append(name(sample))
            if sample["unassessedReason"] and sample["matchKind"]:
                ids["short_found"].append(name(sample))
    return ids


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
    scan, passed = sections["corpusScan"], _ids_by_outcome(sections, failing=False)
    notes = [
        note(code, message.format(counted(len(passed[state]), "item")), passed[state])
        for state, (code, message, _) in _LESSER.items()
        if passed[state]
    ]
    files = sections["summary"]["benchmarkFiles"] if sections["summary"] else []
    if unused := {
        f"{file['benchmark']}: {name}": None for file in files for name in file.get("unusedFields", ())
    }:
        message = (
            f"These long fields are not searched for: {listed(unused, 12)}. Name any that is part of an item."
        )
        notes.append(note("unused_fields", message))
    if (decisions := sections.get("decisions")) and decisions["unmatched"]:
        message = (
            f"{counted(decisions['unmatched'], 'decision')} matched no passage or no suspect of this scan, "
            "as is usual once the copies have been cleaned out."
        )
        notes.append(note("decisions_unmatched", message))
    if groups := sections["repeatedItems"]:
        ids = [name for group in groups for name in group]
        message = f"{len(ids):,} items are repeated inside the benchmark, in {counted(len(groups), 'group')}."
        notes.append(note("repeated_items", message, ids))
    if scan and scan.get("hasEarlierVerdicts"):
        message = (
            "The parts hold an earlier version's verdicts, which call stock wording a leak and do not cover "
            "solutions or very short items. Scan again for today's."
        )
        notes.append(note("earlier_scan", message))
    if scan and (media := scan.get("mediaFiles")):
        notes.append(
            note("media_files", f"Pictures and recordings are not searched: {counted(media, 'file')}.")
        )
    if (cleaned := sections["cleanOutput"]) and (names := cleaned["filesLeftOut"]):
        message = f"The cleaned copy lacks {listed(names, 5)}. {cleaned['list']} says why."
        notes.append(note("files_left_out", message))
    if scan and scan["hiddenFolders"]:
        notes.append(
            note("hidden_folders", f"The folders of tools were left out: {listed(scan['hiddenFolders'], 5)}.")
        )
    return notes
