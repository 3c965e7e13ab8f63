"""The lanes of turns, as something to take hold of."""

from collections.abc import Callable, Collection
from typing import TypeAlias

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QBrush, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication

from spkid_gui.recognition.turns import Talker, between
from spkid_gui.ui.theme import pen, theme
from spkid_gui.ui.widgets.time_axis import TimeAxis
from spkid_gui.ui.widgets.turn_timeline import TurnTimeline
from spkid_gui.workspace.conversation.conversation import Conversation, is_doubtful

_GRIP = 5  # pixels on either side of a boundary

Drag: TypeAlias = Callable[[QPointF], Conversation]
"""What the conversation becomes if the pointer is let go there."""


class Lanes(TurnTimeline):
    """Drag a turn's edge to move it, a turn into another lane, or across a pause to add a turn."""

    clicked = Signal(object, float, object)
    """With the index of the turn or None, the time, and the keyboard's modifiers."""
    double_clicked = Signal()
    dragged = Signal(object)
    """With the conversation as the drag leaves it."""

    def __init__(self, axis: TimeAxis) -> None:
        super().__init__(axis)
        self.conversation = Conversation()
        self.owners: list[Talker | None] = []
        """Whose each lane is."""
        self.marked: Collection[int] = ()
        self._pressed_at: QPointF | None = None
        self._drag: Drag | None = None
        self._dragging = False

    def show_conversation(self, conversation: Conversation) -> None:
        """It ends any drag, whose turn may be gone."""
        self.conversation, self._drag, self._dragging = conversation, None, False
        self.set_turns(conversation.turns)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._pressed_at, now = event.position(), self.conversation
        start, index = self._time_at(event.position()), self.turn_at(event.position())
        if edge := self._edge_at(event.position()):
            self._drag = lambda place: now.move_edge(*edge, self._time_at(place))
        elif index is not None:
            moved, own = self.marked if index in self.marked else [index], self._owner_at(event.position())
            self._drag = lambda place: (
                now.give(moved, to) if (to := self._owner_at(place)) not in (None, own) else now
            )
        elif owner := self._owner_at(event.position()):
            self._drag = lambda place: now.add(start, self._time_at(place), owner)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and self._pressed_at is not None:
            distance = (event.position() - self._pressed_at).manhattanLength()
            self._dragging |= distance >= min(_GRIP, QApplication.startDragDistance())
            if self._dragging:
                self.set_turns(self._drag(event.position()).turns)
        elif self._edge_at(event.position()):
            self.setCursor(Qt.CursorShape.SizeHorCursor)
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._pressed_at is not None:  # no double click
            drag, self._pressed_at = self._drag if self._dragging else None, None
            self.show_conversation(self.conversation)
            if drag:
                self.dragged.emit(drag(event.position()))
            else:
                self.clicked.emit(
                    self.turn_at(event.position()), self._time_at(event.position()), event.modifiers()
                )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.turn_at(event.position()) is not None:
            self.double_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Doubtful turns are hatched, and selected ones outlined."""
        super().paintEvent(event)
        dirty = (self.axis.time_at(x, self) for x in (event.rect().left() - 2, event.rect().right() + 2))
        visible = between(self.turns, *dirty)
        with QPainter(self) as painter:
            hatching = QBrush(theme().colour("surface"), Qt.BrushStyle.BDiagPattern)
            painter.setPen(pen("text", 2))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in visible[:: 1 + len(visible) // self.width()]:
                if is_doubtful(turn := self.turns[index]):
                    painter.fillRect(self.area_of(turn), hatching)
                if index in self.marked and len(self.turns) == len(self.conversation.turns):
                    painter.drawRoundedRect(self.area_of(turn), 4, 4)

    def _time_at(self, position: QPointF) -> float:
        return round(min(max(self.axis.time_at(position.x(), self), 0), self.axis.whole[1]), 3)

    def _owner_at(self, position: QPointF) -> Talker | None:
        lane = int(position.y() * len(self.owners) // self.height())
        return self.owners[lane] if 0 <= lane < len(self.owners) else None

    def _edge_at(self, position: QPointF) -> tuple[int, bool] | None:
        """The turn, and whether it is its end. A narrow turn keeps its middle for picking it up."""
        for offset in 0, -_GRIP, _GRIP:
            if (index := self.turn_at(position + QPointF(offset, 0))) is not None:
                area = self.area_of(self.turns[index])
                grip = min(_GRIP, area.width() / 4)
                if area.left() - _GRIP <= position.x() <= area.left() + grip:
                    return index, False
                if area.right() - grip <= position.x() <= area.right() + _GRIP:
                    return index, True
        return None
