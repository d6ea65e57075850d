"""What a file's name says that it should hold."""

import os
import re

from ..files import PACKED_SUFFIXES, suffix
from .streams import EMPTIED, Stream

_MEDIA = "avif bmp flac gif ico jpeg jpg m4a mov mp3 mp4 ogg png svg tif tiff wav webm webp"
_SOURCE = """
bash c cc cfg cjs clj cpp cs css cu cxx dart erl ex go h hpp hs ini ipynb java jl js json5 jsx kt lean lisp
lua m mjs ml php pl proto ps1 py pyi r rb rs scala sh sol sql swift toml ts tsx v vue yaml yml zig
"""
_BINARY = (
    "7z arrow avro bin db docx feather h5 npy npz orc parquet pdf pkl pt rar safetensors sqlite tar xlsx zip"
)
_ABOUT_THE_DATA = re.compile(
    r"(?i)[._].*|(?:readme|licen[cs]e|notice|citation|changelog)(?:\.\w+)?|dataset_infos?\.json"
)

_MEDIA_TYPES, _SOURCE_TYPES, _BINARY_TYPES = (
    frozenset(names.split()) for names in (_MEDIA, _SOURCE, _BINARY)
)


def is_media(name: str) -> bool:
    """A picture or a recording, or what a desktop leaves in a folder."""
    base = os.path.basename(name)
    return suffix(name) in _MEDIA_TYPES or base in (".DS_Store", "Thumbs.db") or base.startswith("._")


def is_source(name: str) -> bool:
    return suffix(name) in _SOURCE_TYPES


def is_markup(name: str) -> bool:
    return suffix(name) in ("htm", "html", "svg", "xhtml", "xml")


def is_data(name: str) -> bool:
    """Any file but those that stand beside the data in a dataset's folder."""
    return not (is_media(name) or _ABOUT_THE_DATA.fullmatch(os.path.basename(name)))


def stand_in(stream: Stream) -> str | None:
    """Why a file of text is not the data that its name promises."""
    if (
        not stream.head
        and is_data(stream.name)
        and not is_source(stream.name)
        and stream.extension not in ("md", "rst", "typed")
    ):
        return EMPTIED
    is_page = re.match(rb"(?i)\s*<(?:!doctype html|html|\?xml)", stream.head)
    is_unpacked = stream.name.lower().endswith(PACKED_SUFFIXES) and not stream.compression
    is_short = len(stream.head) < 2**12 and stream.head.count(b"\n") < 3
    if (
        stream.extension in _BINARY_TYPES
        or (is_page and stream.extension in ("csv", "tsv"))
        or (is_unpacked and (is_page or is_short))
    ):
        return "text where its name promises other data (an error page?); download it again"
    if stream.extension == "dvc" and not os.path.exists(stream.name.removesuffix(".dvc")):
        return "a DVC pointer, not the data; run `dvc pull`"
    return None


def is_about_the_data(name: str) -> bool:
    """In a benchmark's folder: notes, and what the `datasets` library saves beside its files."""
    return suffix(name) == "md" or os.path.basename(name) in ("state.json", "dataset_dict.json")
