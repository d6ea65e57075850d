"""One file, written again without what must go."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import Unreadable
from ..evidence import Batch, Lines, Place
from ..matcher import Matcher
from ..measure.overlap.locator import Locator
from ..measure.overlap.tally import Removal
from ..read.compression import writer
from ..read.corpus.cutting import UNSAFE, Cut, Cutter, Found
from ..read.corpus.formats import format_of
from ..read.corpus.listing import CorpusFile
from ..read.corpus.pieces import Piece, ReadSettings
from ..read.corpus.row_text import row_batch
from ..read.streams import as_stored, open_stream
from .work import Worker

# Loaders refuse a file of no bytes, and a scan takes it for a failed download.
EMPTY_NOW = "every record in it was removed"


class FileCutter:
    """Searches again wherever a format can cut finer than its documents."""

    def __init__(
        self,
        matcher: Matcher,
        settings: ReadSettings,
        level: int,
        removals: Iterable[Removal],
        documents: int,
    ) -> None:
        self.matcher, self.settings, self.level, self.documents = matcher, settings, level, documents
        self.overlap = self.settings.overlap
        self.places: Mapping[Place, Found] = self._by_place(removals)
        self.cuts: list[Cut] = []

    def in_rows(self, rows: list[Any], keys: tuple[str, ...]) -> list[Found]:
        for key in reversed(keys if self.settings.fields else ()):
            rows = [{key: row} for row in rows]
        places = [(0, at, 0) for at in range(len(rows))]
        batch = row_batch(rows, places, {}, self.settings.fields)
        worker = Worker(self.matcher, self.settings, self.level)
        worker.scan(Piece(0, batch, sum(map(len, batch.texts))))
        found = self._by_place(worker.flush().removals)
        return [found.get(place, ()) for place in places]

    def in_text(self, text: str) -> list[tuple[int, int, Found]]:
        locator, spans = Locator(self.matcher.items, self.level), list[tuple[int, int, Found]]()
        self.matcher.scan(Batch([text], [(0, 1, 0)], [Lines(1)], 1, []), locator)
        for start, end, item, kind in sorted(locator.found):
            found: Found = ((item, kind),)
            if spans and start <= spans[-1][1]:
                start, last, earlier = spans.pop()
                end, found = max(end, last), earlier + found * (item not in dict(earlier))
            spans.append((start, end, found))
        return spans

    def _by_place(self, removals: Iterable[Removal]) -> dict[Place, Found]:
        found: dict[Place, Found] = {}
        for place, item, _, kind in sorted(set(removals)):
            found[place] = (*found.get(place, ()), (item, kind))
        return found


def rewrite(file: CorpusFile, draft: str, cutter: Cutter) -> None:
    """Unreadable says why the file must be left out instead."""
    with open_stream(file.path, file.name) as stream:
        kept, is_empty = format_of(stream).without(stream, cutter), True
        with open(draft, "wb") as stored, writer(stored, stream.compression) as output:
            for data in as_stored(stream, kept):
                is_empty = is_empty and len(data) <= 4 and not data.strip(b"\xef\xbb\xbf\xff\xfe\0")
                output.write(data)
    if not cutter.cuts:
        raise Unreadable(file.name, UNSAFE)
    if is_empty:
        raise Unreadable(file.name, EMPTY_NOW)
