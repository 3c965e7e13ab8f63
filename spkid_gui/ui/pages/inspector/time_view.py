"""The lanes on one time axis, with the mouse and keys that zoom, point and select."""

from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.inspection.study import Inspection
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.ui.pages.inspector.lane import AXIS_WIDTH, HEADER_WIDTH, Lane
from spkid_gui.ui.pages.inspector.marks import Marks, Ruler
from spkid_gui.ui.pages.inspector.sound_lanes import SnrLane, SpectrogramLane, WaveformLane, WeightLane
from spkid_gui.ui.pages.inspector.speaker_lanes import EvidenceLane, SdrLane, TotalsLane
from spkid_gui.ui.pages.inspector.time_axis import ZOOM_STEP, TimeAxis
from spkid_gui.ui.widgets.layout import column, row

AnyLane = TypeVar("AnyLane", bound=Lane)

_LEFT = HEADER_WIDTH + AXIS_WIDTH
_CLICK_PIXELS = 4
_WHEEL_NOTCH = 120
_KEY_STEPS: dict[int, float] = {
    Qt.Key.Key_Left: -0.01,
    Qt.Key.Key_Right: 0.01,
    Qt.Key.Key_PageUp: -0.5,
    Qt.Key.Key_PageDown: 0.5,
    Qt.Key.Key_Home: -1e6,
    Qt.Key.Key_End: 1e6,
}
"""In widths of the view."""
_KEY_ZOOMS: dict[int, float] = {
    Qt.Key.Key_Plus: ZOOM_STEP,
    Qt.Key.Key_Equal: ZOOM_STEP,
    Qt.Key.Key_Minus: 1 / ZOOM_STEP,
    Qt.Key.Key_0: 1e-6,
}


class TimeView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.axis = TimeAxis(self)
        self.lanes: list[Lane] = []
        self._inspection: Inspection | None = None
        self._weighting = Weighting()
        self._pressed_at: float | None = None

        self._ruler, self._stack = Ruler(self.axis), column(spacing=0)
        self.setLayout(column((self._stack, 1), row(_LEFT, (self._ruler, 1), spacing=0), spacing=0))
        self._marks = Marks(self.axis, self)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Frames over time")
        self.axis.view_changed.connect(self._follow_view)
        self.axis.marks_changed.connect(self._read_out)

        self.waveform = self._added(WaveformLane())
        self.spectrogram = self._added(SpectrogramLane())
        self.snr = self._added(SnrLane())
        self.weight = self._added(WeightLane())
        self.evidence = self._added(EvidenceLane())
        self.totals = self._added(TotalsLane())
        self.sdr = self._added(SdrLane())
        self._marks.raise_()

    def _added(self, lane: AnyLane) -> AnyLane:
        self.lanes.append(lane)
        self._stack.addWidget(lane, round(100 * lane.share))
        lane.plot.viewport().installEventFilter(self)
        return lane

    def show_inspection(self, inspection: Inspection) -> None:
        earlier, self._inspection = self._inspection, inspection
        clip = inspection.analysis.clip
        new_sound = earlier is None or earlier.analysis is not inspection.analysis
        for lane in self.lanes:
            lane.setVisible(lane.applies_to(inspection))
            if not lane.isHidden():
                lane.draw(inspection, new_sound)
        if new_sound:
            self.show_weighting(self._weighting)
        if earlier is None or earlier.analysis.clip is not clip:
            self.axis.reset((clip.start, clip.end))
        self._read_out()

    def show_weighting(self, weighting: Weighting) -> None:
        """The weights are cheap, so they follow a drag at once while the scores are on their way."""
        self._weighting = weighting
        self.snr.set_weighting(weighting)
        if self._inspection:
            analysis = self._inspection.analysis
            weights = weighting(analysis.frames.snr_db)
            self.weight.set_weights(analysis, weights)
            self.spectrogram.set_weights(analysis, weights)

    def time_at(self, x: float) -> float:
        return self.axis.view[0] + (x - _LEFT) / (self.width() - _LEFT) * self.axis.width

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._marks.setGeometry(_LEFT, 0, self.width() - _LEFT, self.height() - self._ruler.height())

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The cursor is the sign that the keyboard has come here."""
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.axis.point_at(sum(self.axis.view) / 2)

    def leaveEvent(self, event: QEvent) -> None:
        self.axis.point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        axis = self.axis
        if event.key() in _KEY_STEPS and self._inspection:
            selecting = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            if axis.cursor is None or (selecting and axis.selection is None):
                axis.move_to(axis.view[0] if axis.cursor is None else axis.cursor)
            hop = self._inspection.analysis.frames.hop_seconds
            seconds = _KEY_STEPS[event.key()] * max(axis.width, 100 * hop)  # at least a frame
            axis.move_to((axis.cursor or 0) + seconds, selecting=selecting)
        elif event.key() in _KEY_ZOOMS:
            axis.zoom(_KEY_ZOOMS[event.key()])
        elif event.key() == Qt.Key.Key_Escape:
            axis.select(None)
        else:
            event.ignore()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes the mouse from the plots, unless it is on one of the SNR limits."""
        if isinstance(event, QWheelEvent):
            self._on_wheel(event)
            return True
        if not isinstance(event, QMouseEvent) or not isinstance(watched, QWidget):
            return False
        x = watched.mapTo(self, event.position()).x()
        limits = self.snr.snr_plot.lower, self.snr.snr_plot.upper
        if self._pressed_at is None and any(limit.mouseHovering or limit.moving for limit in limits):
            return False
        match event.type():
            case QEvent.Type.MouseButtonPress if event.button() == Qt.MouseButton.LeftButton:
                self._pressed_at = x
                self.setFocus(Qt.FocusReason.MouseFocusReason)
                self.axis.move_to(self._clamped_time(x))
            case QEvent.Type.MouseMove if self._pressed_at is None:
                self.axis.point_at(self._clamped_time(x))
                return False  # so that the limits notice the pointer
            case QEvent.Type.MouseMove if abs(x - (self._pressed_at or 0)) > _CLICK_PIXELS:
                self.axis.move_to(self._clamped_time(x), selecting=True)
            case QEvent.Type.MouseButtonRelease:
                self._pressed_at = None
            case QEvent.Type.MouseButtonDblClick:
                self.axis.fit()
        return True

    def _clamped_time(self, x: float) -> float:
        return self.time_at(min(max(x, _LEFT), self.width()))

    def _on_wheel(self, event: QWheelEvent) -> None:
        sideways, upwards = event.angleDelta().x() / _WHEEL_NOTCH, event.angleDelta().y() / _WHEEL_NOTCH
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(sideways) > abs(upwards):
            self.axis.pan(-0.1 * (sideways + upwards) * self.axis.width)
        else:
            self.axis.zoom(1.25**upwards, self._clamped_time(self.mapFromGlobal(event.globalPosition()).x()))

    def _follow_view(self) -> None:
        for lane in self.lanes:
            lane.plot.setXRange(*self.axis.view, padding=0)

    def _read_out(self) -> None:
        if inspection := self._inspection:
            time = self.axis.cursor if self.axis.playhead is None else self.axis.playhead
            frame = None if time is None else inspection.analysis.frame_at(time)
            for lane in self.lanes:
                if not lane.isHidden():
                    lane.header.set_entries(lane.entries(inspection, frame))
