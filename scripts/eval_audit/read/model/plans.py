"""The scoring plan's format: JSON Lines of one `plan` row, then `item` rows, then `shard` rows."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import shown
from ...evidence.model import PLAN_VERSION
from ..records import Record


class ScoredPlan(NamedTuple):
    plan_id: str
    model: str
    order_warnings: list[str]
    items: list[Record]
    shards: list[Record]


def is_plan(value: object) -> bool:
    return isinstance(value, dict) and value.get("kind") == "plan"


def scored_plan(records: Sequence[Record]) -> ScoredPlan:
    """Refuses a plan that is not scored to its end: the missing part may be the one that leaked."""
    first, *rows = records
    if not is_plan(first.value):
        raise first.error('found no {"kind": "plan"} row, expected a plan from --write-plan, scored')
    header = first.value
    if header.get("formatVersion") != PLAN_VERSION:
        found = shown(header.get("formatVersion"))
        raise first.error(f"formatVersion: found {found}, expected {PLAN_VERSION}; write the plan again")
    if not isinstance(header.get("model"), str):
        raise first.error(
            "model: found nothing, expected a scored plan; score it with examples/score_with_transformers.py"
        )
    warnings = header.get("orderWarnings")
    if not isinstance(warnings, list) or not all(isinstance(warning, str) for warning in warnings):
        raise first.error(f"orderWarnings: found {shown(warnings)}, expected the plan's list of texts")
    for row in rows:
        if not isinstance(row.value, dict) or row.value.get("kind") not in ("item", "shard"):
            raise row.error("kind: found another kind of row, expected 'item' or 'shard'")
    items = [row for row in rows if row.value["kind"] == "item"]
    shards = [row for row in rows if row.value["kind"] == "shard"]
    sets = Counter(str(row.value.get("set")) for row in items)
    counts = {"benchmarkItems": sets["benchmark"], "freshItems": sets["fresh"], "shards": len(shards)}
    for key, count in counts.items():
        if header.get(key) != count:
            raise first.error(
                f"{key}: found {count:,} scored, expected {shown(header.get(key))}; "
                "run the scorer again to finish the plan"
            )
    return ScoredPlan(str(header.get("planId")), header["model"], warnings, items, shards)
