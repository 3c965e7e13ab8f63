"""A chart in the window, on pyqtgraph's axes and in the theme's colours."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPixmap, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsItem, QSizePolicy, QToolTip

from spkid_gui.charts.chart import Axis, Cells, Chart, Limits, Line, Mark, Names
from spkid_gui.ui.theme import font, pen, theme
from spkid_gui.ui.widgets.chart_marks import MarkPainter, cell_area
from spkid_gui.ui.widgets.text import Label, tooltip_text

Kind = TypeVar("Kind", bound=Mark)

AXIS_WIDTH = 28
"""Of the y axis, unless it has a label or long ticks, so that stacked charts line up."""

_NEAR_A_LIMIT, _NEAR_A_NAME = 6, 14  # pixels
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}

pg.setConfigOption("mouseRateLimit", 0)  # Qt merges moves already, and this would drop the last of a drag


class ChartView(pg.PlotWidget):
    """Give it a whole new chart whenever anything changes: it paints again only if the marks differ.

    Up and Down move the lower limit, and with Shift the upper. Among cells, arrows move and Enter chooses.
    """

    chosen = Signal(object)
    """With the name or the cell's choice that the user picked."""
    limits_changed = Signal(float, float)

    def __init__(self, *, axis_labels: bool = True, margin: int = 3) -> None:
        super().__init__(enableMenu=False)
        self.chart = Chart("", Axis(), Axis(), [])
        self._axes: dict[str, Axis] = {}
        self._axis_labels = axis_labels
        self._picture = QPixmap()  # of the marks, so that a cursor passing over them costs little
        self._choice: Any = None
        self._focused_cell = 0, 0
        self._dragged: int | None = None  # 0 for the lower limit, and 1 for the upper
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAcceptDrops(False)
        plot = self.getPlotItem()
        plot.hideButtons()
        plot.layout.setContentsMargins(0, margin, 0, margin)
        self.destroyed.connect(plot.ctrlMenu.deleteLater)  # made even when disabled, and unowned
        self.view: pg.ViewBox = plot.getViewBox()
        self.view.setMouseEnabled(False, False)
        self.view.sigRangeChanged.connect(self._repaint)
        self.view.sigResized.connect(self._repaint)
        for axis in map(self.getAxis, ("bottom", "left")):
            axis.geometryChanged.connect(self._redraw_axes)
        theme().follow(self, self._restyle)

    def show_chart(self, chart: Chart) -> None:
        earlier, self.chart = self.chart, chart
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription(chart.explanation)
        self.view.setAspectLocked(chart.equal_scales)
        self._set_axes(*chart.fitted_axes())
        if len(earlier.marks) != len(chart.marks) or not all(map(Mark.same_as, earlier.marks, chart.marks)):
            self._repaint()
        takes_keys = self._mark(Limits) or self._choices
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if takes_keys else Qt.FocusPolicy.NoFocus)

    def show_choice(self, choice: object) -> None:
        """Outline the cells that stand for `choice`."""
        self._choice = choice
        self.view.update()

    def limit_at(self, point: QPointF) -> int | None:
        """The limit that is being dragged, or else the one that a press at `point` would take."""
        if self._dragged is not None or (limits := self._mark(Limits)) is None:
            return self._dragged
        value = self._place(point)[not limits.vertical]
        upper = value > (limits.lower + limits.upper) / 2
        distance = abs(value - (limits.upper if upper else limits.lower))
        return (
            int(upper) if distance <= _NEAR_A_LIMIT * self.view.viewPixelSize()[not limits.vertical] else None
        )

    def drawForeground(self, painter: QPainter, area: QRectF | QRect) -> None:
        if self._picture.size() != (size := self.size() * self.devicePixelRatioF()):
            self._picture = QPixmap(size)
            self._picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._picture.fill(Qt.GlobalColor.transparent)
            with (canvas := MarkPainter(self._picture, self.view)):
                for mark in self.chart.marks:
                    canvas.paint(mark)
        painter.drawPixmap(0, 0, self._picture)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if chosen := [cell for cell, choice in self._choices.items() if choice == self._choice]:
            _outline(painter, cell_area(self.view, *chosen[0]) | cell_area(self.view, *chosen[-1]))
        if self.hasFocus():
            if self._choices:
                _outline(painter, cell_area(self.view, *self._focused_cell), dashed=True)
            painter.setPen(pen("accent", 2))
            painter.drawRect(self.view.sceneBoundingRect())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (tip := self._pointed_at(QPointF(event.pos()))[0]):
            QToolTip.showText(event.globalPos(), tooltip_text(tip), self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged = self.limit_at(event.position())
        if self._dragged is None:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, limits, shapes = event.position(), self._mark(Limits), Qt.CursorShape
        if limits and self._dragged is not None:
            self._move_limit(limits, self._dragged, self._place(point)[not limits.vertical])
            return
        super().mouseMoveEvent(event)
        shape = shapes.PointingHandCursor if self._pointed_at(point)[1] else shapes.ArrowCursor
        if limits and self.limit_at(point) is not None:
            shape = shapes.SizeHorCursor if limits.vertical else shapes.SizeVerCursor
        self.viewport().setCursor(shape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._dragged = self._dragged, None
        if dragged is None:
            super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and (choice := self._pointed_at(event.position())[1]):
            self.chosen.emit(choice)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        (down, right), (row, column) = _ARROWS.get(event.key(), (0, 0)), self._focused_cell
        confirms = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
        if down and (limits := self._mark(Limits)):
            upper = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._move_limit(limits, upper, (limits.upper if upper else limits.lower) - down)
        elif confirms and (row, column) in self._choices:
            self.chosen.emit(self._choices[row, column])
        elif not (self._choices and (down or right)):
            event.ignore()
        elif (row + down, column + right) in self._choices:
            self._focused_cell = row + down, column + right
            self.view.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it is for the time axis, or the page, around the chart

    @property
    def _choices(self) -> Mapping[tuple[int, int], Any]:
        return cells.choices if (cells := self._mark(Cells)) else {}

    def _mark(self, kind: type[Kind]) -> Kind | None:
        return next((mark for mark in self.chart.marks if isinstance(mark, kind)), None)

    def _place(self, point: QPointF) -> tuple[float, float]:
        return self.view.mapSceneToView(point).toTuple()

    def _pointed_at(self, point: QPointF) -> tuple[str, Any]:
        """The tip for what is there, and what a click on it chooses."""
        if cells := self._mark(Cells):
            return cells.at(*self._place(point))
        if names := self._mark(Names):
            distances = np.linalg.norm((names.xy - self._place(point)) / self.view.viewPixelSize(), axis=1)
            if distances.min() <= _NEAR_A_NAME:
                return (name := names.names[distances.argmin()]), name
        return "", None

    def _move_limit(self, limits: Limits, upper: int, value: float) -> None:
        """Snap to a whole number, and push the other limit along rather than cross it."""
        value = float(np.clip(round(value), *limits.bounds))
        self.limits_changed.emit(
            *((min(value, limits.lower), value) if upper else (value, max(value, limits.upper)))
        )

    def _repaint(self) -> None:
        self._picture = QPixmap()
        self.view.update()

    def _redraw_axes(self) -> None:
        """Qt keeps part of a cached picture when it grows, even after `update`, so the cache is made anew."""
        for axis in map(self.getAxis, ("bottom", "left")):
            axis.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def _set_axes(self, x: Axis, y: Axis) -> None:
        earlier, self._axes = self._axes, {"bottom": x, "left": y}
        for side, axis in self._axes.items():
            if axis == earlier.get(side):
                continue
            drawn, label = self.getAxis(side), axis.label if self._axis_labels else ""
            self.getPlotItem().showAxis(side, axis.shown)
            drawn.setTicks(None if axis.ticks is None else [list(axis.ticks.items())])
            drawn.setStyle(hideOverlappingLabels=side == "bottom" and not self._mark(Cells))
            if label:
                drawn.setLabel(escape(label), color=theme().colour("muted").name(), siPrefixEnableRanges=())
            if side == "left":
                widths = map(QFontMetrics(self._font).horizontalAdvance, (axis.ticks or {}).values())
                drawn.setWidth(max(AXIS_WIDTH, max(widths, default=0) + 9) + 24 * bool(label))
        if self._axes != earlier:
            self.view.invertY(bool(y.span and y.span[0] > y.span[1]))
            self.view.setRange(xRange=x.span, yRange=y.span, padding=0)

    def _restyle(self) -> None:
        self._font = font("caption", pixels=11, figures=True)
        self.setBackground(theme().colour("surface"))
        for axis in map(self.getAxis, ("bottom", "left")):
            axis.setStyle(tickFont=self._font, tickLength=3, maxTickLevel=1)
            axis.setPen(pen("border"))
            axis.setTextPen(pen("muted"))
            axis.label.setFont(font("caption"))
        self._axes = {}
        self._set_axes(*self.chart.fitted_axes())
        self._repaint()


def _outline(painter: QPainter, area: QRectF, dashed: bool = False) -> None:
    for outline in pen("surface", 3.5), pen("text", 1.5, dashed=dashed):  # to show on any shade
        painter.setPen(outline)
        painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 3, 3)


class Legend(Label):
    def __init__(self, marks: Sequence[Mark] = (), *, one_a_line: bool = False) -> None:
        super().__init__(role="caption", tone="muted", wrap=True, figures=True)
        self.setTextFormat(Qt.TextFormat.RichText)
        self._marks, self._one_a_line = marks, one_a_line
        theme().follow(self, lambda: self.show_marks(self._marks))

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self._marks, entries = marks, []
        for mark in marks:
            sample = getattr(mark, "symbol", "■") or ("╍" if isinstance(mark, Line) and mark.dashed else "━")
            entry = f"<font color={theme().colour(mark.ink).name()}>{sample}</font>&nbsp;{escape(mark.label)}"
            entries.append(entry if self._one_a_line else f"<nobr>{entry}</nobr>")
        self.setText(
            ("<p style='margin: 6px 0'>" if self._one_a_line else "&nbsp;&nbsp;&nbsp; ").join(entries)
        )
