"""Saved partial scans, and their merge."""

import json
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from ..errors import InputError, shown
from ..files import open_binary
from ..matcher import Matcher
from ..measure.overlap.tally import Tally
from ..read.corpus.cutting import Cut
from ..read.corpus.listing import CorpusFile, Listing
from ..shapes import mismatch
from ..version import __version__
from .manifest import FileOutcome, Written
from .saved_tally import digest_of, identity_of, restored_tally, saved_tally
from .work import divided, listed_files

FORMAT = "eval-contamination-audit partial scan"
FORMAT_VERSION = 2
_SAMPLES, _SAMPLE = 256, 2**16


def part_json(
    tally: Tally, listing: Listing, shard: tuple[int, int], matcher: Matcher, written: Written | None
) -> str:
    content = {
        "shard": shard,
        "programVersion": __version__,
        "identity": identity_of(matcher),
        "listing": listing,
        "sharedFiles": {} if written else _samples_of_shared(tally, listing, shard[1]),
        "written": written,
        **saved_tally(tally),
    }
    envelope = {"format": FORMAT, "formatVersion": FORMAT_VERSION, "sha256": digest_of(content)}
    return json.dumps({**envelope, "content": content}) + "\n"


def _samples_of_shared(tally: Tally, listing: Listing, shards: int) -> dict[str, int]:
    """A checksum of each file that shards divide. One that is rewritten between them could hide rows."""
    checksums = {}
    for number, file, _ in divided(listed_files(dict(enumerate(listing.files))), shards)[0]:
        if tally.file(number).is_cut_short:
            continue
        checksum, size = 0, file.size or 0
        with open_binary(file.path) as stored:
            for start in range(0, size, max(_SAMPLE, size // _SAMPLES)):
                stored.seek(start)
                checksum = crc32(stored.read(_SAMPLE), checksum)
        checksums[file.name] = checksum
    return checksums


def merge_parts(paths: Sequence[str], matcher: Matcher) -> tuple[Tally, Listing, list[str], Written | None]:
    """Third come the shards that are missing."""
    outcomes: list[FileOutcome] = []
    checksums: dict[str, int] = {}
    tally, seen, first, identity = Tally(), dict[int, str](), None, identity_of(matcher)
    for path in paths:
        content = _load(path)
        first = first or content
        earlier = {"normaliser": "words-1", "layoutSha256": None} if content["formatVersion"] == 1 else {}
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
        for name, checksum in content.get("sharedFiles", {}).items():
            if checksums.setdefault(name, checksum) != checksum:
                raise InputError(f"{path}: {name} changed between the shards; run them all again")
        if (content.get("written") or [])[:2] != (first.get("written") or [])[:2]:
            raise InputError(f"{path}: a part from a shard that cleaned otherwise than that of {paths[0]}")
        outcomes += map(_outcome, content["written"][2] if content.get("written") else ())
        if number in seen:
            raise InputError(
                f"{path}: found shard {number}/{total} again after {seen[number]}, expected it once"
            )
        seen[number] = path
        tally.merge(restored_tally(content, content["formatVersion"] == 1))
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
    return digest_of([listing, identity_of(matcher), settings])[:16]


def _load(path: str) -> Any:
    with open_binary(path) as file:
        try:
            envelope = json.load(file)
        except ValueError, RecursionError:
            raise InputError(f"{path}: not valid JSON, expected a whole part; run its shard again") from None
    if not isinstance(envelope, dict) or envelope.get("format") != FORMAT:
        raise InputError(f"{path}: expected a part saved by --shard with --output")
    if (version := envelope.get("formatVersion")) not in range(1, FORMAT_VERSION + 1):
        raise mismatch(f"{path}: formatVersion", version, f"1 to {FORMAT_VERSION}")
    content = envelope.get("content", {})
    if envelope.get("sha256") != digest_of(content):
        raise InputError(f"{path}: the part was changed or damaged after it was saved; run its shard again")
    return content | {"formatVersion": version}
