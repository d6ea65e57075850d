"""Zstandard, which Python has from 3.14."""

import sys
from io import BufferedIOBase
from types import ModuleType

from . import package

_LONGEST_WINDOW = 31  # bits; `zstd --long=31` writes it, and readers refuse it unless told


def _module(name: str) -> ModuleType:
    return package(
        "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd", "backports.zstd", name
    )


def zstd_reader(file: BufferedIOBase, name: str) -> BufferedIOBase:
    zstd = _module(name)
    opened: BufferedIOBase = zstd.open(
        file, options={zstd.DecompressionParameter.window_log_max: _LONGEST_WINDOW}
    )
    return opened


def zstd_writer(file: BufferedIOBase) -> BufferedIOBase:
    opened: BufferedIOBase = _module("").open(file, "wb")
    return opened


def zstd_zipfile(name: str) -> ModuleType:
    """A `zipfile` that reads members which are compressed so."""
    return package(
        "zipfile" if sys.version_info >= (3, 14) else "backports.zstd.zipfile", "backports.zstd", name
    )
