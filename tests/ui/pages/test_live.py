from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from spkid_gui.engine.events import SPECTRUM_ROWS, PlotData
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.decision import CLOSED_SET_NOTE
from spkid_gui.recognition.quality import Quality
from spkid_gui.storage.library import Library
from spkid_gui.ui.pages.live.dialogs import findings
from spkid_gui.ui.pages.live.feed import KEPT_SECONDS, PlotHistory
from spkid_gui.ui.pages.live.presenter import STARTING_RECIPE
from spkid_gui.ui.widgets.engine_controls import RecipeChoice
from tests.ui.driving import (
    PATIENCE,
    choose,
    choose_from_menu,
    click,
    dialog_of,
    drop_files,
    limits_in,
    settle,
    turn_wheel,
    wait_for_words,
    words,
)


@pytest.fixture
def live(enrolled_window):
    return enrolled_window.show_page("live")


def wait_for_name(qtbot, view, name):
    qtbot.waitUntil(lambda: view.verdict.headline.text() == name, timeout=PATIENCE)


def wait_until_heard(qtbot, live, seconds):
    qtbot.waitUntil(lambda: live.feed.now > seconds, timeout=PATIENCE)


def test_the_demo_needs_no_device_and_leaves_the_library_alone(
    qtbot, no_devices, window, demo, library_folder
):
    live = window.show_page("live")
    click(live, "Watch the demo")
    wait_for_name(qtbot, live, demo.ada)
    assert "synthetic voices" in words(window) and "Microphone off" in words(window)
    qtbot.waitUntil(lambda: demo.ada in dict(live.talk_times.entries), timeout=PATIENCE)
    click(window, "Leave demo")
    wait_for_words(qtbot, live, "Who is speaking?")
    assert not Library(library_folder).speakers()


def test_failures_are_explained_and_a_file_still_plays(qtbot, no_devices, live, demo, tmp_path):
    click(live, "Listen")
    wait_for_words(qtbot, live.window(), "Plug one in and try again")
    (tmp_path / "notes.wav").write_text("not sound")
    drop_files(live, tmp_path / "notes.wav")
    wait_for_words(qtbot, live.window(), "notes.wav")
    drop_files(live, demo.clips(demo.bo)[0])
    wait_for_name(qtbot, live, demo.bo)
    wait_for_name(qtbot, live, "Not listening")


def test_a_limit_is_dragged_while_it_runs_and_the_weights_follow(qtbot, live, demo):
    drop_files(live, demo.conversation)
    wait_until_heard(qtbot, live, 1.5)
    plot, default = live.scope.snr_plot, live.feed.weighting

    def at(snr_db):
        return plot.mapFromScene(plot.view.mapViewToScene(QPointF(-6, snr_db)))

    QTest.mouseMove(plot.viewport(), at(default.upper_db))
    qtbot.wait(50)
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=at(default.upper_db))
    for snr_db in np.linspace(default.upper_db, 35, 6):
        QTest.mouseMove(plot.viewport(), at(snr_db))
        qtbot.wait(30)
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=at(35))
    dragged = replace(default, upper_db=35)
    qtbot.waitUntil(lambda: live.feed.weighting == dragged, timeout=PATIENCE)
    wait_until_heard(qtbot, live, live.feed.now + 1)
    _, _, snr_db, weight = live.feed.history.rows.T
    np.testing.assert_allclose(weight, dragged(snr_db), atol=1e-6)

    click(live, "Reset weighting")
    qtbot.waitUntil(lambda: limits_in(plot) == (default.lower_db, default.upper_db), timeout=PATIENCE)


def test_frozen_plots_stay_while_listening_goes_on(qtbot, live, demo):
    drop_files(live, demo.conversation)
    wait_until_heard(qtbot, live, 1)
    QTest.keyClick(live, Qt.Key.Key_F)
    frozen = live.scope.view_range
    wait_until_heard(qtbot, live, frozen[1] + 1)
    assert live.scope.view_range == frozen

    viewport = live.scope.snr_plot.viewport()
    pointer = QPoint(viewport.width() - 20, 40)
    turn_wheel(viewport, 5, Qt.KeyboardModifier.ControlModifier, pointer)
    start, end = live.scope.view_range
    assert end - start < 8 and live.scope.timeline.axis.view == pytest.approx((start, end))
    QTest.mouseMove(viewport, pointer - QPoint(5, 0))
    wait_for_words(qtbot, live, "· weight")

    click(live, "Freeze")
    assert live.scope.view_range[1] > frozen[1] + 0.9
    click(live, "Inspect")
    wait_for_words(qtbot, live.window(), "Heard live, 0:00 to")


def test_the_recipe_changes_while_it_runs(qtbot, live, demo):
    drop_files(live, demo.conversation)
    wait_until_heard(qtbot, live, 1)
    choose(live.recipe, "snr-gmm")
    qtbot.waitUntil(lambda: limits_in(live.scope.snr_plot) == (5, 20), timeout=PATIENCE)
    assert live.context.bridge.recognizer.recipe.name == "snr-gmm"
    wait_until_heard(qtbot, live, live.feed.now + 1)


def test_that_was_adds_a_take_only_on_the_users_word_and_is_undone(qtbot, live, demo, library_folder):
    library = Library(library_folder)
    drop_files(live, demo.clips(demo.bo)[0])
    wait_for_name(qtbot, live, demo.bo)
    wait_for_name(qtbot, live, "Not listening")
    click(live, "That was…")
    qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not None, timeout=PATIENCE)
    menu = QApplication.activePopupWidget()
    assert menu.actions()[1].text() == f"That was {demo.bo}"
    assert len(library.takes(demo.bo)) == 3
    QTest.keyClick(menu, Qt.Key.Key_Down)
    QTest.keyClick(menu, Qt.Key.Key_Return)
    wait_for_words(qtbot, live.window(), f"of speech to {demo.bo}.")
    assert library.takes(demo.bo)[-1].label.startswith("Heard live")
    click(live.window(), "Undo")
    qtbot.waitUntil(lambda: len(library.takes(demo.bo)) == 3, timeout=PATIENCE)


def test_only_a_groups_members_are_candidates(qtbot, live, demo):
    choose(live.audience.group, "New group…")
    dialog = dialog_of(qtbot, live.window())
    dialog.name.setText("Room 2")
    dialog.members.item(1).setCheckState(Qt.CheckState.Checked)
    click(dialog, "Save")
    qtbot.waitUntil(lambda: live.audience.group.value == "Room 2", timeout=PATIENCE)
    drop_files(live, demo.takes(demo.ada)[0])
    qtbot.waitUntil(lambda: bool(live.candidates.bars), timeout=PATIENCE)
    assert [bar.name for bar in live.candidates.bars if bar.enrolled] == [demo.bo]


def test_a_guest_is_named_at_once_but_stored_only_if_kept(
    qtbot, virtual_microphone, live, demo, library_folder
):
    window, library = live.window(), Library(library_folder)
    click(live, "Listen")
    click(live, "Add guest")
    virtual_microphone.play(*demo.clips(demo.stranger) * 3)
    click(dialog_of(qtbot, window), "Record")
    wait_for_name(qtbot, live, "Guest 1")
    assert len(library.speakers()) == 2
    choose_from_menu(live, "1 guest", "Keep Guest 1")
    wait_for_words(qtbot, window, "will be kept")
    settle(qtbot, window)
    assert library.takes("Guest 1") and not live.context.bridge.library.guests


def test_the_room_check_reports_and_keeps_nothing(qtbot, virtual_microphone, window, demo):
    click(window.show_page("live"), "Check room")
    dialog = dialog_of(qtbot, window)
    virtual_microphone.play(demo.takes(demo.ada)[0])
    click(dialog, "Start")
    wait_for_words(qtbot, dialog, "Bandwidth")
    assert "Noise level" in words(dialog) and "Bluetooth" not in words(dialog)
    wait_for_words(qtbot, window, "Microphone off")
    assert not window.context.bridge.names


GOOD_ROOM = Quality(
    3, snr_db=30, speech_db=-25, noise_db=-60, clipped_share=0, bandwidth_hz=8000, problem=None
)


@pytest.mark.parametrize(
    ("change", "faults"),
    [
        ({}, []),
        ({"bandwidth_hz": 3800}, ["Bandwidth"]),
        ({"clipped_share": 0.05}, ["Clipping"]),
        ({"noise_db": -30, "snr_db": 5}, ["Noise level", "Speech above noise"]),
        ({"speech_db": -62, "noise_db": -90}, ["Speech level"]),
        ({"speech_seconds": 0}, ["Speech"]),
        ({"speech_seconds": 0, "speech_db": -140}, ["Signal"]),
    ],
)
def test_the_room_check_advises_on_each_fault(change, faults):
    assert [found.subject for found in findings(replace(GOOD_ROOM, **change)) if found.advice] == faults


def test_the_presenter_decides_twice_keeps_score_and_puts_the_settings_back(qtbot, live, demo, screenshot):
    bridge, own = live.context.bridge, Weighting(lower_db=3, upper_db=17)
    bridge.configure(weighting=own)
    before = bridge.settings
    click(live, "Present")
    presenter = live.presenter
    assert presenter.isFullScreen() and bridge.settings.noise.kind == "bursts"
    QTest.keyClick(presenter, Qt.Key.Key_N)
    qtbot.waitUntil(lambda: bridge.candidates.recipe.name == STARTING_RECIPE, timeout=PATIENCE)
    QTest.keyClick(presenter, Qt.Key.Key_1)
    drop_files(live, demo.takes(demo.ada)[0])
    for side in presenter.weighted, presenter.unweighted:
        wait_for_name(qtbot, side, demo.ada)
        assert side.candidates.bars[0].name == demo.ada
    board = presenter.scoreboard
    qtbot.waitUntil(lambda: min(board.tally.percentages) > 50, timeout=PATIENCE)
    assert "% of the time" in words(presenter) and "Without noise" in words(presenter)
    for timeline in board.timeline, presenter.weighted.timeline, presenter.unweighted.timeline:
        assert timeline.turns[-1].talker == demo.ada
    presenter.showNormal()
    presenter.resize(1280, 720)
    screenshot(presenter, "presenter-marked")
    assert presenter.size().toTuple() == (1280, 720)
    QTest.keyClick(presenter, Qt.Key.Key_N)
    assert not board.tally.steps
    QTest.keyClick(presenter, Qt.Key.Key_Escape)
    assert bridge.settings == before


def test_the_demo_keeps_its_own_score(qtbot, window, screenshot):
    live = window.show_page("live")
    click(live, "Watch the demo")
    click(live, "Present")
    qtbot.waitUntil(lambda: live.presenter.scoreboard.tally.seconds > 10, timeout=2 * PATIENCE)
    assert not live.presenter.scoreboard.mark.isVisible() and " here." in words(live.presenter)
    screenshot(live.presenter, "presenter")


def test_corrections_and_guests_are_at_hand_while_presenting(qtbot, live, demo, library_folder):
    drop_files(live, demo.clips(demo.bo)[0])
    wait_for_name(qtbot, live, demo.bo)
    click(live, "Present")
    QTest.keyClick(live.presenter, Qt.Key.Key_T)
    qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not None, timeout=PATIENCE)
    menu = QApplication.activePopupWidget()
    menu.actions()[1].trigger()
    menu.close()
    wait_for_words(qtbot, live.presenter, f"of speech to {demo.bo}.")
    assert len(Library(library_folder).takes(demo.bo)) == 4
    QTest.keyClick(live.presenter, Qt.Key.Key_1)
    assert live.presenter.scoreboard.mark.value == demo.ada
    QTest.keyClick(live.presenter, Qt.Key.Key_G)
    assert "Enrol a guest" in words(dialog_of(qtbot, live.presenter))
    assert live.presenter.scoreboard.mark.value is None


def test_a_recipe_without_a_curve_is_given_one_while_presenting(qtbot, live, demo, screenshot):
    bridge = live.context.bridge
    click(live, "Present")
    choose(live.presenter.findChild(RecipeChoice), "rpca-gmm")
    qtbot.waitUntil(lambda: bridge.recognizer.recipe.name == "rpca-gmm", timeout=PATIENCE)
    assert bridge.settings.weighting == Weighting() and f"1  {demo.ada}" in words(live.presenter)
    screenshot(live.presenter, "presenter-keys")
    live.presenter.close()
    assert bridge.settings.weighting is None


def test_with_only_enrolled_a_stranger_is_named_and_every_view_says_so(qtbot, live, demo, screenshot):
    window, stranger = live.window(), demo.clips(demo.stranger)[0]
    assert CLOSED_SET_NOTE not in words(window)
    click(live, "Only enrolled people will speak")
    drop_files(live, stranger)
    qtbot.waitUntil(lambda: bool(live.feed.turns), timeout=PATIENCE)
    assert live.feed.turns[0].speaker in demo.names and CLOSED_SET_NOTE in words(window)
    screenshot(window, "only-enrolled")
    click(live, "Present")
    wait_for_words(qtbot, live.presenter, CLOSED_SET_NOTE)
    live.presenter.close()

    page = window.show_page("conversation")
    page.open_file(demo.conversation)

    def strangers():
        return page.document and any(turn.speaker is None for turn in page.document.conversation.turns)

    qtbot.waitUntil(lambda: strangers() is False, timeout=PATIENCE)
    click(window, "Rule them out again")
    click(page, "Label again")
    qtbot.waitUntil(lambda: strangers() is True, timeout=PATIENCE)
    assert CLOSED_SET_NOTE not in words(window)


def test_the_spectrogram_fades_by_weight_and_each_band_has_a_lane(qtbot, live, demo, screenshot):
    click(live, "Spectrogram")
    drop_files(live, demo.conversation)
    wait_until_heard(qtbot, live, 4)
    click(live, "Freeze")
    history, weights = live.feed.history, live.feed.history.rows[:, 3]
    spectrogram, veil = live.scope.waveform_plot.chart.marks
    assert spectrogram.shades[weights == 1].mean() > spectrogram.shades[weights == 0].mean() + 0.1
    assert not veil.shades[weights == 1].any() and veil.shades[weights == 0].min() > 0.5
    bands = live.context.bridge.recognizer.recipe.no_frames.band_snr_db.shape[1]
    assert len(live.scope.weight_plot.chart.marks) == bands == 1 + history.band_snr_db.shape[1]
    screenshot(live.window(), "live-spectrogram")


def plot_data(start, hop, snr_db, bands=2):
    ones = np.ones(len(snr_db))
    return PlotData(
        start,
        hop,
        -ones,
        ones,
        np.array(snr_db, float),
        ones,
        ones,
        np.ones((len(ones), bands)),
        np.ones((len(ones), SPECTRUM_ROWS)),
    )


def test_history_puts_any_hop_on_its_grid_and_leaves_gaps_empty():
    history = PlotHistory().extended(plot_data(0, 0.02, [1, 2])).extended(plot_data(0.10, 0.01, [3], bands=0))
    assert history.rows[:4, 2].tolist() == [1, 1, 2, 2]
    assert not history.rows[4:8, 3].any()
    assert (history.end, history.rows[-1, 2]) == (pytest.approx(0.11), 3)


def test_history_does_not_grow_past_its_limit():
    history = PlotHistory()
    for minute in range(5):
        history = history.extended(plot_data(60 * minute, 0.02, np.zeros(3000)))
    assert (history.start, history.end) == pytest.approx((300 - KEPT_SECONDS, 300))


def test_both_sides_go_on_deciding_when_presenting_begins_midway(qtbot, live, demo):
    drop_files(live, demo.conversation)
    wait_for_name(qtbot, live, demo.ada)
    click(live, "Present")
    for side in live.presenter.weighted, live.presenter.unweighted:
        wait_for_name(qtbot, side, demo.bo)
