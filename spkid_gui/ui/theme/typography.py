"""The typeface and its scale."""

from contextlib import suppress
from typing import Literal, TypeAlias

from PySide6.QtGui import QFont, QFontDatabase

from spkid_gui.paths import resource_path

TextRole: TypeAlias = Literal["display", "title", "lead", "heading", "strong", "body", "caption", "overline"]

_SCALE: dict[TextRole, tuple[int, QFont.Weight]] = {
    "display": (36, QFont.Weight.DemiBold),
    "title": (21, QFont.Weight.DemiBold),
    "lead": (22, QFont.Weight.Normal),
    "heading": (15, QFont.Weight.DemiBold),
    "strong": (13, QFont.Weight.Medium),
    "body": (13, QFont.Weight.Normal),
    "caption": (12, QFont.Weight.Normal),
    "overline": (11, QFont.Weight.DemiBold),
}


def load_fonts() -> None:
    for path in resource_path("fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))


def font(role: TextRole = "body", *, pixels: int | None = None, figures: bool = False) -> QFont:
    """The font of `role`. With `figures`, digits are equally wide, so a changing number stays still."""
    size, weight = _SCALE[role]
    chosen = QFont("Inter")
    chosen.setPixelSize(pixels or size)
    chosen.setWeight(weight)
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    chosen.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    if figures:
        with suppress(TypeError):  # PySide6 6.8.0, the last for Debian 12 on Arm, cannot make a tag
            chosen.setFeature(QFont.Tag("tnum"), 1)
    if role == "overline":
        chosen.setCapitalization(QFont.Capitalization.AllUppercase)
        chosen.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 0.6)
    return chosen
