"""Reading a benchmark's items from the user's own files."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ..errors import InputError, shown
from ..evidence import GUID, Benchmark, Item
from ..options import ITEM_FIELDS, Options
from ..shapes import as_id
from .benchmark_layouts import LAYOUTS, WRAPPINGS
from .item_fields import COLUMNS, Wanted, answer_of, choices_of, text_of, wordings_of
from .lm_eval import is_sample
from .records import Record, read_records

if TYPE_CHECKING:
    from ..report.types.leaks import ItemFields, ItemSource


# MMLU's history questions carry their source passage, and ask on the last line.
_PASSAGE_FIRST = re.compile(r"(This question refers to the following.*\n)(.+)", re.DOTALL)


def read_benchmark(paths: Sequence[str], options: Options) -> Benchmark:
    if len(set(paths)) < len(paths):
        raise InputError(f"--benchmark: found {shown(Counter(paths).most_common(1)[0][0])} twice")
    wanted = {name.removesuffix("_field"): getattr(options, name) for name in ITEM_FIELDS}
    parts = [_read_file(path, wanted, options.filter) for path in paths]
    items, files = [item for part in parts for item in part.items], [part.files[0] for part in parts]
    if len(parts) > 1:
        names = [os.path.basename(file["file"]) for file in files]
        if len(set(names)) < len(names):
            names = [file["file"] for file in files]
        clash = len({item.id for item in items}) < len(items)
        items = [
            item
            if not clash and file["fields"] and file["fields"]["id"]
            else item._replace(id=f"{name}:{item.id}")
            for name, file, part in zip(names, files, parts)
            for item in part.items
        ]
    canaries = {canary.id: canary for part in parts for canary in part.canaries}
    return Benchmark(items, files, list(canaries.values()), any(part.has_results for part in parts))


def _read_file(path: str, wanted: Wanted, wanted_filter: str | None) -> Benchmark:
    preamble: list[str] = []
    columns = [*COLUMNS, *(name for names in wanted.values() for name in names or () if not name.isdigit())]
    records = _without_canaries(read_records(path, columns, preamble), preamble)
    if len(records) == 1 and type(whole := records[0].value) is dict and not is_sample(whole):
        unwrap = next((unwrap for fits, unwrap in WRAPPINGS if fits(whole, wanted)), None)
        if unwrap:
            records = [records[0]._replace(value=value) for value in unwrap(records[0])]
            preamble.append(text_of(whole.get("canary")))
    if not records:
        raise InputError(f"{path}: found no items, expected at least one")
    read = next(read for fits, read in LAYOUTS if fits(records[0].value))
    records, rows, fields, ids, used_filter, has_results = read(records, wanted, wanted_filter)
    items: dict[str, Item] = {}
    for number, (record, row, given) in enumerate(zip(records, rows, ids)):
        name = str(number) if given in (None, "") else as_id(given)
        if name is None or name in items:
            raise record.error(
                f"{fields['id'][0]}: found {shown(given)}, expected a unique id (see --id-field)"
            )
        try:
            items[name] = _item(name, record, row, fields)
        except RecursionError:
            raise record.error("found JSON nested too deeply, expected an item's few levels") from None
    preamble += [row["canary"] for row in rows[:1] if isinstance(row.get("canary"), str)]
    file = records[0].file
    canaries = [Item(guid, file, guid) for guid in re.findall(GUID, "\n".join(preamble))]
    source: ItemSource = {"file": file, "fields": fields, "filter": used_filter}
    return Benchmark(list(items.values()), [source], canaries, has_results)


def _without_canaries(records: Iterable[Record], preamble: list[str]) -> list[Record]:
    """A record that only carries a canary goes to `preamble`."""
    kept = []
    for record in records:
        value = record.value
        texts = [*value.values()] if type(value) is dict else value if type(value) is list else [value]
        only = texts[0] if len(texts) == 1 and isinstance(texts[0], str) else ""
        if re.search(GUID, only) and ("canary" in f"{value}".lower() or re.fullmatch(GUID, only.strip())):
            preamble.append(only)
        else:
            kept.append(record)
    return kept


def _item(name: str, record: Record, row: dict[str, Any], fields: ItemFields) -> Item:
    asked = [row.get(field) for field in fields["question"]]
    if not any(isinstance(part, (str, list, dict)) for part in asked):
        raise record.error(
            f"{fields['question'][0]}: found no text, expected the question, in {shown(record.value)}"
        )
    question, passage = text_of(asked), text_of([row.get(field) for field in fields["passage"]])
    if not passage and (parts := _PASSAGE_FIRST.fullmatch(question.rstrip())):
        passage, question = parts.groups()
    choices, labels = choices_of(row, fields)
    answer = answer_of(row, fields, choices, labels)
    wordings = tuple(text for part in asked if not isinstance(part, str) for text in wordings_of(part))
    listed = tuple(filter(None, choices))
    return Item(name, record.file, question, passage, listed, answer, row=record.value, wordings=wordings)
