"""The audit file's position tests and verbosity samples, given as a log of their own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from ...audit_file import OPTION_NAMES, WINNER, JudgeLimits, PositionTest, VerbositySample, failure
from ...errors import InputError
from ...evidence.judge import Judged, Verdict
from ...options import flag_of
from ...shapes import LARGEST_NUMBER, as_id, keys_of, mismatch, plain_name
from ..records import Record, RecordError, check_is_no_summary
from .entries import Buckets, LogRow

_POSITION_KEYS = tuple(keys_of(PositionTest))
COLUMNS = (*_POSITION_KEYS, *keys_of(VerbositySample), "judgeModel", "model")
_LISTS = ("pairwisePositionTests", "verbositySamples")
_SPELLING = {plain_name(column): column for column in COLUMNS}
_KEYS_OF_A_ROW = {
    plain_name(key) for key in ("standardWinner", "swappedWinner", "responseLengthTokens", *_LISTS)
}
_BLANK = (None, "")
_NUMBERS = (int, float)
_THOUSANDS = re.compile(r"\s*[1-9]\d{0,2}[.,]\d{3}\s*").fullmatch


def is_audit_row(row: LogRow) -> bool:
    return not _KEYS_OF_A_ROW.isdisjoint(map(plain_name, row))


def read_audit_rows(records: Iterable[Record], positions: bool) -> Buckets:
    """A row may hold a position test, a verbosity sample or both."""
    buckets: Buckets = defaultdict(list)
    spelt_right: set[str] = set()
    for record in records:
        try:
            row = record.value
            if type(row) is dict and spelt_right.issuperset(row):
                _add(row, record, positions, buckets)
            else:
                for row in _respelt_rows(record.value, spelt_right):
                    _add(row, record, positions, buckets)
        except KeyError as error:
            raise record.error(f"{error.args[0]}: found nothing, expected this key or column") from None
        except RecordError:
            raise
        except InputError as error:
            raise record.error(str(error)) from None
    return buckets


def _respelt_rows(value: Any, spelt_right: set[str]) -> Iterator[LogRow]:
    """The row with its keys as declared, or each row of an object that holds the audit file's lists."""
    if type(value) is not dict:
        raise mismatch("the row", value, "an object")
    if value.keys().isdisjoint(_LISTS):
        spelling = [_SPELLING.get(plain_name(key)) or str(key) for key in value]
        if len(set(spelling)) < len(spelling):
            raise mismatch("the row's keys", list(value), "each key once")
        spelt_right.update(key for key, right in zip(value, spelling) if key == right)
        yield dict(zip(spelling, value.values()))
        return
    for key, about in keys_of(JudgeLimits).items():
        if value.get(key) not in (None, about.default):
            raise InputError(f"{key}: found a setting in a log, expected it as {flag_of(OPTION_NAMES[key])}")
    for key in _LISTS:
        rows = value.get(key) or []
        if type(rows) is not list:
            raise mismatch(key, rows, "a list")
        for entry in rows:
            for row in _respelt_rows(entry, spelt_right):
                yield {"judgeModel": value.get("judgeModel")} | row


def _add(row: LogRow, record: Record, positions: bool, buckets: Buckets) -> None:
    judge, model = row.get("judgeModel"), row.get("model")
    if judge is not None or model is not None:
        judge, model = as_id(judge), as_id(model)
    has_values = row.get("responseLengthTokens") not in _BLANK or row.get("score") not in _BLANK
    is_sample = has_values and "responseLengthTokens" in row
    if is_sample:
        length, grade = length_in(record, row, "responseLengthTokens"), grade_in(record, row, "score")
        if record.delimiter or "promptId" in row:
            check_is_no_summary(record, "promptId")
        buckets[False, judge, model].append(Judged(None, (grade,), (length,)))
        if "standardWinner" not in row and "swappedWinner" not in row:
            return
        if all(row.get(key) in _BLANK for key in _POSITION_KEYS):
            return
    elif "standardWinner" not in row and "score" in row:
        raise mismatch("responseLengthTokens", row.get("responseLengthTokens"), "the answer's length")
    standard = WINNER.parse(row["standardWinner"], "standardWinner")
    swapped = WINNER.parse(row["swappedWinner"], "swappedWinner")
    if positions and not isinstance(swapped, str):
        swapped = 1 - swapped
    buckets[True, judge, model].append(Judged(as_id(row.get("promptId")), (standard, swapped)))


def length_in(record: Record, row: LogRow, key: str) -> float:
    if (length := _number(row, key, record)) < 0:
        raise mismatch(key, length, "a length of 0 or more")
    if record.delimiter and _THOUSANDS(row[key]):
        raise mismatch(key, row[key], "a length without a thousands separator")
    return length


def grade_in(record: Record, row: LogRow, key: str) -> Verdict:
    score = row[key]
    failed = failure(score) if type(score) not in _NUMBERS else "nan" if score != score else None
    return failed or _number(row, key, record)


def _number(row: LogRow, key: str, record: Record) -> float:
    value = row[key]
    if type(value) in _NUMBERS and -LARGEST_NUMBER <= value <= LARGEST_NUMBER:
        return float(value)
    if type(value) is bool:
        raise mismatch(key, value, "a finite number")
    return record.number(value, key)
