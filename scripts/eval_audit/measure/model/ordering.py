"""The ordering test over a benchmark's files, and what voids it."""

import math
from collections.abc import Sequence
from random import Random
from statistics import NormalDist

from ...errors import shown
from ...evidence.model import ModelEvidence, Ordering
from ...report.types.model import Control, OrderGap, OrderingResult, TestName, TestResult
from ..stats import holm
from .plan import ITEMS_PER_SHARD
from .shard_tests import ShardTest, fisher, shard_test
from .two_sample import POWER, mean_and_variance
from .verdict import Trial, undecided

ASSUMPTION = (
    "The published order is random. Any model prefers a file that is sorted, say by topic, so check a "
    "finding against a control model that cannot have seen the benchmark."
)
MOST_DIFFERENCES = 500


class OrderingTest:
    """`trials` go to the verdict, and `outcome` and `section` take it back."""

    def __init__(self, evidence: ModelEvidence, seed: int) -> None:
        self.files, self.warnings = evidence.orderings, evidence.order_warnings
        self.tests, self.control = _tests(self.files, seed), _tests(evidence.control, seed)

    def trials(self) -> dict[TestName, Trial]:
        trial = _combined(self.tests)
        return {"ordering": trial} if trial else {}

    def outcome(self, decided: TestResult | None, alpha: float) -> TestResult:
        if decided is None:
            return undecided("ordering", "there is no variance: every order has the same score")
        control = _combined(self.control)
        if decided["outcome"] != "evidence":
            # Many innocent files can dilute one leaked file. The bar is high, so that reviews stay rare.
            p_value, name = min((test.p_value, file.name) for test, file in zip(self.tests, self.files))
            if len(self.files) == 1 or p_value * len(self.files) > alpha / 10:
                return decided
            reason = f"the files together show nothing, but {shown(name)} stands out (p = {p_value:.2g})"
        elif control and control.p_value <= alpha:
            reason = (
                f"the control model prefers the published order too (p = {control.p_value:.2g}): "
                "the order is not random, or the control saw the benchmark"
            )
        elif self.warnings and not (control and control.floor <= alpha):
            reason = "the model prefers the published order, but so may any model: " + self.warnings[0]
        else:
            return decided
        return {**decided, "outcome": None, "reason": reason}

    def section(self, outcome: TestResult, alpha: float, level: float) -> OrderingResult:
        trial, control = _combined(self.tests), _combined(self.control)
        t_p_values = [test.t_p_value for test in self.tests if test.t_p_value is not None]
        differences = [difference for test in self.tests for difference in test.differences]
        t = self.tests[0].t if len(self.tests) == 1 else None
        no_t = "each file has its own" if len(self.tests) > 1 else "it takes two shards that differ"
        adjusted = holm([test.p_value for test in self.tests])
        prefers = control.p_value <= alpha if control and control.floor <= alpha else None
        checked: Control = {"pValue": control.p_value if control else None, "prefersPublishedOrder": prefers}
        return {
            "outcome": outcome["outcome"],
            "reason": outcome["reason"],
            "assumption": ASSUMPTION,
            "pValue": trial.p_value if trial else None,
            "t": t,
            "tReason": no_t if t is None else None,
            "tTestPValue": fisher(t_p_values) if len(t_p_values) == len(self.tests) else None,
            **_gap(self.tests, level),
            "shardCount": len(differences),
            "fewestShuffles": min(len(shard.shuffled) for file in self.files for shard in file.shards),
            "control": checked if self.control else None,
            "orderWarnings": self.warnings,
            "files": [
                {
                    "name": file.name,
                    "shardCount": len(file.shards),
                    "pValue": test.p_value if test.floor < 1 else None,
                    "adjustedPValue": p_value if test.floor < 1 else None,
                    "t": test.t,
                    "tTestPValue": test.t_p_value,
                    **_gap([test], level),
                }
                for file, test, p_value in zip(self.files, self.tests, adjusted)
            ],
            "shardDifferences": differences[:: math.ceil(len(differences) / MOST_DIFFERENCES)],
        }


def _tests(files: Sequence[Ordering], seed: int) -> list[ShardTest]:
    rng = Random(seed)
    return [shard_test(file.shards, rng) for file in files]


def _combined(tests: Sequence[ShardTest]) -> Trial | None:
    varied = [test for test in tests if test.floor < 1]
    if not varied:
        return None
    # A shard's score is a sum over its items, of which a plan gives it at least so many.
    items = ITEMS_PER_SHARD * sum(len(test.differences) for test in varied)
    p_value, floor = fisher([test.p_value for test in varied]), fisher([test.floor for test in varied])
    return Trial(p_value, floor, lambda level: _errors(level) / math.sqrt(items))


def _errors(level: float) -> float:
    """The standard errors of a gap that a test at this level usually finds."""
    return NormalDist().inv_cdf(POWER) - NormalDist().inv_cdf(level)


def _gap(tests: Sequence[ShardTest], level: float) -> OrderGap:
    """The published order's mean lead over its shuffles, and the least lead that would usually be found."""
    differences = [difference for test in tests for difference in test.differences]
    error = math.sqrt(math.fsum(test.chance_variance for test in tests)) / len(differences)
    return {"gap": mean_and_variance(differences)[0], "minimumDetectableGap": _errors(level) * error or None}
