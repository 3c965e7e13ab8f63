"""The line icons in `resources/icons`, in any tone."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from spkid_gui.charts.palette import Ink
from spkid_gui.paths import resource_path
from spkid_gui.ui.theme.manager import theme


def icon_pixmap(name: str, ink: Ink, size: int, pixel_ratio: float) -> QPixmap:
    return _rendered(name, theme().colour(ink).name(), size, pixel_ratio)


@cache
def _rendered(name: str, colour: str, size: int, pixel_ratio: float) -> QPixmap:
    side = round(size * pixel_ratio)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    tinted = resource_path("icons", f"{name}.svg").read_text(encoding="utf-8").replace("currentColor", colour)
    with QPainter(pixmap) as painter:
        QSvgRenderer(tinted.encode()).render(painter)
    pixmap.setDevicePixelRatio(pixel_ratio)
    return pixmap


def icon(name: str, ink: Ink = "text", size: int = 16) -> QIcon:
    """An icon in the present theme's colours, sharp on each screen."""
    result = QIcon()
    for ratio in {screen.devicePixelRatio() for screen in QGuiApplication.screens()}:
        result.addPixmap(icon_pixmap(name, ink, size, ratio))
        result.addPixmap(icon_pixmap(name, "faint", size, ratio), QIcon.Mode.Disabled)
    return result
