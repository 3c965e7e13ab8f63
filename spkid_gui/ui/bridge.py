"""The one link between the widgets and the core thread: commands go out, events come back at 30 Hz."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from spkid_gui.dsp.units import Audio
from spkid_gui.engine import commands, events
from spkid_gui.engine.settings import Settings
from spkid_gui.engine.thread import CoreThread
from spkid_gui.progress import Progress, silent
from spkid_gui.recognition.recognizer import Recognizer

Kind = TypeVar("Kind")

FRAMES_A_SECOND = 30

_LAST_TAKE_SECONDS = 2
_STATE = (events.Status, events.Configured, events.DevicesFound, events.LibraryChanged, events.ModelsReady)


@dataclass
class Job:
    """Work that is running off the window's thread."""

    on_done: Callable[[Any], object] | None
    on_failed: Callable[[str], object]
    on_progress: Progress
    on_end: Callable[[], object] | None
    _send_cancel: Callable[[], None]
    cancelled: bool = False

    def cancel(self) -> None:
        """Stop it. Of its callbacks only `on_end` follows, even if it was just finishing."""
        self.cancelled = True
        self._send_cancel()


class Bridge(QObject):
    ticked = Signal()
    """After each round of events: the moment to draw."""
    library_switched = Signal()
    """The demo began or ended. Whatever refers to speakers or takes must be dropped: ids repeat."""
    failed = Signal(str)
    """A job failed, and nobody asked to be told."""

    def __init__(self, core: CoreThread, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.status = events.Status()
        self.library = events.LibraryChanged((), {}, ())
        self.recognizer: Recognizer | None = None
        self._core = core
        self._waiting: deque[events.Event] = deque()
        self._state: dict[type, events.Event] = {}
        self._listeners: dict[type, list[tuple[QObject, Callable[[Any], object]]]] = defaultdict(list)
        self._requests = count(1)
        self._jobs: dict[int, Job] = {}
        self._fetches: dict[int, Callable[[Audio], object]] = {}
        self._unanswered_settings = 0
        self._timer = QTimer(self, interval=1000 // FRAMES_A_SECOND, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    @property
    def names(self) -> list[str]:
        """Every enrolled speaker, then every guest."""
        return [*(speaker.name for speaker in self.library.speakers), *self.library.guests]

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def on(self, kind: type[Kind], owner: QObject, handle: Callable[[Kind], object]) -> None:
        """Call `handle` with each event of `kind` while `owner` lives.

        If that kind describes a state (status, settings, devices, library, models), `handle` is
        called at once with the latest.
        """
        self._listeners[kind].append((owner, handle))
        if isinstance(latest := self._state.get(kind), kind):
            handle(latest)

    def send(self, command: commands.Command) -> None:
        self._core.send(command)

    def configure(self, **changes: Any) -> None:
        """Change some fields of the `Settings`."""
        self.settings = replace(self.settings, **changes)
        self._unanswered_settings += 1
        self.send(commands.Configure(self.settings))

    def run(
        self,
        work: commands.Work,
        on_done: Callable[[Any], object] | None = None,
        *,
        on_failed: Callable[[str], object] | None = None,
        on_progress: Progress = silent,
        on_end: Callable[[], object] | None = None,
    ) -> Job:
        """Run `work(workspace, progress)` on a worker thread, where it must touch no widget.

        The callbacks run on the window's thread. `on_end` comes first, however the job ends.
        """
        request = next(self._requests)
        job = self._jobs[request] = Job(
            on_done,
            on_failed or self.failed.emit,
            on_progress,
            on_end,
            lambda: self.send(commands.CancelJob(request)),
        )
        self.send(commands.RunJob(request, work))
        return job

    def play(self, audio: Audio) -> int:
        """Play aloud. Returns the request that `PlaybackMoved` and `PlaybackEnded` will carry."""
        request = next(self._requests)
        self.send(commands.Play(audio, request))
        return request

    def fetch_heard(
        self,
        on_audio: Callable[[Audio], object],
        start: float | None = None,
        end: float | None = None,
        *,
        as_take: bool = False,
    ) -> None:
        request = next(self._requests)
        self._fetches[request] = on_audio
        self.send(commands.FetchHeard(request, start, end, as_take))

    def close(self) -> None:
        """Stop the engine. A take in hand is first handed to its page, whose job to store it still runs."""
        deadline = time.monotonic() + _LAST_TAKE_SECONDS
        self.send(commands.StopRecording())
        while self.status.recording and self._timer.isActive() and time.monotonic() < deadline:
            time.sleep(0.01)
            self._tick()
        self._timer.stop()
        self._core.close()

    def _tick(self) -> None:
        self._waiting.extend(self._core.poll())
        while self._waiting:  # if a handler raises, the rest are still there for the next tick
            self._deliver(self._waiting.popleft())
        self.ticked.emit()

    def _deliver(self, event: events.Event) -> None:
        match event:
            case events.Configured(settings):
                self._unanswered_settings = max(0, self._unanswered_settings - 1)
                if self._unanswered_settings:  # an old answer would pull back a control that is being dragged
                    return
                self.settings = settings
            case events.Status():
                before, self.status = self.status, event
                if event.demo != before.demo:
                    self.library_switched.emit()
            case events.LibraryChanged():
                self.library = event
            case events.ModelsReady(recognizer):
                self.recognizer = recognizer
            case events.HeardAudio(request, audio):
                self._fetches.pop(request)(audio)
            case events.JobProgress(request, fraction, activity):
                if not self._jobs[request].cancelled:
                    self._jobs[request].on_progress(fraction, activity)
            case events.JobDone() | events.JobFailed() | events.JobCancelled():
                _finish(self._jobs.pop(event.request), event)
        kind = type(event)
        if kind in _STATE:
            self._state[kind] = event
        self._listeners[kind] = [listener for listener in self._listeners[kind] if isValid(listener[0])]
        for _, handle in list(self._listeners[kind]):
            handle(event)


def _finish(job: Job, event: events.JobEvent) -> None:
    if job.on_end:
        job.on_end()
    if job.cancelled:
        return
    if isinstance(event, events.JobFailed):
        job.on_failed(event.message)
    elif isinstance(event, events.JobDone) and job.on_done:
        job.on_done(event.result)
