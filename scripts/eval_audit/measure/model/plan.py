"""The scoring plan: every text and every order that the model has to score."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from ...errors import InputError
from ...evidence import Item
from ...evidence.model import PLAN_VERSION
from ...report.types import PlanHeader
from ...report.types.model import TextDifference
from .file_order import visible_order
from .text_difference import text_difference

SHARDS = 50
SHUFFLES = 50  # as much power as the 250 of Oren et al.
# Six items have 720 orders, so a shuffle seldom ties by being the published order.
ITEMS_PER_SHARD = 6
SEPARATOR = "\n\n"
_BYTES_A_TOKEN = 4


def make_plan(
    items: list[Item], fresh: list[Item], seed: int, shard_count: int | None, shuffles: int | None
) -> tuple[PlanHeader, str]:
    """Its header, and its whole text."""
    shuffles = shuffles or SHUFFLES
    by_file: dict[str, list[Item]] = {}
    for item in items:
        by_file.setdefault(item.file, []).append(item)
    for group in by_file.values():
        group.sort(key=lambda item: item.place)

    rng = Random(seed)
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
    size = sum(len(_text(item).encode(errors="replace")) + len(SEPARATOR) for item in items) * (2 + shuffles)
    size += sum(len(_text(item).encode(errors="replace")) for item in fresh)
    header: PlanHeader = {
        "formatVersion": PLAN_VERSION,
        "planId": hashlib.sha256(body.encode()).hexdigest()[:16],
        "seed": seed,
        "benchmarkItems": len(items),
        "freshItems": len(fresh),
        "shards": len(shards),
        "shuffles": shuffles,
        "estimatedTokens": size // _BYTES_A_TOKEN,
        "orderWarnings": warnings,
    }
    return header, json.dumps({"kind": "plan", **header, "separator": SEPARATOR}) + "\n" + body


def repeats(items: list[Item], fresh: list[Item]) -> tuple[list[str], list[str]]:
    """The ids of the benchmark's duplicates, and of fresh items that it has too."""
    uses = Counter(map(_wording, items))
    duplicates = [item.id for item in items if uses[_wording(item)] > 1]
    return duplicates, [item.id for item in fresh if _wording(item) in uses]


def how_unlike(items: list[Item], fresh: list[Item], seed: int) -> TextDifference | None:
    return text_difference(list(map(_text, items)), list(map(_text, fresh)), seed) if fresh else None


def _text(item: Item) -> str:
    return "\n".join(filter(None, (item.passage, item.question, *item.choices, item.answer)))


def _wording(item: Item) -> str:
    return " ".join(_text(item).casefold().split())


def _shard_rows(items: Sequence[Item], wanted: int | None, shuffles: int, rng: Random) -> Iterator[object]:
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
