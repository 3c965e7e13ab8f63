"""What the Inspector has been asked: kept in step with the engine, and answered off the window's thread."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from spkid_gui.engine import events
from spkid_gui.inspection.question import Inspector, Question
from spkid_gui.inspection.study import Inspection
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.ui.bridge import Bridge


class Session(QObject):
    """One job runs at a time. Changes made meanwhile are answered together, so a drag never queues up."""

    asked = Signal(object)
    """The new `Question`, at once."""
    answered = Signal(object)
    """An `Inspection`, some time later."""
    closed = Signal()
    example_outdated = Signal()

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self.question: Question | None = None
        self.inspection: Inspection | None = None
        self._example: Question | None = None  # as it was opened
        self._bridge, self._settings = bridge, bridge.settings
        self._inspector = Inspector()
        self._working = False
        self._last_answered: Question | None = None
        self._owner: str | None = None  # of the recording, if it is a take
        bridge.on(events.Configured, self, self._on_settings)
        bridge.on(events.LibraryChanged, self, self._on_library)
        bridge.on(events.ModelsReady, self, lambda _: self._follow_models())

    @property
    def in_example(self) -> bool:
        return self._example is not None

    @property
    def example_untouched(self) -> bool:
        return self.question == self._example

    def open(self, question: Question) -> None:
        """Judge a recording as Live would, but for a curve that is being tried, which carries over."""
        earlier, everybody = self.question, question.recognizer
        carried = earlier and earlier.recognizer.recipe.key == everybody.recipe.key and earlier.weighting
        self._example = None
        self._owner = question.true_speaker if question.true_speaker in everybody.voices else None
        self._ask(
            replace(
                question,
                recognizer=self._candidates(everybody),
                weighting=carried or self.live_weighting(everybody),
                caution=self._bridge.settings.caution,
            )
        )

    def open_example(self, question: Question) -> None:
        self._example, self._owner = question, None
        self._ask(question)

    def change(self, **changes: Any) -> None:
        """Change some fields of the question, if there is one."""
        if self.question:
            self._ask(replace(self.question, **changes))

    def live_weighting(self, recognizer: Recognizer) -> Weighting:
        return self._bridge.settings.weighting or recognizer.recipe.default_weighting

    def _ask(self, question: Question) -> None:
        if question.true_speaker not in question.recognizer.voices:
            question = replace(question, true_speaker=None)
        if question != self.question:
            self.question = question
            self.asked.emit(question)
            self._work()

    def _work(self) -> None:
        if self._working or (question := self.question) is None:
            return
        self._working, inspector = True, self._inspector
        self._bridge.run(
            lambda workspace, progress: inspector.inspect(question),
            lambda inspection: self._on_answer(question, inspection),
            on_failed=self._on_failure,
        )

    def _on_answer(self, question: Question, inspection: Inspection) -> None:
        self._working = False
        if self.question != question:
            self._work()
        if self.question:
            self._last_answered, self.inspection = question, inspection
            self.answered.emit(inspection)

    def _on_failure(self, message: str) -> None:
        """Go back to the question whose answer is on show, so that the controls tell the truth."""
        self._working = False
        self.question = self._last_answered
        if self.question:
            self.asked.emit(self.question)
        self._bridge.failed.emit(message)

    def _candidates(self, everybody: Recognizer) -> Recognizer:
        library = self._bridge.library
        members = library.groups.get(self._bridge.settings.group or "")
        return everybody if members is None else everybody.among([*members, *library.guests])

    def _follow_models(self) -> None:
        question, everybody = self.question, self._bridge.recognizer
        if question is None or everybody is None:
            return
        new_recipe = everybody.recipe.key != question.recognizer.recipe.key
        if not self.in_example:
            weighting = self.live_weighting(everybody) if new_recipe else question.weighting
            self.change(recognizer=self._candidates(everybody), weighting=weighting)
        elif new_recipe:
            self.example_outdated.emit()

    def _on_library(self, library: events.LibraryChanged) -> None:
        if self._owner is not None and self._owner not in self._bridge.names:  # removed, so not to be heard
            self.question = self.inspection = self._last_answered = self._owner = None
            self._inspector = Inspector()
            self.closed.emit()
        elif self._bridge.settings.group:
            self._follow_models()

    def _on_settings(self, event: events.Configured) -> None:
        earlier, settings = self._settings, event.settings
        self._settings = settings
        if self.question and settings.weighting != earlier.weighting:
            self.change(weighting=self.live_weighting(self.question.recognizer))
        if settings.caution != earlier.caution:
            self.change(caution=settings.caution)
        if settings.group != earlier.group:
            self._follow_models()
