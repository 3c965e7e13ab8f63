"""A ranking of speakers, as bars in their colours."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.formats import percent
from spkid_gui.recognition.decision import Decision
from spkid_gui.ui.theme import font, theme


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
        self.set_text_pixels(13)

    def set_text_pixels(self, pixels: int) -> None:
        self._pixels, self._row_height = pixels, round(1.7 * pixels)
        self.setMinimumSize(14 * pixels, self._rows * self._row_height)

    def show_decision(self, decision: Decision | None) -> None:
        """The best candidates, and the probability that is left for somebody else."""
        chances = (
            {one.speaker: one.probability for one in decision.candidates[: self._rows - 1]}
            if decision
            else {}
        )
        rest = max(0, 1 - sum(chances.values()))
        name = "Other candidates" if decision and decision.closed_set else "Somebody else"
        others = [Bar(name, round(rest, 2), percent(rest), enrolled=False)] if chances else []
        self.set_bars(
            [*(Bar(name, round(chance, 2), percent(chance)) for name, chance in chances.items()), *others]
        )

    def set_bars(self, bars: Sequence[Bar]) -> None:
        if (shown := list(bars[: self._rows])) != self.bars:
            self.bars = shown
            self.setAccessibleDescription(", ".join(f"{bar.name} {bar.text}" for bar in shown))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.bars:
                painter.setFont(font(pixels=self._pixels))
                painter.setPen(theme().colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, self._placeholder)
            for place, bar in enumerate(self.bars):
                area = QRectF(0, place * self._row_height, self.width(), self._row_height)
                self._paint_row(painter, area, bar)

    def _paint_row(self, painter: QPainter, area: QRectF, bar: Bar) -> None:
        size = self._pixels
        name_width, radius = min(12 * size, round(area.width() * 0.42)), 0.3 * size
        middle = Qt.AlignmentFlag.AlignVCenter
        painter.setFont(font("strong", pixels=size))
        painter.setPen(theme().colour("text" if bar.enrolled else "muted"))
        name = painter.fontMetrics().elidedText(bar.name, Qt.TextElideMode.ElideRight, name_width - 8)
        painter.drawText(area, middle | Qt.TextFlag.TextSingleLine, name)
        painter.setFont(font("caption", pixels=size - 1, figures=True))
        painter.setPen(theme().colour("muted"))
        painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, bar.text)
        track = QRectF(
            name_width, area.center().y() - radius, area.width() - name_width - 3.4 * size, 2 * radius
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme().colour("raised"))
        painter.drawRoundedRect(track, radius, radius)
        track.setWidth(max(track.height(), track.width() * min(bar.fraction, 1)))
        painter.setBrush(theme().speaker_colour(bar.name if bar.enrolled else None))
        painter.drawRoundedRect(track, radius, radius)
