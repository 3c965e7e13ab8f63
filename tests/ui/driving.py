"""Doing to the window what a user does."""

import os
import shutil
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

from spkid_gui.charts.chart import Limits
from spkid_gui.recipes.registry import RECIPES, definition
from tests.virtual_microphone import sound_server

PATIENCE = 60_000
"""Milliseconds to wait for the engine: long, since nothing here is a test of speed."""


@contextmanager
def private_microphone():
    """For scripts: make a virtual microphone the only device of this process and its children."""
    with tempfile.TemporaryDirectory() as folder, sound_server() as (_, address):
        alsa = shutil.copy(Path(__file__).parents[1] / "alsa.conf", folder)  # to a path with no space
        os.environ.update(PULSE_SERVER=address, ALSA_CONFIG_PATH=alsa)
        yield


def wait(seconds):
    """For scripts, which have no `qtbot`."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE / 1000
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        wait(0.02)


def settle(qtbot, window, speakers=None):
    """Wait until the jobs are over and everybody has a model, and, if given, for that many speakers."""
    bridge = window.context.bridge

    def settled():
        modelled = bridge.recognizer is not None and set(bridge.recognizer.speakers) == set(bridge.names)
        return not bridge.busy and modelled and speakers in (None, len(bridge.names))

    qtbot.waitUntil(settled, timeout=PATIENCE)


def close(qtbot, window):
    """Closing waits for whatever is being saved."""
    window.close()
    qtbot.waitUntil(window.isHidden, timeout=PATIENCE)


def button(parent, name):
    """The visible button that says `name`."""
    found = [
        each
        for each in parent.findChildren(QAbstractButton)
        if each.isVisible() and name in (each.accessibleName(), each.text())
    ]
    assert found, f"no button says {name!r}"
    return found[0]


def click(parent, name):
    QApplication.processEvents()
    target = button(parent, name)
    assert target.isEnabled(), f"{name!r} is disabled"
    QTest.mouseClick(target, Qt.MouseButton.LeftButton)


def choose_from_menu(parent, name, item):
    menu = button(parent, name).menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == item).trigger()


def choose(choice, text):
    """Pick from a drop-down list. A recipe may be given by its name on the command line."""
    index = choice.findText(definition(text).title if text in RECIPES else text)
    assert index >= 0, f"{text!r} is not offered"
    choice.setCurrentIndex(index)
    choice.activated.emit(index)


def dialog_of(qtbot, window):
    def shown():
        return [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]

    qtbot.waitUntil(lambda: bool(shown()), timeout=PATIENCE)
    return shown()[-1]


def drop_files(target, *paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = (Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(target, QDragEnterEvent(QPointF(5, 5).toPoint(), *how))
    QApplication.sendEvent(target, QDropEvent(QPointF(5, 5), *how))


def pixel(plot, x, y):
    """Where a point of a chart is in its view."""
    return plot.mapFromScene(plot.view.mapViewToScene(QPointF(x, y)))


def limits_in(plot):
    return next((mark.lower, mark.upper) for mark in plot.chart.marks if isinstance(mark, Limits))


def turn_wheel(widget, notches, modifier=Qt.KeyboardModifier.NoModifier, at=None):
    """Through the window, so that the event travels from widget to parent as a real one does."""
    window, angle = widget.window(), QPoint(0, 120 * notches)
    place = widget.mapTo(window, at or widget.rect().center())
    QTest.wheelEvent(window.windowHandle(), QPointF(place), angle, QPoint(), modifier)


def words(widget):
    """Everything that the visible labels say."""
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def wait_for_words(qtbot, widget, text):
    def said():
        assert text in words(widget)

    qtbot.waitUntil(said, timeout=PATIENCE)
