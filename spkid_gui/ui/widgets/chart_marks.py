"""How the window draws each kind of mark: as pyqtgraph items, with any text painted over them."""

from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter
from PySide6.QtWidgets import QGraphicsItem

from spkid_gui.charts import chart as marks
from spkid_gui.ui.theme import font, ink_on, pen, theme, translucent

_SYMBOLS = {"●": "o", "■": "s", "◆": "d", "▲": "t1", "▼": "t", "✕": "x"}
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}
_CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine
_WIDEST_TEXT = 105
_NEAR_PIXELS = 14
_MOST_NAMED = 60


class Target(NamedTuple):
    """What is under the pointer."""

    tip: str
    choice: Any = None


class Drawing:
    """One mark in a `ChartView`. It is kept for the next mark of its kind, since items are slow to make."""

    takes_keys: ClassVar[bool] = False
    follows_view: ClassVar[bool] = False  # whether it must be drawn again at each zoom and resize

    def __init__(self, plot: Any, mark: Any) -> None:
        self.plot, self.view, self.mark = plot, plot.view, mark
        self.items = self.make()

    def show(self, mark: marks.Mark) -> None:
        self.mark = mark
        self.draw(mark, translucent(theme().colour(mark.ink), mark.opacity))
        self.plot.viewport().update()

    def make(self) -> list[Any]:
        return []

    def draw(self, mark: Any, colour: QColor) -> None:
        """Bring the items up to date."""

    def paint(self, mark: Any, painter: QPainter) -> None:
        """Paint over all the items, in pixels."""

    def target(self, mark: Any, point: QPointF) -> Target | None:
        return None

    def press(self, mark: Any, event: QKeyEvent) -> bool:
        return False

    def pixel(self, x: float, y: float) -> QPointF:
        return self.view.mapViewToScene(QPointF(x, y))


class _Line(Drawing):
    def make(self) -> list[Any]:
        return [pg.PlotCurveItem(connect="finite"), pg.ScatterPlotItem(size=8, pen=None)]

    def draw(self, mark: marks.Line, colour: QColor) -> None:
        (curve, points), x, y = self.items, np.asarray(mark.x, float), np.asarray(mark.y, float)
        smooth = len(x) < 2000  # smoothing more points than pixels is slow, and shows nothing
        curve.setData(x, y, pen=pen(colour, mark.width, dashed=mark.dashed), antialias=smooth)
        points.setVisible(mark.symbol is not None)
        if mark.symbol:
            points.setData(x, y, symbol=_SYMBOLS[mark.symbol], brush=colour, antialias=True)


class _Points(Drawing):
    def make(self) -> list[Any]:
        return [pg.ScatterPlotItem(pen=None, antialias=True)]

    def draw(self, mark: marks.Points, colour: QColor) -> None:
        self.items[0].setData(*mark.xy.T, size=mark.size, symbol=_SYMBOLS[mark.symbol], brush=colour)


class _Bars(Drawing):
    def make(self) -> list[Any]:
        return [pg.BarGraphItem(x0=[0], x1=[0], y0=[0], y1=[0], pen=pg.mkPen(None))]

    def draw(self, mark: marks.Bars, colour: QColor) -> None:
        places, lengths = np.asarray(mark.places, float), np.asarray(mark.lengths, float)
        across, along = (places - mark.width / 2, places + mark.width / 2), (0 * lengths, lengths)
        (x0, x1), (y0, y1) = (along, across) if mark.horizontal else (across, along)
        self.items[0].setOpts(x0=x0, x1=x1, y0=y0, y1=y1, brush=colour)


class _Band(Drawing):
    """One upright line a pixel, so that the cost of painting does not depend on the number of samples."""

    follows_view = True

    def make(self) -> list[Any]:
        curve = pg.PlotCurveItem(connect="pairs", skipFiniteCheck=True)
        curve.setSegmentedLineMode("on")
        return [curve]

    def draw(self, mark: marks.Band, colour: QColor) -> None:
        pixels = max(1, round(self.view.width() * self.plot.devicePixelRatioF()))
        x, low, high = mark.columns(self.view.viewRange()[0], pixels)
        self.items[0].setData(np.repeat(x, 2), np.column_stack([low, high]).ravel(), pen=pen(colour))


class _Image(Drawing):
    def make(self) -> list[Any]:
        return [pg.ImageItem()]

    def draw(self, mark: marks.Image, colour: QColor) -> None:
        image, (indices, colours) = self.items[0], mark.indexed(theme().scheme)
        image.setImage(indices, levels=(0, 255), lut=colours)
        image.setRect(QRectF(QPointF(mark.x[0], mark.y[0]), QPointF(mark.x[1], mark.y[1])))
        image.setCacheMode(QGraphicsItem.CacheMode.NoCache if mark.veil else _CACHED)


class _Rule(Drawing):
    def make(self) -> list[Any]:
        return [pg.InfiniteLine()]

    def draw(self, mark: marks.Rule, colour: QColor) -> None:
        line = self.items[0]
        line.setAngle(90 if mark.vertical else 0)
        line.setPos((mark.position, 0) if mark.vertical else (0, mark.position))
        line.setPen(pen(colour, dashed=True))

    def paint(self, mark: marks.Rule, painter: QPainter) -> None:
        area, at = self.view.sceneBoundingRect(), self.pixel(mark.position, mark.position)
        corner = QPointF(at.x() - 4, area.top() + 4) if mark.vertical else QPointF(area.right(), at.y() + 2)
        painter.setPen(theme().colour("muted"))
        painter.drawText(
            QRectF(corner - QPointF(200, 0), corner + QPointF(0, 16)), Qt.AlignmentFlag.AlignRight, mark.text
        )


class _Limits(Drawing):
    """Up and Down move the lower limit, and with Shift the upper."""

    takes_keys = True

    def make(self) -> list[Any]:
        vertical = self.mark.vertical
        direction = "vertical" if vertical else "horizontal"
        shade = pg.LinearRegionItem(orientation=direction, movable=False, pen=pg.mkPen(None))
        self.lines = [pg.InfiniteLine(angle=90 * vertical, movable=True) for _ in range(2)]
        for line, place in zip(self.lines, (0.07, 0.915) if vertical else (0.99, 0.99), strict=True):
            line.addMarker("o", position=place, size=10)
            line.setCursor(Qt.CursorShape.SizeHorCursor if vertical else Qt.CursorShape.SizeVerCursor)
            line.sigDragged.connect(lambda moved: self._move(moved is self.lines[1], moved.value()))
        return [shade, *self.lines]

    def draw(self, mark: marks.Limits, colour: QColor) -> None:
        self.items[0].setRegion((mark.lower, mark.upper))
        self.items[0].setBrush(translucent(colour, 0.12))
        for line, value in zip(self.lines, (mark.lower, mark.upper), strict=True):
            line.setValue(value)
            line.setPen(pen(colour))
            line.setHoverPen(pen(colour, 5))  # its width is also how near the pointer must come

    def paint(self, mark: marks.Limits, painter: QPainter) -> None:
        for text, value, shift in zip(mark.texts, (mark.lower, mark.upper), (3, -18), strict=True):
            if text := text.format(marks.number(value, ".0f")):
                left, width = (
                    self.view.sceneBoundingRect().left(),
                    painter.fontMetrics().horizontalAdvance(text),
                )
                _label(painter, QRectF(left + 4, self.pixel(0, value).y() + shift, width + 4, 15), text, mark)

    def press(self, mark: marks.Limits, event: QKeyEvent) -> bool:
        if step := -_ARROWS.get(event.key(), (0, 0))[0]:
            upper = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._move(upper, (mark.upper if upper else mark.lower) + step)
        return bool(step)

    def _move(self, upper: bool, value: float) -> None:
        """Snap to a whole number, and push the other limit along rather than cross it."""
        mark = self.mark
        value = float(np.clip(round(value), *mark.bounds))
        limits = (min(value, mark.lower), value) if upper else (value, max(value, mark.upper))
        self.show(replace(mark, lower=limits[0], upper=limits[1]))
        self.plot.limits_changed.emit(*limits)


class _Texts(Drawing):
    def paint(self, mark: marks.Texts, painter: QPainter) -> None:
        painter.setFont(font("caption", figures=True))
        painter.setPen(theme().colour(mark.ink))
        for y, text in zip(mark.y, mark.texts, strict=True):
            shown, width = _fitted(painter, text)
            at = self.pixel(mark.x, y) - QPointF(width if mark.align == "right" else 0, 0)
            painter.drawText(QRectF(at.x(), at.y(), width, 0), _CENTRED, shown)


class _Names(Drawing):
    def paint(self, mark: marks.Names, painter: QPainter) -> None:
        painter.setFont(font("strong", pixels=11))
        area = self.view.sceneBoundingRect()
        points = [self.pixel(*xy) for xy in mark.xy[: None if len(mark.xy) <= _MOST_NAMED else 1].tolist()]
        taken = [QRectF(point.x() - 4, point.y() - 4, 8, 8) for point in points]
        for index, point in enumerate(points):
            (shown, width), x, y = _fitted(painter, mark.names[index]), point.x(), point.y()
            gap = 10 if index == 0 or len(points) <= 6 else 5
            left = min(max(x - width / 2, area.left()), area.right() - width)
            corners = (left, y - gap - 12), (left, y + gap), (x + gap, y - 6), (x - gap - width, y - 6)
            places = [QRectF(*corner, width, 12) for corner in corners]
            free = (each for each in places if area.contains(each) and not any(map(each.intersects, taken)))
            if place := next(free, places[0] if index == 0 else None):
                taken.append(place)
                _label(painter, place, shown, mark)

    def target(self, mark: marks.Names, point: QPointF) -> Target | None:
        at = self.view.mapSceneToView(point)
        distances = np.linalg.norm((mark.xy - [at.x(), at.y()]) / self.view.viewPixelSize(), axis=1)
        name = mark.names[distances.argmin()]
        return Target(name, name) if distances.min() <= _NEAR_PIXELS else None


class _Cells(Drawing):
    """The arrow keys go from one choice to the next, and Enter takes it."""

    takes_keys = True
    _pointed = -1, -1

    def draw(self, mark: marks.Cells, colour: QColor) -> None:
        pixels, (rows, columns) = mark.pixels(theme().scheme), mark.values.shape
        self._image = QImage(pixels.tobytes(), columns, rows, QImage.Format.Format_RGBA8888).copy()
        self._pointed = self._pointed if self._pointed in mark.choices else next(iter(mark.choices), (0, 0))

    def paint(self, mark: marks.Cells, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(
            self._area(0, 0) | self._area(len(mark.rows) - 1, len(mark.columns) - 1), self._image
        )
        for row, column in mark.written() if self._area(0, 0).width() >= 30 else []:
            painter.setPen(ink_on(self._image.pixelColor(column, row)))
            painter.drawText(self._area(row, column), _CENTRED, mark.text(row, column))
        chosen = [self._area(*cell) for cell, choice in mark.choices.items() if choice == self.plot.choice]
        outlines = [(chosen[0] | chosen[-1], False)] if chosen else []
        for area, dashed in outlines + [(self._area(*self._pointed), True)] * self.plot.hasFocus():
            for outline in pen("surface", 3.5), pen("text", 1.5, dashed=dashed):  # to show on any shade
                painter.setPen(outline)
                painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 3, 3)

    def target(self, mark: marks.Cells, point: QPointF) -> Target | None:
        at = self.view.mapSceneToView(point)
        row, column = round(at.y()) - 1, max(round(at.x()) - 1, 0)  # a row's name counts as its first cell
        if not (0 <= row < len(mark.rows) and column < len(mark.columns)):
            return None
        tip = mark.tip.format(row=mark.rows[row], column=mark.columns[column], value=mark.text(row, column))
        return Target(tip if np.isfinite(mark.values[row, column]) else "", mark.choices.get((row, column)))

    def press(self, mark: marks.Cells, event: QKeyEvent) -> bool:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and mark.choices:
            self.plot.chosen.emit(mark.choices[self._pointed])
            return True
        down, right = _ARROWS.get(event.key(), (0, 0))
        if (cell := (self._pointed[0] + down, self._pointed[1] + right)) in mark.choices:
            self._pointed = cell
        return bool(down or right)

    def _area(self, row: int, column: int) -> QRectF:
        return QRectF(self.pixel(column + 0.5, row + 0.5), self.pixel(column + 1.5, row + 1.5))


def _fitted(painter: QPainter, text: str) -> tuple[str, int]:
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST_TEXT)
    return shown, painter.fontMetrics().horizontalAdvance(shown) + 4


def _label(painter: QPainter, area: QRectF, text: str, mark: marks.Mark) -> None:
    painter.fillRect(area, translucent(theme().colour("surface"), 0.8))
    painter.setPen(theme().colour(mark.ink))
    painter.drawText(area, _CENTRED, text)


DRAWINGS: dict[type[marks.Mark], type[Drawing]] = {
    marks.Line: _Line,
    marks.Points: _Points,
    marks.Bars: _Bars,
    marks.Band: _Band,
    marks.Image: _Image,
    marks.Rule: _Rule,
    marks.Limits: _Limits,
    marks.Texts: _Texts,
    marks.Names: _Names,
    marks.Cells: _Cells,
}
