"""Reading the items in one of a benchmark's files."""

import re
from collections.abc import Iterable
from typing import Any

from ..errors import InputError, shown
from ..evidence import GUID, Benchmark, Item, canary_of
from ..shapes import as_id
from .benchmark_layouts import LAYOUTS, WRAPPINGS, ItemRows, logged_rows
from .folders import FileGroup, records_of
from .item_fields import COLUMNS, Roles, Wanted
from .item_values import answers_of, choices_of, text_of, wordings_of
from .logs.harnesses import harness_log
from .records import Record
from .size_limit import SizeLimit
lazy from ..report.types.leaks import ItemSource

# MMLU's history questions carry their source passage, and ask on the last line.
_PASSAGE_FIRST = re.compile(r"(This question refers to the following.*\n)(.+)", re.DOTALL)


def read_benchmark_file(
    files: FileGroup, benchmark: str, wanted: Wanted, wanted_filter: str | None, limit: SizeLimit
) -> Benchmark:
    preamble: list[str] = []
    named = [name for names in wanted.values() for name in names or ()]
    columns = [*COLUMNS, *(name for name in named if not name.isdigit())]
    records = limit.within(records_of(files, columns, preamble, may_be_lines=not named))
    records = _without_canaries(records, preamble)
    log = harness_log(records, wanted_filter) if records else None
    if len(records) == 1 and type(whole := records[0].value) is dict and not log:
        unwrap = next((unwrap for fits, unwrap in WRAPPINGS if fits(whole, wanted)), None)
        if unwrap:
            records = [records[0]._replace(value=value) for value in unwrap(records[0])]
            preamble.append(text_of(whole.get("canary")))
    if not records:
        raise InputError(f"{files[0]}: found no items, expected at least one")
    read = next(read for fits, read in LAYOUTS if fits(records[0].value))
    try:
        layout = logged_rows(log, wanted) if log else read(records, wanted)
        limit.check(files[0], len(layout.rows))  # one record may hold many
        limit.items += len(layout.rows)
        items = _items(layout, benchmark, wanted["answer"] or [])
    except RecursionError:
        raise records[0].error("found JSON nested too deeply, expected an item's few levels") from None
    preamble += [
        text for key, text in layout.rows[0].items() if "canary" in key.lower() and type(text) is str
    ]
    source: ItemSource = {
        "file": records[0].file,
        "benchmark": benchmark,
        "fields": layout.roles.fields,
        "unusedFields": layout.roles.unused,
        "filter": log.filter if log else None,
    }
    canaries = [canary_of(guid, source) for guid in re.findall(GUID, "\n".join(preamble))]
    return Benchmark(items, [source], canaries, [log] if log else [])


def _items(layout: ItemRows, benchmark: str, answer_fields: list[str]) -> list[Item]:
    fields = layout.roles.fields
    choices = [choices_of(row, fields) for row in layout.rows]
    items: dict[str, Item] = {}
    passages: dict[str, str] = {}
    answers = answers_of(layout.rows, fields, choices, fields["answer"] if answer_fields else [])
    for number, (record, row, given) in enumerate(zip(layout.records, layout.rows, layout.ids)):
        name = str(number) if given in (None, "") else as_id(given)
        if name in items and items[name].row == record.value:
            continue  # the same row twice is one item
        if name is None or name in items:
            raise record.error(
                f"{fields['id'][0]}: found {shown(given)}, expected a unique id (see --id-field)"
            )
        question, passage, wordings = _asked(record, row, layout.roles)
        passage = passages.setdefault(passage, passage)  # many items share one
        listed, (answer, accepted) = tuple(filter(None, choices[number][0])), answers[number]
        items[name] = Item(
            name,
            record.file,
            question,
            passage,
            listed,
            answer,
            None,
            record.value,
            wordings,
            accepted,
            benchmark,
            place=layout.places[number] if layout.places else 0,
        )
    return list(items.values())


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


def _asked(record: Record, row: dict[str, Any], roles: Roles) -> tuple[str, str, tuple[str, ...]]:
    """The question, its passage, and its wordings."""
    fields = roles.fields
    asked = [row.get(field) for field in fields["question"]]
    if not any(isinstance(part, (str, list, dict)) for part in asked):
        raise record.error(
            f"{fields['question'][0]}: found no text, expected the question, in {shown(record.value)}"
        )
    question, passage = text_of(asked), text_of([row.get(field) for field in fields["passage"]])
    if not passage and (parts := _PASSAGE_FIRST.fullmatch(question.rstrip())):
        passage, question = parts.groups()
    several = [part for part in asked if not isinstance(part, str)]
    others = [row.get(field) for field in roles.wordings]
    return question, passage, tuple(wordings_of([*several, *[question] * bool(others), *others]))
