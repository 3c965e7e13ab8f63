"""The main window: the list of pages, the page on show, and what is said above and below it."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from PySide6.QtCore import QByteArray, QSettings, QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QKeySequence, QShortcut
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QFrame, QMainWindow, QStackedWidget, QWidget

from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.paths import resource_path
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.pictures import Pictures
from spkid_gui.ui.preferences import load_appearance, save_settings
from spkid_gui.ui.shell.device_bar import DeviceBar
from spkid_gui.ui.theme import theme
from spkid_gui.ui.widgets.controls import Button
from spkid_gui.ui.widgets.dialogs import Dialog
from spkid_gui.ui.widgets.engine_controls import ClosedSetStrip, ProgressBar
from spkid_gui.ui.widgets.layout import STRETCH, add, boxed, column, row
from spkid_gui.ui.widgets.notices import Notices
from spkid_gui.ui.widgets.text import ElidedLabel, Glyph, Label

SECTIONS = {
    "Identify": {"live": "activity", "conversation": "messages-square"},
    "Voices": {"enrol": "user-plus", "speakers": "users"},
    "Study": {"inspector": "scan-search", "models": "boxes", "lab": "flask-conical"},
    None: {"settings": "settings"},
}
"""Names and icons. A page is the class `<Name>Page` in `pages/<name>.py` or `pages/<name>/page.py`."""


class MainWindow(QMainWindow):
    def __init__(self, bridge: Bridge, preferences: QSettings) -> None:
        theme().set_appearance(load_appearance(preferences))
        super().__init__()
        bridge.setParent(self)
        bridge.on(events.LibraryChanged, self, _assign_colours)
        self._pages: dict[str, Page] = {}
        self._may_close = False
        self.navigation = Navigation(bridge, self.show_page, self._start_demo)
        self.stack = QStackedWidget()
        self.device_bar = DeviceBar(bridge)
        demo_strip = DemoStrip(bridge, self._start_demo, lambda: self._once_saved("Leave", bridge.leave_demo))
        notices = Notices(self.stack)
        self.context = Context(
            bridge, notices, preferences, Pictures(bridge), self.show_page, self._start_demo
        )

        shown = column(demo_strip, ClosedSetStrip(self, bridge), (self.stack, 1), spacing=0)
        pages = row(self.navigation, (shown, 1), spacing=0)
        self.setCentralWidget(boxed(column((pages, 1), self.device_bar, spacing=0)))
        self.setWindowTitle("spkid")
        self.setWindowIcon(QIcon(str(resource_path("icon.svg"))))
        self.setMinimumSize(1080, 620)
        self.resize(1280, 720)
        if isinstance(geometry := preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        self._remembering = QTimer(self, singleShot=True, interval=1000)  # not at each step of a drag
        self._remembering.timeout.connect(self._remember)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(notices.undo_latest)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(self.close)
        notices.follow(bridge)
        bridge.on(events.Configured, self, lambda _: self._remembering.start())
        bridge.on(events.LibrarySwitched, self, lambda _: notices.dismiss_all())

    def show_page(self, name: str) -> Page:
        """A page is imported and built when it is first shown, so that the window opens quickly."""
        if name not in self._pages:
            home = import_module(f"spkid_gui.ui.pages.{name}")
            module = import_module(".page", home.__name__) if hasattr(home, "__path__") else home
            self._pages[name] = getattr(module, f"{name.title()}Page")(self.context)
            self.stack.addWidget(self._pages[name])
        page = self._pages[name]
        self.navigation.mark(name)
        self.stack.setCurrentWidget(page)
        self.context.notices.arrange()
        page.take_focus()
        return page

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._unsaved() and not self._may_close:
            event.ignore()
            self._once_saved("Close", self._close_now)
            return
        self.context.preferences.setValue("geometry", self.saveGeometry())
        self._remembering.stop()
        for page in self._pages.values():
            page.close()
        self._remember()
        self.context.notices.dismiss_all()
        self.context.bridge.close()

    def _remember(self) -> None:
        save_settings(
            self.context.preferences, self.context.bridge.settings, self.context.bridge.default_recipe
        )

    def _close_now(self) -> None:
        self._may_close = True
        self.close()

    def _start_demo(self) -> None:
        def start() -> None:
            self.show_page("live")
            self.context.bridge.start_demo()

        self._once_saved("Start the demo", start)

    def _unsaved(self) -> str:
        if self.context.bridge.saving:
            return "Still saving. This can take a minute if another program is changing the library."
        return " ".join(filter(None, (page.unsaved for page in self._pages.values())))

    def _once_saved(self, action: str, proceed: Callable[[], object]) -> None:
        """A take in hand is ended first, so that its page stores it in the library that it began in."""
        if not self._unsaved():
            proceed()
            return
        self.context.bridge.send(Core.stop_recording)
        dialog = UnsavedDialog(self, self.context.bridge, self._unsaved, action)
        dialog.accepted.connect(proceed)
        dialog.open()


class UnsavedDialog(Dialog):
    """Accepts itself once nothing is left `unsaved`. If saving fails, it makes way for the message."""

    def __init__(self, parent: QWidget, bridge: Bridge, unsaved: Callable[[], str], action: str) -> None:
        self._unsaved, self._text = unsaved, Label(unsaved(), wrap=True)
        super().__init__(parent, "Not saved yet", self._text, action=f"{action} anyway", kind="danger")
        self.cancel.setDefault(True)
        self.cancel.setFocus()
        bridge.ticked.connect(self._refresh)
        bridge.on(events.Notice, self, lambda notice: self.reject() if notice.severity == "error" else None)

    def _refresh(self) -> None:
        if text := self._unsaved():
            self._text.setText(text)
        elif self.isVisible():
            self.accept()


class DemoStrip(QFrame):
    """Says, above every page, that the demo's library is in use."""

    def __init__(
        self, bridge: Bridge, on_replay: Callable[[], object], on_leave: Callable[[], object]
    ) -> None:
        super().__init__()
        text = "Demo with synthetic voices: two enrolled, and a stranger. Nothing enrolled here is kept."
        replay = Button("Play again", kind="link", on_click=on_replay)
        leave = Button("Leave demo", kind="link", on_click=on_leave)
        self.setLayout(row(20, Glyph("sparkles", "accent"), (ElidedLabel(text), 1), replay, leave, 12))
        self.hide()
        bridge.on(events.LibrarySwitched, self, lambda _: self.setVisible(bridge.in_demo))


def _assign_colours(event: events.LibraryChanged) -> None:
    """In the order of enrolment, so that a newcomer changes nobody's colour at the next start."""
    speakers = sorted(event.contents.speakers, key=lambda speaker: speaker.id)
    theme().assign_speakers([*(speaker.name for speaker in speakers), *event.contents.guests])


class Navigation(QFrame):
    """The list of pages, with the demo and the progress of the models beneath."""

    def __init__(
        self, bridge: Bridge, on_page: Callable[[str], object], on_demo: Callable[[], object]
    ) -> None:
        super().__init__()
        self.setFixedWidth(180)
        self.buttons: dict[str, Button] = {}
        self.demo = Button("Demo", "sparkles", "quiet", on_click=on_demo)
        activity = ElidedLabel("Learning voices", "caption", "muted")
        self._progress = ProgressBar()
        self.building = boxed(column(activity, self._progress, spacing=4, margin=10))
        self.building.hide()

        logo = QSvgWidget(str(resource_path("icon.svg")))
        logo.setFixedSize(28, 28)
        layout = column(4, row(6, logo, (Label("spkid", "title"), 1), spacing=9), spacing=2, margin=12)
        for section, pages in SECTIONS.items():
            if section:
                add(layout, 16, row(11, Label(section, "overline", "muted")), 4)
            else:
                add(layout, STRETCH, self.building, self.demo)
            for name, icon in pages.items():
                keys = f"Ctrl+{len(self.buttons) + 1}"
                button = Button(name.title(), icon, "quiet", on_click=partial(on_page, name), tooltip=keys)
                button.setCheckable(True)
                QShortcut(QKeySequence(keys), self).activated.connect(button.click)
                self.buttons[name] = button
                add(layout, button)
        self.setLayout(layout)

        bridge.on(events.ModelsProgress, self, self._on_building)
        bridge.on(events.ModelsReady, self, lambda _: self.building.hide())
        bridge.on(events.Failed, self, lambda _: self.building.hide())

    def mark(self, current: str) -> None:
        for name, button in self.buttons.items():
            button.setChecked(name == current)

    def _on_building(self, event: events.ModelsProgress) -> None:
        self._progress.set_fraction(event.fraction)
        self.building.show()
