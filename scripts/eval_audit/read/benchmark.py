"""Reading a benchmark's items from the user's own files."""

import os
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..errors import InputError, listed, shown
from ..evidence import GUID, Item
from ..shapes import Json, as_id, plain_name
from .item_fields import COLUMNS, QUESTIONS, ItemFields, answer_of, choices_of, choose_fields, text_of
from .lm_eval import is_sample, one_filter
from .records import Record, read_records

_WRAPPERS = ("examples", "data", "questions", "items", "rows", "test", "samples")
_REPEATING_IDS = (["ind"], ["query_id"])  # as published in HellaSwag and DROP
_MMLU_COLUMNS = ("question", "A", "B", "C", "D", "answer")
# MMLU's history questions carry their source passage, and ask on the last line.
_PASSAGE_FIRST = re.compile(r"(This question refers to the following.*\n)(.+)", re.DOTALL)


class Benchmark(NamedTuple):
    """`files` says, for the report, how each file was understood."""

    items: list[Item]
    files: list[Json]
    canaries: list[str]


def read_benchmark(paths: Sequence[str], flags: Namespace) -> Benchmark:
    if len(set(paths)) < len(paths):
        raise InputError(f"--benchmark: found {shown(Counter(paths).most_common(1)[0][0])} twice")
    wanted = {role: getattr(flags, f"{role}_field") for role in ItemFields._fields}
    parts = [_read_file(path, wanted, flags.filter) for path in paths]
    items = [item for part in parts for item in part.items]
    if len(parts) > 1:
        names = [os.path.basename(part.files[0]["file"]) for part in parts]
        if len(set(names)) < len(names):
            names = [part.files[0]["file"] for part in parts]
        clash = len({item.id for item in items}) < len(items)
        items = [
            item._replace(id=f"{name}:{item.id}") if clash or not part.files[0]["fields"]["id"] else item
            for name, part in zip(names, parts)
            for item in part.items
        ]
    canaries = dict.fromkeys(canary for part in parts for canary in part.canaries)
    return Benchmark(items, [part.files[0] for part in parts], list(canaries))


def _read_file(path: str, wanted: dict[str, list[str] | None], wanted_filter: str | None) -> Benchmark:
    preamble: list[str] = []
    columns = [*COLUMNS, *(name for names in wanted.values() for name in names or () if not name.isdigit())]
    records = _without_canaries(read_records(path, "--benchmark", columns, preamble), preamble)
    if len(records) == 1:
        records = _unwrapped(records[0], wanted["question"] or QUESTIONS, preamble)
    if not records:
        raise InputError(f"{path}: found no items, expected at least one")
    from_harness, used_filter = is_sample(records[0].value), None
    if from_harness:
        records, used_filter = one_filter(records, wanted_filter)
    rows = [_as_row(record, record.value["doc"] if from_harness else record.value) for record in records]
    fields = choose_fields(records[0], list(dict.fromkeys(key for row in rows for key in row)), wanted)
    if from_harness:
        fields = fields._replace(id=["doc_id"])
    elif fields.id in _REPEATING_IDS and len({text_of(row.get(fields.id[0])) for row in rows}) < len(rows):
        fields = fields._replace(id=[])
    items: dict[str, Item] = {}
    for number, (record, row) in enumerate(zip(records, rows)):
        given = (record.value if from_harness else row).get(fields.id[0]) if fields.id else None
        name = str(number) if given in (None, "") else as_id(given)
        if name is None or name in items:
            raise record.error(f"{fields.id[0]}: found {shown(given)}, expected a unique id (see --id-field)")
        try:
            items[name] = _item(name, record, row, fields)
        except RecursionError:
            raise record.error("found JSON nested too deeply, expected an item's few levels") from None
    preamble += {row["canary"] for row in rows[:1] if isinstance(row.get("canary"), str)}
    description = {"file": records[0].file, "fields": fields._asdict(), "filter": used_filter}
    return Benchmark(list(items.values()), [description], re.findall(GUID, "\n".join(preamble)))


def _without_canaries(records: Iterable[Record], preamble: list[str]) -> list[Record]:
    """A record that only carries a canary goes to `preamble`."""
    kept = []
    for record in records:
        value = record.value
        texts = (
            list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else [value]
        )
        only = texts[0] if len(texts) == 1 and isinstance(texts[0], str) else ""
        if (
            only
            and re.search(GUID, only)
            and ("canary" in f"{value}".lower() or re.fullmatch(GUID, only.strip()))
        ):
            preamble.append(only)
        else:
            kept.append(record)
    return kept


def _unwrapped(record: Record, questions: Iterable[str], preamble: list[str]) -> list[Record]:
    """The items in a file's only record: the list that it wraps, or else itself."""
    value = record.value
    if not isinstance(value, dict) or is_sample(value):
        return [record]
    if value and all(
        isinstance(entry, dict) and isinstance(entry.get("qa_pairs"), list) for entry in value.values()
    ):
        return [  # DROP's own layout
            record._replace(value=_as_row(record, pair) | {"passage": entry.get("passage")})
            for entry in value.values()
            for pair in entry["qa_pairs"]
        ]
    lists = [key for key in _WRAPPERS if isinstance(value.get(key), list)]
    if not lists or set(map(plain_name, value)).intersection(map(plain_name, questions)):
        return [record]
    if len(lists) > 1:
        raise record.error(f"found the lists {listed(lists)}, expected one list of items")
    preamble.append(text_of(value.get("canary")))
    return [record._replace(value=entry) for entry in value[lists[0]]]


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


def _item(name: str, record: Record, row: dict[str, Any], fields: ItemFields) -> Item:
    asked = [row.get(field) for field in fields.question]
    if not any(isinstance(part, (str, list, dict)) for part in asked):
        raise record.error(
            f"{fields.question[0]}: found no text, expected the question, in {shown(record.value)}"
        )
    question, passage = text_of(asked), text_of([row.get(field) for field in fields.passage])
    if not passage and (parts := _PASSAGE_FIRST.fullmatch(question.rstrip())):
        passage, question = parts.groups()
    choices, labels = choices_of(row, fields)
    answer = answer_of(row, fields, choices, labels)
    return Item(name, record.file, question, passage, tuple(filter(None, choices)), answer, row=record.value)
