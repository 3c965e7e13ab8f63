"""A ranking of speakers, as bars in their colours."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.ui.theme import font, theme

_ROW_HEIGHT = 22
_VALUE_WIDTH = 44


class Bar(NamedTuple):
    name: str
    fraction: float
    text: str
    """The value as it is written beside the bar."""
    enrolled: bool = True


class CandidateBars(QWidget):
    def __init__(self, rows: int = 5, placeholder: str = "") -> None:
        super().__init__()
        self._rows, self._placeholder = rows, placeholder
        self.bars: list[Bar] = []
        self.setMinimumSize(180, rows * _ROW_HEIGHT)

    def set_bars(self, bars: Sequence[Bar]) -> None:
        if (shown := list(bars[: self._rows])) != self.bars:
            self.bars = shown
            self.setAccessibleDescription(", ".join(f"{bar.name} {bar.text}" for bar in shown))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.bars:
                painter.setPen(theme().colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, self._placeholder)
            for place, bar in enumerate(self.bars):
                self._paint_row(painter, QRectF(0, place * _ROW_HEIGHT, self.width(), _ROW_HEIGHT), bar)

    def _paint_row(self, painter: QPainter, area: QRectF, bar: Bar) -> None:
        name_width = min(150, round(area.width() * 0.42))
        middle = Qt.AlignmentFlag.AlignVCenter
        painter.setFont(font("strong"))
        painter.setPen(theme().colour("text" if bar.enrolled else "muted"))
        name = painter.fontMetrics().elidedText(bar.name, Qt.TextElideMode.ElideRight, name_width - 8)
        painter.drawText(area, middle | Qt.TextFlag.TextSingleLine, name)
        painter.setFont(font("caption", figures=True))
        painter.setPen(theme().colour("muted"))
        painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, bar.text)
        track = QRectF(name_width, area.center().y() - 4, area.width() - name_width - _VALUE_WIDTH, 8)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme().colour("raised"))
        painter.drawRoundedRect(track, 4, 4)
        track.setWidth(max(track.height(), track.width() * min(bar.fraction, 1)))
        painter.setBrush(theme().speaker_colour(bar.name if bar.enrolled else None))
        painter.drawRoundedRect(track, 4, 4)
