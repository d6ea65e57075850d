"""Writing the corpus again without its leaking rows."""

from __future__ import annotations

import os
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from ..errors import InputError, Unreadable
from ..files import is_within, open_binary, save_text
from ..matcher import Matcher
from ..measure.overlap.tally import LEVEL_OF, FileTally, Tally
from ..read.corpus.listing import OWN_FOLDER, CorpusFile, Listing
from ..shapes import Strictness
from .manifest import FileOutcome, manifest_text
from .rewriting import EMPTY_NOW, FileCutter, rewrite

if TYPE_CHECKING:
    from ..report.types.leaks import CleanOutput, Removes


_REMOVES: dict[Strictness, Removes] = {
    "leaks": "leaks",
    "suspects": "leaks and suspects",
    "background": "leaks, suspects and background",
}


class Cleaner:
    """Everything is written inside a hidden folder and moved into place at the end, the list last."""

    def __init__(self, folder: str, roots: Sequence[str], listing: Listing) -> None:
        self.folder, self.listing = folder, listing
        self.drafts = os.path.join(folder, OWN_FOLDER, "incomplete")
        self.manifest = os.path.join(folder, OWN_FOLDER, "removed.json")
        _check_folder(folder, roots)
        self.names = _output_names(listing.files, len(roots) > 1)

    @contextmanager
    def prepared(self) -> Iterator[None]:
        """Undoes everything on failure."""
        existed = os.path.isdir(self.folder)
        try:
            shutil.rmtree(self.drafts, ignore_errors=True)  # of a run that was killed
            os.makedirs(self.drafts)
            self._copy_pipes()
            yield
        except BaseException as error:
            self._undo(existed)
            if isinstance(error, OSError):
                raise _unwritable(self.folder, error) from None
            raise

    def write(self, tally: Tally, matcher: Matcher, remove: Strictness) -> CleanOutput:
        """Returns the report's section."""
        by_file = defaultdict(list)
        for removal in tally.removals:
            by_file[removal.place[0]].append(removal)
        outcomes = []
        for number in range(len(self.listing.files)):
            cutter = (
                FileCutter(matcher, LEVEL_OF[remove], by_file[number], tally.file(number).documents)
                if number in by_file
                else None
            )
            outcomes.append(self._write_file(number, tally.file(number), cutter))
        counted = [outcome for outcome in outcomes if outcome.left_out in (None, EMPTY_NOW)]
        read = sum(outcome.found.documents for outcome in counted)
        removed = sum(len({one.place for one in by_file.get(outcome.number, ())}) for outcome in counted)
        left_out = [self.listing.files[outcome.number].name for outcome in outcomes if outcome.left_out]
        section: CleanOutput = {
            "folder": self.folder,
            "list": self.manifest,
            "removes": _REMOVES[remove],
            "read": read,
            "kept": max(0, read - removed),
            "removed": removed,
            "cuts": sum(len(outcome.cuts) for outcome in counted),
            "bytesRemoved": sum(cut.size for outcome in counted for cut in outcome.cuts),
            "suspectsKept": sum(outcome.found.suspect for outcome in counted if remove == "leaks"),
            "unsearchedKept": sum(outcome.found.problem_count for outcome in counted),
            "filesLeftOut": [name for name, _ in self.listing.skipped] + left_out,
        }
        self._publish(outcomes, section)
        return section

    def _write_file(self, number: int, found: FileTally, cutter: FileCutter | None) -> FileOutcome:
        file = self.listing.files[number]
        if reason := next((reason for line, reason in found.problems if not line), None):
            return FileOutcome(number, found, [], reason)
        if not cutter:
            shutil.copyfile(file.path, self._draft(number))
            return FileOutcome(number, found, [], None)
        try:
            rewrite(file, self._draft(number), cutter)
        except Unreadable as error:
            return FileOutcome(number, found, cutter.cuts if error.reason == EMPTY_NOW else [], error.reason)
        return FileOutcome(number, found, cutter.cuts, None)

    def _draft(self, name: int | str) -> str:
        return os.path.join(self.drafts, str(name))

    def _copy_pipes(self) -> None:
        """A pipe can be read only once, and cleaning reads twice."""
        for number, file in enumerate(self.listing.files):
            if file.size is None:
                copy = self._draft(f"{number}.piped")
                with open_binary(file.path) as pipe, open(copy, "wb") as spool:
                    shutil.copyfileobj(pipe, spool)
                self.listing.files[number] = file._replace(path=copy, root=copy, size=os.path.getsize(copy))

    def _publish(self, outcomes: list[FileOutcome], section: CleanOutput) -> None:
        save_text(self._draft("list"), manifest_text(section, self.listing, self.names, outcomes))
        for outcome in outcomes:
            if not outcome.left_out:
                target = os.path.join(self.folder, self.names[outcome.number])
                os.makedirs(os.path.dirname(target), exist_ok=True)
                os.replace(self._draft(outcome.number), target)
        os.replace(self._draft("list"), self.manifest)
        shutil.rmtree(self.drafts)

    def _undo(self, existed: bool) -> None:
        for name in {OWN_FOLDER, *(name.split(os.sep)[0] for name in self.names)}:
            path = os.path.join(self.folder, name)
            with suppress(OSError):
                shutil.rmtree(path) if os.path.isdir(path) else os.remove(path)
        if not existed:
            with suppress(OSError):
                os.rmdir(self.folder)


def _unwritable(folder: str, error: OSError) -> InputError:
    return InputError(f"--clean-output: {folder} cannot be written ({error.strerror})")


def _check_folder(folder: str, roots: Sequence[str]) -> None:
    # The real path, because "new/.." does not exist yet and still names a folder that does.
    real = os.path.realpath(folder)
    try:
        if os.path.lexists(real) and not (os.path.isdir(real) and _is_unused(real)):
            raise InputError(f"--clean-output: {folder} is not empty, expected a new or empty folder")
    except OSError as error:
        raise _unwritable(folder, error) from None
    for root in filter(os.path.isdir, roots):
        if is_within(real, root):
            raise InputError(
                f"--clean-output: {folder} is inside the corpus {root}, expected a folder outside it"
            )


def _is_unused(folder: str) -> bool:
    """Whether it is empty, but for the drafts of a run that was killed."""
    entries = os.listdir(folder)
    return not entries or (
        entries == [OWN_FOLDER] and {*os.listdir(os.path.join(folder, OWN_FOLDER))} <= {"incomplete"}
    )


def _output_names(files: Sequence[CorpusFile], several_roots: bool) -> list[str]:
    sources: dict[str, str] = {}
    for file in files:
        name = "stdin" if file.path == "-" else os.path.basename(os.path.abspath(file.root))
        if file.path != file.root:
            name = os.path.join(name if several_roots else "", os.path.relpath(file.path, file.root))
        if sources.setdefault(name, file.name) != file.name:
            raise InputError(
                f"--clean-output: {sources[name]} and {file.name} would both be {name}; clean them apart"
            )
    return list(sources)
