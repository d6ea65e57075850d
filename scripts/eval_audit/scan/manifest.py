"""The list that accounts for a cleaned corpus: every input file, and every record and byte that went."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..measure.overlap.tally import FileTally
from ..read.corpus.cutting import Cut
from ..read.corpus.listing import Listing

if TYPE_CHECKING:
    from ..report.types.leaks import CleanOutput


FORMAT_VERSION = 1


class FileOutcome(NamedTuple):
    """Of the listing's file with this number. `left_out` is why it was not written."""

    number: int
    found: FileTally
    cuts: list[Cut]
    left_out: str | None


def manifest_text(
    section: CleanOutput, listing: Listing, names: list[str], outcomes: list[FileOutcome]
) -> Iterator[str]:
    """JSON, with a line for each entry."""
    others = [
        *listing.skipped,
        *((name, "a tool's folder") for name in listing.hidden),
        *((name, "a link to what is written under another name") for name in listing.repeats),
    ]
    files = [_file(listing.files[one.number].name, names[one.number], one) for one in outcomes]
    files += [{"file": name, "writtenAs": None, "reason": reason} for name, reason in others]
    rows = (row for one in outcomes for cut in one.cuts for row in _rows(listing.files[one.number].name, cut))
    yield json.dumps({"formatVersion": FORMAT_VERSION, **section}).removesuffix("}")
    for key, entries in (("files", files), ("rows", rows)):
        yield f', "{key}": [\n' + ",\n".join(map(json.dumps, entries)) + "\n]"
    yield "}\n"


def _file(file: str, name: str, outcome: FileOutcome) -> dict[str, object]:
    found = outcome.found
    return {
        "file": file,
        "writtenAs": None if outcome.left_out else name,
        "reason": outcome.left_out,
        "documents": found.documents,
        "bytes": found.bytes,
        "bytesRemoved": found.bytes if outcome.left_out else sum(cut.size for cut in outcome.cuts),
        "unsearchedCount": found.problem_count,
        "unsearched": [{"line": line, "reason": reason} for line, reason in found.problems if line],
    }


def _rows(file: str, cut: Cut) -> Iterator[dict[str, object]]:
    """One for each item in what went. The first has its bytes."""
    for at, (item, kind) in enumerate(cut.found):
        yield {"file": file, "line": cut.line, "item": item, "reason": kind, "bytes": 0 if at else cut.size}
