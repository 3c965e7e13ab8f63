from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests.libraries import crowded_library
from tests.ui.driving import choose, choose_from_menu, settle, wait_for_words, words


def shown(qtbot, window):
    page = window.show_page("models")
    wait_for_words(qtbot, page, "of the variance")
    settle(qtbot, window)
    return page


def test_with_nobody_enrolled_it_shows_the_recipe_and_what_to_do(qtbot, window, screenshot):
    page = shown(qtbot, window)
    pca = window.context.bridge.recognizer.recipe.pca
    assert f"k = {pca.dimensions} of {len(pca.eigenvalues)}" in words(page)
    assert len(page.projection.eigenvalues.kept.opts["height"]) == pca.dimensions
    assert "Nobody is enrolled yet" in words(page)
    screenshot(window, "models-empty")

    page.projection.outliers.setValue(0)
    assert page.projection.classical.text() == "turned 0.0°, area +0%"
    page.projection.outliers.setValue(5)
    assert len(page.projection.axes.outliers.data) == round(0.05 * len(page.projection.comparison.points))


def test_a_speaker_is_chosen_from_the_list_the_matrix_or_the_map(qtbot, enrolled_window, demo, screenshot):
    voices = shown(qtbot, enrolled_window).voices
    screenshot(enrolled_window, "models")
    QTest.mouseClick(
        voices.matrix, Qt.MouseButton.LeftButton, pos=voices.matrix.cell(1, 0).center().toPoint()
    )
    assert voices.speaker.value == demo.bo and f"Closest is {demo.ada}" in words(voices)
    assert (
        len(voices.mixtures.kept.opts["height"])
        == (known := voices.atlas.recognizer).recipe.mixtures(known.voices[demo.bo]).kept.sum()
    )
    QTest.mouseClick(
        voices.map, Qt.MouseButton.LeftButton, pos=QPoint(*map(round, voices.map.placed()[0][0]))
    )
    assert f"Mixtures of {demo.ada}" in words(voices)
    choose(voices.speaker, demo.bo)
    assert f"Mixtures of {demo.bo}" in words(voices)


def test_it_follows_the_library_and_the_recipe(qtbot, enrolled_window, demo):
    page, bridge = shown(qtbot, enrolled_window), enrolled_window.context.bridge
    bridge.run(lambda workspace, _: workspace.library.remove_speaker(demo.ada))
    wait_for_words(qtbot, page, "Enrol a second speaker")
    assert demo.ada not in words(page)
    bridge.configure(recipe="snr-gmm")
    wait_for_words(qtbot, page, "snr-gmm uses no PCA")
    wait_for_words(qtbot, page, "All 10 kept")


def test_a_cancelled_comparison_starts_again_with_the_next_visit(qtbot, enrolled_window):
    page = shown(qtbot, enrolled_window)
    page.voices.show_voices(enrolled_window.context.bridge.recognizer)
    page.voices.progress.cancel_button.click()
    assert "Cancelled" in words(page)
    enrolled_window.show_page("live")
    assert "Closest is" in words(shown(qtbot, enrolled_window))


def test_a_crowd_is_drawn_and_exported(qtbot, launch, library_folder, tmp_path, monkeypatch, screenshot):
    crowded_library(library_folder, 30)
    window = launch()
    page = shown(qtbot, window)
    screenshot(window, "models-crowd")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "alike.svg"), ""))
    choose_from_menu(page, "Export similarity", "Export as SVG…")
    wait_for_words(qtbot, window, "Saved alike.svg")
    assert "30 voices" in words(page) and page.voices.matrix.names[-1] in (tmp_path / "alike.svg").read_text()
