"""What every page has: a title, a row of tools, and a body."""

from collections.abc import Callable

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from spkid_gui.ui.context import Context
from spkid_gui.ui.widgets.layout import column, row
from spkid_gui.ui.widgets.text import ElidedLabel, Label


class Keyed(QWidget):
    """A widget with keyboard shortcuts of its own."""

    def __init__(self) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.ClickFocus)
        self._keys: dict[QKeySequence, Callable[[], object]] = {}

    def bind(self, keys: str, action: Callable[[], object]) -> None:
        """Act on `keys`, unless the focused control uses them itself, as a button does Space."""
        self._keys[QKeySequence(keys)] = action

    def keyPressEvent(self, event: QKeyEvent) -> None:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier  # macOS sets it on the arrows too
        key = Qt.Key.Key_Return if event.key() == Qt.Key.Key_Enter else Qt.Key(event.key())
        if action := self._keys.get(QKeySequence(QKeyCombination(modifiers, key))):
            action()
        else:
            event.ignore()


class Page(Keyed):
    """Fill `tools` (the right of the title) and `body`."""

    def __init__(self, context: Context, title: str, subtitle: str = "") -> None:
        super().__init__()
        self.context = context
        self.title = Label(title, "title")
        self.subtitle = ElidedLabel(subtitle, tone="muted")
        self.tools = row()
        self.body = column()
        self.title.setMinimumHeight(34)
        layout = column(row(self.title, (self.subtitle, 1), self.tools, spacing=14), (self.body, 1))
        layout.setContentsMargins(20, 14, 20, 16)
        self.setLayout(layout)

    @property
    def unsaved(self) -> str:
        """A sentence on what the page holds that closing, or changing the library, would lose."""
        return ""

    def take_focus(self) -> None:
        """Called each time the page is chosen."""
        self.setFocus()
