"""The map of a scan: dividing the corpus into tasks and doing them, here or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import heapreplace
from typing import NamedTuple

from ..measure.overlap.answers import NEARBY
from ..measure.overlap.scanner import Scanner
from ..measure.overlap.search import Search
from ..measure.overlap.tally import Tally
from ..read.compression import PACKED_SUFFIXES
from ..read.corpus.batches import Batch, Place
from ..read.corpus.listing import CorpusFile
from ..read.corpus.pieces import Piece, Reading, read_pieces, unpack
from ..read.streams import CHUNK_SIZE
from ..words.normaliser import words_of

_BATCH_CHARACTERS = 80_000  # few enough to stay in the processor's cache through every pass
_LONGEST_TAIL = 8 * CHUNK_SIZE
_FILE_COST = 2**12  # opening a file takes about as long as scanning this many bytes

Numbered = tuple[int, CorpusFile]
Task = list[Numbered] | Piece
Progress = Callable[[int], None]


class Shard(NamedTuple):
    """`number` counts from 1."""

    number: int
    total: int


def cost(file: CorpusFile) -> int:
    """About how many bytes of text the file stands for. A pipe may be any size."""
    return (
        2**60
        if file.size is None
        else file.size * (4 if file.name.endswith(PACKED_SUFFIXES) else 1) + _FILE_COST
    )


def tasks(files: Sequence[CorpusFile], reading: Reading, workers: int, shard: Shard) -> Iterator[Task]:
    """Whole files, which a worker reads itself, and then pieces of the files that are too large for one."""
    shared, own = _divide(list(enumerate(files)), shard.total)
    loads, mine = [(0, number) for number in range(1, shard.total + 1)], []
    for entry in own:
        load, lightest = loads[0]
        heapreplace(loads, (load + cost(entry[1]), lightest))
        if lightest == shard.number:
            mine.append(entry)
    cut, whole = _divide(mine, workers)
    group, size = [], 0
    for at, entry in enumerate(whole):
        # The last large files are cut too, so that the workers finish together.
        if workers > 1 and len(whole) - at <= workers and cost(entry[1]) > 2 * CHUNK_SIZE:
            cut.append(entry)
            continue
        group.append(entry)
        size += cost(entry[1])
        if size >= CHUNK_SIZE:
            yield group
            group, size = [], 0
    if group:
        yield group
    for number, file in cut:
        yield from read_pieces(number, file, reading)
    for number, file in shared:
        for at, piece in enumerate(read_pieces(number, file, reading)):
            # Every shard reports a failure: the others may have read the file well.
            if at % shard.total == shard.number - 1 or piece.is_failure:
                yield piece


def _divide(files: list[Numbered], among: int) -> tuple[list[Numbered], list[Numbered]]:
    """The files that several must share, and the others, largest first."""
    total = sum(cost(file) for _, file in files if file.size is not None)
    large = max(2 * CHUNK_SIZE, total // (2 * among)) if among > 1 else float("inf")
    ordered = sorted(files, key=lambda entry: -(cost(entry[1]) // CHUNK_SIZE))
    return [entry for entry in ordered if cost(entry[1]) > large], [
        entry for entry in ordered if cost(entry[1]) <= large
    ]


class Worker:
    def __init__(self, search: Search, fields: list[str], cleaning: bool) -> None:
        self.scanner = Scanner(search, cleaning)
        # After freeing a block this large, glibc keeps each batch's memory and need not fault it in again.
        bytes(30 * 2**20)
        # Parts of a long document overlap by enough to hold a stretched copy of any item, with its answer.
        longest = max(
            target.text.count(b" ") + len(target.item.answer or "") // 2 for target in search.targets
        )
        overlap = 2 * longest + max(map(len, search.canaries), default=0) + NEARBY
        self.reading = Reading(fields, partial(_tail, overlap))
        self._waiting = Batch([], [], [], 0, [])
        self._waiting_characters = 0

    def do(self, task: Task, progress: Progress) -> None:
        if isinstance(task, Piece):
            self._scan(task)
            progress(task.stored)
            return
        done, recorder = 0, self.scanner.recorder
        for number, file in task:
            for piece in read_pieces(number, file, self.reading):
                self._scan(piece)
                done += piece.stored
                if done >= CHUNK_SIZE // 4:
                    progress(done)
                    done = 0
            if (number, 1, 0) in recorder.tally.open:
                recorder.close((number, 1, 0))
        progress(done)

    def finish(self) -> Tally:
        self._flush()
        return self.scanner.recorder.tally

    def _scan(self, piece: Piece) -> None:
        recorder = self.scanner.recorder
        file = recorder.tally.file(piece.file)
        file.bytes += piece.size
        long_rows: set[Place] = set()
        for batch in unpack(piece, self.reading):
            characters = sum(map(len, batch.texts))
            file.documents += batch.documents
            file.characters += characters
            if batch.problems:
                problems = [(line or 0, reason) for line, reason in batch.problems]
                file.add_problems(problems, 0 if piece.is_failure else len(problems))
            if batch.partial:
                self.scanner.scan(batch)
                long_rows.update(batch.places if piece.part is None else ())
                continue
            self._waiting.texts.extend(batch.texts)
            self._waiting.places.extend(batch.places)
            self._waiting.rows.extend(batch.rows)
            self._waiting_characters += characters + len(batch.texts)
            if self._waiting_characters >= _BATCH_CHARACTERS:
                self._flush()
        for place in long_rows & recorder.tally.open.keys():
            recorder.close(place)

    def _flush(self) -> None:
        texts, places, rows = self._waiting[:3]
        step = 1 + len(texts) * _BATCH_CHARACTERS // (self._waiting_characters + 1)
        for start in range(0, len(texts), step):
            end = start + step
            self.scanner.scan(Batch(texts[start:end], places[start:end], rows[start:end], 0, []))
        self._waiting, self._waiting_characters = Batch([], [], [], 0, []), 0


def _tail(overlap: int, data: bytes) -> bytes:
    """The end of `data`, with at least `overlap` words."""
    size = 8 * overlap
    while (
        size < min(len(data), _LONGEST_TAIL)
        and len(words_of(data[-size:].decode(errors="replace"))) < overlap
    ):
        size *= 2
    if size >= len(data):
        return data
    # From a space if there is one near, and never from the middle of a character.
    start = data.find(b" ", -size, 100 - size) + 1 or len(data) - size
    return data[start:].lstrip(bytes(range(0x80, 0xC0)))
