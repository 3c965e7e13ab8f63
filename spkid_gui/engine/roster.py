"""Which library is in use, who is in it, and keeping their models up to date."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from spkid_gui.engine import events
from spkid_gui.engine.events import Emit
from spkid_gui.engine.jobs import Job, Jobs, Watcher
from spkid_gui.recipes.registry import DEFAULT_RECIPE, load_recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library
from spkid_gui.workspace import demo
from spkid_gui.workspace.guests import Guests
from spkid_gui.workspace.workspace import Workspace

WATCH_SECONDS = 0.5
"""How often to look for changes that other programs made."""


class Roster:
    """Calls `on_change` whenever `candidates` may give another answer."""

    def __init__(self, folder: Path | None, jobs: Jobs, emit: Emit, on_change: Callable[[], None]) -> None:
        self.in_demo = False
        self._folder = folder
        self._jobs = jobs
        self._emit = emit
        self._on_change = on_change
        self._recipe: tuple[str, Path | None] = DEFAULT_RECIPE, None
        self._own_guests = Guests()
        self._workspace: Workspace | None = None
        self._demo = ExitStack()
        self._building: Job | None = None
        self._recognizer: Recognizer | None = None
        self._groups: dict[str, list[str]] = {}
        self._seen: object = None
        self._next_look = 0.0

    @property
    def workspace(self) -> Workspace:
        """Opened when first needed. If that fails, the next use tries again."""
        if self._workspace is None:
            self._workspace = Workspace(Library(self._folder), *self._recipe, self._own_guests)
        return self._workspace

    def candidates(self, group: str | None) -> Recognizer | None:
        """None until the first models are ready. A group that does not exist is everybody."""
        if self._recognizer is None or group not in self._groups:
            return self._recognizer
        return self._recognizer.among([*self._groups[group], *self.workspace.guests.names])

    def use_recipe(self, recipe: str, background: Path | None) -> None:
        """Raises a `SpkidError`, and changes nothing, if the recipe cannot be loaded."""
        if (recipe, background) == self._recipe:
            return
        if self._workspace:
            self._workspace = self._workspace.with_recipe(recipe, background)
            self._build()
        else:
            load_recipe(recipe, background)
        self._recipe = recipe, background

    def enter_demo(self, on_ready: Callable[[], None]) -> None:
        if not self.in_demo:
            self._switch(Workspace(self._demo.enter_context(demo.throwaway_library()), *self._recipe))
            self.in_demo = True
        workspace = self.workspace

        def enrolled(recognizer: Recognizer) -> None:
            self.refresh()
            if workspace is self._workspace:  # else the recipe has changed, and newer models are coming
                self._adopt(recognizer)
            on_ready()

        watcher = Watcher(self._show_progress, enrolled, self._show_failure)
        job = self._jobs.start(lambda progress: demo.enrol_demo_voices(workspace, progress), watcher)
        self._demo.callback(job.cancel)

    def leave_demo(self) -> None:
        if self.in_demo:
            self.in_demo = False
            self._switch(None)
            self._demo.close()

    def step(self) -> None:
        if time.monotonic() < self._next_look:
            return
        # A library that fails is reported once, and is not watched again until a job has used it.
        self._next_look = float("inf")
        self.refresh()

    def refresh(self) -> None:
        """Tell of any change to the speakers, and bring the models up to date."""
        library, guests = self.workspace.library, self.workspace.guests
        state = library.revision(), [tuple(takes) for takes in guests.all().values()]
        if state != self._seen:
            speakers, self._groups = tuple(library.speakers()), library.groups()
            self._seen = state
            self._emit(events.LibraryChanged(speakers, self._groups, guests.names))
            self._build()
        self._next_look = time.monotonic() + WATCH_SECONDS

    def close(self) -> None:
        self._demo.close()
        self._own_guests.forget()

    def _switch(self, workspace: Workspace | None) -> None:
        if self._building:
            self._building.cancel()
        self._workspace, self._recognizer, self._groups, self._seen = workspace, None, {}, None
        self._next_look = 0.0
        self._emit(events.LibraryChanged((), {}, ()))

    def _build(self) -> None:
        if self._building:
            self._building.cancel()  # the models that it has finished are kept
        watcher = Watcher(self._show_progress, self._adopt, self._show_failure)
        self._building = self._jobs.start(self.workspace.recognizer, watcher)

    def _adopt(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._emit(events.ModelsReady(recognizer))
        self._on_change()

    def _show_progress(self, fraction: float, activity: str) -> None:
        self._emit(events.ModelsProgress(fraction, activity))

    def _show_failure(self, message: str) -> None:
        self._emit(events.Failed(message))
