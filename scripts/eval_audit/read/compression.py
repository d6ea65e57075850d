"""Compressed files, known by their first bytes."""

from collections.abc import Callable
from importlib import import_module
from io import BufferedIOBase
lazy from compression import zstd
lazy from gzip import GzipFile

ZSTD = "compression.zstd"

_MODULES = {
    b"\x1f\x8b": "gzip",
    **{b"BZh%d" % level: "bz2" for level in range(1, 10)},
    b"\xfd7zXZ\x00": "lzma",
    b"\x28\xb5\x2f\xfd": ZSTD,
    # A skippable frame, with which pzstd starts.
    **{bytes([frame]) + b"\x2a\x4d\x18": ZSTD for frame in range(0x50, 0x60)},
}
_STARTS = tuple(_MODULES)
_DECOMPRESSORS = {"bz2": "BZ2Decompressor", "lzma": "LZMADecompressor"}
_BLOCK = 2**16
_LONGEST_WINDOW = 31  # bits; `zstd --long=31` writes it, and readers refuse it unless told


def compression_of(start: bytes) -> str | None:
    """Of a file that starts so: the name of the module that reads it."""
    if not start.startswith(_STARTS):
        return None
    return next(module for magic, module in _MODULES.items() if start.startswith(magic))


def reader(file: BufferedIOBase, compression: str | None) -> Callable[[int], bytes]:
    """A function that gives at most so many unpacked bytes, and none at the end."""
    if compression == ZSTD:
        return zstd.ZstdFile(
            file, options={zstd.DecompressionParameter.window_log_max: _LONGEST_WINDOW}
        ).read1
    if compression in _DECOMPRESSORS:
        return _Members(file, compression).read
    unpacked: BufferedIOBase = import_module(compression).open(file) if compression else file
    return unpacked.read1


def writer(file: BufferedIOBase, compression: str | None) -> BufferedIOBase:
    if compression == "gzip":
        # With no name and no time, the same input gives the same bytes.
        return GzipFile("", "wb", 6, file, mtime=0)
    packed: BufferedIOBase = import_module(compression).open(file, "wb") if compression else file
    return packed


class _Members:
    """Joined streams, as pbzip2 and `cat` write them. bz2.open and lzma.open stop silently at a bad one."""

    def __init__(self, file: BufferedIOBase, compression: str) -> None:
        self.file = file
        self.start = getattr(import_module(compression), _DECOMPRESSORS[compression])
        self.member = self.start()

    def read(self, size: int) -> bytes:
        while True:
            packed = b""
            if self.member.eof:
                packed = self.member.unused_data
                while not (packed := packed.lstrip(b"\0")):  # padding
                    if not (packed := self.file.read(_BLOCK)):
                        return b""
                self.member = self.start()
            elif self.member.needs_input and not (packed := self.file.read(_BLOCK)):
                raise EOFError("the compressed data ends too early")
            data: bytes = self.member.decompress(packed, size)
            if data:
                return data
