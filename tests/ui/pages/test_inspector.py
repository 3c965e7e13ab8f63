import csv
import threading

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMenu

from spkid_gui.audio.files import AudioFile, read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.engine.core import Core
from spkid_gui.inspection.inspector import Inspector
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.storage.library import Library
from tests import toy_recipe
from tests.ui.driving import (
    PATIENCE,
    button,
    choose,
    choose_from_menu,
    click,
    dialog_of,
    drop_files,
    limits_in,
    pixel,
    settle,
    turn_wheel,
    wait_for_words,
    words,
)

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(qtbot, enrolled_window, demo):
    """The Inspector on three seconds of Ada."""
    page = enrolled_window.show_page("inspector")
    drop_files(page, demo.clips(demo.ada)[0])
    qtbot.waitUntil(lambda: page.showing, timeout=PATIENCE)
    return page


def answer(qtbot, page):
    settle(qtbot, page.window())
    return page.session.inspection


def drag(qtbot, plot, start, *stops, at_each_stop=lambda: None):
    """Between points of the plot's own coordinates."""
    QTest.mouseMove(plot.viewport(), pixel(plot, *start) + QPoint(1, 0))
    qtbot.wait(30)
    QTest.mouseMove(plot.viewport(), pixel(plot, *start))
    QTest.mousePress(plot.viewport(), LEFT, pos=pixel(plot, *start))
    for stop in stops:
        qtbot.wait(30)
        QTest.mouseMove(plot.viewport(), pixel(plot, *stop))
        at_each_stop()
    QTest.mouseRelease(plot.viewport(), LEFT, pos=pixel(plot, *stops[-1]))


def select(qtbot, page, start, end):
    drag(qtbot, page.tracks.rows["weight"].plot, (start, 0.5), (end, 0.5))


def sent_to_play(page, monkeypatch):
    played = []
    monkeypatch.setattr(page.context.bridge, "play", lambda audio: played.append(audio) or 0)
    return played


def test_a_newcomer_with_nobody_enrolled_sees_an_example(qtbot, window, demo, library_folder, screenshot):
    page = window.show_page("inspector")
    screenshot(window, "inspector-empty")
    click(page, "Show me an example")
    qtbot.waitUntil(lambda: page.showing, timeout=PATIENCE)
    inspection = answer(qtbot, page)
    assert page.rankings.weighted.answer.text() == inspection.true_speaker in demo.names
    assert {"spectrogram", "evidence", "encoders", "totals", "sdr"} < set(page.tracks.shown)
    assert not Library(library_folder).speakers()
    screenshot(window, "inspector-example")

    drop_files(page, demo.clips(demo.ada)[0])
    wait_for_words(qtbot, page, "Nobody is enrolled yet")
    assert page.tracks.rows["weight"].isVisible() and not page.tracks.rows["evidence"].isVisible()


def test_everything_follows_a_drag_without_a_new_analysis(qtbot, page):
    choose(page.noise_bar.kind, "White")
    before, seen = answer(qtbot, page), []

    def note():
        inspection = answer(qtbot, page)
        assert inspection.analysis is before.analysis
        assert (
            limits_in(page.tracks.rows["snr"].plot)[1]
            == page.editor.upper_limit.value()
            == inspection.weighting.upper_db
        )
        np.testing.assert_array_equal(
            page.tracks.rows["weight"].plot.chart.marks[0].high, inspection.weighted.weights
        )
        seen.append((inspection.weighting.upper_db, page.rankings.weighted.rows.chart.explanation))

    drag(qtbot, page.editor.curve, (before.weighting.upper_db, 0.5), (25, 0.5), (35, 0.5), at_each_stop=note)
    assert [upper_db for upper_db, _ in seen] == [25, 35] and seen[0][1] != seen[1][1]

    drag(qtbot, page.tracks.rows["snr"].plot, (1, 35), (1, 28), (1, 20))
    assert answer(qtbot, page).weighting.upper_db == pytest.approx(20, abs=1)
    assert page.tracks.axis.selection is None


def test_the_spectrogram_fades_where_the_weight_is_low(qtbot, page):
    def ink():
        image = page.tracks.rows["spectrogram"].plot.grab().toImage()
        return np.mean(
            [255 - image.pixelColor(x, image.height() // 2).red() for x in range(40, image.width())]
        )

    choose(page.noise_bar.kind, "White")
    choose(page.editor.shape, "Off")
    answer(qtbot, page)
    unweighted = ink()
    choose(page.editor.shape, "Step")
    page.editor.lower_limit.setValue(40)
    assert ink() < 0.4 * unweighted


def test_a_curve_is_tried_here_until_it_is_used_live(qtbot, page):
    bridge = page.context.bridge
    choose(page.editor.shape, "Wiener")
    assert answer(qtbot, page).weighting.shape is Shape.WIENER and bridge.settings.weighting is None
    click(page, "Use live")
    assert bridge.settings.weighting.shape is Shape.WIENER

    learnt = Weighting(Shape.LEARNT, 0, 30, (0, 0.2, 1))
    bridge.configure(weighting=learnt)
    qtbot.waitUntil(lambda: page.editor.shape.currentText() == "Learnt", timeout=PATIENCE)
    click(page, "Back to the recipe's own curve")
    assert answer(qtbot, page).weighting == bridge.recognizer.recipe.default_weighting
    choose(page.editor.shape, "Learnt")
    assert answer(qtbot, page).weighting == learnt


def test_space_plays_the_selection_with_its_noise(qtbot, page, monkeypatch):
    page.noise_bar.amount.setValue(-20)
    heard, played = answer(qtbot, page).analysis.heard, sent_to_play(page, monkeypatch)
    select(qtbot, page, 1, 2)
    start, end = page.tracks.axis.selection
    QTest.keyClick(page.tracks, Qt.Key.Key_Space)
    assert (start, end) == pytest.approx((1, 2), abs=0.02)
    np.testing.assert_array_equal(played[0], heard[round(start * RATE) : round(end * RATE)])

    choose(page.noise_bar.kind, "Pink")
    answer(qtbot, page)
    assert len(played) == 2 and len(played[1]) == len(played[0]) and not np.array_equal(*played)


def test_the_playhead_moves_through_a_real_output(qtbot, virtual_microphone, page):
    axis = page.tracks.axis
    select(qtbot, page, 1, 2.5)
    click(page, "Play")
    qtbot.waitUntil(lambda: (axis.playhead or 0) > 1.1, timeout=PATIENCE)
    for snr_db in range(30, 10, -1):
        page.noise_bar.amount.setValue(-snr_db)
        qtbot.wait(20)
    qtbot.waitUntil(lambda: axis.playhead is None, timeout=PATIENCE)
    assert not page.context.notices.shown


def test_the_window_closes_cleanly_in_the_middle_of_an_inspection(qtbot, window, demo, monkeypatch):
    started, closing, inspect = threading.Event(), threading.Event(), Inspector.inspect
    monkeypatch.setattr(
        Inspector, "inspect", lambda *given: (started.set(), closing.wait(), inspect(*given))[-1]
    )
    window.context.inspect(read_audio(demo.conversation), "talk")
    qtbot.waitUntil(started.is_set, timeout=PATIENCE)
    closing.set()
    assert window.close()
    assert window.show_page("inspector").session.inspection is None


def test_the_tracks_zoom_together_and_read_out_the_cursor(qtbot, page):
    view, analysis = page.tracks, page.session.inspection.analysis
    plot = view.rows["waveform"].plot
    at = pixel(plot, 2, 0)
    turn_wheel(plot, 5, Qt.KeyboardModifier.ControlModifier, at)
    assert view.axis.width < 1 and abs(pixel(plot, 2, 0).x() - at.x()) <= 2
    start, width = view.axis.view[0], view.axis.width
    turn_wheel(plot, 1)
    assert view.axis.view == pytest.approx((start - width / 10, start + 0.9 * width))
    shown = [row.plot.viewRange()[0] for row in view.rows.values() if row.isVisible()]
    assert len(shown) >= 6 and all(tuple(span) == view.axis.view for span in shown)

    for key in Qt.Key.Key_0, Qt.Key.Key_Home, Qt.Key.Key_PageDown:
        QTest.keyClick(view, key)
    frame = analysis.frame_at(analysis.clip.end / 2)
    assert view.rows["snr"].header.readings[0].detail == f"{analysis.frames.snr_db[frame]:.0f} dB".replace(
        "-", "\N{MINUS SIGN}"
    )
    QTest.keyClick(view, Qt.Key.Key_End, Qt.KeyboardModifier.ShiftModifier)
    assert view.axis.selection == (analysis.clip.end / 2, analysis.clip.end)
    QTest.keyClick(view, Qt.Key.Key_Escape)
    assert view.axis.selection is None


def test_the_true_speaker_brings_the_sdr_under_each_recipe(qtbot, page, demo, monkeypatch):
    toy_recipe.register(monkeypatch)
    assert not page.editor.sdr.isVisible()
    choose(page.true_speaker, demo.ada)
    for recipe in "snr-gmm", "toy", "rpca-gmm":
        page.context.bridge.configure(recipe=recipe)
        qtbot.waitUntil(
            lambda name=recipe: page.session.inspection.analysis.recipe.name == name, timeout=PATIENCE
        )
        inspection = answer(qtbot, page)
        assert inspection.weighting == inspection.analysis.recipe.default_weighting
        assert page.editor.sdr.isVisible() and page.tracks.rows["sdr"].isVisible()
        assert ("outliers" in page.tracks.rows["waveform"].header.accessibleName()) == (recipe == "rpca-gmm")


def test_the_users_own_noise_can_be_known_exactly_and_silence_is_refused(
    qtbot, page, demo, monkeypatch, tmp_path
):
    def add(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        choose(page.noise_bar.kind, "From a file…")
        return answer(qtbot, page).analysis.noise

    add(demo.conversation)
    choose(page.noise_bar.level, "Known")
    soundfile.write(tmp_path / "silence.wav", np.zeros(RATE), RATE)
    noise = add(tmp_path / "silence.wav")
    assert "adds no noise" in words(page.window())
    assert (noise.source.title, noise.level) == (page.noise_bar.kind.currentText(), "known")
    QTest.keyClick(page.noise_bar.amount, Qt.Key.Key_Home)
    assert (
        answer(qtbot, page).analysis.noise.describe()
        == "no noise added, noise level estimated by the network"
    )


def test_one_turn_of_a_conversation_is_judged_and_taught_without_the_noise(qtbot, page, demo, library_folder):
    turn = next(turn for turn in demo.turns if turn["speaker"] == demo.bo)
    drop_files(page, demo.conversation)
    whole = answer(qtbot, page).analysis.clip
    select(qtbot, page, turn["start"], turn["end"])
    click(page, "Judge the selection")
    choose(page.noise_bar.kind, "White")
    clip = answer(qtbot, page).analysis.clip
    assert page.rankings.weighted.rows.chart.explanation.startswith(demo.bo)

    click(page, "That was…")
    menu = page.that_was.findChild(QMenu)
    next(action for action in menu.actions() if action.text() == f"That was {demo.bo}").trigger()
    menu.close()
    wait_for_words(qtbot, page.window(), f"of speech to {demo.bo}")
    library = Library(library_folder)
    assert np.corrcoef(library.audio(library.takes(demo.bo)[-1].id), clip.audio)[0, 1] > 0.9999
    click(page, "Judge it all")
    assert answer(qtbot, page).analysis.clip is whole


def test_a_take_opens_with_its_speaker_and_goes_when_they_do(qtbot, page, demo):
    choose_from_menu(page, "Open", "An enrolment take…")
    dialog = dialog_of(qtbot, page.window())
    choose(dialog.speaker, demo.bo)
    answer(qtbot, page)
    click(dialog, "Inspect")
    assert answer(qtbot, page).true_speaker == demo.bo
    page.context.bridge.run(lambda workspace, _: workspace.library.remove_speaker(demo.bo))
    wait_for_words(qtbot, page, "See why a name was given")
    assert answer(qtbot, page) is None


def test_what_was_heard_live_can_be_opened(qtbot, no_devices, page, demo):
    choose_from_menu(page, "Open", "The last half minute heard")
    wait_for_words(qtbot, page.window(), "Nothing has been heard yet")
    bridge = page.context.bridge
    bridge.send(Core.start_listening, AudioFile(demo.clips(demo.bo)[0]))
    qtbot.waitUntil(lambda: bridge.status.listening, timeout=PATIENCE)
    qtbot.waitUntil(lambda: not bridge.status.listening, timeout=PATIENCE)
    choose_from_menu(page, "Open", "The last half minute heard")
    wait_for_words(qtbot, page, "Heard live")
    assert page.rankings.weighted.answer.text() == demo.bo


def test_long_audio_is_turned_a_part_at_a_time(qtbot, window, demo):
    window.context.inspect(np.resize(read_audio(demo.conversation), 125 * RATE), "<b>Meeting</b>")
    page = window.show_page("inspector")
    wait_for_words(qtbot, page, "<b>Meeting</b>  ·  0:00 to 2:00")
    qtbot.waitUntil(lambda: button(page, "Later part").isEnabled(), timeout=PATIENCE)
    click(page, "Later part")
    wait_for_words(qtbot, page, "2:00 to 2:05")
    assert page.tracks.axis.view == (120, 125)


def test_a_bad_file_leaves_the_inspection_as_it_was(qtbot, page, tmp_path):
    before = page.session.inspection
    (tmp_path / "notes.wav").write_text("not sound")
    drop_files(page, tmp_path / "notes.wav")
    wait_for_words(qtbot, page.window(), "notes.wav")
    assert answer(qtbot, page) is before


def test_exports_get_their_suffix_and_replace_nothing_unasked(qtbot, page, monkeypatch, tmp_path, screenshot):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    (tmp_path / "out.png").write_text("precious")
    page.tracks.axis.show(1, 1.5)
    choose_from_menu(page, "Export", "Frames as CSV…")
    for item, suffix in ("Rankings and curve…", "PNG"), ("Plots in view…", "SVG"):
        choose_from_menu(page, "Export", item)
        dialog = dialog_of(qtbot, page.window())
        next(iter(dialog.panels.values())).click()
        click(dialog, suffix)
        screenshot(dialog, "export-figure")
        click(dialog, "Export…")
    frames = answer(qtbot, page).analysis.frames
    assert len(list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))) == 1 + len(frames)
    assert ">1.3<" in (svg := (tmp_path / "out.svg").read_text(encoding="utf-8")) and "Waveform" not in svg
    assert (tmp_path / "out.png").read_text() == "precious"


def test_recipes_and_curves_are_tried_side_by_side_and_kept_without_changing_live(
    qtbot, page, demo, screenshot
):
    bridge, live = page.context.bridge, page.context.bridge.settings
    choose(page.editor.shape, "Wiener")
    choose(page.recipe, "snr-gmm")
    assert answer(qtbot, page).weighting == Weighting(Shape.LINEAR, 5, 20)
    choose(page.editor.shape, "Step")
    choose(page.rankings.compare, "robust")
    drop_files(page, demo.clips(demo.bo)[0])
    inspection = answer(qtbot, page)
    assert bridge.settings == live
    assert (inspection.weighting.shape, inspection.compared.weighting.shape) == (Shape.STEP, Shape.WIENER)
    assert page.rankings.unweighted.accessibleName() == "robust" and "compared" in page.tracks.shown
    assert page.rankings.unweighted.answer.text() == demo.bo
    screenshot(page.window(), "inspector-compared")

    bridge.configure(weighting=Weighting(Shape.SIGMOID))
    assert answer(qtbot, page) is inspection
    click(page, "Use live")
    assert (bridge.settings.recipe, bridge.settings.weighting) == ("snr-gmm", inspection.weighting)


def test_the_spectrogram_is_enlarged_and_its_contrast_set(qtbot, page, screenshot):
    def inked():
        image = plot.grab().toImage()
        return sum(image.pixelColor(x, image.height() // 2).red() < 245 for x in range(40, image.width()))

    plot = page.tracks.rows["spectrogram"].plot
    before = plot.height()
    click(page, "Spectrogram")
    qtbot.waitUntil(lambda: plot.height() > 2 * before)
    screenshot(page.window(), "inspector-spectrogram")
    usual = inked()
    page.transport.contrast.setValue(70)
    assert inked() < usual / 2


def test_it_expects_strangers_only_while_live_does(qtbot, page):
    for only_enrolled in True, False:
        page.context.bridge.configure(only_enrolled=only_enrolled)
        assert answer(qtbot, page).weighted.decision.closed_set == only_enrolled
