"""The zoomable timeline of a conversation."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QGridLayout

from spkid_gui.recognition.turns import Stranger, Turn, talk_times
from spkid_gui.ui.pages.conversation.lanes import Lane, LaneNames, Lanes, Overview, Waveform
from spkid_gui.ui.pictures import Pictures
from spkid_gui.ui.widgets.buttons import IconButton
from spkid_gui.ui.widgets.layout import STRETCH, add, column, row
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace.conversation.recording import Recording

_MOST_LANES = 8
_LANE_HEIGHTS = 14, 56  # the least and the most
_NAMES_WIDTH = 244
_OPENING_SECONDS = 180.0
_CLOSEST_SECONDS = 4.0
_ZOOM_STEP = 1.6
_WHEEL_NOTCH = 120


class Timeline(Card):
    """The wheel scrolls, and with Ctrl it zooms."""

    def __init__(self, pictures: Pictures) -> None:
        super().__init__(margin=14)
        self._seconds = 1.0
        self.lanes, self.names = Lanes(), LaneNames(pictures)
        self.waveform, self.overview = Waveform(self.lanes), Overview(self.lanes)
        self.overview.centred.connect(self._centre_on)
        self.names.setFixedWidth(_NAMES_WIDTH)
        zooms = row(
            IconButton("zoom-out", "Zoom out (\N{MINUS SIGN})", on_click=self.zoom_out),
            IconButton("zoom-in", "Zoom in (+)", on_click=self.zoom_in),
            IconButton("maximize", "Show all (0)", on_click=self.show_all),
            STRETCH,
            spacing=0,
        )
        grid = QGridLayout()
        grid.setSpacing(0)
        grid.addLayout(
            column(Label("Who spoke when", "overline", "muted"), STRETCH, zooms, 6, spacing=0), 0, 0
        )
        grid.addWidget(self.waveform, 0, 1)
        grid.addWidget(self.names, 1, 0)
        grid.addWidget(self.lanes, 1, 1)
        grid.setRowMinimumHeight(2, 10)
        grid.addWidget(self.overview, 3, 1)
        grid.setRowStretch(0, 1)
        grid.setRowStretch(1, 3)
        grid.setColumnStretch(1, 1)
        add(self.body, grid)

    def set_recording(self, recording: Recording) -> None:
        self._seconds = recording.seconds
        self.waveform.set_peaks(recording.peaks)
        self.overview.set_range(0, recording.seconds)
        self._show(0, _OPENING_SECONDS)

    def set_turns(self, turns: Sequence[Turn]) -> None:
        times = talk_times(turns)
        total, talkers = sum(times.values()), sorted(times, key=lambda talker: isinstance(talker, Stranger))
        if len(talkers) > _MOST_LANES:
            busiest = sorted(talkers, key=times.__getitem__)[1 - _MOST_LANES :]
            talkers = [talker for talker in talkers if talker in busiest]
        lanes = [Lane(talker, times[talker], times[talker] / total) for talker in talkers]
        if rest := sum(seconds for talker, seconds in times.items() if talker not in talkers):
            lanes.append(Lane(None, rest, rest / total))
        self.names.set_lanes(lanes)
        self.lanes.set_lanes(dict.fromkeys(times, len(talkers)) | {who: n for n, who in enumerate(talkers)})
        for widget in self.lanes, self.names:
            widget.setMinimumHeight(_LANE_HEIGHTS[0] * len(lanes))
            widget.setMaximumHeight(_LANE_HEIGHTS[1] * len(lanes))
        self.lanes.set_turns(turns)
        self.overview.set_turns(turns)
        self.overview.redraw()

    def select(self, index: int | None) -> None:
        """Mark a turn, and bring it into view if none of it is there."""
        self.lanes.select(index)
        self.waveform.update()
        if index is not None:
            turn = self.lanes.turns[index]
            if turn.end <= self.lanes.start or turn.start >= self.lanes.end:
                self._centre_on(turn.start)

    def set_playhead(self, time: float | None) -> None:
        """Turns the page when it runs off the edge, unless the user has scrolled elsewhere."""
        before, self.lanes.playhead = self.lanes.playhead, time
        runs_off = before is not None and time is not None and before <= self.lanes.end < time
        self._show(self.lanes.end if runs_off else self.lanes.start, self._span)

    def zoom_in(self) -> None:
        self._zoom(1 / _ZOOM_STEP, self._focus())

    def zoom_out(self) -> None:
        self._zoom(_ZOOM_STEP, self._focus())

    def show_all(self) -> None:
        self._show(0, self._seconds)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned = event.angleDelta()
        notches = max(turned.x(), turned.y(), key=abs) / _WHEEL_NOTCH
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            x = self.lanes.mapFrom(self, event.position()).x()
            self._zoom(_ZOOM_STEP ** (-notches / 2), self.lanes.time_at(max(x, 0)))
        else:
            self._show(self.lanes.start - notches * self._span / 10, self._span)

    @property
    def _span(self) -> float:
        return self.lanes.end - self.lanes.start

    def _focus(self) -> float:
        """What zooming holds still: the selected turn if it is in view, or else the middle."""
        lanes = self.lanes
        if lanes.selected is not None and lanes.start <= lanes.turns[lanes.selected].start < lanes.end:
            return lanes.turns[lanes.selected].start
        return lanes.start + self._span / 2

    def _zoom(self, factor: float, still: float) -> None:
        span = max(self._span * factor, _CLOSEST_SECONDS)
        self._show(still - (still - self.lanes.start) * span / self._span, span)

    def _centre_on(self, time: float) -> None:
        self._show(time - self._span / 2, self._span)

    def _show(self, start: float, span: float) -> None:
        span = min(span, self._seconds)
        start = min(max(start, 0), self._seconds - span)
        self.lanes.set_range(start, start + span)
        self.waveform.update()
        self.overview.update()
