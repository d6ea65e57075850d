"""Gathers and checks a model's results: from the audit file, the options and the benchmark's own rows."""

import math
from collections.abc import Sequence
from typing import Literal

from ...errors import InputError, listed
from ...evidence import Benchmark, Item
from ...evidence.model import ModelEvidence, Ordering, Results, has_values
from ...options import MODEL_FILES, Options, flag_of
from ...report.types.model import Role, SetSource
from ..audit_file import AuditInput, is_searched
from ..lm_eval import is_sample
from ..records import Record, read_records
from .columns import ListEntry, Member
from .orderings import Orderings, orderings_of, read_orderings
from .plans import ScoredPlan, scored_plan
from .scores import Sets, read_results, results_by_set, results_of_samples


def read_model_evidence(audit: AuditInput, benchmark: Benchmark, options: Options) -> ModelEvidence:
    def stated(key: Literal["benchmarkItems", "freshItems", "ordering", "controlOrdering"]) -> Record:
        return Member(f"{audit.name}: modelAudit.{key}", 0, audit.model and audit.model[key])

    plan, control_plan = _plan(options.scored_plan), _plan(options.control_plan)
    if plan and control_plan and plan.plan_id != control_plan.plan_id:
        raise InputError(
            f"{options.control_plan}: found another plan, expected that of {options.scored_plan}"
        )

    offers = _offered_sets(plan, "scored_plan", "scores", options, options.score_field)
    inline = _stated_set(stated("benchmarkItems"), "benchmark") | _stated_set(stated("freshItems"), "fresh")
    origin, sets = _one_each(offers | {"modelAudit": inline})
    if "benchmark" not in sets and benchmark.items and is_sample(benchmark.items[0].row):
        origin, sets["benchmark"] = "--benchmark", _results_in_benchmark(benchmark.items, options.score_field)
    _, references = _one_each(_offered_sets(control_plan, "control_plan", "reference_scores", options))
    if references and "benchmark" not in sets:
        raise InputError("found a reference model's scores alone, expected --scores or --scored-plan too")
    sources: list[SetSource] = [{"role": role, **results.source} for role, results in sets.items()]
    for role in [role for role in references if role in sets]:
        sets[role] = _with_reference(sets[role], references[role])
        sources.append({"role": f"{role} reference", **references[role].source})

    orderings, warnings = _orderings(stated("ordering"), options.ordering, plan)
    control, _ = _orderings(stated("controlOrdering"), options.control_ordering, control_plan)
    shapes = [sorted(len(file.shards) for file in files) for files in (control, orderings)]
    if control and shapes[0] != shapes[1]:
        raise InputError(
            f"the control model: found {len(control)} files with {sum(shapes[0])} shards, "
            f"expected the {len(orderings)} with {sum(shapes[1])} of the model under test"
        )

    own, join_problem, gives_impact = sets.get("benchmark"), None, False
    if own and is_searched(benchmark, options):
        join_problem = _join_problem(own, [item.id for item in benchmark.items])
        # An audit file's samples need not be the items of its model tests; a scan's items must be.
        if join_problem and origin != "modelAudit" and ("fresh" not in sets or options.corpus):
            raise InputError(join_problem)
        gives_impact = not join_problem and has_values(own.score)
    _check_score_scales(sets)
    is_alone = list(sets) == ["benchmark"]
    only_accuracy = gives_impact and is_alone and not _has_likelihoods(sets["benchmark"])
    asked = {*MODEL_FILES, "write_item_scores"}.intersection(options.given)
    is_tested = bool(audit.model or (asked and not (asked == {"scores"} and only_accuracy)))
    # A plan always scores its items, and accuracy has its use in scoreImpact. Anything else is untested.
    by_the_way = only_accuracy or origin in ("--scored-plan", "--benchmark")
    lacks_fresh_set = is_alone and not (orderings and by_the_way)
    model = audit.settings["model"] or (plan.model if plan else None)
    uses = join_problem, gives_impact, is_tested, lacks_fresh_set
    return ModelEvidence(model, sets, sources, orderings, control, warnings, *uses)


def _has_likelihoods(results: Results) -> bool:
    """Whether the user supplied any. Those in a samples file come with every multiple-choice run."""
    return not results.from_harness and (has_values(results.log_likelihood) or has_values(results.tokens))


def _check_score_scales(sets: Sets) -> None:
    both = [sets[role] for role in sorted(sets)]
    tops = [max(filter(None, results.score), default=0) for results in both]
    if tops and 0 < min(tops) <= 1 and max(tops) > 10:
        found = " and ".join(f"up to {top:g} in {one.source['file']}" for top, one in zip(tops, both))
        raise InputError(f"score: found values {found}, expected one scale; is one in percent?")


def _join_problem(results: Results, ids: list[str]) -> str | None:
    unscored = [name for name, score in zip(results.ids, results.score) if score is None]
    if problem := _unjoined(results, ids, "the benchmark"):
        return problem
    if 0 < len(unscored) < len(results.ids):
        return (
            f"{results.source['file']}: score: found none for {listed(unscored)}, "
            "expected one for every item; write 0 where the model gave no answer"
        )
    return None


def _unjoined(results: Results, ids: Sequence[str], other: str) -> str | None:
    """Why the results cannot be matched one to one with the `ids` of `other`; None if they can."""
    if results.ids == ids:
        return None
    file, mine, theirs = results.source["file"], set(results.ids), set(ids)
    if not results.has_ids:
        return (
            f"{file}: found {len(results.ids):,} rows with no id, expected an 'id' column to join them to "
            f"the {len(ids):,} items of {other} ({listed(ids, 3)})"
        )
    sides = (
        (f"not in {other}", [name for name in results.ids if name not in theirs]),
        (f"only in {other}", [name for name in ids if name not in mine]),
    )
    found = "; ".join(f"{where}: {listed(names)}" for where, names in sides if names)
    return f"{file}: found ids that do not join, expected one row for each item ({found})" if found else None


def _plan(path: str | None) -> ScoredPlan | None:
    return scored_plan(list(read_records(path))) if path else None


def _offered_sets(
    plan: ScoredPlan | None, plan_option: str, option: str, options: Options, score_field: str | None = None
) -> dict[str, Sets]:
    """By flag: the sets of a plan, of `option` and of its fresh twin. One file may hold both."""
    offers = {flag_of(plan_option): results_by_set(plan.items, "benchmark")} if plan else {}
    names: dict[Role, str] = {"benchmark": option, "fresh": f"fresh_{option}"}
    for role, name in names.items():
        path, flag = getattr(options, name), flag_of(name)
        if not path or (path == getattr(options, option) and role in offers.get(flag_of(option), ())):
            continue
        sets = read_results(path, role, score_field, options.filter)
        if role not in sets:
            raise InputError(
                f"{path}: set: found no {role} rows, expected them after {flag}; are files swapped?"
            )
        offers[flag] = sets if role == "benchmark" else {role: sets[role]}
    return offers


def _stated_set(rows: Record, role: Role) -> Sets:
    return results_by_set([ListEntry(rows.file, at, row) for at, row in enumerate(rows.value or ())], role)


def _one_each(offers: dict[str, Sets]) -> tuple[str | None, Sets]:
    givers: dict[Role, str] = {}
    for giver, sets in offers.items():
        for role in sets:
            if givers.setdefault(role, giver) != giver:
                raise InputError(f"found {role} results in both {givers[role]} and {giver}, expected one")
    return givers.get("benchmark"), {role: offers[givers[role]][role] for role in sorted(givers)}


def _results_in_benchmark(items: Sequence[Item], score_field: str | None) -> Results:
    if others := [item.id for item in items if not is_sample(item.row)]:
        raise InputError(f"--benchmark: found no scores for {listed(others)}, expected only samples files")
    rows: list[Record] = [
        ListEntry(f"{item.file}: items", at, item.row | {"doc_id": item.id}) for at, item in enumerate(items)
    ]
    # Each file has been cut down to one filter already.
    results = results_of_samples(rows, items[0].row.get("filter"), score_field)
    results.source["file"] = items[0].file
    return results


def _with_reference(results: Results, reference: Results) -> Results:
    file = results.source["file"]
    if has_values(results.reference):
        raise InputError(f"{file}: found referenceLogLikelihood as well as a reference file, expected one")
    if problem := _unjoined(reference, results.ids, file):
        raise InputError(problem)
    logprobs = [tokens.logprobs if tokens else [] for tokens in reference.tokens]
    means = [math.fsum(values) / len(values) if values else None for values in logprobs]
    column = next(filter(has_values, (reference.reference, reference.log_likelihood, means)), None)
    if column is None:
        raise InputError(f"{reference.source['file']}: found only scores, expected log-likelihoods")
    by_id = dict(zip(reference.ids, column))
    return results._replace(reference=[by_id[name] for name in results.ids])


def _orderings(inline: Record, paths: list[str] | None, plan: ScoredPlan | None) -> Orderings:
    parts = [(orderings_of([inline] if inline.value else []), []), *map(read_orderings, paths or ())]
    if plan:
        parts.append((orderings_of(plan.shards), plan.order_warnings))
    orderings = [ordering for found, _ in parts for ordering in found]
    first_with: dict[object, Ordering] = {}
    for ordering in orderings:
        # Fisher's method would count the same evidence twice.
        first = first_with.setdefault(tuple((s.canonical, *s.shuffled) for s in ordering.shards), ordering)
        if first is not ordering:
            raise InputError(
                f"{ordering.name}: found the same scores as {first.name}, expected each file once"
            )
    return orderings, [warning for _, warnings in parts for warning in warnings]
