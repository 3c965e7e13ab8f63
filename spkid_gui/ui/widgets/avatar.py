"""A speaker's picture, or their initials on their colour. A stranger has their number."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from spkid_gui.recognition.turns import Talker
from spkid_gui.ui.theme import Ink, font, icon_pixmap, ink_on, theme
from spkid_gui.ui.widgets.turn_timeline import talker_ink


def initials(name: str) -> str:
    """Of the words that begin with a letter or digit, so that a note in brackets adds none."""
    return "".join(word[0] for word in name.split() if word[0].isalnum())[:2].upper() or name[:1]


def paint_avatar(
    painter: QPainter,
    area: QRectF,
    name: Talker | None,
    picture: QPixmap | None = None,
    icon: str = "user",
    ink: Ink | None = None,
) -> None:
    """Paint `name`'s avatar, or `icon` on grey if there is no name."""
    fill = theme().colour(ink if ink is not None else talker_ink(name) if name else "raised")
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawEllipse(area)
    if not name:
        side = round(area.width() * 0.44)
        glyph = icon_pixmap(icon, "muted", side, painter.device().devicePixelRatioF())
        painter.drawPixmap(round(area.center().x() - side / 2), round(area.center().y() - side / 2), glyph)
    elif picture:
        rim = area.width() * 0.04
        inside = area.adjusted(rim, rim, -rim, -rim)
        circle = QPainterPath()
        circle.addEllipse(inside)
        painter.setClipPath(circle, Qt.ClipOperation.IntersectClip)
        painter.drawPixmap(inside, picture, QRectF(picture.rect()))
    else:
        text = initials(name) if isinstance(name, str) else str(name.number or "?")
        painter.setPen(ink_on(fill))
        painter.setFont(font("heading", pixels=max(1, round(area.width() * 0.4))))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


class Avatar(QWidget):
    def __init__(self, size: int, name: str | None = None) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.set_speaker(name)

    def set_speaker(self, name: Talker | None, picture: QPixmap | None = None) -> None:
        self._name, self._picture = name, picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_avatar(painter, QRectF(self.rect()), self._name, self._picture)
