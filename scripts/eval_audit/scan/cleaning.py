"""Writing the corpus again without its leaks, in one run or in shards."""

import os
import shutil
from collections import defaultdict
from collections.abc import Mapping

from ..errors import InputError, Unreadable
from ..files import open_binary
from ..matcher import Matcher
from ..measure.overlap.sightings import LEVEL_OF
from ..measure.overlap.tally import Tally
from ..read.corpus.cutting import Cutter
from ..read.corpus.listing import CorpusFile, Listing
from ..shapes import Strictness
from .dataset_card import drop_row_counts
from .manifest import Account, FileOutcome, clean_section, manifest_text
from .output_folder import OutputFolder
from .rewriting import EMPTY_NOW, FileCutter, rewrite
from .work import read_settings
lazy from ..report.types.leaks import CleanOutput


def copy_pipes(listing: Listing, folder: OutputFolder) -> None:
    """A pipe can be read only once, and cleaning reads twice."""
    for number, file in enumerate(listing.files):
        if file.size is None:
            copy = folder.draft(f"{number}.piped")
            with open_binary(file.path) as pipe, open(copy, "wb") as spool:
                shutil.copyfileobj(pipe, spool)
            listing.files[number] = file._replace(path=copy, root=copy, size=os.path.getsize(copy))


def write_files(
    files: Mapping[int, CorpusFile], tally: Tally, matcher: Matcher, remove: Strictness, folder: OutputFolder
) -> list[FileOutcome]:
    """`files` are by their number in the listing."""
    by_file = defaultdict(list)
    for removal in tally.removals:
        by_file[removal.place[0]].append(removal)
    outcomes, settings = [], read_settings(matcher)
    for number, file in sorted(files.items()):
        found = tally.file(number)
        cutter = FileCutter(matcher, settings, LEVEL_OF[remove], by_file[number], found.documents)
        left_out = next((reason for line, reason in found.problems if not line), None)
        left_out = left_out or _draft(file, folder.draft(number), cutter)
        is_counted = left_out in (None, EMPTY_NOW)
        outcomes.append(
            FileOutcome(number, is_counted, len(cutter.places), cutter.cuts * is_counted, left_out)
        )
    for outcome in outcomes:
        if not outcome.left_out:
            folder.publish(outcome.number)
    return outcomes


def _draft(file: CorpusFile, path: str, cutter: Cutter) -> str | None:
    """Why the file must be left out, if it must."""
    try:
        rewrite(file, path, cutter) if cutter.places else shutil.copyfile(file.path, path)
    except Unreadable as error:
        return error.reason
    return None


def complete(account: Account, folder: OutputFolder) -> CleanOutput:
    """Writes the list, once every file is in place. Returns the report's section."""
    written = [outcome for outcome in account.outcomes if not outcome.left_out]
    for outcome in written:
        if not os.path.isfile(folder.target(outcome.number)):
            raise InputError(
                f"--clean-output: {folder.target(outcome.number)} is missing, "
                "expected the folder that the shards wrote"
            )
    if any(outcome.cuts or outcome.left_out for outcome in account.outcomes):
        for outcome in written:
            outcome.cuts.extend(drop_row_counts(folder.target(outcome.number)))
    section = clean_section(account, folder.path, folder.manifest)
    folder.complete(manifest_text(account, section, folder.names))
    return section
