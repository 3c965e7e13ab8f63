"""Files that the user drops, picks or saves."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSettings, Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QWidget

from spkid_gui.corpus.folders import AUDIO_SUFFIXES
from spkid_gui.storage.text import file_name
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.controls import Button
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.text import Glyph, Label

AUDIO_FILTER = f"Recordings (*{' *'.join(AUDIO_SUFFIXES)});;All files (*)"


def pick_file(parent: QWidget, title: str, name_filter: str = AUDIO_FILTER) -> Path | None:
    return _pick(
        parent, title, lambda start: QFileDialog.getOpenFileName(parent, title, start, name_filter)[0]
    )


def pick_folder(parent: QWidget, title: str) -> Path | None:
    return _pick(parent, title, partial(QFileDialog.getExistingDirectory, parent, title))


def pick_destination(parent: QWidget, title: str, suggestion: str, name_filter: str) -> Path | None:
    def ask(start: str) -> str:
        return QFileDialog.getSaveFileName(parent, title, str(Path(start, suggestion)), name_filter)[0]

    return _pick(parent, title, ask)


def _pick(parent: QWidget, title: str, ask: Callable[[str], str]) -> Path | None:
    """`ask` starts in the folder where a dialog of this title ended last, or else where any did."""
    owner: QObject | None = parent
    while owner and not hasattr(owner, "context"):
        owner = owner.parent()
    preferences: QSettings = getattr(owner, "context").preferences  # noqa: B009 (a page's, or the window's)
    keys = f"folders/{title}", "folders/any"
    remembered = (str(preferences.value(key, "")) for key in keys)
    if not (name := ask(next(filter(os.path.isdir, remembered), ""))):
        return None
    for key in keys:
        preferences.setValue(key, str(Path(name).parent))
    return Path(name)


def accept_drops(target: QWidget, hint: str, on_drop: Callable[[list[Path]], object]) -> None:
    """Let files and folders be dropped anywhere on `target`, which shows `hint` while they hover."""
    DropVeil(target, hint, on_drop)


class DropVeil(Label):
    def __init__(self, target: QWidget, hint: str, on_drop: Callable[[list[Path]], object]) -> None:
        super().__init__(hint, "title", "accent", centred=True)
        self._target, self._on_drop = target, on_drop
        self.setParent(target)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        target.setAcceptDrops(True)
        target.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self.hide()
        if not isinstance(event, QDropEvent):  # entering and moving are kinds of drop event too
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not paths:
            return False
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        dropped = event.type() == QEvent.Type.Drop
        self.setGeometry(self._target.rect())
        self.setVisible(not dropped)
        self.raise_()
        if dropped:
            self._on_drop(paths)
        return True


class FileDrop(QFrame):
    """A dashed box that takes recordings. `chosen` carries a list of paths."""

    chosen = Signal(list)

    def __init__(self, text: str = "Drop recordings here") -> None:
        super().__init__()
        browse = Button("Choose files…", kind="link", on_click=self._browse)
        words = Label(text, tone="muted", wrap=True)
        self.setLayout(row(Glyph("file-audio", size=20), (words, 1), browse, spacing=12, margin=14))
        accept_drops(self, "Drop to add", self.chosen.emit)

    def _browse(self) -> None:
        names: list[str] = []

        def ask(start: str) -> str:
            names.extend(QFileDialog.getOpenFileNames(self, "Choose recordings", start, AUDIO_FILTER)[0])
            return names[0] if names else ""

        if _pick(self, "Choose recordings", ask):
            self.chosen.emit([Path(name) for name in names])


def save_as(
    parent: QWidget, context: Context, stem: str, suffix: str, save: Callable[[Path], object]
) -> None:
    """Ask where, and run `save` off the window's thread. `suffix`, such as "png", is added if missing."""
    kind = suffix.upper()
    chosen = pick_destination(
        parent, f"Export as {kind}", f"{file_name(stem)}.{suffix}", f"{kind} (*.{suffix})"
    )
    if chosen is None:
        return
    path = (
        chosen
        if chosen.suffix.lower() == f".{suffix.lower()}"
        else chosen.with_name(f"{chosen.name}.{suffix}")
    )
    if path != chosen and path.exists():  # the dialog asked only about the name as it was typed
        context.notices.post(
            f"{path.name} exists already. To replace it, choose it by its full name.", "error"
        )
        return
    context.bridge.run(
        lambda *_: save(path), lambda _: context.notices.post(f"Saved {path.name}.", "good"), saves=True
    )
