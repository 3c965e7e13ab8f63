"""Sharing many like tasks among the processor's cores."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from spkid_gui.progress import Progress

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Result = TypeVar("Result")

_ALONE_SECONDS = 0.2  # work that is over by then is not worth sharing
_BATCH_SECONDS = 0.1
_MOST_WORKERS = 32

_worker = threading.local()


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map(work, items)`. It starts here, and moves to every core if it proves long.

    `work` may run in another thread or process, so its result must be all that it gives back. Only a few
    items are taken ahead of the results.
    """
    items, workers, start = iter(items), min(_cores(), _MOST_WORKERS), time.monotonic()
    for done, item in enumerate(items, 1):
        yield work(item)
        if workers > 1 and (spent := time.monotonic() - start) > _ALONE_SECONDS:
            if len(ahead := list(islice(items, 2))) < 2:
                yield from map(work, ahead)
            else:
                yield from _shared(work, chain(ahead, items), workers, 1 + int(_BATCH_SECONDS * done / spent))


def not_in_workers(progress: Progress) -> Progress:
    """For the `work` of `in_parallel`: a forked process must not draw its parent's progress."""
    parent = os.getpid()
    return lambda fraction, activity: progress(fraction, activity) if os.getpid() == parent else None


def _shared(
    work: Callable[[Item], Result], items: Iterator[Item], workers: int, size: int
) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor

    pool = _pool(work, workers)
    batches: deque[list[Item]] = deque()
    futures: deque[Future[list[Result]]] = deque()
    try:
        while (batch := list(islice(items, size))) or futures:
            if batch:
                batches.append(batch)
                futures.append(pool.submit(_run, batch))
            if len(futures) > 2 * workers or not batch:
                yield from futures.popleft().result()
                batches.popleft()
    except BrokenExecutor:  # a worker was killed, most likely for want of memory: go on alone
        yield from map(work, chain(*batches, items))
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _pool(work: Callable[[Any], Any], workers: int) -> "Executor":
    """Forked processes start at once and share no lock, but forking is safe only with no other thread."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

    with suppress(OSError):  # no /proc, or no semaphores
        if len(list(Path("/proc/self/task").iterdir())) == 1:
            return ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _begin_process, (work,))
    return ThreadPoolExecutor(workers, initializer=_begin, initargs=(work,))


def _begin(work: Callable[[Any], Any]) -> None:
    _worker.work = work


def _begin_process(work: Callable[[Any], Any]) -> None:
    import multiprocessing

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # only the parent has a word to say on Ctrl-C
    threading.Thread(target=end_with_parent, daemon=True).start()
    _begin(work)


def _run(batch: list[Any]) -> list[Any]:
    return [_worker.work(item) for item in batch]
