"""JSON. Each element of an array, or each value at the top, is a document."""

from collections.abc import Iterator

from ...evidence import Place
from ..decoding import encoded
from ..json_rows import array_rows, is_json
from ..streams import NOTHING, Stream
from .pieces import CorpusFormat, Piece, ReadSettings, parsed_piece, row_groups


def _pieces(file: int, stream: Stream, settings: ReadSettings) -> Iterator[Piece]:
    return (parsed_piece(file, rows, size, settings.fields) for rows, size in row_groups(array_rows(stream)))


def _without(stream: Stream, places: set[Place], _: object) -> Iterator[bytes]:
    """A comma is kept only between two elements that are."""
    dropped, comma, after_element = {place[2] for place in places}, "", False
    for ordinal, row in enumerate(array_rows(stream)):
        is_element = row.value is not NOTHING
        if not is_element and row.raw.endswith(","):
            comma = row.raw
        elif ordinal not in dropped:
            yield encoded((comma if after_element and is_element else "") + row.raw)
            comma, after_element = "", is_element


JSON = CorpusFormat(is_json, _pieces, _without)
