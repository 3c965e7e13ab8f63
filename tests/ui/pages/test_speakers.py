import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit

from spkid_gui.storage.archive import export_speakers
from spkid_gui.storage.library import Library
from spkid_gui.ui.widgets.chart_view import ChartView
from tests.libraries import crowded_library
from tests.ui.driving import (
    PATIENCE,
    choose_from_menu,
    click,
    close,
    dialog_of,
    drop_files,
    settle,
    wait_for_words,
    words,
)


@pytest.fixture
def page(qtbot, enrolled_window):
    page = enrolled_window.show_page("speakers")
    qtbot.waitUntil(lambda: len(page.detail.takes.takes) == 3, timeout=PATIENCE)
    return page


def wait_for_list(qtbot, page, *names):
    def listed():
        assert page.list.titles == list(names)

    qtbot.waitUntil(listed, timeout=PATIENCE)


def answer(qtbot, page, name):
    field = dialog_of(qtbot, page.window()).findChild(QLineEdit)
    field.setText(name)
    QTest.keyClick(field, Qt.Key.Key_Return)


def test_an_empty_page_leads_to_enrol(window):
    click(window.show_page("speakers"), "Enrol a speaker")
    assert window.stack.currentWidget().title.text() == "Enrol"


def test_the_figures_are_the_speakers_own(page, library_folder, demo, screenshot):
    ada, kept = (
        Library(library_folder).speaker(demo.ada),
        (known := page.context.bridge.recognizer).recipe.mixtures(known.voices[demo.ada]).kept,
    )
    assert page.detail.speech.value.text() == f"{ada.speech_seconds:.0f} s"
    assert page.detail.snr.value.text() == f"{ada.snr_db:.0f} dB"
    assert page.detail.mixtures.value.text() == f"{kept.sum():,} of {len(kept):,}"
    screenshot(page.window(), "speakers")


def test_removal_by_keyboard_is_undone_by_keyboard(qtbot, page, demo):
    QTest.keyClick(page.list, Qt.Key.Key_Delete)
    wait_for_list(qtbot, page, demo.bo)
    wait_for_words(qtbot, page.window(), f"Removed {demo.ada}.")
    QTest.keyClick(page.window(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    wait_for_list(qtbot, page, demo.ada, demo.bo)


def test_a_takes_waveform_is_clear_of_its_buttons(page):
    takes = page.detail.takes
    QApplication.processEvents()
    assert takes.findChild(ChartView).geometry().bottom() < takes.play.geometry().top()


def test_a_deleted_take_comes_back(qtbot, page):
    before = list(page.detail.takes.takes)
    click(page, "Delete this take")
    qtbot.waitUntil(lambda: page.detail.takes.takes == before[1:], timeout=PATIENCE)
    click(page.window(), "Undo")
    qtbot.waitUntil(lambda: page.detail.takes.takes == before, timeout=PATIENCE)


def test_a_name_that_looks_like_markup_stays_text(qtbot, page, screenshot):
    name, window = "<b>x</b> & =1+1 ../a", page.window()
    click(page, "Rename")
    answer(qtbot, page, name)
    wait_for_words(qtbot, page, name)
    page.context.enrol(name)
    window.show_page("speakers")
    click(page, "Remove speaker")
    wait_for_words(qtbot, window, f"Removed {name}.")
    showing = [label for label in window.findChildren(QLabel) if name in label.text()]
    assert showing and all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)
    screenshot(window, "speakers-notice")


def test_renaming_to_a_name_in_use_changes_nothing(qtbot, page, demo):
    click(page, "Rename")
    answer(qtbot, page, demo.bo)
    wait_for_words(qtbot, page.window(), "is already enrolled")
    assert page.list.titles == list(demo.names)


def test_a_merge_is_undone_after_a_restart(qtbot, launch, page, demo):
    choose_from_menu(page, "More", "Merge into…")
    answer(qtbot, page, demo.bo)
    wait_for_list(qtbot, page, demo.bo)
    qtbot.waitUntil(lambda: len(page.detail.takes.takes) == 6, timeout=PATIENCE)
    close(qtbot, page.window())
    page = launch().show_page("speakers")
    choose_from_menu(page, "More", f"Undo the merge of {demo.ada}")
    wait_for_list(qtbot, page, demo.ada, demo.bo)


def test_a_picture_is_stored_square_and_without_its_notes(
    qtbot, page, demo, library_folder, tmp_path, monkeypatch
):
    photo = QImage(900, 600, QImage.Format.Format_RGB32)
    photo.fill(Qt.GlobalColor.red)
    photo.setText("Place", "home address")
    photo.save(path := str(tmp_path / "photo.png"))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (path, ""))
    choose_from_menu(page, "More", "Choose a picture…")
    qtbot.waitUntil(lambda: page.context.pictures.of(demo.ada) is not None, timeout=PATIENCE)
    stored = QImage.fromData(Library(library_folder).picture(demo.ada))
    assert stored.width() == stored.height() and not stored.textKeys()
    assert stored.pixelColor(5, 5) == Qt.GlobalColor.red


def test_import_shows_clashes_before_it_changes_anything(
    qtbot, page, demo, tmp_path, monkeypatch, screenshot
):
    path = tmp_path / "ada.spkid"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    choose_from_menu(page, "Export", f"{demo.ada}…")
    wait_for_words(qtbot, page.window(), "Exported 1 speaker")

    for choice in ("Cancel", "Import"):
        drop_files(page, path)
        dialog = dialog_of(qtbot, page.window())
        assert "1 name is already in use" in words(dialog)
        assert page.list.titles == list(demo.names)
        click(dialog, choice)
        settle(qtbot, page.window())
    wait_for_list(qtbot, page, demo.ada, f"{demo.ada} (2)", demo.bo)


def test_a_damaged_export_is_refused(qtbot, page, demo, library_folder, tmp_path):
    export_speakers(Library(library_folder), path := tmp_path / "cut.spkid")
    path.write_bytes(path.read_bytes()[:-100])
    drop_files(page, path)
    wait_for_words(qtbot, page.window(), "cut.spkid")
    assert page.list.titles == list(demo.names)


def test_groups_are_made_and_deleted(qtbot, page, demo):
    choose_from_menu(page, "Groups", "New group…")
    dialog = dialog_of(qtbot, page.window())
    dialog.name.setText("R&D")
    click(dialog, "Save")
    assert "Tick at least one" in words(dialog)
    dialog.members.item(0).setCheckState(Qt.CheckState.Checked)
    click(dialog, "Save")
    wait_for_words(qtbot, page, "In R&D")
    assert page.context.bridge.library.groups == {"R&D": [demo.ada]}
    choose_from_menu(page, "Groups", "Edit R&&D…")
    click(dialog_of(qtbot, page.window()), "Delete group")
    wait_for_words(qtbot, page, "In no group")


def test_a_change_by_another_program_appears(qtbot, page, library_folder, demo):
    Library(library_folder).rename(demo.bo, "Zed")
    wait_for_list(qtbot, page, demo.ada, "Zed")


def test_search_narrows_a_long_list(launch, library_folder):
    crowded_library(library_folder, 120)
    page = launch().show_page("speakers")
    assert len(page.list.titles) == 120
    last = page.list.titles[-1]
    QTest.keyClicks(page.search, last.upper())
    assert page.detail.name.text() == last
    QTest.keyClicks(page.search, "?")
    assert "Nobody by that name" in words(page)
