"""Text that parses, but is not there as words: token ids, a tokeniser's pieces and base64."""

import binascii
import re
from bisect import bisect_right
from collections import Counter
from itertools import accumulate, filterfalse
from operator import ne

from ..decoding import decoded, size_of

TOKEN_IDS = "holds token ids, not text; decode them first"
ENCODED = "is mostly encoded data, not words; decode it first"

# A list of whole numbers, and the key that it is under.
Ids = tuple[str, list[int]]

_SHORTEST_RUN = 68  # longer than a hash
_BASE64 = re.compile(rf"[A-Za-z0-9+/_-]{{{_SHORTEST_RUN},}}(?:\r?\n[A-Za-z0-9+/_-]{{4,}}(?=[=\r\n]|\Z))*")
_ID_LINES = re.compile(r"(?m)^\[?\s?\d{1,7}(?:[, ]{1,8}\d{1,7}){15,}\]?\r?$")
# Without the URL-safe signs, which rule lines are made of. A long run has stretches without them.
_IS_BASE64 = bytes(chr(byte) in "+/" or (byte < 128 and chr(byte).isalnum()) for byte in range(256))
_IS_IN_IDS = bytes(chr(byte) in "0123456789, " for byte in range(256))
_ID_RUN = re.compile(rb"\d[, ]{1,8}\d{1,7}[, ]{1,8}\d").search
_has_piece_mark = re.compile(r"[#@](?:(?<=\n#)#|(?<=@)@\s)[a-z]").search
# A tokeniser marks word after word. In Maltese, Ġ is rare; in a sparkline, ▁ stands beside other bars.
_has_marked_words = re.compile(r"(?s)(?:[Ġ▁](?:(?=\w)|(?<![▁-█].)(?![▁-█])).{0,60}?){3}").search
_split_at_joins = re.compile(r"\n##(?=\w)|(?<=[^\s@])@@\s(?=\w)").split  # a diff's @@ stands apart
_URL_SAFE = str.maketrans("-_", "+/")
_MEDIA_STARTS = ("iVBOR", "/9j/", "R0lGO", "UklGR", "SUQz", "T2dnU", "ZkxhQ", "AAAA")
_TOKEN_LIKE = re.compile(r"[A-Za-z]{1,4}|\s\s|\S")


def doubtful(texts: list[str]) -> set[int]:
    """The texts that may hold any of these. A few looks at all of them rule out nearly every one."""
    data = b"\n".join([text.encode("ascii", "replace") for text in texts])
    places = _run_starts(data.translate(_IS_BASE64), _SHORTEST_RUN)
    in_numbers = _run_starts(data[::4].translate(_IS_IN_IDS), 12)
    places += [4 * at for at in in_numbers if _ID_RUN(data, 4 * at - 24, 4 * at + 24)]
    ends = list(accumulate(len(text) + 1 for text in texts)) if places else []
    marked = {
        at
        for at, text in enumerate(texts)
        if "Ġ" in text or "▁" in text or (("#" in text or "@" in text) and _has_piece_mark(text))
    }
    return marked | {bisect_right(ends, place) for place in places} - {len(texts)}


def _run_starts(marks: bytes, length: int) -> list[int]:
    starts, run = [], b"\1" * length
    at = marks.find(run)
    while at >= 0:
        starts.append(at + length // 2)
        at = marks.find(run, marks.find(b"\0", at) % (len(marks) + 1) or len(marks))
    return starts


def decoded_parts(text: str) -> str:
    """The words that a text holds as base64 or in a tokeniser's pieces."""
    parts = list(filter(None, map(_from_base64, _BASE64.findall(text))))
    if text.count("Ġ") + text.count("▁") > 2:
        parts.append(re.sub("[Ġ▁Ċ]", " ", re.sub(r"[\s\"',]+", "", text)))
    elif len(pieces := _split_at_joins(text)) > 1:
        parts.append("".join(pieces))
    return "\n".join(parts)


def _from_base64(run: str) -> str:
    digits = "".join(run.translate(_URL_SAFE).split())
    if run.startswith(_MEDIA_STARTS) or len(digits) % 4 == 1:
        return ""
    text, is_text = decoded(binascii.a2b_base64(digits + "=="))
    return text if is_text and "\0" not in text and not (text.isascii() and " " not in text) else ""


def holds_token_ids(lists: list[Ids], text: str, turns: int = 0) -> bool:
    """Whether there are more than the text beside them could stand for. A chat template adds some a turn."""
    lines = filterfalse(_is_ruler, _ID_LINES.findall(text))
    lists = lists + [("", list(map(int, re.findall(r"\d+", line)))) for line in lines]
    text, counts = _ID_LINES.sub("", text), Counter[str]()
    for key, ids in lists:
        if _is_named(key) or (len(ids) >= 8 and max(ids) > 255) or " " not in text:
            counts[key] += sum(map(ne, ids, ids[1:])) + 1  # padding repeats one id
    if not counts or max(counts.values()) <= max(2, len(text) // 4):
        return False
    room = len(_TOKEN_LIKE.findall(text)) + size_of(text) - len(text) + 25 * turns
    slack = {key: 0 if " " not in text else 8 if _is_named(key) else 40 for key in counts}
    return any(count > room + slack[key] for key, count in counts.items())


def _is_ruler(line: str) -> bool:
    """As over a table's columns. Ids so small would be of bytes or letters, and any text repeats some."""
    numbers = line.split()
    return all(one.isdecimal() and int(one) < 256 for one in numbers) and len(set(numbers)) == len(numbers)


def _is_named(key: str) -> bool:
    return "token" in key.lower() or key.lower().endswith("input_ids")


def is_mostly_encoded(texts: list[str]) -> bool:
    """Whether rows are long runs of letters and digits, with too few words beside them to be their text."""
    joined = "\n".join(texts)
    if (spaces := joined.count(" ")) >= 8 * len(texts):
        return False
    runs = _BASE64.findall(joined)
    is_labelled_media = spaces >= len(texts) and all(run.startswith(_MEDIA_STARTS) for run in runs)
    return 2 * sum(map(len, runs)) > len(joined) and not is_labelled_media


def encoding_problem(text: str) -> str | None:
    """For running text, which cannot be cleaned through its decoded parts."""
    if not doubtful([text]):
        return None
    if holds_token_ids([], text):
        return TOKEN_IDS
    if not _has_marked_words(text):
        text = re.sub("[Ġ▁]", "", text)
    return (
        ENCODED
        if is_mostly_encoded([text]) or ("##" not in text and 3 * len(decoded_parts(text)) > len(text))
        else None
    )
