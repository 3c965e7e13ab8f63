"""The sign of whether the microphone is open, and the button that starts and stops listening."""

from PySide6.QtWidgets import QFrame

from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.buttons import Button
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.text import Glyph, Label, set_style_property


class MicrophoneSign(QFrame):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._glyph = Glyph("mic-off")
        self.label = Label(role="strong")
        self.setLayout(row(12, self._glyph, (self.label, 1)))
        self.setFixedSize(156, 32)
        bridge.on(events.Status, self, lambda status: self._set_open(status.microphone_open))

    def _set_open(self, is_open: bool) -> None:
        self._glyph.set_icon("mic" if is_open else "mic-off", "on_fill" if is_open else "muted")
        self.label.setText("Microphone on" if is_open else "Microphone off")
        self.label.set_tone("on_fill" if is_open else "muted")
        set_style_property(self, "state", "open" if is_open else "closed")


class ListenButton(Button):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__("Listen", "mic", "primary", on_click=self.toggle_listening, tooltip="Space")
        self._bridge = bridge
        self.setMinimumWidth(100)
        bridge.on(events.Status, self, self._on_status)

    def toggle_listening(self) -> None:
        self._bridge.send(Core.stop_listening if self._bridge.status.listening else Core.start_listening)

    def _on_status(self, status: events.Status) -> None:
        if status.listening:
            self.present("Stop", "square", "danger")
        else:
            self.present("Listen", "mic", "primary")
