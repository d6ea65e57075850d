"""The failures that the user can do something about, and values as messages give them."""

import reprlib
from collections.abc import Collection
from itertools import islice

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxlong = 60
_BRIEF.maxlevel = 2


class InputError(Exception):
    """Bad input. The message names the file, the place and the cause."""


class Unreadable(InputError):
    """A file, or the rest of one, cannot be read. A corpus scan notes this and goes on."""

    def __init__(self, name: str, reason: str) -> None:
        self.name, self.reason = name, reason

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


class CannotOpen(Unreadable):
    def __init__(self, name: str, error: OSError) -> None:
        super().__init__(name, f"cannot be opened ({error.strerror})")


class NeedsPackage(Unreadable):
    """The reason says how to install it."""


class NotText(Unreadable):
    def __init__(self, name: str) -> None:
        super().__init__(
            name, "a binary file (an archive, workbook or image?); unpack it or save it as UTF-8"
        )


def shown(value: object) -> str:
    """A value from the input as a message quotes it: short, and on one line."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return _BRIEF.repr(value)


def listed(names: Collection[object], most: int = 10) -> str:
    """The first few names, and how many more there are."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shown, islice(names, most))) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
