"""The Inspector's trial: kept in step with the engine, and inspected off the window's thread."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from spkid_gui.engine import events
from spkid_gui.inspection.inspector import Inspection, Inspector, Trial
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.ui.bridge import Bridge


class Session(QObject):
    """One job runs at a time. Changes made meanwhile are taken together, so a drag never queues up."""

    changed = Signal(object)
    """The new `Trial`, at once."""
    inspected = Signal(object)
    """An `Inspection`, some time later."""
    closed = Signal()
    example_outdated = Signal()

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self.trial: Trial | None = None
        self.inspection: Inspection | None = None
        self._example: Trial | None = None  # as it was opened
        self._bridge, self._settings = bridge, bridge.settings
        self._inspector = Inspector()
        self._working = False
        self._last_inspected: Trial | None = None
        self._owner: str | None = None  # of the recording, if it is a take
        bridge.on(events.Configured, self, self._on_settings)
        bridge.on(events.LibraryChanged, self, self._on_library)
        bridge.on(events.ModelsReady, self, lambda _: self._follow_models())

    @property
    def in_example(self) -> bool:
        return self._example is not None

    @property
    def example_untouched(self) -> bool:
        return self.trial == self._example

    def open(self, trial: Trial) -> None:
        """Judge a recording as Live would, but for a curve that is being tried, which carries over."""
        earlier, everybody = self.trial, trial.recognizer
        carried = earlier and earlier.recognizer.recipe.key == everybody.recipe.key and earlier.weighting
        self._example = None
        self._owner = trial.true_speaker if trial.true_speaker in everybody.voices else None
        weighting, caution = carried or self.live_weighting(everybody), self._bridge.settings.caution
        self._set(
            replace(trial, recognizer=self._candidates(everybody), weighting=weighting, caution=caution)
        )

    def open_example(self, trial: Trial) -> None:
        self._example, self._owner = trial, None
        self._set(trial)

    def change(self, **changes: Any) -> None:
        """Change some fields of the trial, if there is one."""
        if self.trial:
            self._set(replace(self.trial, **changes))

    def live_weighting(self, recognizer: Recognizer) -> Weighting:
        return self._bridge.settings.weighting or recognizer.recipe.default_weighting

    def _candidates(self, everybody: Recognizer) -> Recognizer:
        return self._bridge.library.candidates(everybody, self._bridge.settings.group)

    def _set(self, trial: Trial) -> None:
        if trial.true_speaker not in trial.recognizer.voices:
            trial = replace(trial, true_speaker=None)
        if trial != self.trial:
            self.trial = trial
            self.changed.emit(trial)
            self._work()

    def _work(self) -> None:
        if self._working or (trial := self.trial) is None:
            return
        self._working, inspector = True, self._inspector
        self._bridge.run(
            lambda workspace, progress: inspector.inspect(trial),
            lambda inspection: self._on_inspected(trial, inspection),
            on_failed=self._on_failure,
        )

    def _on_inspected(self, trial: Trial, inspection: Inspection) -> None:
        self._working = False
        if self.trial != trial:
            self._work()
        if self.trial:
            self._last_inspected, self.inspection = trial, inspection
            self.inspected.emit(inspection)

    def _on_failure(self, message: str) -> None:
        """Go back to the trial whose inspection is on show, so that the controls tell the truth."""
        self._working = False
        self.trial = self._last_inspected
        if self.trial:
            self.changed.emit(self.trial)
        self._bridge.report_failure(message)

    def _follow_models(self) -> None:
        trial, everybody = self.trial, self._bridge.recognizer
        if trial is None or everybody is None:
            return
        new_recipe = everybody.recipe.key != trial.recognizer.recipe.key
        if not self.in_example:
            weighting = self.live_weighting(everybody) if new_recipe else trial.weighting
            self.change(recognizer=self._candidates(everybody), weighting=weighting)
        elif new_recipe:
            self.example_outdated.emit()

    def _on_library(self, event: events.LibraryChanged) -> None:
        if self._owner is not None and self._owner not in self._bridge.names:  # removed, so not to be heard
            self.trial = self.inspection = self._last_inspected = self._owner = None
            self._inspector = Inspector()
            self.closed.emit()

    def _on_settings(self, event: events.Configured) -> None:
        earlier, settings = self._settings, event.settings
        self._settings = settings
        if self.trial and settings.weighting != earlier.weighting:
            self.change(weighting=self.live_weighting(self.trial.recognizer))
        if settings.caution != earlier.caution:
            self.change(caution=settings.caution)
        if settings.group != earlier.group:
            self._follow_models()
