"""The main window."""

from importlib import import_module

from PySide6.QtCore import QByteArray, QSettings, QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from spkid_gui.engine import events
from spkid_gui.paths import resource_path
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.context import Context
from spkid_gui.ui.pages.base import Page
from spkid_gui.ui.pictures import Pictures
from spkid_gui.ui.preferences import load_appearance, save_settings
from spkid_gui.ui.shell.demo_strip import DemoStrip
from spkid_gui.ui.shell.device_bar import DeviceBar
from spkid_gui.ui.shell.navigation import Navigation
from spkid_gui.ui.theme import theme
from spkid_gui.ui.widgets.layout import boxed, column, row
from spkid_gui.ui.widgets.notices import Notices

_OVERFLOW = "Some sound was lost because the computer fell behind. Closing other programs may help."


class MainWindow(QMainWindow):
    def __init__(self, bridge: Bridge, preferences: QSettings) -> None:
        theme().set_appearance(load_appearance(preferences))
        super().__init__()
        bridge.setParent(self)
        bridge.on(events.LibraryChanged, self, _assign_colours)
        self._pages: dict[str, Page] = {}
        self.navigation = Navigation(bridge)
        self.stack = QStackedWidget()
        self.device_bar = DeviceBar(bridge)
        demo_strip = DemoStrip(bridge, on_replay=lambda: self.show_page("live"))
        notices = Notices(self.stack)
        self.context = Context(bridge, notices, preferences, Pictures(bridge), self.show_page)

        pages = row(self.navigation, (column(demo_strip, (self.stack, 1), spacing=0), 1), spacing=0)
        self.setCentralWidget(boxed(column((pages, 1), self.device_bar, spacing=0)))
        self.setWindowTitle("spkid")
        self.setWindowIcon(QIcon(str(resource_path("icon.svg"))))
        self.setMinimumSize(1080, 620)
        self.resize(1280, 720)
        if isinstance(geometry := preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        self._saving = QTimer(self, singleShot=True, interval=1000)  # not at each step of a drag
        self._saving.timeout.connect(lambda: save_settings(preferences, bridge.settings))
        self.navigation.chosen.connect(self.show_page)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(notices.undo_latest)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(self.close)
        bridge.failed.connect(lambda message: notices.post(message, "error"))
        bridge.on(events.Failed, self, lambda event: notices.post(event.message, "error"))
        bridge.on(events.Notice, self, lambda event: notices.post(event.message, "warning"))
        bridge.on(events.Overflowed, self, lambda _: notices.post(_OVERFLOW, "warning"))
        bridge.on(events.Configured, self, lambda _: self._saving.start())
        bridge.library_switched.connect(notices.dismiss_all)

    def show_page(self, name: str) -> Page:
        """A page is imported and built when it is first shown, so that the window opens quickly."""
        if name not in self._pages:
            page_class = getattr(import_module(f"spkid_gui.ui.pages.{name}"), f"{name.title()}Page")
            self._pages[name] = page_class(self.context)
            self.stack.addWidget(self._pages[name])
        page = self._pages[name]
        self.navigation.mark(name)
        self.stack.setCurrentWidget(page)
        self.context.notices.arrange()
        page.take_focus()
        return page

    def closeEvent(self, event: QCloseEvent) -> None:
        self.context.preferences.setValue("geometry", self.saveGeometry())
        self._saving.stop()
        for page in self._pages.values():
            page.close()
        save_settings(self.context.preferences, self.context.bridge.settings)
        self.context.notices.dismiss_all()
        self.context.bridge.close()


def _assign_colours(library: events.LibraryChanged) -> None:
    """In the order of enrolment, so that a newcomer changes nobody's colour at the next start."""
    speakers = sorted(library.speakers, key=lambda speaker: speaker.id)
    theme().assign_speakers([*(speaker.name for speaker in speakers), *library.guests])
