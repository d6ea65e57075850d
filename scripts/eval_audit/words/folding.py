"""The normaliser's rules for text that is not ASCII.

Each character is folded alone, fully decomposed and with its reorderable marks dropped, so every Unicode
form of a text gives the same bytes.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from . import WORD_WEIGHT

# Scripts written without spaces. Each letter is a token, with a weight that makes a limit in words mean about
# as much text as in English.
_HAN, _KANA, _THAI = 12, 8, 6
_UNSPACED = (
    (0x0E00, 0x0EFF, _THAI),  # Thai and Lao
    (0x1000, 0x109F, _THAI),  # Myanmar
    (0x1780, 0x17FF, _THAI),  # Khmer
    (0x3005, 0x3007, _HAN),
    (0x3040, 0x30FF, _KANA),
    (0x3400, 0x9FFF, _HAN),
    (0xF900, 0xFAFF, _HAN),
    (0x20000, 0x3FFFF, _HAN),
)
_SPECIAL = {
    **dict.fromkeys("’‘‛ʼʻʹ′´\u1ffd", "'"),
    **dict.fromkeys("\u2009\u202f\u066c", ","),  # thin spaces and the Arabic sign group thousands
    **dict.fromkeys("\u0640\u034f\u115f\u1160\u180b\u180c\u180d", ""),  # tatweel, and invisible fillers
    **dict(zip("авекмнорстухіјѕοı", "abekmhopctyxijsoi")),  # letters that pass for Latin ones
}
# UTF-8 that was read as Windows-1252: a lead byte, then bytes from 0x80 to 0xBF.
_CP1252 = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)}
_FOLLOWING = "[\x80-\xbf" + "".join(map(chr, _CP1252)) + "]"
_MOJIBAKE = f"[ÂÃ]{_FOLLOWING}|â{_FOLLOWING}{{2}}"


def _script_weight(character: str) -> int:
    return next((weight for low, high, weight in _UNSPACED if low <= ord(character) <= high), WORD_WEIGHT)


@lru_cache(maxsize=2**16)
def weight_of(word: bytes) -> int:
    return _script_weight(word.decode(errors="replace")[0])


def _fold_part(part: str) -> str:
    if part.isascii() or part in _SPECIAL:
        return _SPECIAL.get(part, part)
    category = unicodedata.category(part)
    if category == "Cf" or unicodedata.combining(part) or "VARIATION SEL" in unicodedata.name(part, ""):
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(part))
    if _script_weight(part) != WORD_WEIGHT:
        return {"L": f" {part} ", "N": f" {part} ", "M": ""}.get(category[0], " ")
    return part if category[0] in "LMN" else " "


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
        self[code] = _SPECIAL[character] if character in _SPECIAL else "".join(map(_fold_part, parts))
        return self[code]


_FOLDS = _Folds()


def _reread(found: re.Match[str]) -> str:
    return found[0].translate(_CP1252).encode("latin-1").decode(errors="replace")


_short_folds: dict[str, bytes] = {}


def fold_error(error: Any) -> tuple[bytes, int]:
    """The handler for a UnicodeEncodeError."""
    end = error.end
    stretch = error.object[error.start : end]
    if stretch in _short_folds:
        return _short_folds[stretch], end
    is_misread = "â" in stretch or "Ã" in stretch or "Â" in stretch
    folded = (re.sub(_MOJIBAKE, _reread, stretch) if is_misread else stretch).translate(_FOLDS).encode()
    if len(stretch) < 12 and len(_short_folds) < 2**16:
        _short_folds[stretch] = folded
    return folded, end
