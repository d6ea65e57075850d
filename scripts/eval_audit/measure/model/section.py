"""The report's `modelAudit` and `scoreImpact`."""

from argparse import Namespace
from collections.abc import Sequence

from ...errors import InputError, listed
from ...evidence import Item
from ...read.model.gathering import Evidence, gather, unjoined
from ...read.model.scores import Results, has_values
from ...shapes import Json
from .fresh_set import FreshSet
from .impact import score_impact
from .item_scores import item_scores
from .ordering import OrderingTest
from .ranking import ranking, save_item_scores
from .spec import EVIDENCE_FLAGS
from .verdict import decide, overall


def model_sections(
    config: Json, asked: bool, flags: Namespace, items: Sequence[Item], statuses: dict[str, str] | None
) -> tuple[Json | None, Json | None]:
    evidence = gather(config, flags, items)
    benchmark = evidence.sets.get("benchmark")
    impact = join_problem = None
    if benchmark and statuses is not None:
        join_problem = _join_problem(benchmark, statuses)
        # An audit file's samples need not be the items of its model tests; a scan's items must be.
        for_tests = evidence.origin == "modelAudit" or ("fresh" in evidence.sets and not flags.corpus)
        if join_problem and not for_tests:
            raise InputError(join_problem)
        if not join_problem and has_values(benchmark.score):
            scores = {name: score for name, score in zip(benchmark.ids, benchmark.score) if score is not None}
            impact = score_impact(scores, statuses) | {"source": benchmark.source}

    given = {name for name in (*EVIDENCE_FLAGS, "write_item_scores") if getattr(flags, name)}
    only_accuracy = benchmark and impact and len(evidence.sets) == 1 and not _has_likelihoods(benchmark)
    if not asked and (not given or (given == {"scores"} and only_accuracy)):
        return None, impact
    section = _model_audit(evidence, config, None if join_problem else statuses, flags.write_item_scores)
    if benchmark and len(evidence.sets) == 1:
        # A plan always scores its items, and accuracy has its use in scoreImpact. Anything else is untested.
        by_the_way = only_accuracy or evidence.origin in ("--scored-plan", "--benchmark")
        if not (by_the_way and evidence.orderings):
            section["unassessedReason"] = "there is no fresh set to compare the per-item results with"
    if section["unassessedReason"]:
        section["outcome"] = overall([section["outcome"], None])
    section["joinProblem"] = join_problem
    return section, impact


def _has_likelihoods(results: Results) -> bool:
    """Whether the user supplied any. Those in a samples file come with every multiple-choice run."""
    from_harness = results.source["columns"].get("logLikelihood") == "filtered_resps"
    return not from_harness and (has_values(results.log_likelihood) or has_values(results.tokens))


def _join_problem(results: Results, statuses: dict[str, str]) -> str | None:
    unscored = [name for name, score in zip(results.ids, results.score) if score is None]
    if problem := unjoined(results, list(statuses), "the benchmark"):
        return problem
    if 0 < len(unscored) < len(results.ids):
        return (
            f"{results.source['file']}: score: found none for {listed(unscored)}, "
            "expected one for every item; write 0 where the model gave no answer"
        )
    return None


def _model_audit(
    evidence: Evidence, config: Json, statuses: dict[str, str] | None, scores_path: str | None
) -> Json:
    alpha, seed, sets = config["alpha"], config["seed"], evidence.sets
    scores = dict(zip(sets, item_scores(list(sets.values()), config["minKFraction"])))
    fresh_set = ordering = None
    if len(sets) == 2:
        fresh_set = FreshSet((sets["benchmark"], sets["fresh"]), (scores["benchmark"], scores["fresh"]), seed)
    if evidence.orderings:
        ordering = OrderingTest(evidence.orderings, evidence.control, evidence.order_warnings, seed)

    trials = {name: trial for test in (fresh_set, ordering) if test for name, trial in test.trials().items()}
    decided, level = decide(trials, alpha)
    tests = fresh_set.outcomes(decided, alpha) if fresh_set else []
    fresh_section = fresh_set.section(tests, level) if fresh_set else None
    ordering_section = None
    if ordering:
        tests.append(ordering.outcome(decided.get("ordering"), alpha))
        ordering_section = ordering.section(tests[-1], alpha, level)

    reason = None
    if fresh_set and not fresh_set.deciding:
        reason = "the benchmark and the fresh set have no usable score in common"
    elif "benchmark" not in sets and (sets or not ordering):
        reason = "there are no per-item results on the benchmark" + (
            "" if sets else " and no ordering results"
        )
    if scores_path is not None:
        save_item_scores(scores_path, {role: (sets[role], scores[role]) for role in sets})
    has_ranking = "benchmark" in sets and (
        scores["benchmark"].keys() - {"score"} or has_values(sets["benchmark"].tokens)
    )
    return {
        "model": evidence.model,
        "outcome": overall(part["outcome"] for part in (fresh_section, ordering_section) if part),
        "unassessedReason": reason,
        "alpha": alpha,
        "correctedAlpha": level,
        "minKFraction": config["minKFraction"],
        "tests": tests,
        "skippedTokenCount": sum(t.skipped for results in sets.values() for t in results.tokens if t),
        "joinProblem": None,
        "sources": evidence.sources,
        "freshSet": fresh_section,
        "ordering": ordering_section,
        "itemScores": ranking(sets["benchmark"], scores["benchmark"], statuses) if has_ranking else None,
    }
