"""What is said about the tests of the model itself."""

from ..report.types.model import (
    TEST_NAMES,
    ChartedGap,
    FreshSet,
    ModelAudit,
    OrderingResult,
    TestResult,
    figures_of,
)
from ..wording import counted
from .parts import Check, Result, Section, Table, not_asked
from .plain import NO_FIGURE, Name, between, decimal, p_value, sentence, whole

TESTS = {test: name[0].upper() + name[1:] for test, name in TEST_NAMES.items()}
_TITLE = "Memorisation"
_FRESH_SET = "Memorisation (fresh set)"
_ORDERING = "Memorisation (ordering)"
_OUTCOMES = {"evidence": Result.FOUND, "not_detected": Result.NOTHING_FOUND, None: Result.UNDECIDED}


def model_section(model: ModelAudit | None) -> Section:
    checks = [not_asked(_FRESH_SET, "--scores and --fresh-scores"), not_asked(_ORDERING, "--ordering")]
    if model is None:
        return Section("modelAudit", _TITLE, checks)
    if model["freshSet"]:
        checks[0] = _fresh_set_check(model["freshSet"], [test for test, _ in fresh_set_tests(model)])
    if model["ordering"]:
        checks[1] = _ordering_check(model["ordering"], model["tests"][-1])
    return Section("modelAudit", _TITLE, checks, _facts(model), _tables(model))


def fresh_set_tests(model: ModelAudit) -> list[tuple[TestResult, ChartedGap]]:
    """The tests that have figures, the smallest p-value first."""
    tests = [
        (test, figures)
        for test in model["tests"]
        if (figures := figures_of(model, test)) and "auc" in figures
    ]
    return sorted(tests, key=lambda pair: pair[1]["pValue"])


def _fresh_set_check(fresh_set: FreshSet, tests: list[TestResult]) -> Check:
    outcome = _OUTCOMES[fresh_set["outcome"]]
    if outcome is Result.NOTHING_FOUND and any(fresh_set["leftOutIds"].values()):
        outcome = Result.UNDECIDED
    found = [test for test in tests if test["outcome"] == "evidence"]
    headline = (
        f"{len(found)} of {counted(len(tests), 'test')} found a gap between "
        f"{fresh_set['benchmarkCount']:,} benchmark and {counted(fresh_set['freshCount'], 'fresh item')}"
    )
    if found:
        headline += f"; smallest adjusted p = {p_value(found[0]['adjustedPValue'])}"
    if undecided := sum(test["outcome"] is None for test in tests):
        headline += f"; {undecided} decided nothing"
    return Check(_FRESH_SET, outcome, headline + "." if tests else "No score could be compared.")


def _ordering_check(ordering: OrderingResult, test: TestResult) -> Check:
    side = "behind" if ordering["gap"] < 0 else "ahead of"
    headline = (
        f"The published order is {decimal(abs(ordering['gap']))} nats a shard {side} its shuffles, "
        f"in {counted(ordering['shardCount'], 'shard')}"
    )
    if test["adjustedPValue"] is not None:
        headline += f"; adjusted p = {p_value(test['adjustedPValue'])}"
    return Check(_ORDERING, _OUTCOMES[ordering["outcome"]], sentence(ordering["reason"] or headline))


def _facts(model: ModelAudit) -> list[tuple[str, str]]:
    facts: list[tuple[str, str]] = [("Model", Name(model["model"]))] if model["model"] else []
    if model["tests"]:
        facts.append(
            ("Level", f"{model['alpha']:g} for all tests together; p-values are adjusted by Holm's method")
        )
    if model["freshSet"]:
        facts.append(("The fresh-set test assumes", model["freshSet"]["assumption"]))
    if ordering := model["ordering"]:
        facts.append(("The ordering test assumes", ordering["assumption"]))
        control = ordering["control"]
        facts.append(("Control model", f"p = {p_value(control['pValue'])}" if control else "none supplied"))
    return facts


def _tables(model: ModelAudit) -> list[Table]:
    head = ["Test", "Result", "Gap", "95% interval", "Detectable gap", "AUC", "Adjusted p"]
    tables = [Table("Tests", head, [_test_row(model, test) for test in model["tests"]], 2)]
    files = model["ordering"]["files"] if model["ordering"] else []
    if len(files) > 1:
        rows = [
            [
                Name(file["name"]),
                whole(file["shardCount"]),
                decimal(file["gap"]),
                p_value(file["adjustedPValue"]),
            ]
            for file in sorted(files, key=lambda file: (file["pValue"] is None, file["pValue"]))
        ]
        tables.append(Table("Ordering by file", ["File", "Shards", "Gap", "Adjusted p"], rows))
    return [table for table in tables if table.rows]


def _test_row(model: ModelAudit, test: TestResult) -> list[str]:
    figures = figures_of(model, test)
    compared = figures if figures and "auc" in figures else None
    return [
        TESTS[test["test"]],
        _OUTCOMES[test["outcome"]].value,
        decimal(figures and figures["gap"]),
        between(compared and compared["gapInterval"], decimal),
        decimal(figures and figures["minimumDetectableGap"]),
        f"{compared['auc']:.2f}" if compared else NO_FIGURE,
        p_value(test["adjustedPValue"]),
    ]
