import shutil

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from spkid_gui.charts.palette import DARK
from spkid_gui.paths import resource_path
from spkid_gui.recognition.decision import describe_caution
from spkid_gui.ui.theme import theme
from tests.ui.driving import PATIENCE, choose, click, wait_for_words


def test_choices_apply_at_once_and_are_remembered(qtbot, launch, preferences):
    first = launch()
    page = first.show_page("settings")
    click(page, "Dark")
    QTest.keyClick(page.caution, Qt.Key.Key_End)
    assert theme().scheme is DARK and page.trade.text() == describe_caution(1)
    choose(page.recipe, "rpca-gmm")
    wait_for_words(qtbot, page, "Lee and Lee")
    first.close()
    theme().set_appearance("light")

    second = launch()
    assert theme().scheme is DARK
    assert second.context.bridge.settings.caution == 1
    assert second.context.bridge.recognizer.recipe.name == "rpca-gmm"


def test_a_background_folder_is_used_only_if_it_holds_a_model(qtbot, window, tmp_path, monkeypatch):
    page, bridge, folder = window.show_page("settings"), window.context.bridge, tmp_path / "own"
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    click(page, "Choose a folder…")
    wait_for_words(qtbot, window, "has no background model")
    qtbot.waitUntil(lambda: bridge.settings.background is None, timeout=PATIENCE)
    window.context.notices.dismiss_all()

    shutil.copytree(resource_path("background"), folder)
    click(page, "Choose a folder…")
    wait_for_words(qtbot, page, str(folder))
    click(page, "Use the bundled one")
    wait_for_words(qtbot, page, "The bundled one")
