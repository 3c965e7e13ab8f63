"""A heat map. Cells that stand for a weighting are chosen by a click, or by the arrow keys and Enter."""

from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from spkid_gui.lab.findings import HeatMap, name_ticks
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.ui.theme import font, ink_on, theme
from spkid_gui.ui.widgets.plots import heat_map
from spkid_gui.ui.widgets.text import tooltip_text

_LINE = 18
_ARROWS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}
_CENTRED = Qt.AlignmentFlag.AlignCenter


class HeatMapView(QWidget):
    chosen = Signal(object)

    def __init__(self, chart: HeatMap) -> None:
        super().__init__()
        self._chart = chart
        self._row_ticks, self._column_ticks = name_ticks(chart.rows), name_ticks(chart.columns)
        self._pointed = next(iter(chart.weightings), (0, 0))
        self._in_use: Weighting | None = None
        self.setAccessibleName(chart.title)
        self.setFont(font("caption"))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if chart.weightings else Qt.FocusPolicy.NoFocus)
        theme().follow(self, self._colour)

    def mark(self, in_use: Weighting | None) -> None:
        self._in_use = in_use
        self.update()

    def cell_area(self, row: int, column: int) -> QRectF:
        grid, (rows, columns) = self._grid(), self._chart.values.shape
        width, height = grid.width() / columns, grid.height() / rows
        return QRectF(grid.left() + column * width, grid.top() + row * height, width, height)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        chart, cell = self._chart, self._cell_at(event.position())
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if cell in chart.weightings else Qt.CursorShape.ArrowCursor
        )
        words = ""
        if cell and np.isfinite(chart.values[cell]):
            row, column = chart.rows[cell[0]], chart.columns[cell[1]]
            words = f"{chart.y_label}: {row}\n{chart.x_label}: {column}\n{chart.title}: {chart.text(*cell)}"
        self.setToolTip(tooltip_text(words))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and cell and cell in self._chart.weightings:
            self._pointed = cell
            self.chosen.emit(self._chart.weightings[cell])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(Qt.Key(event.key())):
            cell = self._pointed[0] + step[0], self._pointed[1] + step[1]
            if cell in self._chart.weightings:
                self._pointed = cell
                self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.chosen.emit(self._chart.weightings[self._pointed])
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(self._grid(), self._image)
            painter.setPen(theme().colour("border"))
            painter.drawRect(self._grid())
            self._paint_axes(painter)
            if self._chart.labelled:
                self._paint_numbers(painter)

    def _paint_axes(self, painter: QPainter) -> None:
        grid = self._grid()
        painter.setPen(theme().colour("muted"))
        for place, text in self._column_ticks.items():
            middle = self.cell_area(0, int(place) - 1).center().x()
            painter.drawText(QRectF(middle - 120, grid.bottom() + 2, 240, _LINE), _CENTRED, text)
        for place, text in self._row_ticks.items():
            middle = self.cell_area(int(place) - 1, 0).center().y()
            beside = QRectF(0, middle - _LINE / 2, grid.left() - 6, _LINE)
            painter.drawText(beside, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
        painter.drawText(
            QRectF(grid.left(), self.height() - _LINE, grid.width(), _LINE), _CENTRED, self._chart.x_label
        )
        painter.rotate(-90)
        painter.drawText(QRectF(-grid.bottom(), 0, grid.height(), _LINE), _CENTRED, self._chart.y_label)
        painter.rotate(90)

    def _paint_numbers(self, painter: QPainter) -> None:
        chart = self._chart
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for cell in product(*map(range, chart.values.shape)):
            row, column = cell
            if np.isnan(chart.values[cell]):
                continue
            area, ink = self.cell_area(row, column), ink_on(self._image.pixelColor(column, row))
            in_use = self._in_use is not None and chart.weightings.get((row, column)) == self._in_use
            painter.setPen(ink)
            painter.setFont(font("strong" if in_use else "caption"))
            painter.drawText(area, _CENTRED, chart.text(row, column))
            if in_use or (self.hasFocus() and cell == self._pointed):
                painter.setPen(QPen(ink, 2, Qt.PenStyle.SolidLine if in_use else Qt.PenStyle.DotLine))
                painter.drawRoundedRect(area.adjusted(4, 4, -4, -4), 6, 6)

    def _colour(self) -> None:
        shades = self._chart.shades
        palette = heat_map().getLookupTable(0.1, 1, 256, alpha=True)
        pixels = palette[(np.nan_to_num(shades) * 255).astype(np.uint8)]
        pixels[np.isnan(shades)] = QColor(Qt.GlobalColor.transparent).getRgb()
        self._image = QImage(
            pixels.data, shades.shape[1], shades.shape[0], QImage.Format.Format_RGBA8888
        ).copy()
        self.update()

    def _grid(self) -> QRectF:
        names = max(map(self.fontMetrics().horizontalAdvance, self._row_ticks.values()))
        return QRectF(self.rect()).adjusted(_LINE + names + 12, 6, -6, -2 * _LINE - 4)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        first, (rows, columns) = self.cell_area(0, 0), self._chart.values.shape
        row, column = (
            int((point.y() - first.top()) // first.height()),
            int((point.x() - first.left()) // first.width()),
        )
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None
