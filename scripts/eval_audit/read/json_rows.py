"""Rows of JSON Lines, and of JSON arrays read as a stream."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import Unreadable
from .layouts import NOT_UTF8, NOTHING, Row, decoded, has_stray_bytes, line_end
from .streams import ROW_LIMIT, ROW_TOO_LONG, Stream, whole_rows

_decode = json.JSONDecoder().raw_decode
_space = re.compile(r"[ \t\r\n]*").match


def parse_lines(lines: list[bytes]) -> tuple[list[Any], dict[int, str]]:
    """Each line's value (NOTHING if blank, its text if damaged), and the problems by 0-based line."""
    values: list[Any] = []
    problems = {}
    for line in lines:
        try:
            text = line.decode()
            value, end = _decode(text)
            if end == len(text) or text[end:].isspace():
                values.append(value)
                continue
        except (ValueError, RecursionError):
            pass
        text, is_text = decoded(line)
        try:
            if not is_text:
                raise ValueError(NOT_UTF8)
            bare = text.lstrip("\ufeff").strip()  # files joined by `cat` keep their BOMs
            values.append(json.loads(bare) if bare else NOTHING)
        except (ValueError, RecursionError) as error:
            problems[len(values)] = _problem(error)
            values.append(text)
    return values, problems


def line_blocks(stream: Stream) -> Iterator[tuple[int, list[Any], dict[int, str]]]:
    """JSON Lines a block at a time: its first line's number, then what `parse_lines` gives."""
    first = 1
    for block in whole_rows(stream.name, stream.chunks):
        lines = block.split(b"\n")
        if not lines[-1]:
            lines.pop()
        yield first, *parse_lines(lines)
        first += len(lines)


def array_rows(stream: Stream) -> Iterator[Row]:
    """The elements of a JSON array, or JSON values one after another. Damage ends the file's structure."""
    texts = codecs.iterdecode(stream.chunks, "utf-8", "surrogateescape")
    text, at, line, newline = "", 0, 1, line_end(stream.head)
    expected = "top"  # or, inside an array: "first", "comma", "element"
    ended = stray = False
    failure: Unreadable | None = None
    while True:
        start = _space(text, at).end()  # type: ignore[union-attr]
        mark = text[start : start + 1]
        try:
            if (expected, mark) in _PUNCTUATION:
                value, end, following = NOTHING, start + 1, _PUNCTUATION[expected, mark]
            elif not mark and ended and expected == "top":
                yield Row(line, NOTHING, text[at:])
                break
            elif expected == "comma":
                raise ValueError("not valid JSON (a comma or a closing bracket is missing)")
            else:
                value, end = _decode(text, start)
                following = "top" if expected == "top" else "comma"
                if len(text) - end < 3 and not ended:
                    raise ValueError("a number may go on in the next chunk")
        except (ValueError, RecursionError) as error:
            rest = text[at:]
            if ended or len(rest) > ROW_LIMIT:
                too_long = not ended and _ran_out(error)
                yield Row(
                    line + text.count(newline, at, start),
                    rest,
                    rest,
                    ROW_TOO_LONG if too_long else _problem(error),
                )
                if not ended:
                    raise Unreadable(stream.name, f"not read past the row on line {line}") from None
                break
            # Doubling the buffer keeps a long row from being parsed once per chunk.
            parts, wanted = [rest], min(len(rest), ROW_LIMIT - len(rest))
            try:
                while wanted >= 0:
                    parts.append(next(texts))
                    wanted -= len(parts[-1])
            except StopIteration:
                ended = True
            except Unreadable as cut_off:
                ended, failure = True, cut_off
            text, at = "".join(parts), 0
            stray = has_stray_bytes(text)
            continue
        raw = text[at:end]
        problem = NOT_UTF8 if stray and has_stray_bytes(raw) else None
        yield Row(line + text.count(newline, at, start), value, raw, problem)
        line += raw.count(newline)
        at, expected = end, following
    if failure:
        raise failure


_PUNCTUATION = {
    ("top", "["): "first",
    ("first", "]"): "top",
    ("comma", "]"): "top",
    ("comma", ","): "element",
}


def _ran_out(error: Exception) -> bool:
    """Whether the text was valid JSON as far as it went."""
    return isinstance(error, json.JSONDecodeError) and (
        error.msg.startswith("Unterminated") or error.pos > len(error.doc) - len("-Infinity")
    )


def _problem(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "JSON nested too deeply"
    return f"not valid JSON ({error.msg})" if isinstance(error, json.JSONDecodeError) else str(error)[:100]
