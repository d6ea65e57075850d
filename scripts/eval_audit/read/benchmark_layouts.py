"""One adapter for each way in which benchmarks lay out their items. The first that fits a file reads it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from ..errors import InputError, listed, shown
from ..shapes import plain_name
from .item_fields import QUESTIONS, Roles, Wanted, choose_roles
from .item_values import text_of, wordings_of
from .logs.log import HarnessLog
from .records import Record
lazy from ..report.types.leaks import ItemFields

_WRAPPERS = ("examples", "data", "questions", "items", "rows", "test", "samples")
_REPEATING_IDS = (["ind"], ["query_id"])  # as published in HellaSwag and DROP
_MMLU_COLUMNS = ("question", "A", "B", "C", "D", "answer")


class ItemRows(NamedTuple):
    """Each item's record, its fields and its id."""

    records: list[Record]
    rows: list[dict[str, Any]]
    roles: Roles
    ids: list[Any]
    places: Sequence[int] = ()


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


def logged_rows(log: HarnessLog, wanted: Wanted) -> ItemRows:
    items = log.items()
    if items[0].row is None:
        raise InputError(f"{log.file}: found scores without the items' texts; give it as --scores")
    rows = [_as_row(item.record, item.row) for item in items]
    records = [item.record._replace(value=row) for item, row in zip(items, rows)]
    roles = choose_roles(records[0], rows, wanted)
    roles.fields["id"] = [log.id_field]
    return ItemRows(records, rows, roles, [item.id for item in items], [item.place for item in items])


def _rows(records: list[Record], wanted: Wanted) -> ItemRows:
    while inner := _inner_list(records[0].value, wanted):
        records = [record._replace(value=row) for record in records for row in _inner_rows(record, inner)]
    rows = [_as_row(record, record.value) for record in records]
    roles = choose_roles(records[0], rows, wanted)
    fields = roles.fields
    ids = [row.get(fields["id"][0]) if fields["id"] else None for row in rows]
    if fields["id"] in _REPEATING_IDS and len(set(map(text_of, ids))) < len(rows):
        fields["id"], ids = [], [None] * len(rows)
    return ItemRows(records, rows, roles, ids)


def _inner_list(value: Any, wanted: Wanted) -> str | None:
    """The key under which a row that asks nothing itself groups its items, as SQuAD's articles do."""
    names = set(map(plain_name, wanted["question"] or QUESTIONS))
    if type(value) is not dict or not names.isdisjoint(map(plain_name, value)):
        return None
    lists = {
        key: inner[0]
        for key, inner in value.items()
        if type(inner) is list and inner and type(inner[0]) is dict
    }
    asking = (
        key
        for key, row in lists.items()
        if (names - {"text"}) & {*map(plain_name, row)} or _inner_list(row, wanted)
    )
    return next(asking, None)


def _inner_rows(record: Record, key: str) -> list[dict[str, Any]]:
    """Each has its group's texts too, such as the passage."""
    group = _as_row(record, record.value)
    if type(group.get(key)) is not list:
        raise record.error(f"{key}: found {shown(group.get(key))}, expected a list as in the first row")
    shared = {name: text for name, text in group.items() if type(text) is str and plain_name(name) != "id"}
    return [shared | _as_row(record, row) for row in group[key]]


def _has_openings(value: Any) -> bool:
    return type(value) is dict and value.keys() >= {"context_options", "continuation"}


def _openings(records: list[Record], wanted: Wanted) -> ItemRows:
    """A sentence given as its openings, which differ in their last words, and the end that follows any."""
    if wanted["question"]:
        return _rows(records, wanted)
    rows = []
    for record in records:
        row = _as_row(record, record.value)
        openings, end = (
            [text.split() for text in wordings_of(row.get("context_options"))],
            text_of(row.get("continuation")),
        )
        same = len(list(takewhile(lambda words: len(set(words)) == 1, zip(*openings))))
        sentence = " ".join([*(openings[0][:same] if openings else ()), "_", end])
        filled = [" ".join([*words, end]) for words in openings]
        choices = [" ".join(words[same:]) for words in openings]
        rows.append({"sentence": sentence, "options": choices, "gold": row.get("gold"), "filled": filled})
    fields: ItemFields = {
        "question": ["sentence"],
        "passage": [],
        "choices": ["options"],
        "answer": ["gold"],
        "id": [],
    }
    return ItemRows(records, rows, Roles(fields, ["filled"], []), [None] * len(rows))


# For a file that is one object: whether it is of this kind, and the items inside it.
WRAPPINGS = ((_is_by_passage, _by_passage), (_is_named_list, _named_list))
# For the items: whether the first is of this kind, and the reader of all.
LAYOUTS = ((_has_openings, _openings), (lambda value: True, _rows))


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
