"""One adapter for each way in which benchmarks lay out their items. The first that fits a file reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import listed, shown
from ..shapes import plain_name
from .item_fields import QUESTIONS, Wanted, choose_fields, text_of
from .lm_eval import is_sample, one_filter
from .records import Record

if TYPE_CHECKING:
    from ..report.types.leaks import ItemFields


_WRAPPERS = ("examples", "data", "questions", "items", "rows", "test", "samples")
_REPEATING_IDS = (["ind"], ["query_id"])  # as published in HellaSwag and DROP
_MMLU_COLUMNS = ("question", "A", "B", "C", "D", "answer")


class ItemRows(NamedTuple):
    """Each item's record, its fields and its id. `has_results` if the records hold a model's too."""

    records: list[Record]
    rows: list[dict[str, Any]]
    fields: ItemFields
    ids: list[Any]
    filter: str | None = None
    has_results: bool = False


def _is_by_passage(value: dict[str, Any], _: Wanted) -> bool:
    passages = [type(entry) is dict and type(entry.get("qa_pairs")) is list for entry in value.values()]
    return bool(passages) and all(passages)


def _by_passage(record: Record) -> list[Any]:
    """DROP's own layout."""
    pairs = [(pair, entry.get("passage")) for entry in record.value.values() for pair in entry["qa_pairs"]]
    return [_as_row(record, pair) | {"passage": passage} for pair, passage in pairs]


def _is_named_list(value: dict[str, Any], wanted: Wanted) -> bool:
    questions = set(map(plain_name, wanted["question"] or QUESTIONS))
    has_list = any(type(value.get(key)) is list for key in _WRAPPERS)
    return has_list and questions.isdisjoint(map(plain_name, value))


def _named_list(record: Record) -> list[Any]:
    lists = [key for key in _WRAPPERS if type(record.value.get(key)) is list]
    if len(lists) > 1:
        raise record.error(f"found the lists {listed(lists)}, expected one list of items")
    return list(record.value[lists[0]])


def _samples(records: list[Record], wanted: Wanted, wanted_filter: str | None) -> ItemRows:
    records, used = one_filter(records, wanted_filter)
    rows = [_as_row(record, record.value["doc"]) for record in records]
    fields: ItemFields = {**choose_fields(records[0], rows, wanted), "id": ["doc_id"]}
    return ItemRows(records, rows, fields, [record.value["doc_id"] for record in records], used, True)


def _rows(records: list[Record], wanted: Wanted, _: object) -> ItemRows:
    rows = [_as_row(record, record.value) for record in records]
    fields = choose_fields(records[0], rows, wanted)
    ids = [row.get(fields["id"][0]) if fields["id"] else None for row in rows]
    if fields["id"] in _REPEATING_IDS and len(set(map(text_of, ids))) < len(rows):
        fields["id"], ids = [], [None] * len(rows)
    return ItemRows(records, rows, fields, ids)


# For a file that is one object: whether it is of this kind, and the items inside it.
WRAPPINGS = ((_is_by_passage, _by_passage), (_is_named_list, _named_list))
# For the items: whether the first is of this kind, and the reader of all.
LAYOUTS = ((is_sample, _samples), (lambda value: True, _rows))


def _as_row(record: Record, value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, str):
        return {"question": value}
    if not isinstance(value, list):
        raise record.error(f"found {shown(value)}, expected an object with the item's fields")
    cells = list(value)
    while len(cells) > 1 and cells[-1] == "":
        cells.pop()
    if len(cells) == len(_MMLU_COLUMNS) and text_of(cells[-1]).strip().upper() in _MMLU_COLUMNS:
        return dict(zip(_MMLU_COLUMNS, cells))
    return {str(column): cell for column, cell in enumerate(cells, 1)}
