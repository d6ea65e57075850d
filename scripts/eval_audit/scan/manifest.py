"""The list that accounts for a cleaned corpus: every input file, and every record and byte that went."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..evidence import Item
from ..measure.overlap.sightings import CANARY
from ..measure.overlap.tally import Tally
from ..read.corpus.cutting import Cut
from ..read.corpus.listing import Listing
from ..shapes import Strictness
lazy from ..report.types.leaks import CleanOutput, Removes

FORMAT_VERSION = 1
_REMOVES: dict[Strictness, Removes] = {
    "leaks": "leaks",
    "suspects": "leaks and suspects",
    "background": "leaks, suspects and background",
}


class FileOutcome(NamedTuple):
    """Of the listing's file with this number. `removed` counts documents; `left_out` is a reason."""

    number: int
    is_counted: bool
    removed: int
    cuts: list[Cut]
    left_out: str | None


class Written(NamedTuple):
    """What shards have cleaned. `roots` are their --corpus arguments."""

    roots: list[str]
    remove: Strictness
    outcomes: list[FileOutcome]


class Account(NamedTuple):
    listing: Listing
    tally: Tally
    items: Sequence[Item]
    remove: Strictness
    outcomes: list[FileOutcome]


def clean_section(account: Account, folder: str, manifest: str) -> CleanOutput:
    listing, counted = account.listing, [outcome for outcome in account.outcomes if outcome.is_counted]
    found = [account.tally.file(outcome.number) for outcome in counted]
    read, removed = sum(file.documents for file in found), sum(outcome.removed for outcome in counted)
    left_out = [listing.files[outcome.number].name for outcome in account.outcomes if outcome.left_out]
    return {
        "folder": folder,
        "list": manifest,
        "removes": _REMOVES[account.remove],
        "read": read,
        "kept": max(0, read - removed),
        "removed": removed,
        "cuts": sum(len(outcome.cuts) for outcome in counted),
        "bytesRemoved": sum(cut.size for outcome in counted for cut in outcome.cuts),
        "suspectsKept": sum(file.suspect for file in found if account.remove == "leaks"),
        "unsearchedKept": sum(file.problem_count for file in found),
        "filesLeftOut": [name for name, _ in listing.skipped] + left_out,
    }


def manifest_text(account: Account, section: CleanOutput, names: list[str]) -> Iterator[str]:
    """JSON, with a line for each entry. `names` are those that the files are written under."""
    listing = account.listing
    others = [
        *listing.skipped,
        *((name, "a tool's folder") for name in listing.hidden),
        *((name, "a link to what is written under another name") for name in listing.repeats),
    ]
    files = [_file(account, names[outcome.number], outcome) for outcome in account.outcomes]
    files += [{"file": name, "writtenAs": None, "reason": reason} for name, reason in others]
    rows = (row for outcome in account.outcomes for row in _rows(account, outcome))
    yield json.dumps({"formatVersion": FORMAT_VERSION, **section}).removesuffix("}")
    for key, entries in (("files", files), ("rows", rows)):
        yield f', "{key}": [\n' + ",\n".join(map(json.dumps, entries)) + "\n]"
    yield "}\n"


def _file(account: Account, name: str, outcome: FileOutcome) -> dict[str, object]:
    found = account.tally.file(outcome.number)
    return {
        "file": account.listing.files[outcome.number].name,
        "writtenAs": None if outcome.left_out else name,
        "reason": outcome.left_out,
        "documents": found.documents,
        "bytes": found.bytes,
        "bytesRemoved": found.bytes if outcome.left_out else sum(cut.size for cut in outcome.cuts),
        "unsearchedCount": found.problem_count,
        "unsearched": [{"line": line, "reason": reason} for line, reason in found.problems if line],
    }


def _rows(account: Account, outcome: FileOutcome) -> Iterator[dict[str, object]]:
    """One for each item in each cut. The first has the cut's bytes."""
    file = account.listing.files[outcome.number].name
    for line, size, found in outcome.cuts:
        for at, (number, reason) in enumerate(found or [(CANARY, "row counts")]):
            item = None if number == CANARY else account.items[number]
            named = {"benchmark": item and item.benchmark, "item": item and item.own_id}
            yield {"file": file, "line": line, **named, "reason": reason, "bytes": 0 if at else size}
