"""Long work, each piece on a thread of its own so that the meters never wait for it."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spkid_gui.errors import explain
from spkid_gui.progress import Cancelled, Progress

_THREAD_NAME = "spkid-job"


def leave_jobs_behind() -> None:
    """An orderly exit frees BLAS's buffers, which would crash a job that did not stop in time."""
    if any(thread.name == _THREAD_NAME for thread in threading.enumerate()):
        os._exit(0)


@dataclass(eq=False)
class Job:
    """Its callbacks are called by `tell_progress` and `tell_ending`, on their caller's thread."""

    on_done: Callable[[Any], object] | None
    on_failed: Callable[[str], object]
    on_progress: Progress
    on_end: Callable[[], object] | None
    """Comes first, however the job ends."""
    saves: bool
    """Whether it changes the library or writes a file."""
    cancelled: bool = False

    def start(self, work: Callable[[Progress], Any]) -> None:
        self._progress: tuple[float, str] | None = None
        self._result: Any = None
        self._failure: str | None = None
        # A daemon, so that work which never reports cannot keep the program from exiting.
        self.thread = threading.Thread(target=self._run, args=[work], name=_THREAD_NAME, daemon=True)
        self.thread.start()

    def cancel(self) -> None:
        """Stop at the next progress report. A job that saves still tells how it ended; any other is mute."""
        self.cancelled = True

    def tell_progress(self) -> None:
        progress, self._progress = self._progress, None
        if progress and not self.cancelled:
            self.on_progress(*progress)

    def tell_ending(self) -> None:
        if self.on_end:
            self.on_end()
        result, self._result = self._result, None  # it may hold the only copy of a removed voice
        if self.cancelled and not self.saves:
            return
        if self._failure:
            self.on_failed(self._failure)
        elif self.on_done:
            self.on_done(result)

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self._result = work(self._report)
        except Exception as error:
            self._failure = explain(error)

    def _report(self, fraction: float, activity: str) -> None:
        if self.cancelled:
            raise Cancelled
        self._progress = fraction, activity
