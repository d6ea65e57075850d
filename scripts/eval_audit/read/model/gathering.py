"""Gathers and checks a model's results: from the audit file, the options and the benchmark's own rows."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Literal

from ...errors import InputError, listed
from ...evidence import Benchmark, keys_of_items
from ...evidence.model import ItemScores, ModelEvidence, Ordering, Results, has_values
from ...options import MODEL_FILES, Options, flag_of
from ...report.types.leaks import AuditedSample, ItemSource
from ...report.types.model import Role, SetSource
from ..audit_file import AuditInput, is_searched
from ..folders import FileGroup, data_files, grouped
from ..records import Record, read_records
from .columns import ListEntry, Member
from .joining import Joinable, Joiner
from .merging import check_is_one_model, item_scores_of, merged
from .orderings import Orderings, orderings_of, read_orderings
from .plans import ScoredPlan, scored_plan
from .scores import Sets, read_results, results_by_set, results_of_log

_Files = dict[Role, list[Results]]  # each set's results, a part for each file


def read_model_evidence(audit: AuditInput, benchmark: Benchmark, options: Options) -> ModelEvidence:
    def stated(key: Literal["benchmarkItems", "freshItems", "ordering", "controlOrdering"]) -> Record:
        return Member(f"{audit.name}: modelAudit.{key}", 0, audit.model and audit.model[key])

    plan, control_plan = _plan(options.scored_plan), _plan(options.control_plan)
    if plan and control_plan and plan.plan_id != control_plan.plan_id:
        raise InputError(
            f"{options.control_plan}: found another plan, expected that of {options.scored_plan}"
        )

    inline = _stated_set(stated("benchmarkItems"), "benchmark") | _stated_set(stated("freshItems"), "fresh")
    origin, files = _one_each(_offered_sets(plan, "scored_plan", "scores", options) | {"modelAudit": inline})
    unscored_logs = []
    if "benchmark" not in files and benchmark.logs:
        logged = [results_of_log(log, options.score_field) for log in benchmark.logs]
        origin, files = "--benchmark", {"benchmark": logged, **files}
        unscored_logs = [part.source["file"] for part in logged if not has_values(part.score)]
    _, references = _one_each(_offered_sets(control_plan, "control_plan", "reference_scores", options))
    if references and "benchmark" not in files:
        raise InputError("found a reference model's scores alone, expected --scores or --scored-plan too")
    rows = {role: merged(parts) for role, parts in files.items()}
    sets = {role: results for role, (results, _) in rows.items()}
    sources: list[SetSource] = [{"role": role, **part.source} for role in files for part in files[role]]
    for role in [role for role in references if role in sets]:
        sets[role] = _with_reference(sets[role], merged(references[role])[0])
        sources += [{"role": f"{role} reference", **part.source} for part in references[role]]
    _check_score_scales(list(sets.values()))

    orderings, warnings = _orderings(stated("ordering"), options.ordering, plan)
    control, _ = _orderings(stated("controlOrdering"), options.control_ordering, control_plan)
    shapes = [sorted(len(file.shards) for file in each) for each in (control, orderings)]
    if control and shapes[0] != shapes[1]:
        raise InputError(
            f"the control model: found {len(control)} files with {sum(shapes[0])} shards, "
            f"expected the {len(orderings)} with {sum(shapes[1])} of the model under test"
        )

    join_problem, item_of, scores = None, list[int](), None
    if "benchmark" in files and is_searched(benchmark, options):
        try:
            joined = _joined(files["benchmark"], benchmark, origin == "--benchmark")
            scores, every = item_scores_of(files["benchmark"], joined), list(chain.from_iterable(joined))
            item_of = [every[at] for at in rows["benchmark"][1]]
        except InputError as error:
            # An audit file's samples need not be the items of its model tests; a scan's items must be.
            if origin != "modelAudit" and ("fresh" not in sets or options.corpus or options.merge):
                raise
            join_problem = str(error)
    is_alone = list(sets) == ["benchmark"]
    only_accuracy = bool(scores) and is_alone and not _has_likelihoods(sets["benchmark"])
    asked = {*MODEL_FILES, "write_item_scores"}.intersection(options.given)
    is_tested = bool(audit.model or (asked and not (asked == {"scores"} and only_accuracy)))
    # A plan always scores its items, and accuracy has its use in scoreImpact. Anything else is untested.
    by_the_way = only_accuracy or origin in ("--scored-plan", "--benchmark")
    lacks_fresh_set = is_alone and not (orderings and by_the_way)
    model = audit.settings["model"] or (plan.model if plan else None)
    uses = join_problem, item_of, scores, unscored_logs, is_tested, lacks_fresh_set
    return ModelEvidence(model, sets, sources, orderings, control, warnings, *uses)


def _joined(parts: list[Results], benchmark: Benchmark, are_its_files: bool) -> list[list[int]]:
    """The item of each row of each part."""
    if are_its_files:
        by_file = defaultdict(list)
        for at, item in enumerate(benchmark.items):
            by_file[item.file].append(at)
        numbers = [dict(zip(dict.fromkeys(part.ids), by_file[part.source["file"]])) for part in parts]
        return [list(map(own.__getitem__, part.ids)) for own, part in zip(numbers, parts)]
    keys = keys_of_items(benchmark.items) if any(part.logged for part in parts) else repeat("")
    items = [Joinable(item.benchmark, item.own_id, key) for item, key in zip(benchmark.items, keys)]
    return list(map(Joiner(items, benchmark.files).join, parts))


def read_scores_of(
    samples: Sequence[AuditedSample], files: Sequence[ItemSource], options: Options
) -> ItemScores:
    """`--scores`, for the items of a saved report."""
    parts = _offered_sets(None, "", "scores", options)["--scores"]["benchmark"]
    check_is_one_model(parts)
    items = [
        Joinable(one.get("benchmark", ""), one["id"], one.get("textKey"), one["evalText"]) for one in samples
    ]
    scores = item_scores_of(parts, list(map(Joiner(items, files).join, parts)))
    if not scores:
        raise InputError(
            f"{parts[0].source['file']}: found only log-likelihoods, expected scores for --report"
        )
    return scores


def _has_likelihoods(results: Results) -> bool:
    """Whether the user supplied any. Those in a samples file come with every multiple-choice run."""
    return not results.from_harness and (has_values(results.log_likelihood) or has_values(results.tokens))


def _check_score_scales(both: list[Results]) -> None:
    tops = [max(filter(None, results.score), default=0) for results in both]
    if tops and 0 < min(tops) <= 1 and max(tops) > 10:
        found = " and ".join(f"up to {top:g} in {one.source['file']}" for top, one in zip(tops, both))
        raise InputError(f"score: found values {found}, expected one scale; is one in percent?")


def _plan(path: str | None) -> ScoredPlan | None:
    return scored_plan(list(read_records(path))) if path else None


def _offered_sets(
    plan: ScoredPlan | None, plan_option: str, option: str, options: Options
) -> dict[str, _Files]:
    """By flag: the sets of a plan, of `option` and of its fresh twin. One file may hold both."""
    offers = {flag_of(plan_option): _as_files(results_by_set(plan.items, "benchmark"))} if plan else {}
    names: dict[Role, str] = {"benchmark": option, "fresh": f"fresh_{option}"}
    for role, name in names.items():
        paths, flag = getattr(options, name), flag_of(name)
        if not paths or (paths == getattr(options, option) and role in offers.get(flag_of(option), ())):
            continue
        offer = offers[flag] = {}
        for files in grouped(chain.from_iterable(map(data_files, paths))):
            for found, results in _read_sets(files, role, flag, options).items():
                offer.setdefault(found, []).append(results)
        if not offer:
            raise InputError(f"{paths[0]}: found no file of results, expected some after {flag}")
    return offers


def _read_sets(files: FileGroup, role: Role, flag: str, options: Options) -> Sets:
    # A reference model may have log-likelihoods alone.
    sets = read_results(files, role, options.score_field, options.filter, "reference" not in flag)
    if role not in sets:
        raise InputError(
            f"{files[0]}: set: found no {role} rows, expected them after {flag}; are files swapped?"
        )
    return sets if role == "benchmark" else {role: sets[role]}


def _as_files(sets: Sets) -> _Files:
    return {role: [results] for role, results in sets.items()}


def _stated_set(rows: Record, role: Role) -> _Files:
    entries: list[Record] = [ListEntry(rows.file, at, row) for at, row in enumerate(rows.value or ())]
    return _as_files(results_by_set(entries, role))


def _one_each(offers: dict[str, _Files]) -> tuple[str | None, _Files]:
    givers: dict[Role, str] = {}
    for giver, sets in offers.items():
        for role in sets:
            if givers.setdefault(role, giver) != giver:
                raise InputError(f"found {role} results in both {givers[role]} and {giver}, expected one")
    return givers.get("benchmark"), {role: offers[givers[role]][role] for role in sorted(givers)}


def _with_reference(results: Results, reference: Results) -> Results:
    file, other = results.source["file"], reference.source["file"]
    if has_values(results.reference) or has_values(results.control):
        raise InputError(
            f"{file}: found a reference model's column as well as a reference file, expected one"
        )
    order = _same_items(results, reference)
    logprobs = [tokens.logprobs if tokens else [] for tokens in reference.tokens]
    means = [math.fsum(values) / len(values) if values else None for values in logprobs]
    column = next(filter(has_values, (reference.reference, reference.log_likelihood)), means)
    if not (has_values(column) or has_values(results.score)):
        raise InputError(f"{other}: found only scores, expected log-likelihoods as in {file}")
    _check_score_scales([results, reference])
    return results._replace(
        reference=[column[at] for at in order], control=[reference.score[at] for at in order]
    )


def _same_items(results: Results, reference: Results) -> list[int]:
    """The reference's row for each result. Two logs are compared by text, since their ids may count rows."""
    file, other = results.source["file"], reference.source["file"]
    by_text = all(one.from_harness and has_values(one.text) for one in (results, reference))
    mine, theirs = (one.text if by_text else one.ids for one in (results, reference))
    if mine == theirs:
        return list(range(len(mine)))
    if not reference.has_ids:
        raise InputError(
            f"{other}: found {len(theirs):,} rows with no id, expected an 'id' column as in {file}"
        )
    places, known = {name: at for at, name in enumerate(theirs)}, set(mine)
    sides = (
        (f"not in {file}", [name for name in theirs if name not in known]),
        (f"only in {file}", [name for name in mine if name not in places]),
    )
    if found := "; ".join(f"{where}: {listed(names)}" for where, names in sides if names):
        raise InputError(f"{other}: found ids that do not join, expected one row for each item ({found})")
    return list(map(places.__getitem__, mine))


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
