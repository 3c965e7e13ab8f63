"""How alike each pair of voices is."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from spkid_gui.dsp.units import Array
from spkid_gui.inspection.atlas import similarity_range
from spkid_gui.ui.theme import font, ink_on, theme
from spkid_gui.ui.widgets.plots import heat_map, pen
from spkid_gui.ui.widgets.text import tooltip_text

_WIDEST_NAMES = 120
_NUMBER_HEIGHT = 16


class Matrix(QWidget):
    """Rows are named and numbered, and columns go by the same numbers."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.show_matrix([], np.zeros((0, 0)), "")

    def show_matrix(self, names: list[str], values: Array, speaker: str) -> None:
        self.names, self.values, self._speaker = names, values, speaker
        widest = max(map(QFontMetrics(font("strong", pixels=12)).horizontalAdvance, names), default=0)
        self._left = min(widest + 26, _WIDEST_NAMES)
        self.update()

    def cell(self, row: int, column: int) -> QRectF:
        width = (self.width() - self._left) / len(self.names)
        height = (self.height() - _NUMBER_HEIGHT) / len(self.names)
        return QRectF(self._left + column * width, row * height, width, height)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.names:
            row, column = self._cell_at(QPointF(event.pos()))
            text = f"{self.names[row]} and {self.names[column]}: {self.values[row, column]:z.2f}"
            QToolTip.showText(event.globalPos(), tooltip_text(text), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(self.names[self._cell_at(event.position())[0]])

    def paintEvent(self, event: QPaintEvent) -> None:
        low, high = similarity_range(self.values)
        shades = heat_map()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font("caption", pixels=11, figures=True))
            for (row, column), value in np.ndenumerate(self.values):
                cell = self.cell(row, column).adjusted(0.5, 0.5, -0.5, -0.5)
                shade = shades.mapToQColor(0.08 + 0.82 * (value - low) / (high - low))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme().colour("raised") if row == column else shade)
                painter.drawRoundedRect(cell, 2, 2)
                if cell.width() >= 36 and cell.height() >= 14:
                    painter.setPen(theme().colour("faint") if row == column else ink_on(shade))
                    painter.drawText(
                        cell, Qt.AlignmentFlag.AlignCenter, f"{value:z.2f}".replace("-", "\N{MINUS SIGN}")
                    )
            for place in range(len(self.names)):
                self._paint_labels(painter, place)

    def _paint_labels(self, painter: QPainter, place: int) -> None:
        name, cell = self.names[place], self.cell(place, place)
        chosen = name == self._speaker
        painter.setFont(font("strong" if chosen else "caption", pixels=12 if cell.height() >= 14 else 11))
        painter.setPen(pen("accent" if chosen else "text"))
        shown = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, self._left - 22)
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine
        label = QRectF(0, cell.top(), self._left - 4, cell.height())
        painter.drawText(label, flags, shown)
        painter.setFont(font("caption", pixels=10))
        painter.setPen(pen("muted"))
        painter.drawText(label, flags | Qt.AlignmentFlag.AlignRight, str(place + 1))
        foot = QRectF(cell.left(), self.height() - _NUMBER_HEIGHT, cell.width(), _NUMBER_HEIGHT)
        painter.drawText(foot, flags | Qt.AlignmentFlag.AlignHCenter, str(place + 1))

    def _cell_at(self, point: QPointF) -> tuple[int, int]:
        first, last = self.cell(0, 0), len(self.names) - 1
        row, column = point.y() / first.height(), (point.x() - first.left()) / first.width()
        return int(min(max(row, 0), last)), int(min(max(column, 0), last))
