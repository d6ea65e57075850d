"""The folder that takes a cleaned corpus. Files are drafted in a hidden folder there, and then moved."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from ..errors import InputError
from ..files import is_within, save_text
from ..read.corpus.listing import OWN_FOLDER, CorpusFile

_DRAFTS = "incomplete"


class OutputFolder:
    """`job` is the same for all the shards of one scan, which share the folder; a single run has none."""

    def __init__(self, path: str, files: Sequence[CorpusFile], roots: Sequence[str], job: str = "") -> None:
        self.path, self.roots, self.job = path, roots, job
        self.drafts = os.path.join(path, OWN_FOLDER, _DRAFTS, job)
        self.manifest = os.path.join(path, OWN_FOLDER, "removed.json")
        self.names = _output_names(files, len(roots) > 1)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """On failure a single run undoes everything. A shard leaves what it has finished, to be run again."""
        existed = os.path.isdir(self.path)
        try:
            self._check()
        except OSError as error:
            raise _unwritable(self.path, error) from None
        try:
            os.makedirs(self.drafts, exist_ok=True)
            yield
        except BaseException as error:
            if not self.job:
                self._undo(existed)
            if isinstance(error, OSError):
                raise _unwritable(self.path, error) from None
            raise

    def draft(self, name: int | str) -> str:
        return os.path.join(self.drafts, str(name))

    def target(self, number: int) -> str:
        return os.path.join(self.path, self.names[number])

    def publish(self, number: int) -> None:
        os.makedirs(os.path.dirname(self.target(number)), exist_ok=True)
        os.replace(self.draft(number), self.target(number))

    def complete(self, manifest: Iterable[str]) -> None:
        save_text(self.manifest, manifest)
        shutil.rmtree(os.path.join(self.path, OWN_FOLDER, _DRAFTS), ignore_errors=True)

    def _check(self) -> None:
        # The real path, because "new/.." does not exist yet and still names a folder that does.
        real = os.path.realpath(self.path)
        # Another shard makes the drafts' folder before it moves any file, so these looks are in order.
        is_free = not os.path.lexists(real) or (os.path.isdir(real) and _is_unused(real))
        if not (is_free or (self.job and os.path.isdir(self.drafts))):
            raise InputError(f"--clean-output: {self.path} is not empty, expected a new or empty folder")
        for root in filter(os.path.isdir, self.roots):
            if is_within(real, root):
                raise InputError(
                    f"--clean-output: {self.path} is inside the corpus {root}, expected a folder outside it"
                )

    def _undo(self, existed: bool) -> None:
        for name in {OWN_FOLDER, *(name.split(os.sep)[0] for name in self.names)}:
            path = os.path.join(self.path, name)
            with suppress(OSError):
                shutil.rmtree(path) if os.path.isdir(path) else os.remove(path)
        if not existed:
            with suppress(OSError):
                os.rmdir(self.path)


def _is_unused(folder: str) -> bool:
    """Whether it is empty, but for the drafts of a run that was killed."""
    entries = os.listdir(folder)
    return not entries or (
        entries == [OWN_FOLDER] and {*os.listdir(os.path.join(folder, OWN_FOLDER))} <= {_DRAFTS}
    )


def _unwritable(folder: str, error: OSError) -> InputError:
    return InputError(f"--clean-output: {folder} cannot be written ({error.strerror})")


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
