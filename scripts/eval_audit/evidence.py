"""A benchmark's items, whichever file they came from."""

from typing import Any, NamedTuple

GUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"  # as canaries have


class Item(NamedTuple):
    """`answer` is text: for multiple choice, that of the right choice. `row` is the record as it was read."""

    id: str
    file: str
    question: str
    passage: str = ""
    choices: tuple[str, ...] = ()
    answer: str | None = None
    excerpt: str | None = None
    row: Any = None
