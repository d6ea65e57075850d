"""Worker processes that each keep one tally for all their tasks.

The standard pools cannot hand back what a worker has gathered, and can wait for ever on one that was killed.
Here each worker has a pipe of its own, so its death is an end of file.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any
lazy from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from ..errors import InputError
from ..measure.overlap.tally import Tally
from .work import Progress, Tasks, Worker

_ITEMS_AT_ONCE = 500
_DIED = "a worker process died, so the scan is incomplete; if memory ran out, use fewer --workers"
_FUNCTION: list[Callable[[Any], Any]] = []  # in a process that `spread` started


def can_start_processes() -> bool:
    """A worker of the caller's own pool cannot."""
    return not multiprocessing.current_process().daemon


def run_pool(new_worker: Callable[[], Worker], tasks: Tasks, size: int, progress: Progress) -> Tally:
    context = multiprocessing.get_context(_start_method())
    processes, pipes = [], []
    try:
        for _ in range(size):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, new_worker), daemon=True)  # type: ignore[attr-defined]
            process.start()
            theirs.close()
            processes.append(process)
            pipes.append(ours)
        return _feed(pipes, tasks, progress)
    except EOFError, OSError:
        raise InputError(_DIED) from None
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()


def _feed(pipes: list[Any], tasks: Tasks, progress: Progress) -> Tally:
    tally = Tally()
    upcoming = next(tasks, None)
    while pipes:
        ready: list[Any] = wait(pipes)
        for pipe in ready:
            message = pipe.recv()
            if isinstance(message, int):
                progress(message)
            elif isinstance(message, dict):
                tally.merge_items(message)
            elif isinstance(message, Tally):
                tally.merge(message)
                pipes.remove(pipe)
            elif isinstance(message, Exception):
                raise message
            else:
                pipe.send(upcoming)
                upcoming = next(tasks, None)
    return tally


def _become_worker() -> None:
    # The parent answers Ctrl-C by killing every worker.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.disable()


def _serve(pipe: Connection, new_worker: Callable[[], Worker]) -> None:
    _become_worker()
    try:
        worker = new_worker()
        pipe.send(None)
        while (task := pipe.recv()) is not None:
            worker.do(task, pipe.send)
            pipe.send(None)
        tally = worker.flush()
        # Sent whole, the findings of a corpus full of leaks would be in memory several times over.
        while len(tally.items) > _ITEMS_AT_ONCE:
            pipe.send(dict(tally.items.popitem() for _ in range(_ITEMS_AT_ONCE)))
        pipe.send(tally)
    except InputError as error:
        pipe.send(error)
    except EOFError, ConnectionError:
        pass
    except Exception as error:
        pipe.send(RuntimeError(f"in a worker: {error!r}"))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(2)


def spread(workers: int, function: Callable[[Any], Any], parts: Sequence[Any]) -> Iterable[Any]:
    """`map`, in forked processes, which see the function and all that it uses without a pickle."""
    if _start_method() != "fork" or not can_start_processes() or len(parts) < 2:
        yield from map(function, parts)
        return
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(workers, len(parts)), context, _take_on, (function,))
    try:
        yield from pool.map(_apply, parts)
    except BrokenExecutor:
        raise InputError(_DIED) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _take_on(function: Callable[[Any], Any]) -> None:
    _become_worker()
    _FUNCTION.append(function)


def _apply(part: Any) -> Any:
    return _FUNCTION[-1](part)


def _start_method() -> str:
    return multiprocessing.get_start_method(allow_none=True) or (
        "fork" if sys.platform == "linux" else "spawn"
    )
