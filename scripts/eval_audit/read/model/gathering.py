"""Gathers a model's results from the audit file, the flags and the benchmark's own rows."""

from argparse import Namespace
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import InputError, listed
from ...evidence import Item
from ...files import display_name
from ...measure.model.item_scores import reference_log_likelihoods
from ...shapes import Json
from ..lm_eval import is_sample
from ..records import Record, read_records
from .columns import Entry, Member
from .orderings import Ordering, orderings_of, read_orderings
from .plans import ScoredPlan, scored_plan
from .scores import Results, Role, has_values, read_results, results_by_set, results_of_samples

Sets = dict[Role, Results]


class Evidence(NamedTuple):
    """`origin` says where the benchmark's results came from: a flag, "modelAudit" or "--benchmark"."""

    model: str | None
    origin: str | None
    sets: Sets
    orderings: list[Ordering]
    control: list[Ordering]
    order_warnings: list[str]
    sources: list[Json]


def gather(config: Json, flags: Namespace, items: Sequence[Item]) -> Evidence:
    plan = _plan(flags.scored_plan, "--scored-plan")
    control_plan = _plan(flags.control_plan, "--control-plan")
    if plan and control_plan and plan.plan_id != control_plan.plan_id:
        raise InputError(f"{flags.control_plan}: found another plan, expected that of {flags.scored_plan}")

    offers = _offered_sets(plan, "--scored-plan", flags, "scores", "fresh_scores", flags.score_field)
    offers["modelAudit"] = _audit_sets(config, flags)
    origin, sets = _one_each(offers)
    if "benchmark" not in sets and items and is_sample(items[0].row):
        origin, sets["benchmark"] = "--benchmark", _results_in_benchmark(items, flags)
    _, references = _one_each(
        _offered_sets(control_plan, "--control-plan", flags, "reference_scores", "fresh_reference_scores")
    )
    if references and "benchmark" not in sets:
        raise InputError("found a reference model's scores alone, expected --scores or --scored-plan too")
    sources = [{"role": role} | results.source for role, results in sets.items()]
    for role in [role for role in references if role in sets]:
        sets[role] = _with_reference(sets[role], references[role])
        sources.append({"role": f"{role} reference"} | references[role].source)

    orderings, warnings = _orderings(config, "ordering", flags, flags.ordering, "--ordering", plan)
    control, _ = _orderings(
        config, "controlOrdering", flags, flags.control_ordering, "--control-ordering", control_plan
    )
    shapes = [sorted(len(file.shards) for file in files) for files in (control, orderings)]
    if control and shapes[0] != shapes[1]:
        raise InputError(
            f"the control model: found {len(control)} files with {sum(shapes[0])} shards, "
            f"expected the {len(orderings)} with {sum(shapes[1])} of the model under test"
        )
    model = config["model"] or (plan.model if plan else None)
    return Evidence(model, origin, sets, orderings, control, warnings, sources)


def unjoined(results: Results, ids: Sequence[str], other: str) -> str | None:
    """Why the results cannot be matched one to one with the `ids` of `other`; None if they can."""
    if results.ids == ids:
        return None
    file, mine, theirs = results.source["file"], set(results.ids), set(ids)
    if not results.has_ids:
        return (
            f"{file}: found {len(results.ids):,} rows with no id, expected an 'id' column to join them to "
            f"the {len(ids):,} items of {other} ({listed(list(ids), 3)})"
        )
    sides = (
        (f"not in {other}", [name for name in results.ids if name not in theirs]),
        (f"only in {other}", [name for name in ids if name not in mine]),
    )
    found = "; ".join(f"{where}: {listed(names)}" for where, names in sides if names)
    return f"{file}: found ids that do not join, expected one row for each item ({found})" if found else None


def _plan(path: str | None, flag: str) -> ScoredPlan | None:
    return None if path is None else scored_plan(list(read_records(path, flag)))


def _offered_sets(
    plan: ScoredPlan | None,
    plan_flag: str,
    flags: Namespace,
    benchmark_name: str,
    fresh_name: str,
    score_field: str | None = None,
) -> dict[str, Sets]:
    """The sets that each flag gives. A benchmark file's fresh rows count too."""
    offers = {plan_flag: results_by_set(plan.items, "benchmark")} if plan else {}
    benchmark_path, fresh_path = getattr(flags, benchmark_name), getattr(flags, fresh_name)
    benchmark_flag, fresh_flag = (f"--{name.replace('_', '-')}" for name in (benchmark_name, fresh_name))
    if benchmark_path is not None:
        sets = read_results(benchmark_path, benchmark_flag, "benchmark", score_field, flags.filter)
        offers[benchmark_flag] = sets
        if fresh_path == benchmark_path and "fresh" in sets:
            return offers
    if fresh_path is not None:
        sets = read_results(fresh_path, fresh_flag, "fresh", score_field, flags.filter)
        offers[fresh_flag] = {"fresh": sets["fresh"]}
    return offers


def _audit_sets(config: Json, flags: Namespace) -> Sets:
    sets: Sets = {}
    keys: dict[Role, str] = {"benchmark": "benchmarkItems", "fresh": "freshItems"}
    for role, key in keys.items():
        path = _audit_path(flags, key)
        sets |= results_by_set([Entry(path, at, row) for at, row in enumerate(config[key] or ())], role)
    return sets


def _audit_path(flags: Namespace, key: str) -> str:
    return f"{display_name(flags.audit or '')}: modelAudit.{key}"


def _one_each(offers: dict[str, Sets]) -> tuple[str | None, Sets]:
    givers: dict[Role, str] = {}
    for giver, sets in offers.items():
        for role in sets:
            if givers.setdefault(role, giver) != giver:
                raise InputError(f"found {role} results in both {givers[role]} and {giver}, expected one")
    return givers.get("benchmark"), {role: offers[givers[role]][role] for role in sorted(givers)}


def _results_in_benchmark(items: Sequence[Item], flags: Namespace) -> Results:
    others = [item.id for item in items if not is_sample(item.row)]
    if others:
        raise InputError(f"--benchmark: found no scores for {listed(others)}, expected only samples files")
    rows = [Entry(f"{item.file}: items", at, item.row | {"doc_id": item.id}) for at, item in enumerate(items)]
    results = results_of_samples(rows, flags.score_field, items[0].row.get("filter"))
    return results._replace(source=results.source | {"file": items[0].file})


def _with_reference(results: Results, reference: Results) -> Results:
    file = results.source["file"]
    if has_values(results.reference):
        raise InputError(f"{file}: found referenceLogLikelihood as well as a reference file, expected one")
    if problem := unjoined(reference, results.ids, file):
        raise InputError(problem)
    column = reference_log_likelihoods(reference)
    if column is None:
        raise InputError(f"{reference.source['file']}: found only scores, expected log-likelihoods")
    by_id = dict(zip(reference.ids, column))
    return results._replace(reference=[by_id[name] for name in results.ids])


def _orderings(
    config: Json, key: str, flags: Namespace, paths: list[str] | None, flag: str, plan: ScoredPlan | None
) -> tuple[list[Ordering], list[str]]:
    inline: list[Record] = [Member(_audit_path(flags, key), 0, config[key])] if config[key] else []
    parts = [(orderings_of(inline), []), *(read_orderings(path, flag) for path in paths or ())]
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
