"""Writing the scoring plan: every text and every order that the model has to score."""

import hashlib
import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from ...errors import InputError
from ...evidence import Item
from ...findings.model import plan_notes
from ...read.benchmark import read_benchmark
from ...read.model.plans import FORMAT_VERSION
from ...saving import save_text
from ...shapes import Json, number
from .file_order import visible_order

SHARDS = 50
SHUFFLES = 50  # as much power as the 250 of Oren et al.
# Six items have 720 orders, so a shuffle seldom ties by being the published order.
ITEMS_PER_SHARD = 6
SEPARATOR = "\n\n"


def write_plan(items: Sequence[Item], config: Json, flags: Namespace) -> Json:
    """Saves the plan and returns its summary.

    Warnings do not stop a pipeline here. They travel in the plan, and the audit weighs them.
    """
    if not items:
        raise InputError("--write-plan: found no items, expected --benchmark or an audit file with samples")
    fresh = read_benchmark([flags.fresh_benchmark], flags).items if flags.fresh_benchmark else []
    shuffles = _count(flags.plan_shuffles, "--plan-shuffles") or SHUFFLES
    shard_count = _count(flags.plan_shards, "--plan-shards")
    by_file: dict[str, list[Item]] = {}
    for item in items:
        by_file.setdefault(item.file, []).append(item)

    rng = Random(config["seed"])
    shards = [row for group in by_file.values() for row in _shard_rows(group, shard_count, shuffles, rng)]
    warnings = [
        f"in {file}, {sign}"
        for file, group in by_file.items()
        for sign in visible_order([_text(item) for item in group], [item.row for item in group], rng)
    ]
    item_rows = [
        {"kind": "item", "set": name, "id": item.id, "text": _text(item)}
        for name, group in (("benchmark", items), ("fresh", fresh))
        for item in group
    ]
    body = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in (*item_rows, *shards))
    header = {
        "formatVersion": FORMAT_VERSION,
        "planId": hashlib.sha256(body.encode()).hexdigest()[:16],
        "seed": config["seed"],
        "benchmarkItems": len(items),
        "freshItems": len(fresh),
        "shards": len(shards),
        "shuffles": shuffles,
        "orderWarnings": warnings,
    }
    first_line = json.dumps({"kind": "plan", **header, "separator": SEPARATOR}) + "\n"
    save_text(flags.write_plan, [first_line, body])

    uses = Counter(_wording(item) for item in items)
    duplicates = [item.id for item in items if uses[_wording(item)] > 1]
    not_fresh = [item.id for item in fresh if _wording(item) in uses]
    notes = plan_notes(header, duplicates, not_fresh)
    return {"status": "pass", "plan": flags.write_plan, **header, "issues": [], "notes": notes}


def _count(given: int | None, flag: str) -> int | None:
    return None if given is None else int(number(1, 10_000, whole=True).parse(given, flag, []))


def _text(item: Item) -> str:
    return "\n".join(filter(None, (item.passage, item.question, *item.choices, item.answer)))


def _wording(item: Item) -> str:
    return " ".join(_text(item).casefold().split())


def _shard_rows(items: Sequence[Item], wanted: int | None, shuffles: int, rng: Random) -> Iterator[Json]:
    """Contiguous shards of one file. A shuffle may be the published order; the test needs that chance."""
    count = wanted or max(1, min(SHARDS, len(items) // ITEMS_PER_SHARD))
    if wanted and len(items) < 2 * wanted:
        raise InputError(
            f"{items[0].file}: found {len(items):,} items, "
            f"expected at least 2 for each of --plan-shards {wanted}"
        )
    edges = [len(items) * at // count for at in range(count + 1)]
    for shard, (start, end) in enumerate(pairwise(edges)):
        yield {
            "kind": "shard",
            "file": items[0].file,
            "shard": shard,
            "ids": [item.id for item in items[start:end]],
            "shuffles": [rng.sample(range(end - start), end - start) for _ in range(shuffles)],
        }
