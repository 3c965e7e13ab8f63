"""The input level in dBFS, and the light that stays on after clipping."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.engine.events import Level
from spkid_gui.ui.bridge import FRAMES_A_SECOND
from spkid_gui.ui.theme import Tone, font, theme, translucent
from spkid_gui.ui.widgets.buttons import Button

FLOOR_DB = -60.0
_HOT_DB = -6.0
_FALL_DB = 36 / FRAMES_A_SECOND
_HOLD_FALL_DB = 10 / FRAMES_A_SECOND
_BAR_TOP, _BAR_HEIGHT, _SIDE = 6, 8, 9


class LevelMeter(QWidget):
    """Solid up to the RMS level, pale up to the peak, with a mark at the highest recent peak."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Input level")
        self.setToolTip(
            "Input level, in dBFS. Speech should peak between \N{MINUS SIGN}30 and \N{MINUS SIGN}6."
        )
        self.setMinimumSize(150, 30)
        self.setMaximumWidth(280)
        self.rms_db = self.peak_db = self._held_db = FLOOR_DB

    def add_level(self, level: Level) -> None:
        self.rms_db = max(self.rms_db, level.rms_db)
        self.peak_db = max(self.peak_db, level.peak_db)
        self._held_db = max(self._held_db, self.peak_db)

    def clear(self) -> None:
        self.rms_db = self.peak_db = self._held_db = FLOOR_DB
        self.update()

    def advance(self) -> None:
        """Fall back by one frame's worth."""
        if self._held_db > FLOOR_DB:
            self.rms_db = max(FLOOR_DB, self.rms_db - _FALL_DB)
            self.peak_db = max(FLOOR_DB, self.peak_db - _FALL_DB)
            self._held_db = max(FLOOR_DB, self._held_db - _HOLD_FALL_DB)
            self.update(QRect(0, _BAR_TOP, self.width(), _BAR_HEIGHT))

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = theme().colour
        tone: Tone = "warning" if self.peak_db > _HOT_DB else "good"
        with QPainter(self) as painter:
            painter.fillRect(self._span(0), colour("hover"))
            painter.fillRect(self._span(self.peak_db), translucent(colour(tone), 0.45))
            painter.fillRect(self._span(self.rms_db), colour(tone))
            if self._held_db > FLOOR_DB:
                painter.fillRect(QRectF(self._x(self._held_db) - 2, _BAR_TOP, 2, _BAR_HEIGHT), colour("text"))
            if event.rect().bottom() > _BAR_TOP + _BAR_HEIGHT:
                self._paint_scale(painter)

    def _paint_scale(self, painter: QPainter) -> None:
        painter.setFont(font("caption", pixels=10))
        painter.setPen(theme().colour("muted"))
        for level_db in range(round(FLOOR_DB), 1, 12):
            area = QRectF(self._x(level_db) - 14, _BAR_TOP + _BAR_HEIGHT + 2, 28, 13)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(level_db).replace("-", "\N{MINUS SIGN}"))

    def _x(self, level_db: float) -> float:
        return _SIDE + (self.width() - 2 * _SIDE) * (1 - min(level_db, 0) / FLOOR_DB)

    def _span(self, level_db: float) -> QRectF:
        return QRectF(_SIDE, _BAR_TOP, self._x(level_db) - _SIDE, _BAR_HEIGHT)


class ClipLight(Button):
    def __init__(self) -> None:
        tooltip = "Lights when the input is too loud, and stays lit until it is pressed."
        super().__init__(tooltip=tooltip, on_click=lambda: self.set_lit(False))
        self.setFont(font("overline", pixels=10))
        self.set_lit(False)

    def set_lit(self, lit: bool) -> None:
        self.lit = lit
        self.present("Clip", kind="danger" if lit else "plain")
        self.setEnabled(lit)
