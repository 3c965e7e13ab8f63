"""Turns on a time axis, and each talker's share of the time."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from spkid_gui.formats import clock, percent
from spkid_gui.recognition.turns import Stranger, Talker, Turn, between, talk_times
from spkid_gui.ui.theme import Ink, font, ink_on, pen, theme
from spkid_gui.ui.widgets.text import tooltip_text
from spkid_gui.ui.widgets.time_axis import TimeAxis

_ROUNDED_FROM = 6  # pixels: narrower turns are plain strokes, which are quick to draw by the thousand
_CLICK_SLACK = 3  # pixels


def talker_name(talker: Talker | None) -> str:
    if isinstance(talker, Stranger):
        return f"Unknown {talker.number}" if talker.number else "Unknown"
    return talker or "Others"


def talker_ink(talker: Talker) -> Ink:
    return "faint" if isinstance(talker, Stranger) else theme().speaker_ink(talker)


def talker_colour(talker: Talker) -> QColor:
    return theme().colour(talker_ink(talker))


def describe_turn(turn: Turn) -> str:
    sure = "" if turn.confidence is None else f", {percent(turn.confidence)} sure"
    return f"{talker_name(turn.talker)}, {clock(turn.start)} to {clock(turn.end)}{sure}"


class TurnTimeline(QWidget):
    """Turns in one strip, or in a lane for each talker. Painting costs only what is in range."""

    turn_clicked = Signal(int)
    """With the index of the turn."""

    def __init__(self, axis: TimeAxis | None = None, placeholder: str = "") -> None:
        super().__init__()
        self.turns: Sequence[Turn] = ()
        self.axis = axis or TimeAxis(self)
        self.selected: int | None = None
        self.inks: Mapping[Talker, Ink] = {}
        """In place of the talkers' usual colours."""
        self._lane_count = 1
        self._lanes: Mapping[Talker, int] = {}
        self._placeholder = placeholder
        self.set_text_pixels(12)
        self.axis.view_changed.connect(self.update)
        self.setMouseTracking(True)
        self.setAccessibleName("Timeline of turns")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def set_text_pixels(self, pixels: int) -> None:
        self._font = font("strong", pixels=pixels)
        self.setMinimumHeight(2 * pixels + 4)

    def set_turns(self, turns: Sequence[Turn]) -> None:
        """`turns` is not copied: call this again after changing it."""
        self.turns = turns
        self.update()

    def set_lanes(self, lanes: Mapping[Talker, int]) -> None:
        """Put each talker in a lane, numbered from the top, and write no names on the turns."""
        self._lanes, self._lane_count = lanes, 1 + max(lanes.values(), default=0)
        self.update()

    def select(self, index: int | None) -> None:
        self.selected = index
        self.update()

    def area_of(self, turn: Turn) -> QRectF:
        height, left = self.height() / self._lane_count, self.axis.x_of(turn.start, self)
        inset = min(8, height / 6) if self._lanes else 0
        top = self._lanes.get(turn.talker, 0) * height + inset
        return QRectF(left, top, max(self.axis.x_of(turn.end, self) - left - 1, 1), height - 2 * inset)

    def turn_at(self, position: QPointF) -> int | None:
        """The index of the turn nearest to `position`, if one is within a few pixels."""
        x, y = position.x(), position.y()
        near = between(
            self.turns, *(self.axis.time_at(x + slack, self) for slack in (-_CLICK_SLACK, _CLICK_SLACK))
        )
        areas = {index: self.area_of(self.turns[index]) for index in near}
        distances = {
            index: max(area.left() - x, x - area.right())
            for index, area in areas.items()
            if area.top() - _CLICK_SLACK <= y <= area.bottom() + _CLICK_SLACK
        }
        return min(distances, key=distances.__getitem__, default=None)

    def paintEvent(self, event: QPaintEvent) -> None:
        """With more turns than pixels, an even sample of them is drawn."""
        dirty = (self.axis.time_at(x, self) for x in (event.rect().left() - 2, event.rect().right() + 2))
        step, visible = (
            1 + len(between(self.turns, *self.axis.view)) // (2 * self.width()),
            between(self.turns, *dirty),
        )
        turns = self.turns[visible.start // step * step : visible.stop : step]
        colours = {one: theme().colour(self.inks.get(one, talker_ink(one))) for one in talk_times(turns)}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            self._paint_ground(painter)
            for turn in turns:
                self._paint_block(painter, self.area_of(turn), turn.talker, colours[turn.talker])
            if self.selected is not None and self.selected in visible:
                painter.setPen(pen("text", 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(self.area_of(self.turns[self.selected]).adjusted(0, 1, 0, -1), 4, 4)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over_turn = self.turn_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if over_turn else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.turn_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and index is not None:
            self.turn_clicked.emit(index)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            index = self.turn_at(QPointF(event.pos()))
            text = "" if index is None else describe_turn(self.turns[index])
            QToolTip.showText(event.globalPos(), tooltip_text(text), self)
            return True
        return super().event(event)

    def _paint_ground(self, painter: QPainter) -> None:
        if self._lanes:
            grid, count = theme().colour("grid"), self._lane_count
            for time in self.axis.ticks(self):
                painter.fillRect(round(self.axis.x_of(time, self)), 0, 1, self.height(), grid)
            for lane in range(count + 1):
                painter.fillRect(0, round(lane * (self.height() - 1) / count), self.width(), 1, grid)
            return
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme().colour("raised"))
        painter.drawRoundedRect(self.rect(), 5, 5)
        if not self.turns:
            painter.setPen(theme().colour("muted"))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._placeholder)

    def _paint_block(self, painter: QPainter, area: QRectF, talker: Talker, colour: QColor) -> None:
        if area.width() < _ROUNDED_FROM:
            painter.fillRect(area.toRect(), colour)
            return
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(area, 4, 4)
        margin = self._font.pixelSize() / 2
        room = area.intersected(QRectF(self.rect())).adjusted(margin, 0, -margin / 2, 0)
        if not self._lanes and room.width() > 4 * margin:
            metrics = painter.fontMetrics()
            name = metrics.elidedText(talker_name(talker), Qt.TextElideMode.ElideRight, int(room.width()))
            painter.setPen(ink_on(colour))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)


class TalkTimes(QWidget):
    """One line of talkers with their talk time, the longest first, as many as fit."""

    def __init__(self, text_pixels: int = 12) -> None:
        super().__init__()
        self.entries: list[tuple[Talker, str]] = []
        self.set_text_pixels(text_pixels)
        self.setAccessibleName("Talk time")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_text_pixels(self, pixels: int) -> None:
        self._pixels = pixels
        self.setFixedHeight(round(1.6 * pixels))

    def set_turns(self, turns: Sequence[Turn]) -> None:
        longest_first = sorted(talk_times(turns).items(), key=lambda item: -item[1])
        entries = [(talker, clock(seconds)) for talker, seconds in longest_first]
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleDescription(", ".join(f"{talker_name(who)} {time}" for who, time in entries))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        size, x = self._pixels, 0.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font("body", pixels=size, figures=True))
            metrics = painter.fontMetrics()
            baseline = (self.height() + metrics.capHeight()) / 2
            for talker, time in self.entries:
                name = metrics.elidedText(talker_name(talker), Qt.TextElideMode.ElideRight, 12 * size)
                time_x = x + 1.6 * size + metrics.horizontalAdvance(name)
                if x and time_x + metrics.horizontalAdvance(time) > self.width():
                    break
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(talker_colour(talker))
                painter.drawEllipse(QPointF(x + 0.4 * size, self.height() / 2), 0.36 * size, 0.36 * size)
                painter.setPen(theme().colour("text"))
                painter.drawText(QPointF(x + 1.15 * size, baseline), name)
                painter.setPen(theme().colour("muted"))
                painter.drawText(QPointF(time_x, baseline), time)
                x = time_x + metrics.horizontalAdvance(time) + 1.4 * size
