"""Writing a file so that it is either whole or not there."""

import os
from collections.abc import Iterable

from .errors import InputError


def save_text(path: str, parts: Iterable[str]) -> None:
    """Writes beside the target and renames. A pipe or device is written directly."""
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
