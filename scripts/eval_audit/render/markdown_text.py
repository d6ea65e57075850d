"""Keeping text as text in Markdown.

A backslash does not stop GitHub from making a mention, an issue link or an autolink. Code does, so whatever
could be markup goes into a code span or a fence.
"""

import re

from .plain import cut, one_line, visible

# A word, or a phrase in the quotes that messages put around a name, with its punctuation apart.
_WORD = re.compile(r"(\(?)('[^']{1,80}'|\S+?)([.,;:)]*)(?=\s|$)")
_ACTIVE = re.compile(r"[\\`*_\[\]<>&|~@#$:{}^]|\.[^\W\d]|^--|^'|//|www|[0-9a-f]{7}|gh-\d", re.IGNORECASE)


def code(text: str) -> str:
    text = one_line(text) or " "
    ticks = _ticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def prose(text: str, most: int) -> str:
    """A message with users' text somewhere in it. It must not start a line."""
    return _WORD.sub(_guarded, cut(one_line(text), most))


def _guarded(found: re.Match[str]) -> str:
    return found[1] + code(found[2]) + found[3] if _ACTIVE.search(found[2]) else found[0]


def fenced(lines: list[str]) -> str:
    text = visible("\n".join(lines))
    fence = _ticks(text, 3)
    return f"{fence}text\n{text}\n{fence}"


def table_row(cells: list[str]) -> str:
    # Parsers disagree on whether a backslash can escape the backslash that escapes a bar.
    escaped = (cell.replace("\\|", "\\x5c|").replace("|", "\\|") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def _ticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
