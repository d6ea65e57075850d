"""Reading `--decisions`: JSON Lines of a pair and its verdict."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..errors import InputError
from ..shapes import mismatch
lazy from ..report.types.leaks import DecisionFile
lazy from .json_rows import decode_all, parse_lines
lazy from .streams import NOTHING, open_stream

_VERDICTS = {"copy": True, "different": False}
_FILLED_IN = re.compile(rb'(?<!\\)"verdict"\s*:\s*[^n\s]').search


class Decisions(NamedTuple):
    """`verdicts` say whether each pair is a copy, and `by` who first decided it."""

    verdicts: dict[str, bool]
    by: dict[str, str | None]
    files: list[DecisionFile]


def read_decisions(paths: Sequence[str] | None) -> Decisions:
    decisions, first_seen = Decisions({}, {}, []), dict[str, str]()
    for path in paths or ():
        with open_stream(path) as stream:
            data = b"".join(stream.chunks)
        values, problems = parse_lines(data if b"\n" in data else data.replace(b"\r", b"\n"), decode_all)
        for at, row in enumerate(values):
            place = f"{stream.name}: line {at + 1}"
            if at in problems:
                raise InputError(f"{place}: {problems[at]}, expected JSON Lines of pair and verdict")
            if row is NOTHING or (verdict := _verdict(row, place)) is None:
                continue
            pair = row["pair"].strip()
            if decisions.verdicts.setdefault(pair, verdict) != verdict:
                raise InputError(
                    f"{place}: verdict: found {row['verdict']!r}, expected the same "
                    f"as for this pair in {first_seen[pair]}"
                )
            first_seen.setdefault(pair, place)
            decisions.by.setdefault(pair, row.get("by") or None)
        decisions.files.append({"file": stream.name, "sha256": hashlib.sha256(data).hexdigest()})
    return decisions


def _verdict(row: Any, place: str) -> bool | None:
    if type(row) is not dict:
        raise mismatch(place, row, "an object with pair and verdict")
    if type(row.get("pair")) is not str or not row["pair"].strip():
        raise mismatch(f"{place}: pair", row.get("pair"), "the pair of a row in a review file")
    for key in ("by", "note"):
        if not isinstance(row.get(key), (str, type(None))):
            raise mismatch(f"{place}: {key}", row[key], "text")
    if "verdict" not in row:
        raise InputError(f"{place}: verdict: found nothing, expected copy, different or null")
    if row["verdict"] is None:
        return None
    if (word := f"{row['verdict']}".strip().lower()) not in _VERDICTS:
        raise mismatch(f"{place}: verdict", row["verdict"], "copy, different or null")
    return _VERDICTS[word]


def check_nothing_is_lost(path: str, flag: str) -> None:
    """A review file is filled in where it lies, so the same command again must not wipe out that work."""
    if os.path.isfile(path):
        with open(path, "rb") as saved:
            if _FILLED_IN(saved.read().replace(b"\0", b"")):
                raise InputError(f"{flag}: {path} has verdicts, which would be lost; give another name")
