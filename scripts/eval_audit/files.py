"""Opening what the user names: a path, or "-" for standard input."""

from io import BufferedReader

from .errors import Unreadable


def display_name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def open_binary(path: str) -> BufferedReader:
    try:
        return open(0 if path == "-" else path, "rb", closefd=path != "-")
    except OSError as error:
        raise Unreadable(display_name(path), f"cannot be opened ({error.strerror})") from None
