"""The table of corpus formats. The first that recognises a file reads it."""

from collections.abc import Iterator

from ...errors import CannotOpen, NeedsPipe, Unreadable
from ..streams import Stream, open_stream
from ..unpackers import piped_from_folder
from .json_array import JSON
from .json_lines import JSON_LINES
from .listing import CorpusFile
from .pieces import CorpusFormat, Piece, ReadSettings, unread
from .table import TABLE
from .text import TEXT
from .wet import WET

FORMATS = (WET, TABLE, JSON_LINES, JSON, TEXT)


def format_of(stream: Stream) -> CorpusFormat:
    return next(form for form in FORMATS if form.recognises(stream))


def read_pieces(number: int, file: CorpusFile, settings: ReadSettings) -> Iterator[Piece]:
    """The same pieces for the same content. A failure comes last, as a piece with a problem."""
    try:
        with open_stream(file.path, file.name) as stream:
            done = 0
            for piece in format_of(stream).pieces(number, stream, settings):
                position = stream.file.tell() if file.size and stream.compression else done + piece.size
                yield piece._replace(stored=position - done)
                done = position
    except Unreadable as error:
        if file.path == file.root and isinstance(error, (NeedsPipe, CannotOpen)):
            raise
        yield unread(number, 0, piped_from_folder(error) if isinstance(error, NeedsPipe) else error.reason)
