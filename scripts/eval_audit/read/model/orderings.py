"""Log-probabilities of a benchmark's published order and of shuffled ones."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ...errors import InputError, listed, shown
from ...evidence.model import Ordering, ScoredShard
from ...shapes import as_id, plain_name
from ..records import Record, read_records
from .columns import every_name, find_columns
from .logprobs import SENTINELS, as_list, is_blank, numbers
from .plans import is_plan, scored_plan

_NAMES = {
    "canonicalLogprobs": ("canonical_logprob", "canonical", "published"),
    "shuffledLogprobs": ("shuffled_logprob", "shuffled", "shuffles"),
    "shard": (),
    "file": ("subject",),
}
_NUMBERED_SHUFFLE = re.compile(r"shuffle[ds]?(logprobs?)?\d+")


# With what their plan, if there is one, saw of order in the benchmark.
Orderings = tuple[list[Ordering], list[str]]


def read_orderings(path: str) -> Orderings:
    records = list(read_records(path, every_name(_NAMES)))
    if is_plan(records[0].value):
        plan = scored_plan(records)
        return orderings_of(plan.shards), plan.order_warnings
    return orderings_of(records), []


def orderings_of(records: Sequence[Record]) -> list[Ordering]:
    """A row is a whole log, as the code of Oren et al. writes it, or one shard, or one shuffle of a shard."""
    if not records:
        return []
    records = [_with_shuffles_gathered(record) for record in records]
    columns, _ = find_columns(records, _NAMES)
    if not {"canonicalLogprobs", "shuffledLogprobs"} <= columns.keys():
        raise records[0].error(
            f"found the fields {listed(records[0].value)}, "
            "expected 'canonicalLogprobs' and 'shuffledLogprobs'"
        )
    files: dict[str, dict[str | int, ScoredShard]] = {}
    for at, record in enumerate(records):
        row = {field: record.value.get(key) for field, key in columns.items()}
        name = as_id(row.get("file")) or record.file
        if type(row["canonicalLogprobs"]) is list:
            name += f" (log {at + 1})" if len(records) > 1 else ""
            shards = _whole_log(record, row["canonicalLogprobs"], row["shuffledLogprobs"])
            files[name] = dict(enumerate(shards))
            continue
        shard = _shard(record, row["canonicalLogprobs"], row["shuffledLogprobs"], "")
        first = files.setdefault(name, {}).setdefault(as_id(row.get("shard")) or at, shard)
        if first is not shard:
            if first.canonical != shard.canonical or len(shard.shuffled) > 1:
                raise record.error(f"shard: found {shown(row['shard'])} again, expected each shard once")
            first.shuffled.extend(shard.shuffled)
    orderings = [Ordering(name, list(shards.values())) for name, shards in files.items()]
    for ordering in orderings:
        _check(ordering)
    return orderings


def _with_shuffles_gathered(record: Record) -> Record:
    """Turns a table's columns shuffled_1, shuffled_2, ... into one list."""
    row = record.value
    keys = [key for key in row if _NUMBERED_SHUFFLE.fullmatch(plain_name(key))] if type(row) is dict else []
    if not keys:
        return record
    shuffles = [row[key] for key in keys if not is_blank(row[key])]
    gathered = set(keys)
    others = {key: value for key, value in row.items() if key not in gathered}
    return record._replace(value=others | {"shuffledLogprobs": shuffles})


def _whole_log(record: Record, canonical: list[Any], shuffled: Any) -> Iterator[ScoredShard]:
    if not canonical or type(shuffled) is not list or len(shuffled) != len(canonical):
        found = f"{len(shuffled)} entries" if type(shuffled) is list else shown(shuffled)
        raise record.error(
            f"shuffledLogprobs: found {found} for {len(canonical)} in canonicalLogprobs, "
            "expected at least one shard and a list for each"
        )
    for at, (published, shuffles) in enumerate(zip(canonical, shuffled)):
        yield _shard(record, published, shuffles, f"[{at}]")


def _shard(record: Record, canonical: Any, shuffled: Any, index: str) -> ScoredShard:
    field = f"shuffledLogprobs{index}"
    listed_shuffles = [shuffled] if type(shuffled) in (int, float) else as_list(record, shuffled, field)
    if not listed_shuffles:
        raise record.error(f"{field}: found no shuffles, expected at least one")
    published = record.number(canonical, f"canonicalLogprobs{index}")
    shard = ScoredShard(published, numbers(record, listed_shuffles, field))
    if SENTINELS[0] in (shard.canonical, *shard.shuffled):
        raise record.error(f"{field}: found the placeholder -9999 in this shard, expected every order scored")
    return shard


def _check(ordering: Ordering) -> None:
    if min(min(shard.canonical, *shard.shuffled) for shard in ordering.shards) > 0:
        raise InputError(
            f"{ordering.name}: found no negative value, expected log-probabilities; "
            "a loss or a perplexity would turn the test around"
        )
