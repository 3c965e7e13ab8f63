"""A chart in the window, drawn with pyqtgraph in the theme's colours."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsItem, QSizePolicy, QToolTip

from spkid_gui.charts.chart import Axis, Chart, Line, Mark
from spkid_gui.ui.theme import font, pen, theme
from spkid_gui.ui.widgets.chart_marks import DRAWINGS, Drawing, Target
from spkid_gui.ui.widgets.text import Label, tooltip_text

AXIS_WIDTH = 28
"""Of the y axis, unless it has a label or long ticks, so that stacked charts line up."""

pg.setConfigOption("mouseRateLimit", 0)  # Qt merges moves already, and this would drop the last of a drag


class ChartView(pg.PlotWidget):
    """Give it a whole new chart whenever anything changes: it draws only the marks that differ."""

    chosen = Signal(object)
    """With the name or the cell's choice that the user picked."""
    limits_changed = Signal(float, float)

    def __init__(self, *, axis_labels: bool = True, margin: int = 3) -> None:
        super().__init__(enableMenu=False)
        self.chart: Chart | None = None
        self.choice: Any = None
        self._drawings: list[Drawing] = []
        self._axes: dict[str, Axis] = {}
        self._axis_labels = axis_labels
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setAcceptDrops(False)
        plot = self.getPlotItem()
        plot.hideButtons()
        plot.layout.setContentsMargins(0, margin, 0, margin)
        self.destroyed.connect(plot.ctrlMenu.deleteLater)  # made even when disabled, and unowned
        self.view: pg.ViewBox = plot.getViewBox()
        self.view.setMouseEnabled(False, False)
        self.view.sigXRangeChanged.connect(self._follow_view)
        self.view.sigResized.connect(self._follow_view)
        theme().follow(self, self._restyle)

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription(chart.explanation)
        self.view.setAspectLocked(chart.equal_scales)
        if self._axes != (axes := {"bottom": chart.x, "left": chart.y}):
            self._set_axes(axes)
        for depth, mark in enumerate(chart.marks):
            self._draw(depth, mark)
        self._remove_from(len(chart.marks))
        keys = any(drawing.takes_keys for drawing in self._drawings)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if keys else Qt.FocusPolicy.NoFocus)

    def show_choice(self, choice: object) -> None:
        """Outline the cells that stand for `choice`."""
        self.choice = choice
        self.viewport().update()

    @property
    def on_handle(self) -> bool:
        """Whether the pointer is on a limit, or dragging one."""
        lines = [item for each in self._drawings for item in each.items if isinstance(item, pg.InfiniteLine)]
        return any(line.mouseHovering or line.moving for line in lines)

    def drawForeground(self, painter: QPainter, area: QRectF | QRect) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for drawing in self._drawings:
            painter.setFont(self._font)
            drawing.paint(drawing.mark, painter)
        if self.hasFocus():
            painter.setPen(pen("accent", 2))
            painter.drawRect(self.view.sceneBoundingRect())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (target := self._target(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip_text(target.tip), self)
            return True
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if target := self._target(event.position()):
            shapes = Qt.CursorShape
            self.viewport().setCursor(shapes.PointingHandCursor if target.choice else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        target = self._target(event.position())
        if event.button() == Qt.MouseButton.LeftButton and target and target.choice:
            self.chosen.emit(target.choice)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(any(drawing.press(drawing.mark, event) for drawing in list(self._drawings)))
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it is for the time axis, or the page, around the chart

    def _target(self, position: QPointF) -> Target | None:
        return next(filter(None, (each.target(each.mark, position) for each in self._drawings)), None)

    def _draw(self, depth: int, mark: Mark) -> None:
        if depth < len(self._drawings) and self._drawings[depth].mark.same_as(mark):
            return
        if depth == len(self._drawings) or type(self._drawings[depth].mark) is not type(mark):
            self._remove_from(depth)
            self._drawings.append(DRAWINGS[type(mark)](self, mark))
            for item in self._drawings[depth].items:
                item.setZValue(depth)
                self.view.addItem(item)
        self._drawings[depth].show(mark)

    def _follow_view(self) -> None:
        for drawing in self._drawings:
            if drawing.follows_view:
                drawing.show(drawing.mark)

    def _remove_from(self, depth: int) -> None:
        while len(self._drawings) > depth:
            for item in self._drawings.pop().items:
                self.view.removeItem(item)

    def _set_axes(self, axes: dict[str, Axis]) -> None:
        for side, axis in axes.items():
            if axis == self._axes.get(side):
                continue
            drawn, label = self.getAxis(side), axis.label if self._axis_labels else ""
            self.getPlotItem().showAxis(side, axis.shown)
            drawn.setTicks(None if axis.ticks is None else [list(axis.ticks.items())])
            if label:
                drawn.setLabel(escape(label), color=theme().colour("muted").name(), siPrefixEnableRanges=())
            if side == "left":
                widths = map(QFontMetrics(self._font).horizontalAdvance, (axis.ticks or {}).values())
                drawn.setWidth(max(AXIS_WIDTH, max(widths, default=0) + 9) + 24 * bool(label))
        self._axes, x, y = axes, axes["bottom"].span, axes["left"].span
        self.view.invertY(bool(y and y[0] > y[1]))
        self.view.enableAutoRange(x=x is None, y=y is None)
        if x or y:
            self.view.setRange(xRange=x, yRange=y, padding=0)

    def _restyle(self) -> None:
        self._font = font("caption", pixels=11, figures=True)
        self.setBackground(theme().colour("surface"))
        for axis in map(self.getAxis, ("bottom", "left")):
            axis.setStyle(tickFont=self._font, tickLength=3, maxTickLevel=1)
            axis.setPen(pen("border"))
            axis.setTextPen(pen("muted"))
            axis.label.setFont(font("caption"))
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._axes = {}
        self._remove_from(0)
        if self.chart:
            self.show_chart(self.chart)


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
            text = escape(mark.label) if self._one_a_line else escape(mark.label).replace(" ", "&nbsp;")
            entries.append(f"<font color={theme().colour(mark.ink).name()}>{sample}</font>&nbsp;{text}")
        self.setText(
            ("<p style='margin: 6px 0'>" if self._one_a_line else "&nbsp;&nbsp;&nbsp; ").join(entries)
        )
