"""Messages that float over the page, with a way to take back what they report."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from spkid_gui.audio.files import AudioFile
from spkid_gui.engine import events
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.controls import Button, IconButton, Menu, attach_menu
from spkid_gui.ui.widgets.panels import Banner, Severity

_SECONDS_SHOWN = 6
_SECONDS_TO_UNDO = 20
_MOST_SHOWN = 3
_WIDEST = 640


class Toast(Banner):
    """One message. An error, or one that offers a choice, stays until it is dismissed."""

    closed = Signal(object)

    def __init__(
        self, text: str, severity: Severity, undo: Callable[[], object] | None, offer: QWidget | None
    ) -> None:
        action = Button("Undo", "undo-2", "link", on_click=self.undo, tooltip="Ctrl+Z") if undo else offer
        dismiss = IconButton("x", "Dismiss", on_click=self.dismiss)
        super().__init__(text, severity, *filter(None, [action, dismiss]))
        self.text, self.can_undo, self._undo = text, undo is not None, undo
        self.only_confirms = severity == "good" and not action
        self.setAccessibleName(text)
        self.natural_width = self.fontMetrics().horizontalAdvance(text) + (200 if action else 110)
        if severity != "error" and not offer:
            seconds = _SECONDS_TO_UNDO if undo else _SECONDS_SHOWN + len(text) // 20
            QTimer.singleShot(1000 * seconds, self, self.dismiss)

    def undo(self) -> None:
        undo = self._undo
        self.dismiss()
        if undo:
            undo()

    def dismiss(self) -> None:
        self._undo = None  # it may hold the only copy of a removed voice
        self.closed.emit(self)


class Notices(QObject):
    """Stacks notices at the foot of `host`."""

    height_changed = Signal(int)
    """With the pixels that they take up, for a page that makes room."""

    def __init__(self, host: QWidget) -> None:
        super().__init__(host)
        self._host = host
        self.shown: list[Toast] = []
        host.installEventFilter(self)

    def follow(self, bridge: Bridge) -> None:
        bridge.on(events.Failed, self, lambda event: self.post(event.message, "error"))
        bridge.on(events.Notice, self, lambda event: self.post(event.message, event.severity))

    def post(
        self,
        text: str,
        severity: Severity = "info",
        *,
        undo: Callable[[], object] | None = None,
        offer: QWidget | None = None,
    ) -> None:
        repeats = [notice for notice in self.shown if notice.text == text and not notice.can_undo]
        first_to_go = sorted(self.shown, key=lambda notice: notice.can_undo)
        outdated = [notice for notice in self.shown if notice.only_confirms and severity == "good"]
        for notice in repeats or outdated or first_to_go[: 1 - _MOST_SHOWN]:
            notice.dismiss()
        notice = Toast(text, severity, undo, offer)
        notice.setParent(self._host)
        notice.closed.connect(self._remove)
        self.shown.append(notice)
        self.arrange()
        notice.show()

    def report_reading(self, file: AudioFile) -> None:
        for warning in file.warnings:
            self.post(warning, "warning")

    def offer_tracks(self, file: AudioFile, read_track: Callable[[int], object]) -> None:
        """If one of the file's sound tracks was chosen, say which, and let the user pick another."""

        def choose(number: int) -> None:
            for notice in [notice for notice in self.shown if notice.text == file.track_note]:
                notice.dismiss()
            read_track(number)

        def fill(menu: Menu) -> None:
            for number, name in enumerate(file.tracks, 1):
                menu.add(name, partial(choose, number))

        if file.track_note:
            attach_menu(button := Button("Choose a track", kind="link"), fill)
            self.post(file.track_note, offer=button)

    def undo_latest(self) -> None:
        if undoable := [notice for notice in self.shown if notice.can_undo]:
            undoable[-1].undo()

    def dismiss_all(self) -> None:
        for notice in list(self.shown):
            notice.dismiss()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.arrange()
        return False

    def _remove(self, notice: Toast) -> None:
        if notice in self.shown:
            self.shown.remove(notice)
            notice.hide()
            notice.deleteLater()
            self.arrange()

    def arrange(self) -> None:
        bottom = self._host.height() - 16
        for notice in reversed(self.shown):
            notice.ensurePolished()
            width = min(notice.natural_width, _WIDEST, self._host.width() - 32)
            height = notice.heightForWidth(width)
            notice.setGeometry((self._host.width() - width) // 2, bottom - height, width, height)
            notice.raise_()
            bottom -= height + 8
        self.height_changed.emit(self._host.height() - 16 - bottom)
