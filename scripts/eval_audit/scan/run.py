"""The corpus side of an audit: a scan, a shard of one, or a merge of shards."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from ..errors import InputError
from ..matcher import Matcher
from ..measure.overlap.recorder import Recorder
from ..measure.overlap.tally import LEVEL_OF, NEVER, FileTally, Tally
from ..options import Options
from ..read.corpus.file_kinds import is_data, is_media
from ..read.corpus.formats import has_fields
from ..read.corpus.listing import CorpusFile, Listing, list_corpus
from ..shapes import Strictness
from .progress import ProgressLine
from .work import Worker, cost, read_settings, tasks

if TYPE_CHECKING:
    from ..report.types.leaks import CleanOutput, CorpusScan


# Below this many bytes, starting processes costs more than they save.
_SMALL_JOB = 4 * 2**20
_FEW_PICTURES = 10
_EMPTY_WRAPPER = 200  # bytes
_TOP_FILES = 10
_LISTED = 1000


def run_scan(
    matcher: Matcher, options: Options, into: Tally
) -> tuple[list[str], CorpusScan, CleanOutput | None]:
    """Adds the findings to a tally. Returns the files' names, and the report's sections."""
    roots, cleaned, missing = options.corpus or [], None, list[str]()
    if options.merge:
        from .parts import merge_parts

        tally, listing, missing = merge_parts(options.merge, matcher)
        _close(matcher, tally, options)
    elif options.clean_output:
        from .cleaning import Cleaner

        listing = list_corpus(roots)
        cleaner = Cleaner(options.clean_output, roots, listing)
        with cleaner.prepared():
            tally = _close(matcher, _scan(matcher, listing.files, options), options)
            cleaned = cleaner.write(tally, matcher, options.remove)
    else:
        listing = list_corpus(roots)
        tally = _close(matcher, _scan(matcher, listing.files, options), options)
    section = _section(tally, listing, missing, options.fail_on)
    into.merge(tally)
    return [file.name for file in listing.files], section, cleaned


def scan_shard(matcher: Matcher, options: Options) -> str:
    """The text of the part to save."""
    from .parts import part_json

    listing = list_corpus(options.corpus or [])
    for file in listing.files:
        if file.size is None:
            raise InputError(f"--shard: {file.name} is a pipe, expected files that every shard can read")
    return part_json(_scan(matcher, listing.files, options), listing, options.shard, matcher)


def _scan(matcher: Matcher, files: list[CorpusFile], options: Options) -> Tally:
    if options.corpus_field and files and not any(map(has_fields, files)):
        raise InputError("--corpus-field has no effect: the corpus is running text, which has no fields")
    matcher.finders()
    settings, shards = read_settings(matcher), options.shard[1]
    new_worker = partial(Worker, matcher, settings, _removing(options))
    is_small = sum(cost(file) for file in files if file.size is not None) // shards < _SMALL_JOB
    piped = any(file.size is None for file in files)
    workers = 1 if is_small and not piped else options.workers or _all_cores()
    work = tasks(files, settings, workers, *options.shard)
    line = ProgressLine(None if piped else sum(file.size or 0 for file in files) // shards)
    try:
        # A pipe's size shows only once it has been read.
        first = list(islice(work, 4)) if is_small else []
        if workers > 1 and not (is_small and len(first) < 4):
            from .pool import can_start_processes, run_pool

            if can_start_processes():
                return run_pool(new_worker, chain(first, work), workers, line.advance)
        worker = new_worker()
        for task in chain(first, work):
            worker.do(task, line.advance)
        return worker.flush()
    finally:
        line.clear()


def _close(matcher: Matcher, tally: Tally, options: Options) -> Tally:
    """Judges the long documents whose parts went to different workers."""
    recorder = Recorder(matcher.items, _removing(options))
    recorder.tally = tally
    for place in sorted(tally.open):
        recorder.close(place)
    return tally


def _removing(options: Options) -> int:
    return LEVEL_OF[options.remove] if options.clean_output else NEVER


def _all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _without_text(
    files: list[tuple[CorpusFile, FileTally]], documents: int, media: list[str]
) -> Iterator[tuple[str, str]]:
    """The files and folders that were read well, and gave nothing to search."""
    with_data = {file.root for file, _ in files if file.path == file.root or is_data(file.name)}
    for root in dict.fromkeys(file.root for file, _ in files if file.root not in with_data):
        yield root, "the folder holds a description or pictures, and no data"
    if len(media) > max(_FEW_PICTURES, documents):
        yield from (
            (name, "one of more pictures or recordings than there are rows of text") for name in media
        )
    for file, found in files:
        if found.problems or not (file.path == file.root or is_data(file.name)):
            continue
        # Cleaning can leave a wrapper with nothing in it.
        if not found.characters and found.documents > (
            found.bytes < _EMPTY_WRAPPER and file.path != file.root
        ):
            yield file.name, "no row holds any text"
        elif not found.documents and (not documents or file.path == file.root):
            yield file.name, "empty"


def _section(tally: Tally, listing: Listing, missing: list[str], fail_on: Strictness) -> CorpusScan:
    files = [(file, tally.file(number)) for number, file in enumerate(listing.files)]
    documents = sum(found.documents for _, found in files)
    media = [
        file.name for file, found in files if is_media(file.name) and not (found.bytes or found.problems)
    ]
    unread = [(name, 0, reason) for name, reason in listing.skipped]
    unread += [(file.name, line, reason) for file, found in files for line, reason in found.problems]
    if not missing:
        unread += [(name, 0, reason) for name, reason in _without_text(files, documents, media)]
    flagged = [(file, found) for file, found in files if found.leaking or found.suspect]
    leaking = sorted(flagged, key=lambda entry: (-entry[1].leaking, -entry[1].suspect))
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
        "topFiles": [
            {"file": file.name, "leakingDocuments": found.leaking, "suspectDocuments": found.suspect}
            for file, found in leaking[:_TOP_FILES]
        ],
        "mediaFiles": 0 if missing else len(media),
        "hiddenFolders": listing.hidden[:_LISTED],
        "unread": [
            {"file": name, "line": line or None, "reason": reason} for name, line, reason in unread[:_LISTED]
        ],
    }
