"""The engine: the settings, the library in use and its models, kept in step with the core thread."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias

from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import Audio
from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.engine.jobs import Job
from spkid_gui.engine.settings import Settings
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, silent
from spkid_gui.recipes import campplus
from spkid_gui.recipes.registry import default_recipe, installed_recipes, load_recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library
from spkid_gui.workspace import demo
from spkid_gui.workspace.workspace import Contents, Workspace

Work: TypeAlias = Callable[[Workspace, Progress], Any]

WATCH_SECONDS = 0.5
"""How often to look for changes that other programs made."""

CLOSE_SECONDS = 3.0
"""How long closing waits for work to reach its next progress report, where it stops."""


class Engine:
    """For the interface's thread, which it never keeps waiting. Events and answers come through `poll`."""

    def __init__(self, folder: Path | None, settings: Settings, announce: events.Emit) -> None:
        """An empty `settings.recipe` stands for the default."""
        self.settings, self.status, self.library = Settings(), events.Status(), Contents()
        self.recognizer: Recognizer | None = None
        """Of every speaker and guest. None until the first models are ready."""
        self.candidates: Recognizer | None = None
        """Of those who may be named. The same object for as long as they stay so."""
        self._announce = announce
        self._inbox: deque[Callable[[], object]] = deque()  # what other threads leave for `poll` to call
        self._recipe = load_recipe()
        self.core = Core(self.settings, self._recipe, self._emit)
        self.send = self.core.send
        # A plain thread, because QThread's stack on macOS is too small for BLAS.
        self._thread = threading.Thread(target=self.core.run, name="spkid-core", daemon=True)
        self._session = self._own_session = _Session(partial(Library, folder), self._warn)
        self._jobs: list[Job] = []
        self._building: Job | None = None
        self._watching: Job | None = None
        self._preparing_demo: Job | None = None
        self._next_watch = 0.0
        self._trouble: str | None = None
        self._requests = count(1)
        self.send(Core.find_devices, rescan=False)
        self._network_stamp = campplus.file_stamp()
        self.default_recipe = default_recipe(None, self._warn)
        self.configure(**vars(settings) | {"recipe": settings.recipe or self.default_recipe})

    @property
    def names(self) -> list[str]:
        """Every enrolled speaker, then every guest."""
        return [*(speaker.name for speaker in self.library.speakers), *self.library.guests]

    @property
    def in_demo(self) -> bool:
        return self._session is not self._own_session

    @property
    def preparing_demo(self) -> bool:
        return self.in_demo and self._preparing_demo in self._jobs

    @property
    def busy(self) -> bool:
        return any(job not in (self._building, self._watching) for job in self._jobs)

    @property
    def saving(self) -> bool:
        """Whether closing, or changing the library, would lose something."""
        return self.status.recording or any(job.saves for job in self._jobs)

    def start(self) -> None:
        self._thread.start()
        self.poll()

    def poll(self) -> None:
        """A job's changes to the library are announced before its ending."""
        ended = [job for job in self._jobs if not job.thread.is_alive()]
        while self._inbox:  # if a handler raises, the rest are still there for the next poll
            self._inbox.popleft()()
        self._follow_library()
        for job in list(self._jobs):
            if job in ended:
                self._jobs.remove(job)
                job.tell_ending()
            else:
                job.tell_progress()

    def run(
        self,
        work: Work,
        on_done: Callable[[Any], object] | None = None,
        *,
        on_failed: Callable[[str], object] | None = None,
        on_progress: Progress = silent,
        on_end: Callable[[], object] | None = None,
        saves: bool = False,
    ) -> Job:
        """Run `work(workspace, progress)` on a thread of its own, in the library that is in use now."""
        job = Job(on_done, on_failed or self.report_failure, on_progress, on_end, saves)
        job.start(partial(self._session.run, self.settings, work))
        self._jobs.append(job)
        return job

    def report_failure(self, message: str) -> None:
        self._announce(events.Notice(message, "error"))

    def configure(self, **changes: Any) -> None:
        """Change some fields of the `Settings`. A recipe that cannot be loaded leaves the last in force."""
        before, self.settings = self.settings, replace(self.settings, **changes)
        if (self.settings.recipe, self.settings.background) != (before.recipe, before.background):
            try:
                self._recipe = load_recipe(self.settings.recipe, self.settings.background)
                if self.library is self._session.contents:
                    self._build_models()
            except SpkidError as error:
                self._emit(events.Notice(str(error), "error"))  # at the start, nobody listens yet
                kept = {field: getattr(before, field) for field in ("recipe", "background", "weighting")}
                self.settings = replace(self.settings, **kept)
        self.send(Core.configure, self.settings, self._recipe)
        if (self.settings.group, self.settings.only_enrolled) != (before.group, before.only_enrolled):
            self._choose_candidates()
        self._announce(events.Configured(self.settings))

    def play(self, audio: Audio | Iterable[Audio]) -> int:
        """Play aloud. Returns the request that `Played` will carry."""
        self.send(Core.play, audio, request := next(self._requests))
        return request

    def fetch_heard(
        self,
        on_audio: Callable[[Audio], object],
        start: float | None = None,
        end: float | None = None,
        *,
        as_take: bool = False,
    ) -> None:
        """What is still held of a stretch of live time. `as_take` leaves out added noise and playback."""
        self.send(lambda core: self._inbox.append(partial(on_audio, core.heard(start, end, as_take))))

    def start_demo(self) -> None:
        """Change to a library in memory, of the demo voices, and listen to their conversation."""

        def listen(recognizer: Recognizer) -> None:
            if recognizer.recipe.key == self._recipe.key:  # else newer models are coming
                self._adopt(recognizer)
            if not self.status.source:  # else the user has started something meanwhile
                self.send(Core.start_listening, AudioFile(demo.conversation_path()))

        self.send(Core.stop)
        if not self.in_demo:
            self._switch_to(_Session(partial(Library, in_memory=True), self._warn))
        if self._preparing_demo:
            self._preparing_demo.cancel()
        self._preparing_demo = self._learn(demo.enrol_demo_voices, listen)

    def leave_demo(self) -> None:
        if self.in_demo:
            self._switch_to(self._own_session)

    def close(self) -> None:
        """Stop every job, and close the devices."""
        deadline = time.monotonic() + CLOSE_SECONDS
        self.send(Core.close)
        for job in self._jobs:
            job.cancel()
        for thread in [self._thread, *(job.thread for job in self._jobs)]:
            if thread.is_alive():
                thread.join(max(0.0, deadline - time.monotonic()))
        self._jobs.clear()

    def _emit(self, event: object) -> None:
        """From any thread."""
        self._inbox.append(partial(self._receive, event))

    def _warn(self, message: str) -> None:
        self._emit(events.Notice(message))

    def _receive(self, event: object) -> None:
        if isinstance(event, events.Status):
            self.status = event
        elif isinstance(event, events.Taped):  # the next status may wait for a device to close
            self.status = self.status._replace(taping=None)
        self._announce(event)

    def _switch_to(self, session: "_Session") -> None:
        for job in self._jobs:
            if job.saves or job in (self._building, self._watching, self._preparing_demo):
                job.cancel()
                job.on_done, job.on_failed = None, self.report_failure  # or they would act on the new library
        self._session, self._next_watch, self._trouble = session, 0.0, None
        self.library, self.recognizer, self.candidates = Contents(), None, None
        self.send(Core.forget)
        self._announce(events.LibrarySwitched())
        self._announce(events.LibraryChanged(self.library))

    def _follow_library(self) -> None:
        if (contents := self._session.contents) and contents is not self.library:
            self.library = contents
            self._build_models()
            self._announce(events.LibraryChanged(self.library))
        if self._watching not in self._jobs and time.monotonic() > self._next_watch:
            self._next_watch = time.monotonic() + WATCH_SECONDS
            look = self._session.look
            self._watching = self.run(lambda workspace, _: look(workspace), on_failed=self._report_trouble)
            self._follow_network()

    def _follow_network(self) -> None:
        """Any program may add or remove the pretrained network. A job loads it, as that takes a moment."""

        def adopt(default: str) -> None:
            if stamp == self._network_stamp:
                before, self.default_recipe, chosen = self.default_recipe, default, self.settings.recipe
                self._announce(events.RecipesChanged())
                by_default = chosen == before != default and not self.settings.background
                if by_default or chosen not in installed_recipes():
                    self.configure(recipe=default, weighting=None)

        if (stamp := campplus.file_stamp()) != self._network_stamp:
            self._network_stamp = stamp
            job = Job(adopt, self.report_failure, silent, None, saves=False)
            job.start(lambda _: default_recipe(None, self._warn))
            self._jobs.append(job)

    def _report_trouble(self, message: str) -> None:
        if message != self._trouble:
            self._trouble = message
            self._announce(events.Failed(message))

    def _build_models(self) -> None:
        if self._building:
            self._building.cancel()  # the models that it has finished are kept
        self._building = self._learn(Workspace.recognizer, self._adopt)

    def _learn(self, work: Work, on_done: Callable[[Recognizer], object]) -> Job:
        return self.run(
            work,
            on_done,
            on_failed=lambda message: self._announce(events.Failed(message)),
            on_progress=lambda fraction, activity: self._announce(events.ModelsProgress(fraction, activity)),
        )

    def _adopt(self, recognizer: Recognizer) -> None:
        self.recognizer = recognizer
        self._choose_candidates()
        self._announce(events.ModelsReady(recognizer))

    def _choose_candidates(self) -> None:
        if self.recognizer:
            chosen, last = self.library.candidates(self.recognizer, self.settings.group), self.candidates
            same = last and (chosen.recipe, chosen.voices) == (last.recipe, last.voices)
            if not (last and same and last.closed_set == self.settings.only_enrolled):
                self.candidates = chosen.with_closed_set(self.settings.only_enrolled)
                self.send(Core.use, self.candidates)


class _Session:
    """One library and its guests. Only jobs open and read it, since another program may keep them waiting."""

    def __init__(self, open_library: Callable[[], Library], warn: Callable[[str], object]) -> None:
        self.contents: Contents | None = None
        """As they were last seen. A new object after each change."""
        self._open_library, self._warn = open_library, warn
        self._workspace: Workspace | None = None
        self._seen: object = None
        self._lock = threading.Lock()

    def run(self, settings: Settings, work: Work, progress: Progress) -> Any:
        with self._lock:
            workspace = self._workspace or Workspace(self._open_library(), warn=self._warn)
            workspace = self._workspace = workspace.with_recipe(settings.recipe, settings.background)
        try:
            return work(workspace, progress)
        finally:
            with suppress(SpkidError):  # the job's own ending comes first, and the next look reports this
                self.look(workspace)

    def look(self, workspace: Workspace) -> None:
        with self._lock:
            state = workspace.library.revision(), workspace.guests.revision()
            if state != self._seen:
                self.contents, self._seen = workspace.contents(), state
