"""The kept runs of an experiment, and the choice of those to show."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from spkid_gui.corpus.speakers import LIBRARY_TITLE
from spkid_gui.engine import events
from spkid_gui.lab.history import forget_run, keep_run, kept_runs
from spkid_gui.lab.overlay import MOST_OVERLAID
from spkid_gui.lab.report import Report
from spkid_gui.storage.database import MemoryDatabase
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.controls import IconButton
from spkid_gui.ui.widgets.layout import STRETCH, add, clear, column, row
from spkid_gui.ui.widgets.panels import Card, scrolling
from spkid_gui.ui.widgets.text import Label, action_text
from spkid_gui.workspace.workspace import Workspace

_WIDTH = 216
_FOLDER = "lab-runs"


class RunList(Card):
    """Runs are kept in the library's folder. Those on the library itself hold its speakers' names, so they
    stay in memory, and go when one of the speakers does."""

    changed = Signal()
    """The runs to show."""

    def __init__(self, context: Context) -> None:
        self._rows = column(spacing=10)
        hint = Label("Tick several to overlay them.", "caption", "muted", wrap=True)
        super().__init__(
            hint, (scrolling(column(self._rows, STRETCH)), 1), title="Runs", margin=12, spacing=6
        )
        self.setFixedWidth(_WIDTH)
        self.hide()
        self._context, self._title, self._speakers = context, "", set[str]()
        self.runs: dict[datetime, Report] = {}
        self._ticked: dict[str, list[datetime]] = {}  # by the experiment's title
        context.bridge.on(events.LibrarySwitched, self, lambda _: self._load())
        context.bridge.on(events.LibraryChanged, self, self._on_library)
        self._load()

    @property
    def shown(self) -> list[Report]:
        return [self.runs[when] for when in sorted(self._ticks())]

    def show_experiment(self, title: str) -> None:
        self._title = title
        self._refresh()

    def keep(self, reports: list[Report]) -> None:
        """Add runs of one experiment, and make them the ones that it shows."""
        now = datetime.now()
        added = {now + timedelta(microseconds=n): report for n, report in enumerate(reports)}
        self.runs |= added
        self._ticked[reports[0].title] = list(added)[:MOST_OVERLAID]
        for when, report in added.items():
            if report.settings["set"] != LIBRARY_TITLE:
                self._in_folder(partial(keep_run, when=when, report=report))
        self._refresh()

    def _in_folder(self, work: Callable[[Path], Any], on_done: Callable[[Any], object] | None = None) -> None:
        """The demo's library has no folder, so its runs last only as long as it does."""

        def run(workspace: Workspace, _: object) -> Any:
            library = workspace.library
            return None if isinstance(library.database, MemoryDatabase) else work(library.folder / _FOLDER)

        self._context.bridge.run(run, on_done, saves=on_done is None)

    def _load(self) -> None:
        def loaded(found: tuple[dict[datetime, Report], list[str]] | None) -> None:
            runs, problems = found or ({}, [])
            self.runs = runs | self.runs
            for problem in problems[:1]:
                self._context.notices.post(problem, "warning")
            self._refresh()

        self.runs, self._ticked = {}, {}
        self._in_folder(kept_runs, loaded)

    def _on_library(self, event: events.LibraryChanged) -> None:
        earlier, self._speakers = self._speakers, {speaker.name for speaker in event.contents.speakers}
        if earlier - self._speakers:
            self.runs = {when: run for when, run in self.runs.items() if run.settings["set"] != LIBRARY_TITLE}
            self._refresh()

    def _listed(self) -> list[datetime]:
        return sorted((when for when, run in self.runs.items() if run.title == self._title), reverse=True)

    def _ticks(self) -> list[datetime]:
        """The latest run, if no other is ticked."""
        return [when for when in self._ticked.get(self._title, []) if when in self.runs] or self._listed()[:1]

    def _tick(self, when: datetime, ticked: bool) -> None:
        others = [each for each in self._ticks() if each != when]
        self._ticked[self._title] = [*others, when][-MOST_OVERLAID:] if ticked else others or [when]
        for each, box in self._boxes.items():
            box.setChecked(each in self._ticks())
        self.changed.emit()

    def _forget(self, when: datetime) -> None:
        report = self.runs.pop(when)
        self._in_folder(partial(forget_run, when=when))
        self._context.notices.post("Deleted the run.", "good", undo=partial(self.keep, [report]))
        self._refresh()

    def _refresh(self) -> None:
        clear(self._rows)
        self._boxes, ticks = {}, self._ticks()
        for when in self._listed():
            recipe, *settings = self.runs[when].settings.values()
            box = self._boxes[when] = QCheckBox(action_text(recipe))
            box.setChecked(when in ticks)
            box.clicked.connect(lambda ticked, when=when: self._tick(when, ticked))
            delete = IconButton("trash-2", "Delete this run", on_click=partial(self._forget, when))
            details = Label(
                f"{when.day} {when:%b, %H:%M} · {', '.join(settings)}", "caption", "muted", wrap=True
            )
            add(self._rows, column(row((box, 1), delete), details, spacing=0))
        self.setVisible(bool(ticks))
        self.changed.emit()
