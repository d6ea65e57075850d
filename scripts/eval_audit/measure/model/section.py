"""The report's `modelAudit`."""

from collections.abc import Iterator, Sequence

from ...audit_file import Settings
from ...evidence.model import ModelEvidence, has_values
from ...report.types.leaks import AuditedSample
from ...report.types.model import ModelAudit
from .fresh_set import FreshSetTest
from .item_scores import item_scores
from .ordering import OrderingTest
from .ranking import ranking, scored_item
from .verdict import decide, overall


class ModelMeasures:
    """`samples` are the report's, where items were searched for."""

    def __init__(self, evidence: ModelEvidence, settings: Settings, samples: Sequence[AuditedSample]) -> None:
        self.evidence, self.settings = evidence, settings
        self.states = [samples[item]["state"] for item in evidence.item_of]
        scores = item_scores(list(evidence.sets.values()), settings["minKFraction"])
        self.scores = dict(zip(evidence.sets, scores))

    def item_rows(self) -> Iterator[object]:
        for role, results in self.evidence.sets.items():
            for at in range(len(results.ids)):
                yield {"set": role, **scored_item(results, self.scores[role], at)}

    def section(self) -> ModelAudit | None:
        evidence, scores, sets = self.evidence, self.scores, self.evidence.sets
        if not evidence.is_tested:
            return None
        alpha, seed = self.settings["alpha"], self.settings["seed"]
        fresh_set = FreshSetTest(sets, scores, seed) if len(sets) == 2 else None
        ordering = OrderingTest(evidence, seed) if evidence.orderings else None
        trials = (fresh_set.trials() if fresh_set else {}) | (ordering.trials() if ordering else {})
        decided, level = decide(trials, alpha)
        tests = fresh_set.outcomes(decided, alpha) if fresh_set else []
        fresh_section = fresh_set.section(tests, level) if fresh_set else None
        ordering_section = None
        if ordering:
            tests.append(ordering.outcome(decided.get("ordering"), alpha))
            ordering_section = ordering.section(tests[-1], alpha, level)

        own, reason = sets.get("benchmark"), None
        if evidence.lacks_fresh_set:
            reason = "there is no fresh set to compare the per-item results with"
        elif fresh_set and not fresh_set.deciding:
            reason = "the benchmark and the fresh set have no usable score in common"
        elif not own and (sets or not ordering):
            reason = "there are no per-item results on the benchmark"
            reason += "" if sets else " and no ordering results"
        outcomes = [part["outcome"] for part in (fresh_section, ordering_section) if part]
        is_ranked = own and (scores["benchmark"].keys() - {"score"} or has_values(own.tokens))
        return {
            "model": evidence.model,
            "outcome": overall([*outcomes, None] if reason else outcomes),
            "unassessedReason": reason,
            "alpha": alpha,
            "correctedAlpha": level,
            "minKFraction": self.settings["minKFraction"],
            "tests": tests,
            "skippedTokenCount": sum(t.skipped for results in sets.values() for t in results.tokens if t),
            "joinProblem": evidence.join_problem,
            "sources": evidence.sources,
            "freshSet": fresh_section,
            "ordering": ordering_section,
            "itemScores": ranking(own, scores["benchmark"], self.states) if own and is_ranked else None,
        }
