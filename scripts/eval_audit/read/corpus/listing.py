"""The files that --corpus names."""

import os
import re
import stat
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import CannotOpen
from ...files import display_name, is_within

# Where cleaning keeps its list. Hidden, so that neither a training run nor a second scan takes it for data.
OWN_FOLDER = ".eval-audit"
_TOOL_FOLDERS = re.compile(
    r"\.(?:git|hg|svn|dvc|huggingface|idea|vscode|venv|tox|(?:\w+_)?cache)|__pycache__"
)


class CorpusFile(NamedTuple):
    """`size` is None for a pipe. `root` is the argument that led to the file."""

    name: str
    path: str
    size: int | None
    root: str


class Listing(NamedTuple):
    """`skipped` has a name and a reason for each thing that cannot be read.

    `hidden` are the folders of tools, and `repeats` are links to what is read under another name.
    """

    files: list[CorpusFile]
    skipped: list[tuple[str, str]]
    hidden: list[str]
    repeats: list[str]


def list_corpus(roots: Sequence[str]) -> Listing:
    """Each file once, in an order that does not depend on the file system."""
    listing = Listing([], [], [], [])
    seen: set[str] = set()
    named = set(map(os.path.realpath, roots))
    for root in roots:
        try:
            status = os.fstat(0) if root == "-" else os.stat(root)
        except OSError as error:
            raise CannotOpen(display_name(root), error) from None
        real = root if root == "-" else os.path.realpath(root)
        if real in seen:
            continue
        if stat.S_ISDIR(status.st_mode):
            skipped = len(listing.skipped)
            if not _walk(root, listing, seen, named) and len(listing.skipped) == skipped:
                listing.skipped.append((root, "the folder holds no files, those of tools aside"))
        else:
            seen.add(real)
            is_pipe = not stat.S_ISREG(status.st_mode) or real.startswith(("-", "/dev/fd/", "/dev/stdin"))
            size = None if is_pipe else status.st_size
            listing.files.append(CorpusFile(display_name(root), root, size, root))
    return listing


def _walk(root: str, listing: Listing, seen: set[str], named: set[str]) -> bool:
    """Adds the files below `root`, and says whether there were any. What is `named` is read as a root."""
    real_root, any_file = os.path.realpath(root), False
    pending = [(root, real_root)]
    links: list[tuple[str, str]] = []
    while pending or links:
        # Links come last, so that a file is known by its own name.
        path, real = pending.pop() if pending else links.pop(0)
        try:
            status = os.stat(path)
            any_file |= stat.S_ISREG(status.st_mode)
            is_special = not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode))
            if real in seen or (is_special and real in named):
                listing.repeats.append(path)
                continue
            seen.add(real)
            if stat.S_ISREG(status.st_mode):
                listing.files.append(CorpusFile(path, path, status.st_size, root))
            elif is_special:
                listing.skipped.append((path, "not a regular file; name it after --corpus to read it"))
            else:
                for entry in sorted(os.scandir(path), key=lambda entry: entry.name, reverse=True):
                    if entry.name == OWN_FOLDER:
                        continue
                    if _TOOL_FOLDERS.fullmatch(entry.name) and entry.is_dir():
                        listing.hidden.append(entry.path)
                    elif entry.is_symlink():
                        target = os.path.realpath(entry.path)
                        if os.path.commonpath([target, real_root]) == real_root:
                            links.append((entry.path, target))
                        elif _is_own_blob(target, real):
                            pending.append((entry.path, real + os.sep + entry.name))
                        elif target in named:
                            any_file = True
                            listing.repeats.append(entry.path)
                        else:
                            reason = "a link that leads out of the folder; name it after --corpus to read it"
                            listing.skipped.append((entry.path, reason))
                    else:
                        pending.append((entry.path, real + os.sep + entry.name))
        except OSError as error:
            listing.skipped.append((path, CannotOpen(path, error).reason))
    return any_file


def _is_own_blob(target: str, folder: str) -> bool:
    """A snapshot in the Hugging Face cache is all links into the `blobs` folder of the same repository."""
    repository, name = os.path.split(os.path.dirname(target))
    return name == "blobs" and is_within(folder, os.path.join(repository, "snapshots"))
