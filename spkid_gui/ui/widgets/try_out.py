"""The end of an enrolment: the speaker says something, and sees themselves named."""

from PySide6.QtCore import Signal

from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.controls import Button
from spkid_gui.ui.widgets.layout import STRETCH, add
from spkid_gui.ui.widgets.panels import Banner, Card
from spkid_gui.ui.widgets.text import Label
from spkid_gui.ui.widgets.verdict import VerdictView


class TryOut(Card):
    """Listens from when the new voice is learnt until `end`. It could be anybody meanwhile."""

    active_changed = Signal(bool)

    def __init__(self, context: Context) -> None:
        super().__init__(title="Try it out", margin=20)
        self._bridge = bridge = context.bridge
        self._name: str | None = None
        self._before = bridge.settings
        self._waiting = self._opened_microphone = False
        self.prompt, self.verdict, self.result = Label(role="lead", wrap=True), VerdictView(context), Banner()
        add(self.tools, Button("Back to reading", kind="link", on_click=self.end))
        add(self.body, self.prompt, STRETCH, self.verdict, STRETCH, self.result)
        bridge.on(events.ModelsReady, self, lambda _: self._listen_once_learnt())
        bridge.on(events.Decided, self, self._on_decided)
        bridge.on(events.Failed, self, lambda _: self.end())

    def begin(self, name: str) -> None:
        self.end()
        self._name, self._before, self._waiting = name, self._bridge.settings, True
        self._bridge.configure(group=None, only_enrolled=False)
        self.prompt.setText("That is enough. Learning your voice…")
        self.verdict.hide()
        self.result.say("")
        self.active_changed.emit(True)
        self._listen_once_learnt()

    def end(self, keep_listening: bool = False) -> None:
        if self._name:
            if self._opened_microphone and not keep_listening:
                self._bridge.send(Core.stop_listening)
            self._name, self._waiting, self._opened_microphone = None, False, False
            self._bridge.configure(group=self._before.group, only_enrolled=self._before.only_enrolled)
            self.active_changed.emit(False)

    def _listen_once_learnt(self) -> None:
        if self._waiting and self._bridge.recognizer and self._name in self._bridge.recognizer.speakers:
            self._waiting, self._opened_microphone = False, not self._bridge.status.listening
            self.prompt.setText("Now say something in your own words, such as what you had for breakfast.")
            self.verdict.show_decision(None)
            self.verdict.show()
            if self._opened_microphone:
                self._bridge.send(Core.start_listening)

    def _on_decided(self, event: events.Decided) -> None:
        if self._name and not self._waiting:
            self.verdict.show_decision(event.update.decision)
            if event.update.decision.speaker == self._name:
                self.result.say("That is you. Nothing that you say now is kept.", "good")
