"""The pieces that pages are laid out from."""

from typing import Literal, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QWidget

from spkid_gui.ui.theme import Tone
from spkid_gui.ui.widgets.layout import STRETCH, Part, add, boxed, column, row
from spkid_gui.ui.widgets.text import ElidedLabel, Glyph, Label

Severity: TypeAlias = Literal["info", "good", "warning", "error"]

_SEVERITY_ICONS: dict[Severity, tuple[str, Tone]] = {
    "info": ("info", "accent"),
    "good": ("circle-check", "good"),
    "warning": ("triangle-alert", "warning"),
    "error": ("triangle-alert", "danger"),
}


class Card(QFrame):
    """A rounded panel. With a `title`, `tools` is the right-hand end of its heading."""

    def __init__(self, *parts: Part, title: str = "", margin: int = 16, spacing: int = 10) -> None:
        super().__init__()
        self.body = column(spacing=spacing, margin=margin)
        self.setLayout(self.body)
        if title:
            self.title = ElidedLabel(title, "overline", "muted")
            self.tools = row(spacing=4)
            add(self.body, row((self.title, 1), self.tools))
        add(self.body, *parts)


class Divider(QFrame):
    """A line across a column. The style sheet draws it."""


class Figure(QWidget):
    """A number with its name beneath."""

    def __init__(self, name: str, value: str = "") -> None:
        super().__init__()
        self.value = Label(value, "title")
        self.name = Label(name, "caption", "muted")
        self.setLayout(column(self.value, self.name, spacing=0))


class Banner(QFrame):
    """A remark that stays in place. It is hidden while it has nothing to say."""

    def __init__(
        self, text: str = "", severity: Severity = "info", *actions: QWidget, margin: int = 10
    ) -> None:
        super().__init__()
        self._glyph = Glyph(*_SEVERITY_ICONS[severity])
        self.label = Label(text, wrap=True)
        self.setLayout(row(self._glyph, (self.label, 1), *actions, spacing=10, margin=margin))
        if not text:
            self.hide()

    def say(self, text: str, severity: Severity = "info") -> None:
        self._glyph.set_icon(*_SEVERITY_ICONS[severity])
        self.label.setText(text)
        self.setVisible(bool(text))


class EmptyState(QWidget):
    """What an empty page is for, and the buttons that fill it."""

    def __init__(self, icon: str, title: str, text: str, *actions: QWidget) -> None:
        super().__init__()
        self.title = Label(title, "title", centred=True)
        self.text = Label(text, tone="muted", wrap=True, centred=True)
        self.text.setMaximumWidth(440)
        medallion = QFrame()
        medallion.setLayout(row(Glyph(icon, "accent", 28), margin=18))
        above, words, below = (
            row(STRETCH, *parts, STRETCH) for parts in ([medallion], [(self.text, 100)], actions)
        )
        self.setLayout(column(STRETCH, above, 6, self.title, words, 8, below, STRETCH, spacing=8, margin=16))


def scrolling(layout: QLayout) -> QScrollArea:
    """`layout`, scrolled vertically when it does not fit."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(boxed(layout))
    return area
