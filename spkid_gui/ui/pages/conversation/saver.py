"""Saves conversations as they are edited, off the window's thread."""

from PySide6.QtCore import QObject, Signal

from spkid_gui.ui.bridge import Bridge
from spkid_gui.workspace.conversation.document import Document


class Saver(QObject):
    """It holds on to each document until that is saved, also after the page has closed it."""

    settled = Signal()

    def __init__(self, parent: QObject, bridge: Bridge) -> None:
        super().__init__(parent)
        self._bridge, self._running = bridge, False
        self.waiting: list[Document] = []
        self.failure = ""

    def save(self, document: Document | None = None) -> None:
        """Edits that are made while one is being saved are saved together afterwards."""
        self.waiting = [one for one in dict.fromkeys([document, *self.waiting]) if one and one.unsaved]
        if self.waiting and not self._running:
            self._running, first = True, self.waiting[0]
            self._bridge.run(
                lambda *_: first.save(),
                self._on_saved,
                on_failed=self._on_failed,
                on_end=self._on_end,
                saves=True,
            )
        elif not self.waiting:
            self.failure = ""
            self.settled.emit()

    def forget(self) -> None:
        self.waiting, self.failure = [], ""

    def _on_end(self) -> None:
        self._running = False

    def _on_saved(self, _: None) -> None:
        self.save()

    def _on_failed(self, message: str) -> None:
        self.failure = message
        self.settled.emit()
