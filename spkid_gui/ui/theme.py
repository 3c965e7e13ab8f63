"""Colours, type and icons. Nothing else in the window chooses a colour or a font."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from string import Template
from typing import Literal, TypeAlias, cast
from zlib import crc32

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QGuiApplication,
    QIcon,
    QPainter,
    QPalette,
    QPen,
    QPixmap,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from spkid_gui.charts.palette import DARK, LIGHT, Scheme, text_on
from spkid_gui.charts.palette import Ink as Ink
from spkid_gui.charts.palette import Tone as Tone
from spkid_gui.paths import resource_path

Appearance: TypeAlias = Literal["system", "light", "dark"]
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
_PALETTE: dict[QPalette.ColorRole, Tone] = {
    QPalette.ColorRole.Window: "window",
    QPalette.ColorRole.WindowText: "text",
    QPalette.ColorRole.Base: "surface",
    QPalette.ColorRole.AlternateBase: "window",
    QPalette.ColorRole.Text: "text",
    QPalette.ColorRole.PlaceholderText: "faint",
    QPalette.ColorRole.Button: "raised",
    QPalette.ColorRole.ButtonText: "text",
    QPalette.ColorRole.Highlight: "accent_fill",
    QPalette.ColorRole.HighlightedText: "on_fill",
    QPalette.ColorRole.Link: "accent",
}


class Theme(QObject):
    """Styles the application, as its palette does. Get it from `theme()`."""

    changed = Signal()

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._application = application
        self._appearance: Appearance = "system"
        self._speakers: dict[str, int] = {}
        for path in resource_path("fonts").glob("*.otf"):
            QFontDatabase.addApplicationFont(str(path))
        application.setStyle("Fusion")
        application.setFont(font())
        application.styleHints().colorSchemeChanged.connect(self._refresh)
        self._apply(self._wanted_scheme())

    def set_appearance(self, appearance: Appearance) -> None:
        self._appearance = appearance
        self._refresh()

    def colour(self, ink: Ink) -> QColor:
        return QColor(self.scheme.colour(ink))

    def speaker_ink(self, name: str) -> int:
        """A speaker's colour, which is the same on every page."""
        return self._speakers.get(name, crc32(name.encode(errors="replace")))

    def speaker_colour(self, name: str | None) -> QColor:
        """Nobody in particular is grey."""
        return self.colour("faint" if name is None else self.speaker_ink(name))

    def assign_speakers(self, names: Iterable[str]) -> None:
        """Give each newcomer the least used colour. Those who stay keep theirs."""
        assigned = {name: self._speakers.get(name) for name in names}
        uses = [list(assigned.values()).count(series) for series in range(len(self.scheme.series))]
        self._speakers = {}
        for name, series in assigned.items():
            if series is None:
                series = uses.index(min(uses))
                uses[series] += 1
            self._speakers[name] = series

    def follow(self, owner: QObject, restyle: Callable[[], object]) -> None:
        """Call `restyle` now, and after each change of theme while `owner` lives."""
        self.changed.connect(_Follower(owner, restyle).restyle)
        restyle()

    def _wanted_scheme(self) -> Scheme:
        if self._appearance == "system":
            return DARK if self._application.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        return DARK if self._appearance == "dark" else LIGHT

    def _refresh(self) -> None:
        if (scheme := self._wanted_scheme()) is not self.scheme:
            # A new style sheet gives each widget back the font that it had when it was first shown.
            widgets = self._application.allWidgets()
            fonts = {
                each: each.font() for each in widgets if each.testAttribute(Qt.WidgetAttribute.WA_SetFont)
            }
            self._apply(scheme)
            for widget, own_font in fonts.items():
                if isValid(widget):
                    widget.setFont(own_font)
            self.changed.emit()

    def _apply(self, scheme: Scheme) -> None:
        self.scheme = scheme
        palette = QPalette(self.colour("raised"), self.colour("window"))
        for role, tone in _PALETTE.items():
            palette.setColor(role, self.colour(tone))
        self._application.setPalette(palette)
        sheet = Template(resource_path("style.qss").read_text(encoding="utf-8"))
        tones = {str(tone): value for tone, value in scheme.tones.items()}
        self._application.setStyleSheet(sheet.substitute(tones, icons=resource_path("icons").as_posix()))


class _Follower(QObject):
    """Ties a callback to its owner's life: Qt disconnects a slot when its object is deleted."""

    def __init__(self, owner: QObject, restyle: Callable[[], object]) -> None:
        super().__init__(owner)
        self._restyle = restyle

    @Slot()
    def restyle(self) -> None:
        self._restyle()


def theme() -> Theme:
    """The application's theme, which is applied when it is first asked for."""
    application = cast(QApplication, QApplication.instance())
    direct = Qt.FindChildOption.FindDirectChildrenOnly
    return application.findChild(Theme, options=direct) or Theme(application)


def pen(ink: Ink | QColor, width: float = 1, *, dashed: bool = False) -> QPen:
    """Its width is in pixels, whatever the scale of what it draws."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    result = QPen(ink if isinstance(ink, QColor) else theme().colour(ink), width, style)
    result.setCosmetic(True)
    return result


def translucent(colour: QColor, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def ink_on(fill: QColor) -> QColor:
    """The text colour that reads best on `fill`."""
    return QColor(text_on((fill.redF(), fill.greenF(), fill.blueF())))


@cache
def font(role: TextRole = "body", *, pixels: int | None = None, figures: bool = False) -> QFont:
    """The font of `role`. With `figures`, digits are equally wide, so a changing number stays still.

    It is shared, so copy it to change it.
    """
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


def icon_pixmap(name: str, ink: Ink, size: int, pixel_ratio: float) -> QPixmap:
    """One of the line icons in `resources/icons`."""
    return _rendered(name, theme().colour(ink).name(), size, pixel_ratio)


def icon(name: str, ink: Ink = "text", size: int = 16) -> QIcon:
    """An icon in the present theme's colours, sharp on each screen."""
    result = QIcon()
    for ratio in {screen.devicePixelRatio() for screen in QGuiApplication.screens()}:
        result.addPixmap(icon_pixmap(name, ink, size, ratio))
        result.addPixmap(icon_pixmap(name, "faint", size, ratio), QIcon.Mode.Disabled)
    return result
