"""JSON. Each element of an array, or each value at the top, is a document."""

from collections.abc import Iterator

from ..decoding import encoded, size_of
from ..json_rows import array_rows, decode_all, is_json
from ..streams import NOTHING, Stream
from .cutting import Cut, Cutter, cut_text, lines_in
from .json_pruning import pruned
from .pieces import CorpusFormat, Piece, ReadSettings, parsed_piece, row_groups


def _pieces(file: int, stream: Stream, settings: ReadSettings) -> Iterator[Piece]:
    return (
        parsed_piece(file, rows, size, settings.fields)
        for rows, size in row_groups(array_rows(stream, decode_all))
    )


def _without(stream: Stream, cutter: Cutter) -> Iterator[bytes]:
    """A comma is kept only between two elements that are. Else it counts with the element that went."""
    dropped = {ordinal: found for (_, _, ordinal), found in cutter.places.items()}
    comma, after_element = "", False
    for ordinal, (line, value, raw, problem) in enumerate(array_rows(stream)):
        is_element, rest = value is not NOTHING, raw
        if not is_element and raw.endswith(","):
            comma = raw
            continue
        if ordinal in dropped:
            first = line - lines_in(raw[: len(raw) - len(raw.lstrip())])
            # After damage, the rest of the file is one row.
            is_damaged = problem and value is raw
            rest = (
                cut_text(raw, first, cutter)
                if is_damaged
                else pruned(raw, first, cutter, cutter.documents > 1)
            )
            if not rest:
                cutter.cuts.append(Cut(line, size_of(raw), dropped[ordinal]))
        if comma and not (rest and after_element):
            cutter.cuts[-1] = cutter.cuts[-1]._replace(size=cutter.cuts[-1].size + len(comma))
            comma = ""
        if rest:
            yield encoded(comma + rest)
            comma, after_element = "", is_element


JSON = CorpusFormat(is_json, _pieces, _without)
