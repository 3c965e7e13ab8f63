"""The tracks on one time axis, with the mouse and keys that point and select."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.inspection.inspector import Inspection
from spkid_gui.inspection.tracks import (
    SPEAKER_TRACKS,
    TRACK_NAMES,
    Look,
    Reading,
    Track,
    sound_tracks,
    speaker_tracks,
)
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.ui.theme import Ink, font, theme
from spkid_gui.ui.widgets.chart_view import AXIS_WIDTH, ChartView
from spkid_gui.ui.widgets.layout import column, row
from spkid_gui.ui.widgets.panels import Divider
from spkid_gui.ui.widgets.text import tooltip_text
from spkid_gui.ui.widgets.time_axis import TimeView

_HEADER_WIDTH = 122
_LINE = 15
_CLICK_PIXELS = 4
_KEY_STEPS: dict[int, float] = {
    Qt.Key.Key_Left: -0.01,
    Qt.Key.Key_Right: 0.01,
    Qt.Key.Key_PageUp: -0.5,
    Qt.Key.Key_PageDown: 0.5,
    Qt.Key.Key_Home: -1e6,
    Qt.Key.Key_End: 1e6,
}
"""In widths of the view."""


class TrackView(TimeView):
    def __init__(self) -> None:
        super().__init__(_HEADER_WIDTH + AXIS_WIDTH)
        self.rows = {name: _TrackRow() for name in TRACK_NAMES}
        self._inspection: Inspection | None = None
        self._weighting, self.look = Weighting(), Look()
        self._anchor = 0.0  # where a selection starts
        self._pressed_at: float | None = None
        for track_row in self.rows.values():
            self.body.addWidget(track_row)
            track_row.plot.viewport().installEventFilter(self)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Frames over time")
        self.axis.view_changed.connect(self._draw)
        self.axis.marks_changed.connect(self._read_out)

    def show_inspection(self, inspection: Inspection) -> None:
        earlier, self._inspection, clip = self._inspection, inspection, inspection.analysis.clip
        if earlier is None or earlier.analysis.clip is not clip:
            self.axis.reset((clip.start, clip.end))
        else:
            self._draw(sound=earlier.analysis is not inspection.analysis)

    def show_weighting(self, weighting: Weighting) -> None:
        """The weights are cheap, so they follow a drag at once while the scores are on their way."""
        if weighting != self._weighting:
            self._weighting = weighting
            self._draw(speakers=False)

    @property
    def shown(self) -> list[str]:
        return [name for name, track_row in self.rows.items() if track_row.track]

    def set_look(self, look: Look) -> None:
        self.look = look
        self._draw()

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
            cursor = axis.view[0] if axis.cursor is None else axis.cursor
            if axis.selection is None:
                self._anchor = cursor
            hop = self._inspection.analysis.frames.hop_seconds
            self._move_to(cursor + _KEY_STEPS[event.key()] * max(axis.width, 100 * hop), selecting)
        elif event.key() == Qt.Key.Key_Escape:
            axis.select(None)
        else:
            event.ignore()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes the mouse from the charts, unless it is on one of the SNR limits."""
        if not isinstance(event, QMouseEvent):
            return False
        x, time, snr = event.globalPosition().x(), self.time_under(event), self.rows["snr"].plot
        if (
            self._pressed_at is None
            and watched is snr.viewport()
            and snr.limit_at(event.position()) is not None
        ):
            return False
        match event.type():
            case QEvent.Type.MouseButtonPress if event.button() == Qt.MouseButton.LeftButton:
                self._pressed_at, self._anchor = x, time
                self.setFocus(Qt.FocusReason.MouseFocusReason)
                self._move_to(time, selecting=False)
            case QEvent.Type.MouseMove if self._pressed_at is None:
                self.axis.point_at(time)
                return False  # so that the limits notice the pointer
            case QEvent.Type.MouseMove if abs(x - (self._pressed_at or 0)) > _CLICK_PIXELS:
                self._move_to(time, selecting=True)
            case QEvent.Type.MouseButtonRelease:
                self._pressed_at = None
            case QEvent.Type.MouseButtonDblClick:
                self.axis.fit()
        return True

    def _move_to(self, time: float, selecting: bool) -> None:
        """Put the cursor there, and bring it into view."""
        axis = self.axis
        axis.point_at(time)
        time = axis.cursor or 0
        start, end = sorted([self._anchor, time])
        axis.select((start, end) if selecting and end > start else None)
        if beyond := min(time - axis.view[0], 0) + max(time - axis.view[1], 0):
            axis.pan(beyond)

    def _draw(self, *, sound: bool = True, speakers: bool = True) -> None:
        if (inspection := self._inspection) is None:
            return
        tracks: dict[str, Track | None] = {}
        if sound:
            tracks |= sound_tracks(inspection.analysis, self._weighting, self.axis.view, self.look)
        if speakers:
            tracks |= dict.fromkeys(SPEAKER_TRACKS)
        if speakers and not self.look.enlarged:  # else their room goes to the spectrogram
            tracks |= speaker_tracks(inspection, inspection.inks(theme().speaker_ink), self.axis.view)
        for name, track in tracks.items():
            self.rows[name].show_track(track)
            self.body.setStretchFactor(self.rows[name], round(100 * track.chart.height) if track else 0)
        self._read_out()

    def _read_out(self) -> None:
        time = self.axis.cursor if self.axis.playhead is None else self.axis.playhead
        frame = None if time is None or not self._inspection else self._inspection.analysis.frame_at(time)
        for track_row in self.rows.values():
            if track := track_row.track:
                track_row.header.show_readings(
                    track.read(frame) if track.read and frame is not None else track.hints
                )


class _TrackRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.track: Track | None = None
        self.header, self.plot = _Header(), ChartView(axis_labels=False)
        self.plot.setMinimumHeight(24)
        self.setLayout(column(Divider(), (row(self.header, (self.plot, 1), spacing=0), 1), spacing=0))

    def show_track(self, track: Track | None) -> None:
        self.track = track
        self.setVisible(track is not None)
        if track is None:
            return
        chart = track.chart
        y = chart.y if chart.height > 1 else replace(chart.y, ticks={})  # too low to hold numbers
        self.plot.show_chart(replace(chart, x=replace(chart.x, shown=False), y=y))
        self.header.setToolTip(tooltip_text(chart.explanation))


class _Header(QWidget):
    """Names a track and reads out the cursor. Its readings share the height evenly."""

    def __init__(self) -> None:
        super().__init__()
        self.readings: list[Reading] = []
        self.setFixedWidth(_HEADER_WIDTH)

    def show_readings(self, readings: list[Reading]) -> None:
        if readings != self.readings:
            self.readings = readings
            self.setAccessibleName(", ".join(f"{each.name} {each.detail}" for each in readings))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = QFontMetrics(font("strong", pixels=12))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (name, detail, ink) in enumerate(self.readings):
                height = (self.height() - 6) / len(self.readings)
                area = QRectF(0, 3 + place * height, self.width() - 2, height)
                if len(self.readings) == 1 or height >= 2 * _LINE:
                    upper = QRectF(0, area.center().y() - _LINE, area.width(), _LINE)
                    _write(painter, upper, name, strong=True)
                    _write(painter, upper.translated(0, _LINE), detail, dot=ink)
                    continue
                width = QFontMetrics(_detail_font()).horizontalAdvance(detail) + 1
                # A value always shows; a hint gives way to the name.
                if width < 40 or width + metrics.horizontalAdvance(name) + 14 < area.width():
                    _write(painter, area.adjusted(area.width() - width, 0, 0, 0), detail)
                    area.adjust(0, 0, -width - 2, 0)
                _write(painter, area, name, strong=True, dot=ink)


def _detail_font() -> QFont:
    return font("caption", pixels=11, figures=True)


def _write(
    painter: QPainter, area: QRectF, text: str, *, strong: bool = False, dot: Ink | None = None
) -> None:
    if dot is not None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme().colour(dot))
        painter.drawEllipse(QRectF(area.left(), area.center().y() - 3, 7, 7))
        area = area.adjusted(11, 0, 0, 0)
    painter.setFont(font("strong", pixels=12) if strong else _detail_font())
    painter.setPen(theme().colour("text" if strong else "muted"))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
