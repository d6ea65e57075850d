"""The report's section on a scan: what was read, what was not, and where the findings are."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..evidence import Item
from ..files import short_names
from ..measure.overlap.sightings import LEAK, SUSPECT
from ..measure.overlap.tally import FileTally, Tally
from ..read.corpus.listing import CorpusFile, Listing
from ..read.file_kinds import is_data, is_media
from ..shapes import Strictness
lazy from ..report.types.leaks import CorpusScan, Dataset, FlaggedCounts, TopFile

_FEW_PICTURES = 10
_EMPTY_WRAPPER = 200  # bytes
_TOP_FILES = 10
_LISTED = 1000

_Files = list[tuple[CorpusFile, FileTally]]


def scan_section(
    tally: Tally, listing: Listing, items: Sequence[Item], missing: list[str], fail_on: Strictness
) -> CorpusScan:
    files = [(file, tally.file(number)) for number, file in enumerate(listing.files)]
    documents = sum(found.documents for _, found in files)
    media = [
        file.name for file, found in files if not (found.bytes or found.problems) and is_media(file.name)
    ]
    unread = [(name, 0, reason) for name, reason in listing.skipped]
    unread += [(file.name, line, reason) for file, found in files for line, reason in found.problems]
    if not missing:
        unread += [(name, 0, reason) for name, reason in _without_text(files, documents, media)]
    flagged = [(file, found) for file, found in files if found.leaking or found.suspect]
    suspect = [entry for entry in flagged if entry[1].suspect]
    return {
        "failOn": fail_on,
        "hasEarlierVerdicts": tally.has_earlier_verdicts,
        "files": len(files),
        "documents": documents,
        "bytes": sum(found.bytes for _, found in files),
        "leakingDocuments": sum(found.leaking for _, found in files),
        "suspectDocuments": sum(found.suspect for _, found in files),
        "unreadCount": sum(not line for _, line, _ in unread)
        + sum(found.problem_count for _, found in files),
        "missingShards": missing,
        "datasets": None if tally.has_earlier_verdicts else _datasets(files, items),
        "leakingFiles": sum(bool(found.leaking) for _, found in flagged),
        "suspectFiles": len(suspect),
        "topFiles": _top(sorted(flagged, key=lambda entry: (-entry[1].leaking, -entry[1].suspect))),
        "topSuspectFiles": _top(sorted(suspect, key=lambda entry: -entry[1].suspect)),
        "mediaFiles": 0 if missing else len(media),
        "hiddenFolders": listing.hidden[:_LISTED],
        "unread": [
            {"file": name, "line": line or None, "reason": reason} for name, line, reason in unread[:_LISTED]
        ],
    }


def _without_text(files: _Files, documents: int, media: list[str]) -> Iterator[tuple[str, str]]:
    """The files and folders that were read well, and gave nothing to search."""
    for root, inside in groupby((file for file, _ in files), lambda file: file.root):
        if not any(file.path == root or is_data(file.name) for file in inside):
            yield root, "the folder holds a description or pictures, and no data"
    if len(media) > max(_FEW_PICTURES, documents):
        yield from (
            (name, "one of more pictures or recordings than there are rows of text") for name in media
        )
    for file, found in files:
        if (
            found.problems
            or (found.documents and found.characters)
            or not (file.path == file.root or is_data(file.name))
        ):
            continue
        # Cleaning can leave a wrapper with nothing in it.
        is_wrapper = found.documents == 1 and found.bytes < _EMPTY_WRAPPER and file.path != file.root
        if found.documents and not (found.characters or is_wrapper):
            yield file.name, "no row holds any text"
        elif not found.documents and (not documents or file.path == file.root):
            yield file.name, "empty"


def _top(files: _Files) -> list[TopFile]:
    return [
        {"file": file.name, "leakingDocuments": found.leaking, "suspectDocuments": found.suspect}
        for file, found in files[:_TOP_FILES]
    ]


def _datasets(files: _Files, items: Sequence[Item]) -> list[Dataset]:
    """Each --corpus argument or, where that is one folder, each entry at its top."""
    is_one_root, by_path = len({file.root for file, _ in files}) == 1, defaultdict[str, FileTally](FileTally)
    for file, found in files:
        path = file.name if file.path == file.root else file.root
        if is_one_root and file.path != file.root:
            path = os.path.join(path, file.path.removeprefix(path).lstrip(os.sep).partition(os.sep)[0])
        if found.levels or is_data(file.name) or file.path == file.root:
            by_path[path].merge(found)
    benchmarks = dict.fromkeys(item.benchmark for item in items)
    datasets: list[Dataset] = []
    for name, (path, found) in zip(short_names(list(by_path), os.path.basename), by_path.items()):
        counts = Counter((items[item].benchmark, level) for item, level in found.levels.items())
        flagged: dict[str, FlaggedCounts] = {
            one: {"leaked": counts[one, LEAK], "suspect": counts[one, SUSPECT]} for one in benchmarks
        }
        datasets.append(
            {
                "name": name,
                "path": path.rstrip(os.sep) or path,
                "documents": found.documents,
                "benchmarks": flagged,
            }
        )
    return datasets
