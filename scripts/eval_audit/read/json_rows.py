"""Rows of JSON Lines, and of JSON arrays read as a stream."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..errors import Unreadable
from .decoding import NOT_UTF8, decoded, decoded_chunks, has_stray_bytes, line_end
from .streams import NOTHING, ROW_LIMIT, ROW_TOO_LONG, Row, Stream

_EXTENSIONS = ("json", "jsonl", "ndjson")
# An object on each line closes at the line's end, or is followed by another in the first column.
_OBJECT_LINES = re.compile(rb'\s*\{[ \t]*"[^\n]*(?:\}[ \t\r]*(?:\n\s*\{|\s*\Z)|(?<![\[,])(?<![\[,]\r)\n\{)')
_ARRAY_LINES = re.compile(rb"\s*\[[^\n]*\][ \t\r]*\n\s*\[")
_JSON_START = re.compile(rb'\s*(?:\[\s*)?\{\s*"')
_decode = json.JSONDecoder().raw_decode
Decode = Callable[..., tuple[Any, int]]
_space = re.compile(r"[ \t\r\n]*").match


def _with_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        values = defaultdict(list)
        for key, value in pairs:
            values[key].append(value)
        return {key: found if found[1:] else found[0] for key, found in values.items()}
    return members


# For a corpus, where each value of a repeated key is text that a model may have seen.
decode_all = json.JSONDecoder(object_pairs_hook=_with_repeats).raw_decode


def is_json(stream: Stream) -> bool:
    """An array, or values one after another. Ask `is_json_lines` first."""
    extension, head = stream.extension, stream.head
    starts_as_json = (not extension or line_end(head) == "\r") and _JSON_START.match(head)
    return extension in (*_EXTENSIONS, "ipynb") or bool(starts_as_json)


def is_json_lines(stream: Stream) -> bool:
    extension, head = stream.extension, stream.head
    if line_end(head) == "\r" and _JSON_START.match(head):
        return False
    if _OBJECT_LINES.match(head):
        return True
    if extension in _EXTENSIONS[1:] and re.match(rb'\{"[^\n]*(?:\Z|[^\[{,\s]\s*\n)', head):
        return True  # the first row is longer than the head, or damaged
    if extension not in _EXTENSIONS:
        return False
    return not head[:4096].lstrip().startswith((b"[", b"{")) or bool(_ARRAY_LINES.match(head))


def parse_lines(block: bytes, decode: Decode = _decode) -> tuple[list[Any], dict[int, str]]:
    """Each line's value (NOTHING if blank, its text if damaged), and the problems by 0-based line."""
    values: list[Any] = []
    problems = {}
    for line in block.removesuffix(b"\n").split(b"\n"):
        try:
            text = line.decode()
            value, end = decode(text)
            if end == len(text) or text[end:].isspace():
                values.append(value)
                continue
        except ValueError, RecursionError:
            pass
        text, is_text = decoded(line)
        try:
            if not is_text:
                raise ValueError(NOT_UTF8)
            bare = text.lstrip("\ufeff").strip()  # files joined by `cat` keep their BOMs
            value, end = decode(bare) if bare else (NOTHING, 0)
            if end < len(bare):
                raise json.JSONDecodeError("Extra data", bare, end)
            values.append(value)
        except (ValueError, RecursionError) as error:
            problems[len(values)] = _problem(error)
            values.append(text)
    return values, problems


def array_rows(stream: Stream, decode: Decode = _decode) -> Iterator[Row]:
    """The elements of a JSON array, or JSON values one after another. Damage ends the file's structure."""
    texts = decoded_chunks(stream.chunks)
    text, at, line, newline = "", 0, 1, line_end(stream.head)
    expected = "top"  # or, inside an array: "first", "comma", "next"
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
                value, end = decode(text, start)
                following = "top" if expected == "top" else "comma"
                if len(text) - end < 3 and not ended:
                    raise ValueError("a number may go on in the next chunk")
        except (ValueError, RecursionError) as error:
            rest = text[at:]
            if ended or len(rest) > ROW_LIMIT:
                cause = ROW_TOO_LONG if not ended and _ran_out(error) else _problem(error)
                yield Row(line + text.count(newline, at, start), rest, rest, cause)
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


_PUNCTUATION = {("top", "["): "first", ("first", "]"): "top", ("comma", "]"): "top", ("comma", ","): "next"}


def _ran_out(error: Exception) -> bool:
    """Whether the text was valid JSON as far as it went."""
    return isinstance(error, json.JSONDecodeError) and (
        error.msg.startswith("Unterminated") or error.pos > len(error.doc) - len("-Infinity")
    )


def _problem(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "JSON nested too deeply"
    return f"not valid JSON ({error.msg})" if isinstance(error, json.JSONDecodeError) else str(error)[:100]


def leaves_of(row: Any) -> Iterable[Any]:
    pending = [row]
    while pending:
        value = pending.pop()
        if isinstance(value, (dict, list)):
            pending += reversed(value.values() if isinstance(value, dict) else value)
        else:
            yield value
