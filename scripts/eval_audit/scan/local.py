"""Scanning a corpus, or one shard of it, on this machine."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import chain, islice

from ..evidence import Item
from ..measure.overlap.search import Search
from ..measure.overlap.tally import Tally
from ..measure.overlap.targets import Rules
from ..read.corpus.listing import CorpusFile
from .progress import ProgressLine
from .work import Shard, Worker, cost, tasks

# Below this many bytes, starting processes costs more than they save.
_SMALL_JOB = 4 * 2**20


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def scan_files(
    search: Search, files: Sequence[CorpusFile], fields: list[str], shard: Shard, workers: int, cleaning: bool
) -> Tally:
    worker = Worker(search, fields, cleaning)
    known = sum(cost(file) for file in files if file.size is not None) // shard.total
    piped = any(file.size is None for file in files)
    if known < _SMALL_JOB and not piped:
        workers = 1
    work = tasks(files, worker.reading, workers, shard)
    line = ProgressLine(None if piped else sum(file.size or 0 for file in files) // shard.total)
    try:
        # A pipe's size shows only once it has been read.
        first = list(islice(work, 4)) if known < _SMALL_JOB else []
        if workers == 1 or (known < _SMALL_JOB and len(first) < 4):
            for task in chain(first, work):
                worker.do(task, line.advance)
            return worker.finish()
        from .pool import run_pool

        items = [target.item._replace(row=None, excerpt=None) for target in search.targets]
        rebuild = partial(
            _rebuild, items, [canary.decode() for canary in search.canaries], search.rules, fields, cleaning
        )
        return run_pool(worker, rebuild, chain(first, work), workers, line.advance)
    finally:
        line.clear()


def _rebuild(
    items: list[Item], canaries: list[str], rules: Rules, fields: list[str], cleaning: bool
) -> Worker:
    return Worker(Search(items, canaries, rules), fields, cleaning)
