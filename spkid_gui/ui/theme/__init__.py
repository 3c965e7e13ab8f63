"""Colours, type and icons. Nothing else in the window chooses a colour or a font."""

from spkid_gui.charts.palette import Ink, Tone
from spkid_gui.ui.theme.icons import icon, icon_pixmap
from spkid_gui.ui.theme.manager import Appearance, ink_on, pen, theme, translucent
from spkid_gui.ui.theme.typography import TextRole, font

__all__ = [
    "Appearance",
    "Ink",
    "TextRole",
    "Tone",
    "font",
    "icon",
    "icon_pixmap",
    "ink_on",
    "pen",
    "theme",
    "translucent",
]
