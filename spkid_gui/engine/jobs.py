"""Long work, each piece on a thread of its own so that the meters never wait for it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spkid_gui.logs import explain
from spkid_gui.progress import Cancelled, Progress

CLOSE_SECONDS = 3.0
"""How long closing waits for work to reach its next progress report, where it stops."""

_THREAD_NAME = "spkid-job"


def any_running() -> bool:
    return any(thread.name == _THREAD_NAME for thread in threading.enumerate())


@dataclass(frozen=True)
class Watcher:
    """What to call as a job goes on. Exactly one of the last three ends it."""

    on_progress: Progress
    on_done: Callable[[Any], object]
    on_failed: Callable[[str], object]
    on_cancelled: Callable[[], object] = lambda: None


class Job:
    def __init__(self, work: Callable[[Progress], Any], watcher: Watcher, wake: Callable[[], None]) -> None:
        self.finished = False
        self._watcher = watcher
        self._wake = wake
        self._cancelled = False
        self._reported: tuple[float, str] | None = None
        self._shown: tuple[float, str] | None = None
        self._ending: Callable[[], object] = watcher.on_cancelled
        # A daemon, so that work which never reports cannot keep the program from exiting.
        self.thread = threading.Thread(target=self._run, args=[work], name=_THREAD_NAME, daemon=True)

    def cancel(self) -> None:
        self._cancelled = True

    def show_progress(self) -> None:
        if (reported := self._reported) and reported != self._shown and not self._cancelled:
            self._shown = reported
            self._watcher.on_progress(*reported)

    def show_ending(self) -> None:
        (self._watcher.on_cancelled if self._cancelled else self._ending)()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        watcher = self._watcher
        try:
            result = work(self._report)
            self._ending = lambda: watcher.on_done(result)
        except Cancelled:
            pass
        except Exception as error:
            message = explain(error)
            self._ending = lambda: watcher.on_failed(message)
        finally:
            self.finished = True
            self._wake()

    def _report(self, fraction: float, activity: str) -> None:
        if self._cancelled:
            raise Cancelled
        self._reported = fraction, activity


class Jobs:
    """Watchers are called from `step`, on its caller's thread, so they need no locks.

    `wake` is called from a job's own thread when it has finished, to ask for a step.
    """

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._running: list[Job] = []

    def __len__(self) -> int:
        return len(self._running)

    def start(self, work: Callable[[Progress], Any], watcher: Watcher) -> Job:
        job = Job(work, watcher, self._wake)
        job.thread.start()
        self._running.append(job)
        return job

    def step(self) -> None:
        for job in list(self._running):
            if job.finished:
                job.thread.join()
                self._running.remove(job)
                job.show_ending()
            else:
                job.show_progress()

    def close(self) -> None:
        deadline = time.monotonic() + CLOSE_SECONDS
        for job in self._running:
            job.cancel()
        for job in self._running:
            job.thread.join(max(0.0, deadline - time.monotonic()))
        self._running.clear()
