"""What a format is told when it rewrites a file, and the cutting of spans out of text."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from ...errors import Unreadable
from ...evidence import Place
from ..decoding import size_of

# The items that some text holds, by number, each with the kind of match.
Found = tuple[tuple[int, str], ...]

UNSAFE = "holds a leak that cannot be cut out safely"

_LINE_ENDS = r"[\r\n\t]"  # a tab may end a column
_TAGS_AND_LINE_ENDS = rf"</?[A-Za-z][^<>]*>|{_LINE_ENDS}"


class Cut(NamedTuple):
    """A record or a span that went. `size` is in bytes, as UTF-8."""

    line: int
    size: int
    found: Found


class Cutter(Protocol):
    """For one file, of so many `documents`. `places` are those that hold what must go."""

    places: Mapping[Place, Found]
    documents: int
    overlap: int
    cuts: list[Cut]

    def in_rows(self, rows: list[Any], keys: tuple[str, ...]) -> list[Found]:
        """What each would hold as a row of its own. `keys` led to them."""

    def in_text(self, text: str) -> list[tuple[int, int, Found]]:
        """Spans of characters, in order and apart."""


def cut_text(text: str, line: int, cutter: Cutter, reserve: int = 0, is_markup: bool = False) -> str:
    """Lines keep their numbers, and markup its tags. What a cut brings together is searched again.

    Nothing that starts in the last `reserve` characters goes.
    """
    while spans := [span for span in cutter.in_text(text) if span[0] < len(text) - reserve]:
        kept, done, at = list[str](), 0, line
        for start, end, found in spans:
            at += lines_in(text[done:start])
            left = "".join(re.findall(_TAGS_AND_LINE_ENDS if is_markup else _LINE_ENDS, text[start:end]))
            cutter.cuts.append(Cut(at, size_of(text[start:end]) - size_of(left), found))
            kept += text[done:start], left
            done, at = end, at + lines_in(left)
        shorter = "".join([*kept, text[done:]])
        if shorter == text:
            raise Unreadable("", UNSAFE)
        text = shorter
    return text


def lines_in(text: str) -> int:
    return text.count("\n") or text.count("\r")
