"""The button that starts and stops listening."""

from spkid_gui.engine import commands, events
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.buttons import Button


class ListenButton(Button):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__("Listen", "mic", "primary", on_click=self.toggle_listening, tooltip="Space")
        self._bridge = bridge
        self.setMinimumWidth(100)
        bridge.on(events.Status, self, self._on_status)

    def toggle_listening(self) -> None:
        listening = self._bridge.status.listening
        self._bridge.send(commands.StopListening() if listening else commands.StartListening())

    def _on_status(self, status: events.Status) -> None:
        if status.listening:
            self.present("Stop", "square", "danger")
        else:
            self.present("Listen", "mic", "primary")
