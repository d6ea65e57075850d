"""Opening and saving what the user names: a path, or "-" for standard input."""

import os
from collections.abc import Callable, Iterable, Sequence
from io import BufferedReader

from .errors import CannotOpen, InputError

STDIN = "<stdin>"
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zstd")


def display_name(path: str) -> str:
    return STDIN if path == "-" else path


def open_binary(path: str) -> BufferedReader:
    try:
        return open(0 if path == "-" else path, "rb", closefd=path != "-")
    except OSError as error:
        raise CannotOpen(display_name(path), error) from None


def suffix(name: str) -> str:
    """The file's extension in lower case, below any for compression."""
    return _split(name)[1][1:].lower()


def stem(name: str) -> str:
    """The file's name without its folder and extensions."""
    return _split(os.path.basename(name))[0]


def _split(name: str) -> tuple[str, str]:
    root, extension = os.path.splitext(name)
    return os.path.splitext(root) if extension.lower() in PACKED_SUFFIXES else (root, extension)


def is_within(path: str, root: str) -> bool:
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(root), ""))


def save_text(path: str, parts: Iterable[str]) -> None:
    """The file is either whole or not there. A pipe or device is written directly."""
    in_place = os.path.exists(path) and not os.path.isfile(path)
    target = path if in_place else os.path.realpath(path)
    draft = target if in_place else f"{target}.{os.getpid()}.incomplete"
    try:
        with open(draft, "w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.writelines(parts)
        if not in_place:
            os.replace(draft, target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})") from None
    finally:
        if not in_place and os.path.exists(draft):
            os.remove(draft)


def short_names(paths: Sequence[str], shorten: Callable[[str], str]) -> list[str]:
    """The paths as they are, if their short names would not tell them apart."""
    names = [shorten(os.path.abspath(path)) for path in paths]
    return names if len(set(names)) == len(names) else list(paths)
