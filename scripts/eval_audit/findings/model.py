"""Issues and notes of the model tests."""

from collections.abc import Iterator, Sequence

from ..errors import counted, listed
from ..measure.stats import adjusted_p
from ..report.types import Issue, Note, PlanHeader
from ..report.types.model import (
    DECIDING,
    TEST_NAMES,
    FreshSet,
    ModelAudit,
    OrderingResult,
    Ranking,
    TestResult,
    TextDifference,
    figures_of,
)
from . import finding, gap, note

_GET_A_CONTROL = (
    "Score the same plan with a model that cannot have seen the benchmark, and add --control-plan."
)


def model_issues(section: ModelAudit) -> list[Issue]:
    issues: list[Issue] = []
    if section["freshSet"]:
        issues += _fresh_set_issues(section["freshSet"], section)
    if section["ordering"]:
        issues += _ordering_issues(section["ordering"], section["tests"][-1], section["alpha"])
    if section["unassessedReason"]:
        issues.append(
            gap(
                "model_unassessed",
                f"Memorisation is unassessed: {section['unassessedReason']}.",
                "Give the same results for the benchmark (--scores) and for like items that the model cannot "
                "have seen (--fresh-scores), or run the ordering test alone (--write-plan).",
            )
        )
    return sorted(issues, key=lambda issue: issue["kind"] != "finding")


def _fresh_set_issues(fresh_set: FreshSet, section: ModelAudit) -> Iterator[Issue]:
    tests = [test for test in section["tests"] if test["test"] != "ordering"]
    gaps = [
        f"{TEST_NAMES[test['test']]} {figures['benchmarkMean']:.3g} against {figures['freshMean']:.3g} "
        f"({_corrected(test)})"
        for test in tests
        if test["outcome"] == "evidence" and (figures := figures_of(section, test)) and "auc" in figures
    ]
    is_adjusted = fresh_set["referenceAdjusted"] or fresh_set.get("controlAdjusted")
    if gaps:
        yield finding(
            "fresh_set_gap",
            f"The model does better on the benchmark than on the fresh set: {'; '.join(gaps)}. This is "
            "evidence about the set, not about any one item, and assumes that the sets are equally hard.",
            "Report the score on the fresh set."
            + ("" if is_adjusted else " To rule out difficulty, add --reference-scores."),
        )
    by_reason: dict[str | None, list[str]] = {}
    for test in tests:
        if test["outcome"] is None:
            by_reason.setdefault(test["reason"], []).append(TEST_NAMES[test["test"]])
    for reason, labels in by_reason.items():
        yield gap(
            "fresh_set_undecided",
            f"The fresh-set test of {', '.join(labels)} decides nothing, because {reason}.",
            "Use a few hundred items a set, with fresh ones made the way the benchmark's were"
            + ("." if is_adjusted else ", or add a reference model with --reference-scores."),
        )
    if ids := fresh_set["notFreshIds"]:
        yield gap(
            "fresh_set_overlap",
            f"The fresh set repeats the benchmark in {counted(len(ids), 'item')}, which would hide a gap.",
            "Remove them from the fresh set, and check that the two files are different ones.",
            ids,
        )
    for role, ids in fresh_set["leftOutIds"].items():
        if ids:
            yield gap(
                "model_items_unassessed",
                f"A comparison left out {counted(len(ids), f'{role} item')} with no usable value.",
                "Score them again, or remove their rows.",
                ids,
            )


def _ordering_issues(ordering: OrderingResult, test: TestResult, alpha: float) -> Iterator[Issue]:
    control = ordering["control"]
    cleared = control and control["prefersPublishedOrder"] is False
    if ordering["outcome"] == "evidence":
        yield finding(
            "order_preferred",
            f"The model prefers the benchmark's published order to shuffles, by {ordering['gap']:.3g} nats a "
            f"shard ({_corrected(test)}). "
            + (
                "A control model does not." if cleared else "This assumes that the published order is random."
            ),
            "Treat the score as contaminated, and evaluate on a fresh set." if cleared else _GET_A_CONTROL,
        )
    elif ordering["outcome"] is None:
        voided = adjusted_p(test) <= alpha
        remedy = "Use the fresh-set test for this benchmark." if control else _GET_A_CONTROL
        yield gap(
            "ordering_voided" if voided else "ordering_undecided",
            f"The ordering test decides nothing, because {ordering['reason']}.",
            remedy if voided else "Score the plan again with more shards or shuffles, or another --seed.",
        )
    flat = [file["name"] for file in ordering["files"] if file["pValue"] is None]
    if flat and ordering["pValue"] is not None:
        yield gap(
            "ordering_files_unassessed",
            f"Every order has the same score in {listed(flat)}, so the ordering test left it out.",
            "Check that the shuffles were scored, and that the file has more than one item.",
        )


def _corrected(test: TestResult) -> str:
    return f"p = {test['adjustedPValue']:.2g} after Holm's correction"


def model_notes(section: ModelAudit) -> list[Note]:
    notes = []
    limits = [
        f"{TEST_NAMES[test['test']]} {limit:.3g}"
        for test in section["tests"]
        if test["outcome"] == "not_detected"
        and (figures := figures_of(section, test))
        and (limit := figures["minimumDetectableGap"])
    ]
    if limits:
        notes.append(
            note(
                "model_detection_limit",
                "Not detected does not mean clean. The smallest gaps that these data would show four times "
                f"in five: {'; '.join(limits)}.",
            )
        )
    if section["freshSet"]:
        notes += _fresh_set_notes(section["freshSet"])
    if section["ordering"]:
        notes += _ordering_notes(section["ordering"], section["alpha"])
    if section["skippedTokenCount"]:
        count = counted(section["skippedTokenCount"], "token")
        notes.append(note("tokens_skipped", f"Left out {count} with a null or a placeholder such as -9999."))
    if section["joinProblem"]:
        message = f"The results were not joined to the overlap check. {section['joinProblem']}."
        notes.append(note("scores_not_joined", message))
    if section["itemScores"]:
        notes += _ranking_notes(section["itemScores"], section["freshSet"] is not None)
    return notes


def _fresh_set_notes(fresh_set: FreshSet) -> Iterator[Note]:
    if lone := fresh_set["inOneSetOnly"]:
        labels = ", ".join(TEST_NAMES[name] for name in lone)
        yield note("score_in_one_set", f"Not compared, because only one of the two sets has it: {labels}.")
    # Three standard errors the wrong way.
    easier = [TEST_NAMES[name] for name in DECIDING if (figures := fresh_set.get(name)) and figures["t"] < -3]
    if easier:
        yield note(
            "fresh_set_easier",
            f"The fresh set is well above the benchmark in {', '.join(easier)}, which can hide a leak. "
            "Check that the sets are alike and that the files are not swapped.",
        )


def _ordering_notes(ordering: OrderingResult, alpha: float) -> Iterator[Note]:
    if ordering["orderWarnings"]:
        yield _sorted_note(ordering["orderWarnings"])
    standing_out = [f["name"] for f in ordering["files"] if f["pValue"] and adjusted_p(f) <= alpha]
    if standing_out and len(ordering["files"]) > 1:
        message = (
            f"Tested singly, with Holm's correction, the model prefers the order of {listed(standing_out)}."
        )
        yield note("ordering_files", message)


def _ranking_notes(ranking: Ranking, compared: bool) -> Iterator[Note]:
    if not compared:
        yield note("item_scores_rank_only", "With no fresh set, the per-item scores rank and decide nothing.")
    if (leads := ranking["highestNotFoundByScan"]) and ranking["rankedBy"]:
        yield note(
            "familiar_but_not_found",
            "Of the items that the scan did not find, these are highest in "
            f"{TEST_NAMES[ranking['rankedBy']]}. "
            "They are places to look for a reworded copy, not leaks.",
            [lead["id"] for lead in leads],
        )


def _sorted_note(warnings: Sequence[str]) -> Note:
    more = f"; and {len(warnings) - 5} more" if len(warnings) > 5 else ""
    return note(
        "benchmark_sorted",
        f"The published order is not random: {'; '.join(warnings[:5])}{more}. Any model may prefer such an "
        "order, so the ordering test needs a control model (--control-plan) to find anything.",
    )


def plan_notes(
    plan: PlanHeader, duplicates: list[str], not_fresh: list[str], texts: TextDifference | None
) -> list[Note]:
    notes = [_sorted_note(plan["orderWarnings"])] if plan["orderWarnings"] else []
    if duplicates:
        message = f"{len(duplicates):,} items are duplicates. They weaken the tests; keep one of each."
        notes.append(note("benchmark_duplicates", message, duplicates))
    if not_fresh:
        message = f"The fresh set repeats the benchmark in {counted(len(not_fresh), 'item')}; remove them."
        notes.append(note("fresh_set_overlap", message, not_fresh))
    if texts and texts["differs"]:
        message = "The texts alone tell the two sets apart, so the fresh-set test will need --control-plan."
        notes.append(note("fresh_set_unlike", message))
    if not plan["freshItems"]:
        notes.append(
            note("plan_without_fresh_set", "Only the ordering test will run; see --fresh-benchmark.")
        )
    return notes
