"""Reading log-probabilities: lists in table cells, and the placeholders that stand for no value."""

import math
import re
from collections.abc import Sequence
from typing import Any

from ...errors import shown
from ...evidence.model import Tokens
from ...shapes import LARGEST_NUMBER
from ..records import Record

SENTINELS = (-9999, -math.inf)
# No softmax gives a token less than this, so anything lower is some API's placeholder.
_LOWEST = -999
_ROUNDING = 1e-4
_BLANKS = ("", "null", "none", "nan", "na", "n/a", "#n/a")


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in _BLANKS)


def as_list(record: Record, value: Any, field: str) -> list[Any]:
    """A JSON list, or a table's cell that holds one, with or without brackets."""
    if type(value) is list:
        return value
    if not isinstance(value, str):
        raise record.error(f"{field}: found {shown(value)}, expected a list of numbers")
    text = value.strip().strip("[]").strip()
    # With spaces between the numbers, a comma between two digits is a decimal one.
    decimal_commas = "." not in text and re.search(r"\d,\d", text)
    return re.split(r",?[;\s]+" if decimal_commas else r"\s*[,;]\s*|\s+", text) if text else []


def numbers(record: Record, values: Sequence[Any], field: str) -> list[float]:
    if _all_within(values, -LARGEST_NUMBER, LARGEST_NUMBER):
        return list(values)
    return [_number(record, value, f"{field}[{at}]") for at, value in enumerate(values)]


def read_tokens(record: Record, logprobs: Any, means: Any, deviations: Any) -> Tokens:
    """Leaves out the null that APIs give for a first token, and counts any other token with no value."""
    columns = [as_list(record, logprobs, "tokenLogprobs")]
    if not (is_blank(means) and is_blank(deviations)):
        for field, value in (("tokenMeans", means), ("tokenDeviations", deviations)):
            columns.append(as_list(record, value, field))
            if len(columns[-1]) != len(columns[0]):
                raise record.error(
                    f"{field}: found {len(columns[-1])} values, expected {len(columns[0])}, one per token"
                )
    start = int(bool(columns[0]) and is_blank(columns[0][0]))
    rest = [column[start:] for column in columns] if start else columns
    if not all(map(_all_within, rest, (_LOWEST, _LOWEST, 0), (_ROUNDING, _ROUNDING, -_LOWEST))):
        kept = [token for at in range(start, len(columns[0])) if (token := _token(record, columns, at))]
        rest = [[token[at] for token in kept] for at in range(len(columns))]
    rest = [*rest, [], []]
    return Tokens(rest[0], rest[1], rest[2], len(columns[0]) - start - len(rest[0]))


def _all_within(values: Sequence[Any], low: float, high: float) -> bool:
    """Whether a list is plain numbers in range, judged without a Python step per value."""
    try:
        # Only the sum shows a NaN, and a boolean is a number to all three.
        top = max(values)
        return low <= min(values) and top <= high and type(top) is not bool and not math.isnan(sum(values))
    except TypeError, ValueError, OverflowError:
        return False


def _token(record: Record, columns: list[list[Any]], at: int) -> list[float] | None:
    value = columns[0][at]
    if is_blank(value) or _is_placeholder(value):
        return None
    token = []
    for field, column in zip(("tokenLogprobs", "tokenMeans", "tokenDeviations"), columns):
        token.append(_number(record, column[at], f"{field}[{at}]"))
        is_spread = field == "tokenDeviations"
        if token[-1] < 0 if is_spread else token[-1] > _ROUNDING:
            expected = "0 or more" if is_spread else "a log-probability, 0 or less; is it a loss?"
            raise record.error(f"{field}[{at}]: found {shown(column[at])}, expected {expected}")
    return token if token[0] >= _LOWEST else None


def _is_placeholder(value: Any) -> bool:
    try:
        return float(value) < _LOWEST
    except TypeError, ValueError, OverflowError:
        return False


def _number(record: Record, value: Any, field: str) -> float:
    if isinstance(value, bool):
        raise record.error(f"{field}: found {shown(value)}, expected a finite number")
    return record.number(value, field)
