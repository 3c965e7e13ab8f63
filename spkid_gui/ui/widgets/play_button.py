"""A button that plays something, and stops it."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from spkid_gui.dsp.units import Audio
from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.buttons import Button


class PlayButton(Button):
    """A click stops what it is playing, or else calls `on_play`, which passes some audio to `play`."""

    moved = Signal(float)
    """Seconds into the audio."""
    ended = Signal()

    def __init__(self, bridge: Bridge, on_play: Callable[[], object], text: str = "Play") -> None:
        super().__init__(text, "play", on_click=self.toggle_playing)
        self._bridge, self._on_play, self._text = bridge, on_play, text
        self._request: int | None = None
        bridge.on(events.PlaybackMoved, self, self._on_moved)
        bridge.on(events.PlaybackEnded, self, self._on_ended)

    @property
    def playing(self) -> bool:
        return self._request is not None

    def toggle_playing(self) -> None:
        if self.playing:
            self.stop()
        elif self.isEnabled():
            self._on_play()

    def play(self, audio: Audio) -> None:
        self._request = self._bridge.play(audio)
        self.present("Stop", "square")

    def stop(self) -> None:
        if self.playing:
            self._bridge.send(Core.stop_playing)

    def _on_moved(self, event: events.PlaybackMoved) -> None:
        if event.request == self._request:
            self.moved.emit(event.seconds)

    def _on_ended(self, event: events.PlaybackEnded) -> None:
        if event.request == self._request:
            self._request = None
            self.present(self._text, "play")
            self.ended.emit()
