"""The map of a scan: dividing the corpus into tasks and doing them, here or on a cluster."""

from collections.abc import Callable, Iterator, Mapping
from heapq import heapreplace
from typing import NamedTuple

from ..evidence import Batch, Place
from ..files import PACKED_SUFFIXES
from ..matcher import BATCH_CHARACTERS, Matcher
from ..measure.overlap.answers import NEARBY
from ..measure.overlap.recorder import Recorder
from ..measure.overlap.tally import Tally
from ..read.corpus.formats import read_pieces
from ..read.corpus.listing import CorpusFile
from ..read.corpus.pieces import Piece, ReadSettings, unpack
from ..read.streams import CHUNK_SIZE
from ..shapes import plain_name

_FILE_COST = 2**12  # opening a file takes about as long as scanning this many bytes


class Listed(NamedTuple):
    number: int
    file: CorpusFile
    cost: int


Task = list[Listed] | Piece
Tasks = Iterator[Task]
Progress = Callable[[int], None]


def cost(file: CorpusFile) -> int:
    """About how many bytes of text the file stands for. A pipe may be any size."""
    packing = 4 if file.name.endswith((*PACKED_SUFFIXES, ".parquet")) else 1
    return 2**60 if file.size is None else file.size * packing + _FILE_COST


def listed_files(files: Mapping[int, CorpusFile]) -> list[Listed]:
    return [Listed(number, file, cost(file)) for number, file in files.items()]


def share_of(files: list[Listed], shard: int, shards: int) -> Iterator[Listed]:
    """Each file goes to the shard that has least so far, the largest first."""
    loads = [(0, number) for number in range(1, shards + 1)]
    for entry in divided(files, 1)[1]:
        load, lightest = loads[0]
        heapreplace(loads, (load + entry.cost, lightest))
        if lightest == shard:
            yield entry


def shard_files(files: list[Listed], shard: int, shards: int) -> tuple[list[Listed], list[Listed]]:
    """The files that are this shard's alone, and those so large that all shards share them."""
    shared, own = divided(files, shards)
    return list(share_of(own, shard, shards)), shared


def tasks(files: list[Listed], settings: ReadSettings, workers: int) -> Tasks:
    """Whole files, which a worker reads itself, and then pieces of the files that are too large for one."""
    cut, whole = divided(files, workers)
    # The last large files are cut too, so that the workers finish together.
    last = [entry for entry in whole[-workers:] if workers > 1 and entry.cost > 2 * CHUNK_SIZE]
    yield from groups_of([entry for entry in whole if entry not in last])
    for number, file, _ in cut + last:
        yield from read_pieces(number, file, settings)


def groups_of(files: list[Listed]) -> Tasks:
    group, size = [], 0
    for entry in files:
        group.append(entry)
        size += entry.cost
        if size >= CHUNK_SIZE:
            yield group
            group, size = [], 0
    if group:
        yield group


def shared_pieces(files: list[Listed], settings: ReadSettings, shard: int, shards: int) -> Tasks:
    for number, file, _ in files:
        for at, piece in enumerate(read_pieces(number, file, settings)):
            # Every shard reports a failure: the others may have read the file well.
            if at % shards == shard - 1 or piece.is_failure:
                yield piece


def divided(files: list[Listed], among: int) -> tuple[list[Listed], list[Listed]]:
    """The files that several must share, and the others, largest first."""
    total = sum(entry.cost for entry in files if entry.file.size is not None)
    large = max(2 * CHUNK_SIZE, total // (2 * among)) if among > 1 else float("inf")
    ordered = sorted(files, key=lambda entry: -(entry.cost // CHUNK_SIZE))
    shared = [entry for entry in ordered if entry.cost > large]
    return shared, [entry for entry in ordered if entry.cost <= large]


def read_settings(matcher: Matcher) -> ReadSettings:
    # Parts of a long document overlap by enough to hold a stretched copy of any item, with its answer.
    items = matcher.items
    longest = max(
        target.text.count(b" ") + len(max(target.item.answers, key=len, default="")) // 2
        for target in items.targets
    )
    overlap = 2 * longest + max(map(len, items.canaries), default=0) + NEARBY
    return ReadSettings([plain_name(field) for field in matcher.corpus_fields or ()], overlap)


class Worker:
    """`keep` is given the tally of each whole file."""

    def __init__(
        self,
        matcher: Matcher,
        settings: ReadSettings,
        removing: int,
        keep: Callable[[int, Tally], None] | None = None,
    ) -> None:
        self.keep = keep
        self.matcher, self.settings, self.recorder = matcher, settings, Recorder(matcher.items, removing)
        self._waiting, self._waiting_characters = Batch([], [], [], 0, []), 0

    def do(self, task: Task, progress: Progress) -> None:
        if isinstance(task, Piece):
            self.scan(task)
            progress(task.stored)
            return
        done = 0
        for number, file, _ in task:
            worker = Worker(self.matcher, self.settings, self.recorder.removing) if self.keep else self
            for piece in read_pieces(number, file, self.settings):
                worker.scan(piece)
                done += piece.stored
                if done >= CHUNK_SIZE // 4:
                    progress(done)
                    done = 0
            worker.recorder.close((number, 1, 0))
            if self.keep:
                self.keep(number, tally := worker.flush())
                self.recorder.tally.merge(tally)
        progress(done)

    def flush(self) -> Tally:
        self.matcher.scan(self._waiting, self.recorder)
        self._waiting, self._waiting_characters = Batch([], [], [], 0, []), 0
        return self.recorder.tally

    def scan(self, piece: Piece) -> None:
        file = self.recorder.tally.file(piece.file)
        file.bytes += piece.size
        long_rows: set[Place] = set()
        for batch in unpack(piece, self.settings):
            characters = sum(map(len, batch.texts))
            file.documents += batch.documents
            file.characters += characters
            if batch.problems:
                file.add_problems(batch.problems, sum(line > 0 for line, _ in batch.problems))
            if batch.partial:
                self.matcher.scan(batch, self.recorder)
                long_rows.update(() if piece.is_part else batch.places)
                continue
            self._waiting.texts.extend(batch.texts)
            self._waiting.places.extend(batch.places)
            self._waiting.rows.extend(batch.rows)
            self._waiting_characters += characters + len(batch.texts)
            if self._waiting_characters >= BATCH_CHARACTERS:
                self.flush()
        for place in long_rows:
            self.recorder.close(place)
