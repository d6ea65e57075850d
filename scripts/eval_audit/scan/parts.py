"""Saved partial scans, and their merge."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..errors import InputError, shown
from ..files import open_binary
from ..matcher import Matcher
from ..measure.overlap.comparison import ItemSizes, Overlap
from ..measure.overlap.tally import (
    LEAK,
    SUSPECT,
    FileTally,
    ItemTally,
    Match,
    Quote,
    Sighting,
    Tally,
    claim_of,
)
from ..read.corpus.cutting import Cut
from ..read.corpus.listing import CorpusFile, Listing
from ..shapes import mismatch
from ..version import __version__
from ..words.normaliser import NORMALISER
from .manifest import FileOutcome, Written

if TYPE_CHECKING:
    from ..report.types.leaks import MatchKind


FORMAT = "eval-contamination-audit partial scan"
FORMAT_VERSION = 2

_ITEM_FIGURES = ("grams", "run", "covered", "documents", "answer")


def part_json(
    tally: Tally, listing: Listing, shard: tuple[int, int], matcher: Matcher, written: Written | None
) -> str:
    content = {
        "shard": shard,
        "programVersion": __version__,
        "identity": _identity(matcher),
        "listing": listing,
        "written": written,
        "hasLongDocument": tally.has_comparable_document,
        "canaries": tally.canaries,
        "files": [
            [
                number,
                {name: getattr(file, name) for name in FileTally.__slots__}
                | {"levels": sorted(file.levels.items())},
            ]
            for number, file in sorted(tally.files.items())
        ],
        # Masks are hexadecimal text: JSON readers limit the digits of a number.
        "items": [
            [item, found.sizes, hex(found.anywhere), hex(found.published_grams), found.matches]
            + [getattr(found, name) for name in _ITEM_FIGURES]
            for item, found in sorted(tally.items.items())
        ],
        "open": [
            [place, item, *_saved_sighting(seen)]
            for place, sightings in sorted(tally.open.items())
            for item, seen in sorted(sightings.items())
        ],
    }
    envelope = {"format": FORMAT, "formatVersion": FORMAT_VERSION, "sha256": _digest(content)}
    return json.dumps({**envelope, "content": content}) + "\n"


def _saved_sighting(seen: Sighting) -> list[object]:
    overlap = [*map(hex, seen.overlap[:4]), *seen.overlap[4:]]
    return [overlap, seen.claim.kind, seen.claim.similarity, seen.answer, seen.quote, seen.quote_rank]


def merge_parts(paths: Sequence[str], matcher: Matcher) -> tuple[Tally, Listing, list[str], Written | None]:
    """Third come the shards that are missing."""
    outcomes: list[FileOutcome] = []
    tally, seen, first, identity = Tally(), dict[int, str](), None, _identity(matcher)
    for path in paths:
        content = _load(path)
        first = first or content
        earlier = {"normaliser": "words-1"} if content["formatVersion"] == 1 else {}
        for key, expected in (identity | earlier).items():
            if (found := content["identity"].get(key)) != expected:
                what = "another benchmark" if key == "benchmarkSha256" else "other settings"
                raise InputError(
                    f"{path}: a part from {what}: {key} is {shown(found)}, expected {shown(expected)}"
                )
        number, total = content["shard"]
        if total != first["shard"][1]:
            raise InputError(
                f"{path}: found a part of {total} shards, expected {first['shard'][1]} as in {paths[0]}"
            )
        if any(content[key] != first[key] for key in ("programVersion", "formatVersion")):
            raise InputError(f"{path}: a part from another version of the program than {paths[0]}")
        if content["listing"] != first["listing"]:
            raise InputError(
                f"{path}: a part from another corpus than {paths[0]}: file names or sizes differ"
            )
        if (content.get("written") or [])[:2] != (first.get("written") or [])[:2]:
            raise InputError(f"{path}: a part from a shard that cleaned otherwise than that of {paths[0]}")
        outcomes += map(_outcome, content["written"][2] if content.get("written") else ())
        if number in seen:
            raise InputError(
                f"{path}: found shard {number}/{total} again after {seen[number]}, expected it once"
            )
        seen[number] = path
        tally.merge(_tally(content))
    assert first is not None
    files, skipped, hidden, *repeats = first["listing"]
    listing = Listing([CorpusFile(*file) for file in files], skipped, hidden, repeats[0] if repeats else [])
    missing = [f"{number}/{total}" for number in range(1, total + 1) if number not in seen]
    written = first.get("written")
    return tally, listing, missing, written and Written(written[0], written[1], outcomes)


def _outcome(saved: list[Any]) -> FileOutcome:
    outcome = FileOutcome(*saved)
    return outcome._replace(cuts=[Cut(*cut) for cut in outcome.cuts])


def job_of(listing: Listing, matcher: Matcher, *settings: object) -> str:
    """A name that is the same for all the shards of one scan."""
    return _digest([listing, _identity(matcher), settings])[:16]


def _identity(matcher: Matcher) -> dict[str, object]:
    """All that decides what a scan finds, apart from the corpus."""
    settings: Mapping[str, object] = matcher.settings
    return {
        "benchmarkSha256": matcher.benchmark.sha256,
        "normaliser": NORMALISER,
        **{key: settings[key] for key in ("ngramSize", "maxAllowedContaminationRatio", "exactOnly")},
        "canaryGuid": [canary.id for canary in matcher.benchmark.canaries],
        "corpusFields": matcher.corpus_fields,
    }


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _load(path: str) -> Any:
    with open_binary(path) as file:
        try:
            envelope = json.load(file)
        except (ValueError, RecursionError):
            raise InputError(f"{path}: not valid JSON, expected a whole part; run its shard again") from None
    if not isinstance(envelope, dict) or envelope.get("format") != FORMAT:
        raise InputError(f"{path}: expected a part saved by --shard with --output")
    if (version := envelope.get("formatVersion")) not in range(1, FORMAT_VERSION + 1):
        raise mismatch(f"{path}: formatVersion", version, f"1 to {FORMAT_VERSION}")
    content = envelope.get("content", {})
    if envelope.get("sha256") != _digest(content):
        raise InputError(f"{path}: the part was changed or damaged after it was saved; run its shard again")
    return content | {"formatVersion": version}


def _tally(content: Any) -> Tally:
    tally = Tally()
    tally.has_comparable_document = content["hasLongDocument"]
    tally.has_earlier_verdicts = content["formatVersion"] == 1
    tally.canaries = [(tuple(place), Quote(*quote)) for place, quote in content["canaries"]]
    for number, figures in content["files"]:
        figures |= {
            "problems": list(map(tuple, figures["problems"])),
            "levels": dict(figures.get("levels", ())),
        }
        for name, value in figures.items():
            setattr(tally.file(number), name, value)
    for item, sizes, anywhere, published, matches, *figures in content["items"]:
        found = tally.items[item] = ItemTally(ItemSizes(*sizes))
        found.anywhere, found.published_grams = int(anywhere, 16), int(published, 16)
        found.matches = list(map(_match, matches))
        for name, value in zip(_ITEM_FIGURES, figures):
            setattr(found, name, value)
    for place, item, overlap, kind, similarity, answer, quote, rank in content["open"]:
        overlap[:4] = [int(mask, 16) for mask in overlap[:4]]
        seen = Sighting(Overlap(*overlap))
        # The first format kept only a near copy's kind. The quote's rank starts with the level in both.
        if (level := rank[0]) >= SUSPECT:
            exact_kind: MatchKind = "verbatim" if seen.overlap.whole else "partial"
            is_exact = not kind or (level == LEAK and similarity)
            seen.claim = (
                claim_of(level, exact_kind, (0, 0)) if is_exact else claim_of(level, kind, (0, 0), similarity)
            )
        seen.answer = answer
        seen.quote, seen.quote_rank = Quote(*quote), tuple(rank)
        tally.hold(tuple(place), item, seen)
    return tally


def _match(saved: list[Any]) -> Match:
    match = Match(*saved)
    return match._replace(order=tuple(match.order), place=tuple(saved[1]), quote=Quote(*match.quote))
