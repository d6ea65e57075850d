"""Scanning some files on this machine: in this process or a pool, and from the cache where there is one."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial
from itertools import chain, islice

from ..matcher import Matcher
from ..measure.overlap.recorder import Recorder
from ..measure.overlap.sightings import LEVEL_OF, NEVER
from ..measure.overlap.tally import Tally
from ..options import Options
from ..read.corpus.listing import CorpusFile
from ..read.corpus.pieces import ReadSettings
from .cores import usable_cores
from .progress import ProgressLine
from .work import (
    Listed,
    Tasks,
    Worker,
    divided,
    groups_of,
    listed_files,
    read_settings,
    shard_files,
    shared_pieces,
    tasks,
)
lazy from .cache import Cache
lazy from .pool import can_start_processes, run_pool, spread

# Below this many bytes, starting processes costs more than they save.
_SMALL_JOB = 4 * 2**20
_FEW_ITEMS = 1000
_MOST_BUILDERS = 6  # more would add memory, and little speed


class Scan:
    """Files are given by their number in the listing."""

    def __init__(self, matcher: Matcher, options: Options) -> None:
        self.matcher, self.cache = matcher, options.cache
        self.removing = LEVEL_OF[options.remove] if options.clean_output else NEVER
        self.workers = options.workers or usable_cores()
        # Two workers of an exact scan read too few items to be worth the time that it takes to share them.
        self.would_copy_items = self.workers > (2 if matcher.settings["exactOnly"] else 1)

    def of(self, files: Mapping[int, CorpusFile]) -> Tally:
        return self.closed(self.of_shard(files, 1, 1))

    def of_shard(self, files: Mapping[int, CorpusFile], shard: int, shards: int) -> Tally:
        own, shared = shard_files(listed_files(files), shard, shards)
        settings = read_settings(self.matcher)
        pieces = shared_pieces(shared, settings, shard, shards)
        shared = [
            entry._replace(file=entry.file._replace(size=(entry.file.size or 0) // shards))
            for entry in shared
        ]
        if not self.cache:
            return self._run(
                own + shared, lambda workers: chain(tasks(own, settings, workers), pieces), settings
            )
        cache = Cache(self.cache, self.matcher, self.removing)
        tally, missing = cache.load(own, self.workers)
        large, small = divided(missing, self.workers)
        tally.merge(
            self._run(small + shared, lambda _: chain(groups_of(small), pieces), settings, cache.save)
        )
        for entry in large:
            found = self.closed(self._run([entry], partial(tasks, [entry], settings), settings))
            cache.save(entry.number, found)
            tally.merge(found)
        return tally

    def closed(self, tally: Tally) -> Tally:
        """Judges the long documents whose parts went to different workers."""
        recorder = Recorder(self.matcher.items, self.removing)
        recorder.tally = tally
        for place in sorted(tally.open):
            recorder.close(place)
        return tally

    def _prepare(self) -> None:
        items = self.matcher.items
        if self.workers > 1 and items.count > _FEW_ITEMS:
            items.spread = partial(spread, min(self.workers, _MOST_BUILDERS))
        self.matcher.finders()
        if self.would_copy_items:
            items.weigh_all()

    def _run(
        self,
        files: list[Listed],
        tasks_for: Callable[[int], Tasks],
        settings: ReadSettings,
        keep: Callable[[int, Tally], None] | None = None,
    ) -> Tally:
        if not files:
            return Tally()
        self._prepare()
        new_worker = partial(Worker, self.matcher, settings, self.removing, keep)
        sized = [entry for entry in files if entry.file.size is not None]
        is_small, piped = sum(entry.cost for entry in sized) < _SMALL_JOB, len(sized) < len(files)
        workers = 1 if is_small and not piped else self.workers
        work = tasks_for(workers)
        line = ProgressLine(None if piped else sum(entry.file.size or 0 for entry in sized))
        try:
            # A pipe's size shows only once it has been read.
            first = list(islice(work, 4)) if is_small else []
            if workers > 1 and not (is_small and len(first) < 4) and can_start_processes():
                with self.matcher.items.packed() if self.would_copy_items else nullcontext():
                    return run_pool(new_worker, chain(first, work), workers, line.advance)
            worker = new_worker()
            for task in chain(first, work):
                worker.do(task, line.advance)
            return worker.flush()
        finally:
            line.clear()
