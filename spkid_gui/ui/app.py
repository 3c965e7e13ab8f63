"""Starting the window."""

import os
import signal
import sys
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication

from spkid_gui.errors import SpkidError, explain
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.preferences import load_settings
from spkid_gui.ui.shell.main_window import MainWindow

_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def make_application() -> QApplication:
    if sys.platform == "linux" and not any(map(os.environ.get, _SCREEN_VARIABLES)):  # Qt would abort
        raise SpkidError(
            "There is no screen to open the window on. `spkid --help` lists the commands that need none."
        )
    # Drawing hands the interpreter's lock back and forth hundreds of times a frame. At the usual 5 ms
    # a hand-over, a busy worker thread would make the window stutter.
    sys.setswitchinterval(0.0005)
    application = QApplication(["spkid"])
    application.setDesktopFileName("spkid")
    return application


def open_window(
    library: Path | None, preferences: QSettings, *, demo: bool = False, recipe: str | None = None
) -> MainWindow:
    """The window on a running engine, with no page shown yet. Closing it stops the engine."""
    settings = load_settings(preferences)
    if recipe:
        same = recipe == preferences.value("engine/recipe")
        settings = replace(settings, recipe=recipe, weighting=settings.weighting if same else None)
    bridge = Bridge(library, settings)
    window = MainWindow(bridge, preferences)
    if demo:
        bridge.start_demo()  # before the start, so that the user's library is never opened
    bridge.start()
    return window


def run(library: Path | None = None, demo: bool = False, recipe: str | None = None) -> int:
    application = make_application()
    for request_to_stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request_to_stop, lambda *_: QTimer.singleShot(0, application.closeAllWindows))
    preferences = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "spkid", "window")
    window = open_window(library, preferences, demo=demo, recipe=recipe)
    window.show_page("live")
    sys.excepthook = lambda kind, error, trace: window.context.notices.post(explain(error), "error")
    window.show()
    return application.exec()
