from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from spkid_gui.ui.widgets.engine_controls import RecipeChoice
from tests import toy_recipe
from tests.libraries import crowded_library
from tests.ui.driving import choose, click, dialog_of, pixel, settle, wait_for_words, words


def shown(qtbot, window):
    page = window.show_page("models")
    wait_for_words(qtbot, page, "of the variance")
    settle(qtbot, window)
    return page


def marks(page, name):
    return page.panels[name].plot.chart.marks


def click_at(page, name, x, y):
    plot = page.panels[name].plot
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=pixel(plot, x, y))


def test_with_nobody_enrolled_it_shows_the_recipe_and_what_to_do(qtbot, window, screenshot):
    page = shown(qtbot, window)
    pca = window.context.bridge.recognizer.recipe.pca
    assert f"k = {pca.dimensions} of {len(pca.eigenvalues)}" in words(page)
    assert len(marks(page, "eigenvalues")[0].lengths) == pca.dimensions
    assert "Nobody is enrolled yet" in words(page)
    screenshot(window, "models-empty")

    page.outliers.setValue(0)
    assert "Classical: turned 0.0°, area +0%" in words(page)
    page.outliers.setValue(5)
    plain, changed = (len(points.xy) for points in marks(page, "axes")[:2])
    assert changed == round(0.05 * (plain + changed))


def test_a_speaker_is_chosen_from_the_list_the_matrix_or_the_map(qtbot, enrolled_window, demo, screenshot):
    page, known = shown(qtbot, enrolled_window), enrolled_window.context.bridge.recognizer
    screenshot(enrolled_window, "models")
    click_at(page, "similarity", 1, 2)
    assert page.speaker.value == demo.bo and f"Closest is {demo.ada}" in words(page)
    assert len(marks(page, "mixtures")[0].lengths) == known.recipe.mixtures(known.voices[demo.bo]).kept.sum()
    names = marks(page, "map")[-1]
    click_at(page, "map", *names.xy[names.names.index(demo.ada)].tolist())
    assert f"Mixtures of {demo.ada}" in words(page)
    choose(page.speaker, demo.bo)
    assert f"Mixtures of {demo.bo}" in words(page)


def test_it_follows_the_library_and_the_recipe(qtbot, enrolled_window, demo):
    page, bridge = shown(qtbot, enrolled_window), enrolled_window.context.bridge
    bridge.run(lambda workspace, _: workspace.library.remove_speaker(demo.ada))
    wait_for_words(qtbot, page, "Enrol a second speaker")
    assert demo.ada not in words(page)
    bridge.configure(recipe="snr-gmm")
    wait_for_words(qtbot, page, "snr-gmm uses no PCA")
    wait_for_words(qtbot, page, "All 10 kept")


def test_a_cancelled_comparison_starts_again_with_the_next_visit(qtbot, enrolled_window):
    page = enrolled_window.show_page("models")
    page.progress.cancel_button.click()
    assert "Cancelled" in words(page)
    enrolled_window.show_page("live")
    assert "Closest is" in words(shown(qtbot, enrolled_window))


def test_a_crowd_is_drawn_and_exported(qtbot, launch, library_folder, tmp_path, monkeypatch, screenshot):
    crowded_library(library_folder, 30)
    window = launch()
    page = shown(qtbot, window)
    screenshot(window, "models-crowd")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "alike.svg"), ""))
    click(page, "Export similarity")
    click(dialog := dialog_of(qtbot, window), "SVG")
    click(dialog, "Export…")
    wait_for_words(qtbot, window, "Saved alike.svg")
    assert (
        "30 voices" in words(page)
        and marks(page, "similarity")[0].rows[-1] in (tmp_path / "alike.svg").read_text()
    )


def test_what_a_recipe_does_not_have_is_left_out_with_a_sentence(
    qtbot, enrolled_window, monkeypatch, screenshot
):
    toy_recipe.register(monkeypatch)
    page = shown(qtbot, enrolled_window)
    choose(page.findChild(RecipeChoice), "toy")
    for sentence in "toy uses no PCA", "toy uses no mixtures", "Closest is", "2 voices":
        wait_for_words(qtbot, page, sentence)
    assert [name for name, panel in page.panels.items() if panel.plot.isVisible()] == ["similarity", "map"]
    screenshot(enrolled_window, "models-toy")
