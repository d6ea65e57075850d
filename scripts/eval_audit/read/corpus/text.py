"""Running text and source code. The file is one document."""

import ast
import json
import warnings
from collections.abc import Callable, Iterator
from functools import partial

from ...errors import InputError, Unreadable
from ...evidence import Batch, Lines
from ...files import STDIN
from ..decoding import checked_text, decoded_chunks, encoded, line_end
from ..file_kinds import is_data, is_markup, is_source
from ..streams import CHUNK_SIZE, Stream
from ..table_rows import even_rows
from .cutting import UNSAFE, Cutter, cut_text, lines_in
from .encoded_text import encoding_problem
from .pieces import CorpusFormat, Piece, ReadSettings, overlapping_parts

_CHARACTERS_PER_WORD = 12  # seldom more


def _pieces(file: int, stream: Stream, settings: ReadSettings) -> Iterator[Piece]:
    chunks = stream.chunks
    if line_end(stream.head) == "\r":
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    for part, line, data, size in overlapping_parts(chunks, settings.overlap):
        yield Piece(
            file, partial(_batch, data, file, line, part, is_data(stream.name)), size, part is not None
        )


def _batch(data: bytes, file: int, line: int, part: int | None, should_be_words: bool) -> Batch:
    text, problems = checked_text(data, line)
    if should_be_words and (problem := encoding_problem(text)):
        problems.append((line, problem))
    documents = int(not part and bool(text.strip()))
    return Batch([text], [(file, 1, 0)], [Lines(line)], documents, problems, part is not None)


def _without(stream: Stream, cutter: Cutter) -> Iterator[bytes]:
    if stream.name == STDIN and even_rows(stream):
        raise InputError(
            f"{STDIN}: may be a table with no header; to clean it, save it as .csv, .tsv or .txt"
        )
    is_python, is_json = stream.extension in ("py", "pyi"), stream.head.lstrip().startswith((b"{", b"["))
    if not is_python and (is_source(stream.name) or stream.head.startswith(b"#!")):
        raise Unreadable(stream.name, UNSAFE)
    if not is_python and not (is_json and len(stream.head) < CHUNK_SIZE):
        yield from _cut_chunks(stream, cutter)
        return
    text, parse = "".join(decoded_chunks(stream.chunks)), ast.parse if is_python else json.loads
    cut = cut_text(text, 1, cutter)
    if not _parses(cut, parse) and (is_python or _parses(text, parse)):
        raise Unreadable(stream.name, UNSAFE)
    yield encoded(cut)


def _cut_chunks(stream: Stream, cutter: Cutter) -> Iterator[bytes]:
    text, line, reserve = "", 1, _CHARACTERS_PER_WORD * cutter.overlap
    for chunk in decoded_chunks(stream.chunks):
        if len(text) > 2 * reserve:
            text = cut_text(text, line, cutter, reserve, is_markup(stream.name))
            # What is kept back starts with a line, if one starts near.
            done = max(0, len(text) - reserve)
            done = text.rfind("\n", max(0, done - reserve), done) + 1 or done
            yield encoded(text[:done])
            text, line = text[done:], line + lines_in(text[:done])
        text += chunk
    yield encoded(cut_text(text, line, cutter, 0, is_markup(stream.name)))


def _parses(text: str, parse: Callable[[str], object]) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            parse(text)
        except SyntaxError, ValueError, RecursionError, MemoryError:
            return False
    return True


TEXT = CorpusFormat(lambda stream: True, _pieces, _without)
