"""Reading `--judge-log`: recognise the format, then sort the records by judge and model."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from ...errors import InputError, listed
from ...measure.judge.evidence import OWN_ROWS, GroupKey, Judged
from ...shapes import Json, as_id, mismatch
from ..records import Record, read_records
from .harnesses import HARNESSES, Harness
from .own_rows import COLUMNS, Buckets, is_own_row, read_own_rows


def read_log(path: str, judge: str | None, positions: bool, groups: dict[GroupKey, list[Judged]]) -> Json:
    """Adds the log's records to `groups`, and says what was read. `judge` is for a log that names none."""
    records = read_records(path, "--judge-log", COLUMNS)
    first = next(records)
    harness = _recognise(first)
    everything = chain([first], records)
    buckets = _read_harness(everything, harness) if harness else read_own_rows(everything, positions)
    if not buckets:
        raise InputError(
            f"{first.file}: found only empty lists, expected position tests or verbosity samples"
        )
    name = harness.name if harness else OWN_ROWS
    named = {as_id(names[1]) for names in buckets} - {None}
    judge = named.pop() if len(named) == 1 else judge
    for (pairwise, named_judge, *models), judged in buckets.items():
        key = GroupKey(as_id(named_judge) or judge, name, pairwise, tuple(filter(None, map(as_id, models))))
        groups.setdefault(key, []).extend(judged)
    return {
        "file": first.file,
        "format": name,
        "records": sum(map(len, buckets.values())),
        "winnersArePositions": None if harness else positions,
    }


def _recognise(first: Record) -> Harness | None:
    """None stands for our own rows."""
    row = first.value
    if isinstance(row, dict):
        if is_own_row(row):
            return None
        for harness in HARNESSES:
            if first.delimiter is None and all(key in row for key in harness.keys):
                return harness
        if "judgeAudit" in row:
            raise first.error("found an audit file, expected a log; give it as the first argument instead")
    found = (
        f"the keys {listed(list(row))}" if isinstance(row, dict) else "a row without known keys or columns"
    )
    known = "; ".join(f"{harness.title} ({', '.join(harness.keys)})" for harness in HARNESSES)
    raise first.error(
        f"unknown log format: found {found}, expected one of: {known}; or JSON, JSONL or CSV rows of "
        "promptId, standardWinner, swappedWinner or of responseLengthTokens, score"
    )


def _read_harness(records: Iterable[Record], harness: Harness) -> Buckets:
    by_names: Buckets = defaultdict(list)
    for record in records:
        try:
            if type(record.value) is not dict:
                raise mismatch("the record", record.value, "an object")
            names, judged = harness.read(record.value)
            try:
                by_names[names].append(judged)
            except TypeError:
                raise mismatch("the judge's and models' names", list(names), "text") from None
        except KeyError as error:
            raise record.error(
                f"{error.args[0]}: found nothing, expected this key in every record of a {harness.title} log"
            ) from None
        except InputError as error:
            raise record.error(str(error)) from None
    return {(harness.pairwise, *names): judged for names, judged in by_names.items()}
