"""The enrolled voices on a plane."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from spkid_gui.dsp.units import Array
from spkid_gui.inspection.atlas import MOST_WITH_PIECES, Atlas
from spkid_gui.ui.theme import font, theme, translucent
from spkid_gui.ui.widgets.plots import pen
from spkid_gui.ui.widgets.text import tooltip_text

_MARGIN = 22
_NEAR_PIXELS = 14
_MOST_NAMED = 60
_MOST_COLOURED = 200


class VoiceMap(QWidget):
    """A large dot is a speaker, and the small ones are pieces of their takes."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._atlas: Atlas | None = None
        self._speaker = ""

    def show_atlas(self, atlas: Atlas, speaker: str) -> None:
        self._atlas, self._speaker = atlas, speaker
        self.update()

    def placed(self) -> tuple[Array, Array]:
        """Where the speakers (S, 2) and the pieces (P, 2) are in the widget, to one scale."""
        assert self._atlas
        points = np.concatenate([self._atlas.positions, self._atlas.piece_positions])
        size = np.array([self.width(), self.height()])
        scale = np.min((size - 2 * _MARGIN) / (np.ptp(points, axis=0) + 1e-6))
        points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) * scale + size / 2
        return points[: len(self._atlas.speakers)], points[len(self._atlas.speakers) :]

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip_text(self._name_near(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := self._name_near(event.position()):
            self.chosen.emit(name)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (atlas := self._atlas) is None:
            return
        speakers, pieces = self.placed()
        own = atlas.speakers.index(self._speaker)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for point, owner in zip(pieces, atlas.piece_owners, strict=True):
                _dot(painter, point, 5, translucent(theme().speaker_colour(atlas.speakers[owner]), 0.55))
            if len(speakers) <= _MOST_COLOURED:
                size = 13 if len(speakers) <= MOST_WITH_PIECES else 8
                for point, name in zip(speakers, atlas.speakers, strict=True):
                    _dot(painter, point, size, theme().speaker_colour(name))
            else:
                painter.setPen(pen(translucent(theme().colour("faint"), 0.6), 2))
                painter.drawPointsNp(*np.ascontiguousarray(speakers.T))
            for size, ink in (19, "text"), (16, "surface"), (13, theme().speaker_ink(self._speaker)):
                _dot(painter, speakers[own], size, theme().colour(ink))
            self._paint_names(painter, atlas.speakers, speakers, own)

    def _paint_names(self, painter: QPainter, names: Sequence[str], points: Array, own: int) -> None:
        """The chosen speaker's, and others wherever they cover nothing. The tooltip gives the rest."""
        painter.setFont(font("strong", pixels=11))
        others = [index for index in range(len(names)) if index != own and len(names) <= _MOST_NAMED]
        taken = [QRectF(x - 4, y - 4, 8, 8) for x, y in points[[own, *others]]]
        for index in own, *others:
            shown = painter.fontMetrics().elidedText(names[index], Qt.TextElideMode.ElideRight, 110)
            (x, y), width = points[index], painter.fontMetrics().horizontalAdvance(shown) + 4
            gap = 10 if index == own or len(names) <= MOST_WITH_PIECES else 5
            left = min(max(x - width / 2, 0), self.width() - width)
            corners = (left, y - gap - 12), (left, y + gap), (x + gap, y - 6), (x - gap - width, y - 6)
            places = [QRectF(*corner, width, 12) for corner in corners]
            inside = filter(QRectF(self.rect()).contains, places)
            free = (place for place in inside if not any(map(place.intersects, taken)))
            if place := next(free, places[0] if index == own else None):
                taken.append(place)
                painter.fillRect(place, translucent(theme().colour("surface"), 0.65))
                painter.setPen(theme().colour("text"))
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, shown)

    def _name_near(self, point: QPointF) -> str:
        if self._atlas is None:
            return ""
        distances = np.linalg.norm(self.placed()[0] - [point.x(), point.y()], axis=1)
        return self._atlas.speakers[distances.argmin()] if distances.min() <= _NEAR_PIXELS else ""


def _dot(painter: QPainter, point: Array, size: float, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawEllipse(QPointF(*point.tolist()), size / 2, size / 2)
