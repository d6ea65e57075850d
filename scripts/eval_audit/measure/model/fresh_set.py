"""The benchmark against a set that the model cannot have seen."""

from collections.abc import Mapping
from typing import NamedTuple, cast

from ...evidence.model import Column, Results
from ...report.types.model import (
    DECIDING,
    SCORE_NAMES,
    ChartedGap,
    DecidingScore,
    FreshSet,
    GapFigures,
    Gaps,
    Role,
    TestName,
    TestResult,
)
from .item_scores import SHOWN_FRACTIONS, Scores, min_k_name
from .separation import FEWEST_FOR_THRESHOLD, auc, histogram, roc_curve, share_caught
from .text_difference import text_difference
from .two_sample import GapTest, gap_test
from .verdict import Trial, overall, undecided

ASSUMPTION = (
    "The fresh set is like the benchmark in source, difficulty, length and format, and was scored the same "
    "way. A harder one raises false alarms, and an easier one hides a leak."
)
_ADJUSTED: tuple[DecidingScore, ...] = ("controlAdjusted", "referenceAdjusted")


class Comparison(NamedTuple):
    benchmark: list[float]
    fresh: list[float]
    test: GapTest | None


class FreshSetTest:
    """Compares every score that both sets have. `trials` go to the verdict, and `section` takes it back."""

    def __init__(self, results: dict[Role, Results], by_role: dict[Role, Scores], seed: int) -> None:
        self.sets = sets = results["benchmark"], results["fresh"]
        self.scores = scores = by_role["benchmark"], by_role["fresh"]
        self.comparisons: dict[str, Comparison] = {}
        for name in [name for name in scores[0] if name in scores[1]]:
            pair = scores[0][name], scores[1][name]
            # One column may have two names, as the configured Min-K has.
            twin = next((n for n in self.comparisons if (scores[0][n], scores[1][n]) == pair), None)
            self.comparisons[name] = self.comparisons[twin] if twin else _compare(*pair, seed)
        self.reference = _compare(sets[0].reference, sets[1].reference, seed).test
        texts = [list(filter(None, results.text)) for results in sets]
        self.texts = text_difference(texts[0], texts[1], seed) if all(texts) else None
        self.deciding = [name for name in DECIDING if name in self.comparisons]

    def trials(self) -> dict[TestName, Trial]:
        tests = {name: self.comparisons[name].test for name in self.deciding}
        return {
            name: Trial(test.deciding_p_value, test.floor, test.welch.detectable_effect)
            for name, test in tests.items()
            if test
        }

    def outcomes(self, decided: Mapping[TestName, TestResult], alpha: float) -> list[TestResult]:
        rows = {name: decided.get(name) or undecided(name, self._why_not(name)) for name in self.deciding}
        adjusted = [rows[name] for name in _ADJUSTED if name in rows]
        if all(row["outcome"] != "evidence" for row in adjusted):
            for name, row in rows.items():
                if name not in _ADJUSTED and row["outcome"] and (doubt := self._doubt(row, alpha)):
                    row["outcome"], row["reason"] = None, doubt
        return list(rows.values())

    def _doubt(self, row: TestResult, alpha: float) -> str | None:
        """Why the outcome of a plain gap cannot stand, where no gap is left after another model's."""
        if self.texts and self.texts["differs"]:
            return (
                f"the texts alone tell the sets apart (p = {self.texts['pValue']:.2g}: "
                f"{self.texts['benchmarkShare']:.0%} of the benchmark's and "
                f"{self.texts['freshShare']:.0%} of the "
                f"fresh ones {self.texts['feature']}), so only a gap that "
                "survives a reference model is evidence"
            )
        is_harder = (
            "referenceAdjusted" in self.deciding
            and self.reference
            and self.reference.deciding_p_value <= alpha
        )
        if row["outcome"] == "evidence" and is_harder:
            return (
                "the reference model also does better on the benchmark, and no gap shows once it is "
                "subtracted: the fresh set is harder, or the reference saw the benchmark too"
            )
        if row["outcome"] == "evidence" and row["test"] == "score" and "controlAdjusted" in self.deciding:
            return (
                "the gap is not significantly larger than the control model's: the fresh set may be harder, "
                "or the control saw the benchmark too"
            )
        return None

    def section(self, outcomes: list[TestResult], level: float) -> FreshSet:
        figures = {name: _figures(self.comparisons.get(name), level) for name in SCORE_NAMES}
        overlap = self._not_fresh()
        return {
            "outcome": overall([*(row["outcome"] for row in outcomes), *([None] if overlap else [])]),
            "assumption": ASSUMPTION,
            "benchmarkCount": len(self.sets[0].ids),
            "freshCount": len(self.sets[1].ids),
            "referenceGapPValue": self.reference.deciding_p_value if self.reference else None,
            "textDifference": self.texts,
            "reasons": {name: self._why_not(name) for name in SCORE_NAMES if figures[name] is None},
            "inOneSetOnly": [n for n in DECIDING if (n in self.scores[0]) != (n in self.scores[1])],
            **cast(Gaps, figures),
            "minKByFraction": [
                {"fraction": k, **summary}
                for k in SHOWN_FRACTIONS
                if (summary := _summary(self.comparisons.get(min_k_name(k)), level))
            ],
            "notFreshIds": overlap,
            "leftOutIds": {"benchmark": self._left_out(0), "fresh": self._left_out(1)},
        }

    def _why_not(self, name: str) -> str:
        if name in self.comparisons:
            benchmark, fresh, _ = self.comparisons[name]
            few = min(len(benchmark), len(fresh)) < 2
            return "a set has fewer than 2 values" if few else "there is no variance in either set"
        lacking = [role for role, scores in zip(("benchmark", "fresh"), self.scores) if name not in scores]
        return "not supplied" + ("" if len(lacking) == 2 else f" for the {lacking[0]} set")

    def _left_out(self, side: int) -> list[str]:
        columns = [self.scores[side][name] for name in self.deciding]
        incomplete = [column for column in columns if None in column]
        return [name for name, *values in zip(self.sets[side].ids, *incomplete) if None in values]

    def _not_fresh(self) -> list[str]:
        benchmark, fresh = self.sets
        if benchmark.ids == fresh.ids and self.scores[0] == self.scores[1]:
            return fresh.ids
        seen = set(filter(None, benchmark.text))
        return [name for name, text in zip(fresh.ids, fresh.text) if text in seen]


def _compare(benchmark: Column, fresh: Column, seed: int) -> Comparison:
    ascending = (sorted([value for value in side if value is not None]) for side in (benchmark, fresh))
    # Fresh copies lie side by side in memory, which speeds up each of the many passes to come.
    first, second = ([value + 0.0 for value in side] for side in ascending)
    return Comparison(first, second, gap_test(first, second, seed))


def _summary(comparison: Comparison | None, level: float) -> GapFigures | None:
    if comparison is None or comparison.test is None:
        return None
    benchmark, fresh, test = comparison.benchmark, comparison.fresh, comparison.test
    caught = share_caught(benchmark, fresh)
    return {
        "gap": test.welch.gap,
        "gapInterval": test.welch.interval(),
        "t": test.welch.t,
        "degreesOfFreedom": test.welch.degrees,
        "pValue": test.p_value,
        "method": "permutation" if test.permuted else "welch",
        "minimumDetectableGap": test.welch.detectable_gap(level),
        "auc": auc(benchmark, fresh),
        "tprAt5PercentFpr": caught,
        "tprReason": f"fewer than {FEWEST_FOR_THRESHOLD} fresh items" if caught is None else None,
        "benchmarkMean": test.welch.means[0],
        "freshMean": test.welch.means[1],
        "benchmarkCount": len(benchmark),
        "freshCount": len(fresh),
    }


def _figures(comparison: Comparison | None, level: float) -> ChartedGap | None:
    summary = _summary(comparison, level)
    if comparison is None or summary is None:
        return None
    sides = comparison.benchmark, comparison.fresh
    return {**summary, "roc": roc_curve(*sides), "histogram": histogram(*sides)}
