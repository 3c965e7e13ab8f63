import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QListWidget

from spkid_gui.ui.widgets.dialogs import Dialog, ask_name
from spkid_gui.ui.widgets.files import pick_destination, pick_file
from tests.ui.driving import dialog_of


def press_enter(dialog):
    QTest.keyClick(QApplication.activePopupWidget() or dialog.focusWidget(), Qt.Key.Key_Return)


@pytest.mark.parametrize(
    ("typed", "arrow", "name"), [("Ad", False, "Ad"), ("Ad", True, "Ada"), ("Cy", False, "Cy")]
)
def test_one_enter_confirms_a_name_even_while_completions_are_offered(qtbot, window, typed, arrow, name):
    given = []
    ask_name(window, "Who?", given.append, action="Add", names=["Ada", "Adam"])
    dialog = dialog_of(qtbot, window)
    qtbot.waitUntil(lambda: dialog.focusWidget().hasFocus())
    QTest.keyClicks(dialog.focusWidget(), typed)
    assert bool(QApplication.activePopupWidget()) == (typed == "Ad")
    if arrow:
        QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Down)
    press_enter(dialog)
    assert given == [name] and not QApplication.activePopupWidget()


@pytest.mark.parametrize("content", [lambda: 4, QListWidget])
def test_one_enter_confirms_a_dialog_with_no_field(qtbot, window, content):
    dialog = Dialog(window, "Sure?", content(), action="Yes")
    dialog.open()
    qtbot.waitUntil(dialog.isActiveWindow)
    with qtbot.waitSignal(dialog.accepted, timeout=1000):
        press_enter(dialog)


def test_file_dialogs_start_where_they_last_ended_also_after_a_restart(launch, tmp_path, monkeypatch):
    sounds, plots, starts = tmp_path / "sounds", tmp_path / "plots", []
    for function, folder in ("getOpenFileName", sounds), ("getSaveFileName", plots):
        folder.mkdir()
        answer = str(folder / "chosen"), ""
        monkeypatch.setattr(
            QFileDialog, function, lambda *given, answer=answer: starts.append(given[2]) or answer
        )
    for _ in range(2):
        page = launch().show_page("live")
        pick_file(page.scope, "Open")
        pick_destination(page, "Save", "a.png", "")
    sounds.rmdir()
    pick_file(page, "Open")
    assert starts == ["", str(sounds / "a.png"), str(sounds), str(plots / "a.png"), str(plots)]
