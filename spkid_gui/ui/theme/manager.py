"""The theme in force, and how widgets keep up with it."""

from collections.abc import Callable, Iterable
from string import Template
from typing import Literal, TypeAlias, cast
from zlib import crc32

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtGui import QColor, QPalette, QPen
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from spkid_gui.charts.palette import DARK, LIGHT, Ink, Scheme, Tone, text_on
from spkid_gui.paths import resource_path
from spkid_gui.ui.theme.typography import font, load_fonts

Appearance: TypeAlias = Literal["system", "light", "dark"]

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
        load_fonts()
        application.setStyle("Fusion")
        application.setFont(font())
        application.styleHints().colorSchemeChanged.connect(self._refresh)
        self._apply(self._wanted_scheme())

    @property
    def dark(self) -> bool:
        return self.scheme is DARK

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
