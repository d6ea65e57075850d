"""Writing the corpus again without its leaking rows."""

from __future__ import annotations

import json
import os
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from ..errors import InputError
from ..evidence import Item
from ..files import is_within, open_binary
from ..measure.overlap.tally import CANARY, Removal, Tally
from ..read.compression import writer
from ..read.corpus.formats import format_of
from ..read.corpus.listing import OWN_FOLDER, CorpusFile, Listing
from ..read.streams import as_stored, open_stream
from ..shapes import Strictness

if TYPE_CHECKING:
    from ..report.types.leaks import CleanOutput, Removes


FORMAT_VERSION = 1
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
            os.makedirs(self.drafts)
            self._copy_pipes()
            yield
        except BaseException as error:
            self._undo(existed)
            if isinstance(error, OSError):
                raise _unwritable(self.folder, error) from None
            raise

    def write(self, tally: Tally, items: Sequence[Item], remove: Strictness) -> CleanOutput:
        """Returns the report's section."""
        by_file = defaultdict(list)
        for removal in sorted(set(tally.removals)):
            by_file[removal.place[0]].append(removal)
        left_out = [name for name, _ in self.listing.skipped]
        written: list[int] = []
        entries: list[object] = []
        for number, file in enumerate(self.listing.files):
            if any(not line for line, _ in tally.file(number).problems):
                left_out.append(file.name)
                continue
            written.append(number)
            if removals := by_file[number]:
                by_lines = _rewrite(file, self._draft(number), removals)
                entries += (_entry(file, removal, items, by_lines) for removal in removals)
            else:
                shutil.copyfile(file.path, self._draft(number))
        read = sum(tally.file(number).documents for number in written)
        removed = len({removal.place for number in written for removal in by_file[number]})
        section: CleanOutput = {
            "folder": self.folder,
            "list": self.manifest,
            "removes": _REMOVES[remove],
            "read": read,
            "kept": max(0, read - removed),
            "removed": removed,
            "suspectsKept": 0 if remove != "leaks" else sum(tally.file(number).suspect for number in written),
            "filesLeftOut": left_out,
        }
        self._publish(written, section, entries)
        return section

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

    def _publish(self, written: list[int], section: CleanOutput, entries: list[object]) -> None:
        heading = json.dumps({"formatVersion": FORMAT_VERSION, **section}).removesuffix("}")
        with open(self._draft("list"), "w", encoding="utf-8") as output:
            output.writelines([heading, ', "rows": [\n', ",\n".join(map(json.dumps, entries)), "\n]}\n"])
        for number in written:
            target = os.path.join(self.folder, self.names[number])
            os.makedirs(os.path.dirname(target), exist_ok=True)
            os.replace(self._draft(number), target)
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
        if os.path.lexists(real) and (not os.path.isdir(real) or os.listdir(real)):
            raise InputError(f"--clean-output: {folder} is not empty, expected a new or empty folder")
    except OSError as error:
        raise _unwritable(folder, error) from None
    for root in filter(os.path.isdir, roots):
        if is_within(real, root):
            raise InputError(
                f"--clean-output: {folder} is inside the corpus {root}, expected a folder outside it"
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


def _rewrite(file: CorpusFile, draft: str, removals: list[Removal]) -> bool:
    """Says whether lines were removed from a text, rather than rows."""
    with open_stream(file.path, file.name) as stream:
        form = format_of(stream)
        lines = {line for row in removals for first, last in row.lines for line in range(first, last + 1)}
        kept = form.without(stream, {removal.place for removal in removals}, lines)
        with open(draft, "wb") as stored, writer(stored, stream.compression) as output:
            for data in as_stored(stream, kept):
                output.write(data)
    return form.loses_lines


def _entry(file: CorpusFile, removal: Removal, items: Sequence[Item], by_lines: bool) -> object:
    entry = {
        "file": file.name,
        "line": min(removal.lines)[0] if by_lines else removal.place[1],
        "item": None if removal.item == CANARY else items[removal.item].id,
        "reason": removal.kind,
    }
    return entry | {"lines": sorted(removal.lines)} if by_lines else entry
