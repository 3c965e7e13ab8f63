import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox

from spkid_gui.storage.library import Library
from spkid_gui.storage.text import MAX_NAME_LENGTH
from spkid_gui.ui.shell.device_bar import FLOOR_DB
from spkid_gui.ui.shell.main_window import SECTIONS
from tests.ui.driving import PATIENCE, choose, click, settle, wait_for_words, words

PAGES = [name for pages in SECTIONS.values() for name in pages]


def test_every_page_has_a_shortcut_fits_and_leaves_the_microphone_shut(qtbot, enrolled_window):
    window = enrolled_window
    qtbot.waitUntil(window.isActiveWindow)
    for number, name in enumerate(PAGES, start=1):
        QTest.keyClick(window, str(number), Qt.KeyboardModifier.ControlModifier)
        page = window.stack.currentWidget()
        assert page.title.text().lower() == name
        settle(qtbot, window)
        assert page.minimumSizeHint().width() <= window.stack.width(), name
        assert page.minimumSizeHint().height() <= window.stack.height(), name
        assert not window.context.bridge.status.microphone_open


def test_the_longest_name_fits_the_smallest_window(qtbot, enrolled_window, demo, screenshot):
    window, name = enrolled_window, "W" * MAX_NAME_LENGTH
    window.resize(window.minimumSize())
    window.context.bridge.run(lambda workspace, _: workspace.library.rename(demo.ada, name))
    settle(qtbot, window)
    window.context.enrol(name)
    window.show_page("speakers").search.setText("w")
    live = window.show_page("live")
    live.play_file(demo.takes(demo.ada)[0])
    wait_for_words(qtbot, live, name)
    for name in ("live", "enrol", "speakers"):
        page = window.show_page(name)
        screenshot(window, f"long-name-{name}")
        assert page.minimumSizeHint().width() <= window.stack.width(), name


@pytest.mark.parametrize("name", ["live", "enrol", "speakers", "settings"])
def test_tab_reaches_every_control_and_each_has_a_name(qtbot, enrolled_window, name):
    window = enrolled_window
    page = window.show_page(name)
    settle(qtbot, window)
    reached = set()
    for _ in range(80):
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        reached.add(window.focusWidget())
    for control in [*page.findChildren(QAbstractButton), *page.findChildren(QComboBox)]:
        alternative = isinstance(control, QAbstractButton) and control.group()  # reached by the arrow keys
        if control.isVisible() and control.isEnabled() and not alternative:
            assert control.accessibleName()
            assert control in reached, control.accessibleName()


def test_the_meter_moves_only_while_the_microphone_is_on(qtbot, virtual_microphone, window, demo):
    meter = window.device_bar.meter
    virtual_microphone.play(demo.conversation)
    assert meter.peak_db == FLOOR_DB
    click(window, "Test")
    qtbot.waitUntil(lambda: meter.peak_db > -30, timeout=PATIENCE)
    assert "Microphone on" in words(window)
    click(window, "Test")
    wait_for_words(qtbot, window, "Microphone off")
    assert meter.peak_db == FLOOR_DB


def test_a_microphone_that_gives_only_zeros_is_named(qtbot, virtual_microphone, window):
    click(window, "Test")
    wait_for_words(qtbot, window, "gives only zeros")


def test_lost_sound_is_shown(qtbot, virtual_microphone, window, monkeypatch):
    monkeypatch.setattr("spkid_gui.audio.microphone.QUEUE_SECONDS", 0)
    click(window.show_page("live"), "Listen")
    wait_for_words(qtbot, window, "Some sound was lost")


def test_a_device_is_found_without_a_restart_and_remembered(qtbot, no_devices, launch, request):
    window = launch()
    wait_for_words(qtbot, window, "No microphone was found")
    request.getfixturevalue("own_sound_server")
    click(window, "Look for devices again")
    choice = window.device_bar.input
    qtbot.waitUntil(lambda: choice.count() > 1, timeout=PATIENCE)
    assert "No microphone was found" not in words(window)
    choose(choice, label := choice.itemText(1))
    window.close()
    assert launch().device_bar.input.value == label


def test_without_portaudio_it_says_how_to_install_it(qtbot, launch, monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    wait_for_words(qtbot, launch(), "libportaudio2")


def test_a_damaged_library_is_explained_and_the_demo_still_runs(qtbot, launch, library_folder, demo):
    path = Library(library_folder).database.path
    path.write_bytes(b"not a database" * 100)
    window = launch(wait=False)
    wait_for_words(qtbot, window, "damaged")
    click(window, "Demo")
    wait_for_words(qtbot, window, "Getting ready")
    wait_for_words(qtbot, window, demo.ada)
    assert "Getting ready" not in words(window)
    assert path.read_bytes() == b"not a database" * 100
