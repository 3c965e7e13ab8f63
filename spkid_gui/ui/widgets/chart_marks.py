"""How the window paints each kind of mark. A pyqtgraph item for each costs more than the painting does."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter, QTransform

from spkid_gui.charts import chart as marks
from spkid_gui.ui.theme import font, ink_on, pen, theme, translucent

_SYMBOLS = {"●": "o", "■": "s", "◆": "d", "▲": "t1", "▼": "t", "✕": "x"}
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine
_WIDEST_TEXT = 105
_MOST_NAMED = 60


def cell_area(view: pg.ViewBox, row: int, column: int) -> QRectF:
    """In pixels."""
    return view.mapViewToScene(QRectF(column + 0.5, row + 0.5, 1, 1)).boundingRect()


class MarkPainter(QPainter):
    """Paints in the pixels of the scene that holds `view`."""

    def __init__(self, device: QPaintDevice, view: pg.ViewBox) -> None:
        super().__init__(device)
        self._view, self._area = view, view.sceneBoundingRect()
        self._to_pixels: QTransform = view.childGroup.sceneTransform()
        self._scale = device.devicePixelRatioF()
        self.setClipRect(self._area)
        self.setFont(font("caption", pixels=11, figures=True))

    def paint(self, mark: marks.Mark) -> None:
        colour = translucent(theme().colour(mark.ink), mark.opacity)
        self.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        match mark:
            case marks.Line(x, y, width, dashed, symbol, interval):
                if interval is not None:
                    self._paint_error_bars(np.vstack([x, interval]).T.tolist(), colour)
                # Smoothing more points than pixels is slow, and shows nothing.
                self.setRenderHint(QPainter.RenderHint.Antialiasing, np.size(x) < 2000)
                path = pg.arrayToQPath(np.asarray(x, float), np.asarray(y, float), "finite")
                self.strokePath(self._to_pixels.map(path), pen(colour, width, dashed=dashed))
                if symbol:
                    self._stamp(np.column_stack([x, y]), 8, symbol, colour)
            case marks.Points(xy, size, symbol):
                self._stamp(xy, size, symbol, colour)
            case marks.Bars(places, lengths, width, horizontal):
                for edge, length in np.column_stack([np.subtract(places, width / 2), lengths]).tolist():
                    bar = QRectF(0, edge, length, width) if horizontal else QRectF(edge, 0, width, length)
                    self.fillRect(self._to_pixels.mapRect(bar), colour)
            case marks.Band():
                self._paint_band(mark, colour)
            case marks.Image():
                part = mark.in_view(self._view.viewRange()[0], 2 * self.device().width())
                area = QRectF(self._pixel(part.x[0], part.y[1]), self._pixel(part.x[1], part.y[0]))
                self._draw_pixels(area, part.pixels(theme().scheme)[::-1], smooth=True)
            case marks.Rule(position, text, vertical):
                self.setPen(pen(colour, dashed=True))
                self.drawLine(line := self._across(position, vertical))
                self.setPen(theme().colour("muted"))
                corner = line.p1() + QPointF(-4, 4) if vertical else line.p2() + QPointF(0, 2)
                self.drawText(
                    QRectF(corner.x() - 200, corner.y(), 200, 16), Qt.AlignmentFlag.AlignRight, text
                )
            case marks.Limits():
                self._paint_limits(mark, colour)
            case marks.Texts(x, places, texts, align):
                self.setFont(font("caption", figures=True))
                self.setPen(colour)
                for place, (shown, width) in zip(places, map(self._fitted, texts), strict=True):
                    at = self._pixel(x, place)
                    self.drawText(
                        QRectF(at.x() - width * (align == "right"), at.y(), width, 0), _CENTRED, shown
                    )
            case marks.Names():
                self._paint_names(mark, colour)
            case marks.Cells():
                self._paint_cells(mark)

    def _paint_error_bars(self, bars: list[list[float]], colour: QColor) -> None:
        self.setPen(pen(colour))
        for x, low, high in bars:
            ends, cap = (self._pixel(x, low), self._pixel(x, high)), QPointF(3, 0)
            self.drawLines([QLineF(*ends), *(QLineF(end - cap, end + cap) for end in ends)])

    def _paint_band(self, mark: marks.Band, colour: QColor) -> None:
        """As an image, so that the cost does not depend on the number of samples, nor on how they jump."""
        middles, *ends = mark.columns(self._view.viewRange()[0], round(self._area.width() * self._scale))
        if len(middles):
            top, bottom = np.sort(
                (np.multiply(ends, self._to_pixels.m22()) + self._to_pixels.dy()) * self._scale, axis=0
            ).astype(np.int32)
            rows = np.arange(
                max(top.min(), 0), min(bottom.max(), self.device().height()) + 1, dtype=np.int32
            )[:, None]
            pixels = ((top <= rows) & (rows <= bottom)) * np.uint32(colour.rgba())
            image = pg.functions.ndarray_to_qimage(pixels, QImage.Format.Format_ARGB32)
            image.setDevicePixelRatio(self._scale)
            self.drawImage(
                QPointF(self._pixel(middles[0], 0).x() - 0.5 / self._scale, max(top.min(), 0) / self._scale),
                image,
            )

    def _paint_limits(self, mark: marks.Limits, colour: QColor) -> None:
        lines = [self._across(value, mark.vertical) for value in (mark.lower, mark.upper)]
        self.fillRect(QRectF(lines[0].p1(), lines[1].p2()).normalized(), translucent(colour, 0.12))
        self.setPen(pen(colour))
        self.drawLines(lines)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setBrush(colour)
        for line, place in zip(lines, (0.93, 0.085) if mark.vertical else (0.99, 0.99), strict=True):
            self.drawEllipse(line.pointAt(place), 5, 5)
        for text, value, shift in zip(mark.texts, (mark.lower, mark.upper), (3, -18), strict=True):
            if text := text.format(marks.number(value, ".0f")):
                top, width = self._pixel(0, value).y() + shift, self.fontMetrics().horizontalAdvance(text)
                self._label(QRectF(self._area.left() + 4, top, width + 4, 15), text, colour)

    def _paint_names(self, mark: marks.Names, colour: QColor) -> None:
        self.setFont(font("strong", pixels=11))
        area = self._area
        points = [self._pixel(*xy) for xy in mark.xy[: None if len(mark.xy) <= _MOST_NAMED else 1].tolist()]
        taken = [QRectF(point.x() - 4, point.y() - 4, 8, 8) for point in points]
        for index, point in enumerate(points):
            (shown, width), x, y = self._fitted(mark.names[index]), point.x(), point.y()
            gap = 10 if index == 0 or len(points) <= 6 else 5
            left = min(max(x - width / 2, area.left()), area.right() - width)
            corners = (left, y - gap - 12), (left, y + gap), (x + gap, y - 6), (x - gap - width, y - 6)
            places = [QRectF(*corner, width, 12) for corner in corners]
            free = (each for each in places if area.contains(each) and not any(map(each.intersects, taken)))
            if place := next(free, places[0] if index == 0 else None):
                taken.append(place)
                self._label(place, shown, colour)

    def _paint_cells(self, mark: marks.Cells) -> None:
        pixels, first = mark.pixels(theme().scheme), cell_area(self._view, 0, 0)
        self._draw_pixels(first | cell_area(self._view, len(mark.rows) - 1, len(mark.columns) - 1), pixels)
        for cell in mark.written() if first.width() >= 30 else []:
            self.setPen(ink_on(QColor(*pixels[cell].tolist())))
            self.drawText(cell_area(self._view, *cell), _CENTRED, mark.text(*cell))

    def _stamp(self, points: ArrayLike, size: float, symbol: marks.Symbol, colour: QColor) -> None:
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        shape = QTransform.fromScale(size, size).map(Symbols[_SYMBOLS[symbol]])
        for x, y in np.asarray(points).tolist():
            self.fillPath(shape.translated(self._pixel(x, y)), colour)

    def _draw_pixels(self, area: QRectF, pixels: marks.Pixels, smooth: bool = False) -> None:
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self.drawImage(area, pg.functions.ndarray_to_qimage(pixels.copy(), QImage.Format.Format_RGBA8888))

    def _label(self, area: QRectF, text: str, colour: QColor) -> None:
        self.fillRect(area, translucent(theme().colour("surface"), 0.8))
        self.setPen(colour)
        self.drawText(area, _CENTRED, text)

    def _pixel(self, x: float, y: float) -> QPointF:
        return self._to_pixels.map(QPointF(x, y))

    def _across(self, position: float, vertical: bool) -> QLineF:
        area, at = self._area, self._pixel(position, position)
        if vertical:
            return QLineF(at.x(), area.top(), at.x(), area.bottom())
        return QLineF(area.left(), at.y(), area.right(), at.y())

    def _fitted(self, text: str) -> tuple[str, int]:
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST_TEXT)
        return shown, self.fontMetrics().horizontalAdvance(shown) + 4
