"""The real window on the real engine.

Set SPKID_SCREENSHOTS to a folder to keep what the `screenshot` fixture takes.
"""

import os
import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from spkid_gui.ui.app import open_window
from spkid_gui.ui.theme import theme
from tests.libraries import enrolled_library
from tests.ui.driving import PATIENCE

os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")


@pytest.fixture(autouse=True)
def _themed(qapp):
    theme().set_appearance("light")


@pytest.fixture
def library_folder(tmp_path):
    return tmp_path / "library"


@pytest.fixture
def preferences(tmp_path):
    return QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat)


@pytest.fixture
def launch(qtbot, library_folder, preferences):
    """Opens windows at 1280x720, and fails the test if one leaves a widget or a thread behind."""
    threads, widgets = set(threading.enumerate()), set(QApplication.allWidgets())
    windows = []

    def launch_window(*, wait=True):
        window = open_window(library_folder, preferences)
        windows.append(window)
        window.resize(1280, 720)
        with qtbot.waitExposed(window):
            window.show()
        window.activateWindow()
        if wait:
            qtbot.waitUntil(lambda: window.context.bridge.recognizer is not None, timeout=PATIENCE)
        return window

    yield launch_window
    for window in windows:
        window.context.bridge.close()  # first, or unsaved work would keep the window open
        window.close()
        window.deleteLater()
    for _ in range(2):  # a deletion may ask for others
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [widget for widget in QApplication.allWidgets() if widget not in widgets]
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= threads, timeout=PATIENCE)


@pytest.fixture
def window(launch):
    """The window on an empty library. `window.show_page(name)` returns the page."""
    return launch()


@pytest.fixture
def enrolled_window(launch, library_folder):
    """The window with the two synthetic demo voices enrolled."""
    enrolled_library(library_folder)
    return launch()


@pytest.fixture
def screenshot(qtbot, tmp_path):
    """`screenshot(widget, name)` draws the widget in both themes, as name-light.png and name-dark.png.

    It fails if a picture is blank, or does not follow the theme.
    """
    folder = Path(os.environ.get("SPKID_SCREENSHOTS", tmp_path))
    folder.mkdir(parents=True, exist_ok=True)

    def take(widget, name):
        lightness = {}
        for appearance in ("dark", "light"):
            theme().set_appearance(appearance)
            qtbot.wait(50)
            picture = widget.grab().toImage()
            picture.save(str(folder / f"{name}-{appearance}.png"))
            grey = picture.convertToFormat(QImage.Format.Format_Grayscale8)
            pixels = np.frombuffer(grey.constBits(), np.uint8)
            assert len(np.unique(pixels)) > 50, f"{name} is blank"
            lightness[appearance] = np.median(pixels)
        assert lightness["dark"] < 128 < lightness["light"], f"{name} does not follow the theme"

    return take
