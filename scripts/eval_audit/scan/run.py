"""The corpus side of an audit, as the flags ask for it: a scan, a shard of one, or a merge of shards."""

import re
from argparse import Namespace
from typing import NamedTuple

from ..errors import InputError, shown
from ..measure.overlap.recorder import Recorder
from ..measure.overlap.search import Search
from ..measure.overlap.tally import Tally
from ..read.corpus.listing import Listing, list_corpus
from ..shapes import Json, plain_name
from .local import all_cores, scan_files
from .work import Shard

_WHOLE = Shard(1, 1)
_TOP_FILES = 10
_LISTED = 1000


class Scan(NamedTuple):
    tally: Tally
    names: list[str]
    section: Json
    cleaned: Json | None


def run_scan(search: Search, flags: Namespace, identity: Json) -> Scan:
    missing: list[Shard] = []
    cleaned = None
    if flags.merge:
        from .parts import merge_parts

        tally, listing, missing = merge_parts(flags.merge, identity)
        _close(search, tally, False)
    elif flags.clean_output:
        from .cleaning import CleanOutput

        listing = list_corpus(flags.corpus)
        output = CleanOutput(flags.clean_output, flags.corpus, listing)
        with output.prepared():
            tally = _close(search, _scan(search, listing, flags, _WHOLE), True)
            cleaned = output.write(
                tally, [target.item.id for target in search.targets], flags.remove == "suspects"
            )
    else:
        listing = list_corpus(flags.corpus)
        tally = _close(search, _scan(search, listing, flags, _WHOLE), False)
    return Scan(tally, [file.name for file in listing.files], _section(tally, listing, missing), cleaned)


def scan_shard(search: Search, flags: Namespace, identity: Json) -> str:
    """The text of the part to save."""
    from .parts import part_json

    numbers = re.fullmatch(r"(\d{1,6})/(\d{1,6})", flags.shard)
    if not numbers or not 1 <= int(numbers[1]) <= int(numbers[2]):
        raise InputError(f"--shard: found {shown(flags.shard)}, expected I/N with I from 1 to N, such as 3/8")
    shard, listing = Shard(int(numbers[1]), int(numbers[2])), list_corpus(flags.corpus)
    for file in listing.files:
        if file.size is None:
            raise InputError(f"--shard: {file.name} is a pipe, expected files that every shard can read")
    return part_json(_scan(search, listing, flags, shard), listing, shard, identity)


def _scan(search: Search, listing: Listing, flags: Namespace, shard: Shard) -> Tally:
    fields = [plain_name(field) for field in flags.corpus_field or ()]
    return scan_files(
        search, listing.files, fields, shard, flags.workers or all_cores(), bool(flags.clean_output)
    )


def _close(search: Search, tally: Tally, cleaning: bool) -> Tally:
    """Judges the long documents whose parts went to different workers."""
    recorder = Recorder(search.exact, cleaning)
    recorder.tally = tally
    for place in sorted(tally.open):
        recorder.close(place)
    return tally


def _section(tally: Tally, listing: Listing, missing: list[Shard]) -> Json:
    files = [(file, tally.file(number)) for number, file in enumerate(listing.files)]
    documents = sum(found.documents for _, found in files)
    unread = [(name, 0, reason) for name, reason in listing.skipped]
    for file, found in files:
        unread += [(file.name, line, reason) for line, reason in found.problems]
        if missing or found.problems:
            continue
        if found.documents and not found.characters:
            unread.append((file.name, 0, "no row holds any text"))
        elif not found.documents and (not documents or file.path == file.root):
            unread.append((file.name, 0, "empty"))
    leaking = sorted(
        (entry for entry in files if entry[1].leaking or entry[1].suspect),
        key=lambda entry: (-entry[1].leaking, -entry[1].suspect),
    )
    return {
        "files": len(files),
        "documents": documents,
        "bytes": sum(found.bytes for _, found in files),
        "leakingDocuments": sum(found.leaking for _, found in files),
        "suspectDocuments": sum(found.suspect for _, found in files),
        "unreadCount": sum(not line for _, line, _ in unread)
        + sum(found.problem_count for _, found in files),
        "missingShards": [f"{number}/{total}" for number, total in missing],
        "topFiles": [
            {"file": file.name, "leakingDocuments": found.leaking, "suspectDocuments": found.suspect}
            for file, found in leaking[:_TOP_FILES]
        ],
        "hiddenFolders": listing.hidden[:_LISTED],
        "unread": [
            {"file": name, "line": line or None, "reason": reason} for name, line, reason in unread[:_LISTED]
        ],
    }
