import shutil
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView

from spkid_gui.lab.catalogue import EXPERIMENTS
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.ui.pages.inspector.decision_panel import WeightingEditor
from spkid_gui.ui.pages.lab import controls, report_view
from spkid_gui.ui.widgets.chart_view import ChartView
from tests import toy_recipe
from tests.ui.driving import (
    PATIENCE,
    button,
    choose,
    click,
    close,
    dialog_of,
    drop_files,
    pixel,
    settle,
    wait_for_words,
    words,
)


@pytest.fixture
def page(window):
    return window.show_page("lab")


def run(qtbot, page, name):
    click(page, EXPERIMENTS[name].title)
    click(page, "Run")
    settle(qtbot, page.window())
    assert page.report.findChild(QTableView)
    return page.report


def is_drawn_on(view):
    """Whether it has a pixel of some strong colour: its axes and its text are grey."""
    image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3]
    return (np.ptp(pixels, axis=1) > 0.6 * pixels.max(axis=1)).any()


@pytest.mark.parametrize("name", ["outliers", "noise-sweep", "sdr", "evaluate"])
def test_results_are_drawn_in_the_page(qtbot, window, page, screenshot, name):
    report = run(qtbot, page, name)
    assert "2 speakers and 16 test clips from the synthetic demo voices" in words(page)
    views = report.findChildren(ChartView)
    qtbot.waitUntil(lambda: all(view.height() > 100 for view in views))
    assert len(views) >= 2 and all(is_drawn_on(view) for view in views)
    assert report.findChild(QTableView).model().rowCount() >= 2
    screenshot(window, f"lab-{name}")


def test_a_click_or_the_keyboard_applies_a_cell_and_it_can_be_undone(qtbot, window, page):
    grid, bridge = run(qtbot, page, "ramp-grid").findChild(ChartView), window.context.bridge
    qtbot.waitUntil(lambda: grid.height() > 100)
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=pixel(grid, 1, 5))  # blank
    assert bridge.settings.weighting is None
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=pixel(grid, 6, 3))
    assert bridge.settings.weighting == Weighting(Shape.LINEAR, 10, 25)
    click(window, "Undo")
    assert bridge.settings.weighting is None
    for key in (
        Qt.Key.Key_Down,
        Qt.Key.Key_Right,
        Qt.Key.Key_Right,
        Qt.Key.Key_Down,
    ):  # the first is to a blank
        QTest.keyClick(grid, key)
    QTest.keyClick(grid, Qt.Key.Key_Return)
    assert bridge.settings.weighting == Weighting(Shape.LINEAR, 5, 10)


def test_the_learnt_curve_reaches_live_and_the_inspectors_editor(qtbot, window, page):
    run(qtbot, page, "fit-weights")
    click(page, "Use this curve")
    assert window.context.bridge.settings.weighting.shape is Shape.LEARNT
    inspector = window.show_page("inspector")
    qtbot.waitUntil(lambda: inspector.findChild(WeightingEditor) is not None, timeout=PATIENCE)
    shapes = inspector.findChild(WeightingEditor).shape
    qtbot.waitUntil(lambda: shapes.findText("Learnt") >= 0, timeout=PATIENCE)


def test_cancelling_leaves_no_report_and_lets_another_run_start(qtbot, window, page, screenshot):
    screenshot(window, "lab-empty")
    QTest.keyClick(
        page, Qt.Key.Key_Enter, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.KeypadModifier
    )
    assert not button(page, "Run").isEnabled()
    QTest.keyClick(page, Qt.Key.Key_Escape)
    settle(qtbot, window)
    assert not page.report
    assert button(page, "Run").isEnabled()


def test_a_dropped_folder_is_run_and_saving_twice_keeps_both(
    qtbot, window, page, demo, tmp_path, monkeypatch
):
    folder = shutil.copytree(demo.folder / "enroll", tmp_path / "<b>voices")
    drop_files(page, folder)
    run(qtbot, page, "ramp-grid")
    assert "from <b>voices" in words(page)
    monkeypatch.setattr(report_view, "pick_folder", lambda *_: tmp_path)
    for number in 1, 2:
        click(page, "Save report…")
        wait_for_words(qtbot, window, f"Ramp grid {number}")
        assert (tmp_path / f"Ramp grid {number}" / "report.html").stat().st_size
    assert button(page, "Open report")


def test_an_empty_library_gets_a_message_and_a_dismissed_dialog_changes_nothing(qtbot, page, monkeypatch):
    monkeypatch.setattr(controls, "pick_folder", lambda *_: None)
    for _ in range(2):  # to the library, then to "Choose a folder…"
        QTest.keyClick(page.controls.voices, Qt.Key.Key_Down)
    assert page.controls.voices.value == "library"
    click(page, "Run")
    wait_for_words(qtbot, page, "needs two enrolled speakers")


def test_a_new_recipe_is_offered_once_it_is_installed(qtbot, page, monkeypatch):
    toy_recipe.register(monkeypatch)
    with monkeypatch.context() as patch:
        patch.setattr(toy_recipe, "DEFINITION", replace(toy_recipe.DEFINITION, why_missing=lambda: "Add it."))
        click(page, "Noise sweep")
        assert page.controls.recipe.findText("Toy") < 0
    click(page, "Evaluate")
    choose(page.controls.recipe, "toy")
    click(page, "Run")
    wait_for_words(qtbot, page, "Recipe toy")


def test_runs_are_kept_overlaid_and_deleted(qtbot, launch, window, page, library_folder, screenshot):
    click(page, "Noise sweep")
    choose(page.controls.noise, "Pink")
    page.controls.snr_db[1].setValue(5)
    for recipe in "snr-gmm", "rpca-gmm":
        choose(page.controls.recipe, recipe)
        click(page, "Run")
        settle(qtbot, window)
    close(qtbot, window)

    page = (window := launch()).show_page("lab")
    click(page, "Noise sweep")
    settle(qtbot, window)
    click(page.runs, "snr-gmm")
    labels = [mark.label for mark in page.report.findChild(ChartView).chart.legend]
    assert labels == [
        f"{recipe}: {way}" for recipe in ("snr-gmm", "rpca-gmm") for way in ("unweighted", "weighted")
    ]
    screenshot(window, "lab-overlaid")
    click(page.runs, "Delete this run")
    settle(qtbot, window)
    assert [run.recipe for run in page.runs.shown] == ["snr-gmm"]
    assert len(list(library_folder.glob("lab-runs/*"))) == 1


def test_a_confusion_cell_opens_its_clips_and_a_run_on_the_library_goes_with_a_speaker(
    qtbot, enrolled_window, demo, library_folder, screenshot
):
    page = (window := enrolled_window).show_page("lab")
    click(page, "Evaluate")
    choose(page.controls.voices, "Your library")
    choose(page.controls.recipe, "snr-gmm")
    click(page, "Run")
    settle(qtbot, window)
    matrix = page.report.findChild(ChartView)
    qtbot.waitUntil(lambda: matrix.height() > 100)
    screenshot(window, "lab-library")
    QTest.mouseClick(matrix.viewport(), Qt.MouseButton.LeftButton, pos=pixel(matrix, 2, 2))
    dialog = dialog_of(qtbot, window)
    assert dialog.clip.count() == matrix.chart.marks[0].values[1, 1]
    screenshot(dialog, "lab-clips")
    click(dialog, "Inspect")
    settle(qtbot, window)
    session = window.stack.currentWidget().session
    assert session.inspection.true_speaker == session.inspection.speakers[0] == demo.bo
    assert session.recipe == "snr-gmm" != window.context.bridge.settings.recipe

    window.context.bridge.run(lambda workspace, _: workspace.library.remove_speaker(demo.ada))
    settle(qtbot, window, speakers=1)
    assert not (page.runs.runs or session.inspection or list(library_folder.glob("lab-runs/*")))
