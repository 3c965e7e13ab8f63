"""Small dialogs. They never block: the meters go on behind them."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QDialog, QLineEdit, QStyledItemDelegate, QWidget

from spkid_gui.errors import SpkidError
from spkid_gui.storage.text import clean_name
from spkid_gui.ui.widgets.controls import Button, ButtonKind
from spkid_gui.ui.widgets.layout import STRETCH, Part, column, row
from spkid_gui.ui.widgets.panels import Banner
from spkid_gui.ui.widgets.text import Label


class Dialog(QDialog):
    """A title, some content, and Cancel beside one action. Show it with `open`; it deletes itself."""

    def __init__(
        self, parent: QWidget, title: str, *parts: Part, action: str, kind: ButtonKind = "primary"
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.action = Button(action, kind=kind, on_click=self._try_to_act)
        self.cancel = Button("Cancel", on_click=self.reject)
        self.buttons = row(STRETCH, self.cancel, self.action)
        self.check: Callable[[], object] = lambda: None
        self._problem = Banner()
        heading = Label(title, "heading", wrap=True)
        self.setLayout(column(heading, *parts, self._problem, 4, self.buttons, margin=22))
        self.action.setDefault(True)
        self.action.setFocus()  # else the first button has it, and Enter cancels

    def act(self) -> None:
        """If this raises a `SpkidError`, the dialog shows it and stays open."""
        self.check()
        self.accept()

    def _try_to_act(self) -> None:
        self._problem.hide()
        try:
            self.act()
        except SpkidError as error:
            self._problem.say(str(error), "error")
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))


class NameField(QLineEdit):
    """A line of text that completes to names already in use."""

    def __init__(self, placeholder: str, names: Iterable[str] = ()) -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self.setAccessibleName(placeholder)
        self.setAcceptDrops(False)
        self._names = QStringListModel(list(names), self)
        completer = QCompleter(self._names, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(completer)
        if popup := completer.popup():
            popup.setObjectName("completions")
            popup.setItemDelegate(QStyledItemDelegate(popup))

    @property
    def name(self) -> str:
        return self.text().strip()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An open list of completions keeps Enter from reaching the dialog, so it is acted on here."""
        dialog, completer = self.window(), self.completer()
        if isinstance(dialog, Dialog) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if completer and (popup := completer.popup()):
                popup.hide()
            dialog.action.click()
        else:
            super().keyPressEvent(event)

    def set_names(self, names: Iterable[str]) -> None:
        self._names.setStringList(list(names))


def ask_name(
    parent: QWidget,
    title: str,
    on_name: Callable[[str], object],
    *,
    action: str,
    text: str = "",
    initial: str = "",
    names: Sequence[str] = (),
) -> None:
    """Ask for a name, which completes to `names`. `text` says what will be done with it."""
    field = NameField("Name", names)
    explanation = [Label(text, tone="muted", wrap=True)] if text else []
    dialog = Dialog(parent, title, *explanation, field, action=action)
    dialog.check = lambda: clean_name(field.name, names)
    dialog.action.setEnabled(False)
    field.textChanged.connect(lambda: dialog.action.setEnabled(bool(field.name)))
    field.setText(initial)
    field.selectAll()
    dialog.accepted.connect(lambda: on_name(clean_name(field.name, names)))
    dialog.open()
    field.setFocus()
