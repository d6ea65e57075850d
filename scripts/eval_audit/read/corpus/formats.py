"""The table of corpus formats. The first that recognises a file reads it."""

import gc
from collections.abc import Iterator

from ...errors import CannotOpen, NeedsPackage, NotText, Unreadable
from ..file_kinds import is_media, stand_in
from ..streams import Stream, open_stream
from .columnar import COLUMNAR
from .json_array import JSON
from .json_lines import JSON_LINES
from .listing import CorpusFile
from .pieces import CorpusFormat, Piece, ReadSettings, unread
from .table import TABLE
from .text import TEXT
from .wet import WET

FORMATS = (COLUMNAR, WET, TABLE, JSON_LINES, JSON, TEXT)


def format_of(stream: Stream) -> CorpusFormat:
    return next(form for form in FORMATS if form.recognises(stream))


def read_pieces(number: int, file: CorpusFile, settings: ReadSettings) -> Iterator[Piece]:
    """The same pieces for the same content. A failure comes last, as a piece with a problem."""
    try:
        with open_stream(file.path, file.name) as stream:
            done = 0
            if not stream.columnar and (reason := stand_in(stream)):
                yield unread(number, 0, reason)
            for piece in format_of(stream).pieces(number, stream, settings):
                position = (
                    stream.file.tell()
                    if file.size and (stream.compression or stream.columnar)
                    else done + piece.size
                )
                yield piece._replace(stored=max(0, position - done))
                done = max(done, position)
    except Unreadable as error:
        if file.path == file.root and isinstance(error, (NeedsPackage, CannotOpen)):
            raise
        if isinstance(error, NotText) and is_media(file.name) and file.path != file.root:
            return
        yield unread(number, 0, error.reason)
    else:
        return
    # The error and the readers' frames hold each other, with a chunk in each, and the collector is off.
    gc.collect(0)


def has_fields(file: CorpusFile) -> bool:
    """Whether its documents may have any. A pipe cannot be read twice."""
    if file.size is None:
        return True
    try:
        with open_stream(file.path, file.name) as stream:
            return format_of(stream) not in (TEXT, WET)
    except Unreadable:
        return not is_media(file.name)
