"""The play button of a conversation, with its cursor and playhead."""

import math

from PySide6.QtCore import Signal

from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.engine_controls import PlayButton
from spkid_gui.ui.widgets.time_axis import TimeAxis
from spkid_gui.workspace.conversation.recording import Recording

_END_SECONDS = 0.3  # from this near the end, playing starts over


class Transport(PlayButton):
    """It plays on from the cursor, and leaves the cursor where it is stopped."""

    ran_on = Signal(float, float)
    """Over this stretch, since the last time."""

    def __init__(self, bridge: Bridge, axis: TimeAxis) -> None:
        super().__init__(bridge, self._play_on)
        self.recording: Recording | None = None
        self._axis, self._start, self._runs_on = axis, 0.0, False
        self.setToolTip("Play on from the cursor (Space)")
        self.setMinimumWidth(84)
        self.moved.connect(self._on_moved)
        self.ended.connect(self._on_ended)

    @property
    def time(self) -> float:
        """What is being heard, or else the cursor."""
        return (self._axis.cursor or 0) if self._axis.playhead is None else self._axis.playhead

    def set_recording(self, recording: Recording | None) -> None:
        self.stop()
        self.recording, self._runs_on = recording, False
        self.setEnabled(recording is not None)

    def seek(self, time: float) -> None:
        self._axis.point_at(time)
        if self.playing:
            self.play_between(time)

    def play_between(self, start: float, end: float = math.inf) -> None:
        if self.recording:
            self._start, self._runs_on, self._axis.playhead = start, end == math.inf, start
            self._axis.point_at(start)
            self.play(self.recording.blocks(start, end))

    def _play_on(self) -> None:
        self.play_between(0 if self.time > self._axis.whole[1] - _END_SECONDS else self.time)

    def _on_moved(self, seconds: float) -> None:
        before = self.time
        self._axis.set_playhead(self._start + seconds)
        if self._runs_on:
            self.ran_on.emit(before, self.time)

    def _on_ended(self) -> None:
        if self._runs_on:
            self._axis.point_at(self.time)
        self._axis.set_playhead(None)
