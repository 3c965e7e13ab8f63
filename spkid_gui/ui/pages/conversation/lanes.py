"""The parts of the timeline that are painted: ruler and waveform, lane names, lanes and the overview."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.dsp.units import Array
from spkid_gui.recognition.turns import Talker
from spkid_gui.ui.pages.conversation.badges import paint_badge
from spkid_gui.ui.pictures import Pictures
from spkid_gui.ui.theme import font, theme, translucent
from spkid_gui.ui.widgets.formats import clock
from spkid_gui.ui.widgets.turn_timeline import TurnTimeline, talker_name
from spkid_gui.workspace.conversation.recording import PEAKS_A_SECOND

_TICK_SECONDS = 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400
_TICK_PIXELS = 70  # at least, between two
_RULER_HEIGHT = 18
_BAR_PIXELS = 2


@dataclass(frozen=True)
class Lane:
    talker: Talker | None  # None holds everybody who has no lane of their own
    seconds: float
    share: float


def ticks(timeline: TurnTimeline) -> range:
    """The round times in view."""
    fewest = timeline.time_at(_TICK_PIXELS) - timeline.start
    step = next((step for step in _TICK_SECONDS if step >= fewest), _TICK_SECONDS[-1])
    return range(math.ceil(timeline.start / step) * step, math.ceil(timeline.end), step)


class Lanes(TurnTimeline):
    """A lane for each talker, on a grid of round times, with the place that is being played."""

    def __init__(self) -> None:
        super().__init__()
        self.playhead: float | None = None

    def paint_ground(self, painter: QPainter) -> None:
        grid, count = theme().colour("grid"), self.lane_count
        for time in ticks(self):
            painter.fillRect(round(self.x_of(time)), 0, 1, self.height(), grid)
        for lane in range(count + 1):
            painter.fillRect(0, round(lane * (self.height() - 1) / count), self.width(), 1, grid)

    def paint_turns(self, painter: QPainter) -> None:
        super().paint_turns(painter)
        self.paint_playhead(painter, 0, self.height())

    def paint_playhead(self, painter: QPainter, top: float, bottom: float) -> None:
        if self.playhead is not None:
            area = QRectF(self.x_of(self.playhead) - 1, top, 2, bottom - top)
            painter.fillRect(area, theme().colour("text"))


class Waveform(QWidget):
    """The ruler and the sound above `lanes`, on their time axis."""

    time_clicked = Signal(float)

    def __init__(self, lanes: Lanes) -> None:
        super().__init__()
        self._lanes = lanes
        self.set_peaks(np.zeros(1))
        self.setMinimumHeight(_RULER_HEIGHT + 36)
        self.setAccessibleName("Waveform")
        self.setToolTip("Click to play from here")

    def set_peaks(self, peaks: Array) -> None:
        full = np.quantile(peaks[:: 1 + len(peaks) // 10_000], 0.98)  # so that a bang does not dwarf the rest
        self._peaks, self._full = peaks, float(full) or 1.0
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._lanes.selected is not None:
                band = self._lanes.area_of(self._lanes.turns[self._lanes.selected])
                band.setTop(_RULER_HEIGHT)
                band.setBottom(self.height())
                painter.fillRect(band, theme().colour("accent_soft"))
            painter.setFont(font("caption", pixels=11, figures=True))
            painter.setPen(theme().colour("muted"))
            for time in ticks(self._lanes):
                x, text = round(self._lanes.x_of(time)), clock(time)
                painter.fillRect(x, 2, 1, self.height(), theme().colour("grid"))
                if x + 5 + painter.fontMetrics().horizontalAdvance(text) <= self.width():
                    painter.drawText(x + 5, 12, text)
            painter.setPen(QPen(theme().colour("waveform"), 1))
            painter.drawLines(self._bars())
            self._lanes.paint_playhead(painter, _RULER_HEIGHT, self.height())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.time_clicked.emit(self._lanes.time_at(event.position().x()))

    def _bars(self) -> list[QLineF]:
        lanes, last = self._lanes, len(self._peaks) - 1
        # Bars are tied to the recording's time, not to pixels, so that they do not shimmer as it scrolls.
        seconds = lanes.time_at(_BAR_PIXELS) - lanes.start
        bars = np.arange(math.floor(lanes.start / seconds), math.ceil(lanes.end / seconds) + 1)
        edges = np.minimum((bars * seconds * PEAKS_A_SECOND).astype(int), last)
        peaks = np.add.reduceat(self._peaks[: edges[-1] + 1], edges)[:-1] / np.maximum(np.diff(edges), 1)
        middle, reach = (self.height() + _RULER_HEIGHT) // 2, (self.height() - _RULER_HEIGHT) / 2 - 4
        halves = (reach * np.minimum(peaks / self._full, 1)).round().tolist()
        left = round(lanes.x_of(bars[0] * seconds))
        places = range(left, left + _BAR_PIXELS * len(halves), _BAR_PIXELS)
        return [QLineF(x, middle - half, x, middle + half) for x, half in zip(places, halves, strict=True)]


class LaneNames(QWidget):
    """Beside each lane, whose it is and how long they spoke."""

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures = pictures
        self.lanes: list[Lane] = []
        self.setAccessibleName("Talk time")

    def set_lanes(self, lanes: list[Lane]) -> None:
        self.lanes = lanes
        self.setAccessibleDescription(", ".join(f"{_name(lane)} {clock(lane.seconds)}" for lane in lanes))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        height = self.height() / max(len(self.lanes), 1)
        with QPainter(self) as painter:
            for number, lane in enumerate(self.lanes):
                self._paint_lane(painter, QRectF(0, number * height, self.width() - 12, height), lane)

    def _paint_lane(self, painter: QPainter, area: QRectF, lane: Lane) -> None:
        side = min(28, area.height() - 4)
        paint_badge(painter, QRectF(0, area.center().y() - side / 2, side, side), lane.talker, self._pictures)
        right = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
        painter.setFont(font("caption", figures=True))
        painter.setPen(theme().colour("muted"))
        painter.drawText(area, right, f"{lane.share:.0%}")
        painter.drawText(area.adjusted(0, 0, -38, 0), right, clock(lane.seconds))
        room = area.adjusted(
            side + 8, 0, -44 - painter.fontMetrics().horizontalAdvance(clock(lane.seconds)), 0
        )
        painter.setFont(font("strong"))
        painter.setPen(theme().colour("text"))
        name = painter.fontMetrics().elidedText(_name(lane), Qt.TextElideMode.ElideRight, int(room.width()))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)


def _name(lane: Lane) -> str:
    return "Others" if lane.talker is None else talker_name(lane.talker)


class Overview(TurnTimeline):
    """The whole recording as a scroll bar: the frame is what the lanes show, and it can be dragged."""

    centred = Signal(float)

    def __init__(self, lanes: Lanes) -> None:
        super().__init__(text_pixels=6)
        self._shown, self._grip = lanes, 0.0
        self._picture: QPixmap | None = None
        self.setFixedHeight(16)
        self.setAccessibleName("The whole recording")
        theme().follow(self, self.redraw)

    def redraw(self) -> None:
        """Call after changing the turns, which are drawn once rather than at each move of the frame."""
        self._picture = None
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None:
            self._picture = QPixmap(self.size() * self.devicePixelRatioF())
            self._picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._picture.fill(theme().colour("raised"))
            with QPainter(self._picture) as painter:
                painter.setClipRect(self.rect().adjusted(0, 3, 0, -3))
                for area, _, colour in self.blocks():
                    painter.fillRect(area, colour)
        left, right = self.x_of(self._shown.start), self.x_of(self._shown.end)
        frame = QRectF(left, 0, max(right - left, 6), self.height())
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.fillRect(self.rect(), translucent(theme().colour("surface"), 0.55))
            painter.setClipRect(frame)
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme().colour("accent"), 2))
            painter.drawRoundedRect(frame.adjusted(1, 1, -1, -1), 3, 3)

    def turn_at(self, position: QPointF) -> int | None:
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        time, shown = self.time_at(event.position().x()), self._shown
        self._grip = time - (shown.start + shown.end) / 2 if shown.start <= time <= shown.end else 0.0
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.centred.emit(self.time_at(event.position().x()) - self._grip)
