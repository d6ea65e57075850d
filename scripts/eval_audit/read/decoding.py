"""Bytes as text. Those that are not UTF-8 are kept as surrogates, to be searched and written back."""

import codecs
import re
from collections.abc import Iterable, Iterator

NOT_UTF8 = "holds bytes that are not UTF-8; save the file as UTF-8"
_KEEP = "surrogateescape"


def decoded(data: bytes) -> tuple[str, bool]:
    """The text, and whether it has no stray bytes."""
    try:
        return data.decode(), True
    except UnicodeDecodeError:
        return data.decode(errors=_KEEP), False


def decoded_chunks(chunks: Iterable[bytes]) -> Iterator[str]:
    return codecs.iterdecode(chunks, "utf-8", _KEEP)


def encoded(text: str) -> bytes:
    return text.encode(errors=_KEEP)


def as_label(data: bytes) -> str:
    """Text that is only shown, never written back."""
    return data.decode(errors="replace")


def has_stray_bytes(text: str) -> bool:
    return not text.isascii() and re.search("[\udc80-\udcff]", text) is not None


def checked_text(data: bytes, line: int) -> tuple[str, list[tuple[int, str]]]:
    """Running text that starts at `line`, and a problem at its first stray byte or NUL."""
    text, is_text = decoded(data)
    stray = None if is_text and "\0" not in text else re.search("[\0\udc80-\udcff]", text)
    return text, [(line + text.count("\n", 0, stray.start()), NOT_UTF8)] if stray else []


def is_binary(start: bytes) -> bool:
    return b"\0" in start[:1024] or start.startswith(b"%PDF-")


def line_end(head: bytes) -> str:
    return "\r" if b"\n" not in head and b"\r" in head[:-1] else "\n"


def size_of(text: str) -> int:
    return len(text) if text.isascii() else len(encoded(text))


def text_in(data: bytes) -> str | None:
    """A field's bytes as text, unless they are a picture or the like."""
    return None if is_binary(data) else decoded(data)[0]
