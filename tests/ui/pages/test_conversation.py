import json

import pytest
import soundfile
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMenu

from spkid_gui.dsp.units import RATE
from spkid_gui.recognition.turns import Turn
from spkid_gui.storage.library import Library
from spkid_gui.workspace.conversation.conversation import Conversation
from tests.talking import ADA, BO, DEMO, silence
from tests.ui.driving import (
    PATIENCE,
    choose_from_menu,
    click,
    dialog_of,
    drop_files,
    settle,
    turn_wheel,
    words,
)

NAMES = [ADA, BO, ADA, BO, "Unknown 1", ADA, "Unknown 1", BO]


@pytest.fixture
def page(qtbot, enrolled_window):
    page = enrolled_window.show_page("conversation")
    drop_files(page, DEMO.conversation)
    wait_for_names(qtbot, page, NAMES)
    return page


def wait_for_names(qtbot, page, names):
    def listed():
        assert page.turn_list.titles == names
        assert not page.context.bridge.busy

    qtbot.waitUntil(listed, timeout=PATIENCE)


def click_turn(page, index):
    lanes = page.timeline.lanes
    QTest.mouseClick(
        lanes, Qt.MouseButton.LeftButton, pos=lanes.area_of(lanes.turns[index]).center().toPoint()
    )


def type_name(qtbot, page, name):
    dialog = dialog_of(qtbot, page)
    dialog.findChild(QLineEdit).setText(name)
    return dialog


def test_the_empty_page_says_what_to_do_and_offers_a_sample(qtbot, window, screenshot):
    page = window.show_page("conversation")
    assert "Drop a recording" in words(page)
    screenshot(window, "conversation-empty")
    click(page, "Try synthetic voices")
    qtbot.waitUntil(lambda: page.conversation is not None, timeout=PATIENCE)
    assert {"Unknown 1", "Unknown 2", "Unknown 3"} <= set(page.turn_list.titles)


def test_each_talker_has_a_lane_with_their_time(page, screenshot):
    lanes = page.timeline.names.lanes
    assert list(map(str, lanes)) == [ADA, BO, "unknown-1"]
    assert list(lanes.values()) == pytest.approx([16.9, 15.6, 9.2], abs=1)
    page.turn_list.select(4)
    screenshot(page.window(), "conversation")


def test_clicking_a_turn_plays_it(qtbot, virtual_microphone, page):
    turn, axis = page.conversation.turns[3], page.timeline.axis
    click_turn(page, 3)
    assert page.turn_card.name.text() == BO
    qtbot.waitUntil(lambda: (axis.playhead or 0) > turn.start + 0.2, timeout=PATIENCE)
    assert axis.playhead < turn.end
    QTest.keyClick(page, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: axis.playhead is None, timeout=PATIENCE)


def test_who_is_this_enrols_the_stranger_and_can_be_undone(qtbot, page, library_folder):
    page.turn_list.select(4)
    click(page, "Who is this?")
    click(type_name(qtbot, page, "<b>Cy</b>"), "Learn voice")
    settle(qtbot, page.window(), speakers=3)
    wait_for_names(qtbot, page, [name.replace("Unknown 1", "<b>Cy</b>") for name in NAMES])
    assert [turn.talker for turn in page.conversation.found].count("<b>Cy</b>") == 2
    (take,) = Library(library_folder).takes("<b>Cy</b>")
    assert take.seconds == pytest.approx(9.2, abs=0.6)

    page.context.notices.undo_latest()
    settle(qtbot, page.window(), speakers=2)
    wait_for_names(qtbot, page, NAMES)


def test_that_was_adds_the_turn_as_a_take(qtbot, page, library_folder):
    page.turn_list.select(2)
    click(page, "That was…")
    (menu,) = (menu for menu in page.findChildren(QMenu) if menu.isVisible())
    first = next(action for action in menu.actions() if action.text().startswith("That was"))
    assert first.text() == f"That was {ADA}"
    first.trigger()
    menu.close()
    qtbot.waitUntil(lambda: "named by you" in page.turn_card.facts.text(), timeout=PATIENCE)
    assert Library(library_folder).takes(ADA)[-1].label == "conversation.opus at 0:14"


def test_a_correction_teaches_nothing_outlasts_relabelling_and_is_exported(
    qtbot, page, library_folder, tmp_path, monkeypatch
):
    revision = Library(library_folder).speakers()
    choose_from_menu(page, "Correct name", BO)
    page.turn_list.select(4)
    choose_from_menu(page, "Correct name", "Another name for all 2 turns…")
    dialog = type_name(qtbot, page, "unknown")
    click(dialog, "Correct")
    assert "what spkid calls a stranger" in words(dialog)
    type_name(qtbot, page, "Guest")
    click(dialog, "Correct")
    corrected, found = [BO, BO, ADA, BO, "Guest", ADA, "Guest", BO], page.conversation.found
    page.context.bridge.configure(caution=0.6)
    qtbot.waitUntil(lambda: page.conversation.found is not found, timeout=PATIENCE)
    wait_for_names(qtbot, page, corrected)
    assert Library(library_folder).speakers() == revision

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "turns.json"), ""))
    choose_from_menu(page, "Export", "JSON…")
    settle(qtbot, page.window())
    assert [row["speaker"] for row in json.loads((tmp_path / "turns.json").read_text())] == corrected


def test_corrections_can_be_had_back_after_opening_another_file(qtbot, page):
    choose_from_menu(page, "Correct name", BO)
    drop_files(page, DEMO.clips(ADA)[0])
    wait_for_names(qtbot, page, [ADA])
    page.context.notices.undo_latest()
    wait_for_names(qtbot, page, [BO, *NAMES[1:]])


def test_a_rename_made_on_another_page_is_taken_up(qtbot, page):
    window = page.window()
    window.show_page("speakers")
    page.context.bridge.run(lambda workspace, _: workspace.library.rename(BO, "Bob"))
    settle(qtbot, window)
    window.show_page("conversation")
    wait_for_names(qtbot, page, [name.replace(BO, "Bob") for name in NAMES])


def test_a_turn_opens_in_the_inspector(qtbot, page):
    page.turn_list.select(1)
    click(page, "Inspect")
    assert not page.isVisible()
    qtbot.waitUntil(lambda: "conversation.opus at 0:07" in words(page.window()), timeout=PATIENCE)


@pytest.mark.parametrize("modifier", [Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.KeypadModifier])
def test_keys_wheel_and_overview_move_through_the_recording(page, modifier):
    lanes, axis, seconds = page.timeline.lanes, page.timeline.axis, page.conversation.recording.seconds
    for key in 3 * [Qt.Key.Key_Plus] + 5 * [Qt.Key.Key_Right]:
        QTest.keyClick(page, key, modifier)
    assert lanes.selected == 5
    assert 0 < axis.view[0] < lanes.turns[5].start < axis.view[1] < seconds
    start, width = axis.view[0], axis.width
    turn_wheel(lanes, 2)
    assert axis.view[0] == pytest.approx(start - width / 5)
    turn_wheel(page.timeline.waveform, -1, Qt.KeyboardModifier.ControlModifier)
    assert axis.width > width
    QTest.mouseClick(page.timeline.overview, Qt.MouseButton.LeftButton, pos=QPoint(1, 8))
    assert axis.view[0] == 0
    QTest.keyClick(page, Qt.Key.Key_0, modifier)
    assert axis.view == (0, seconds)


def test_a_click_on_the_waveform_plays_from_there(qtbot, no_devices, page):
    timeline, window = page.timeline, page.window()
    middle = timeline.waveform.mapTo(window, timeline.waveform.rect().center())
    with qtbot.waitSignal(timeline.time_clicked) as clicked:
        QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=middle)
    assert clicked.args[0] == pytest.approx(page.conversation.recording.seconds / 2, abs=0.2)


def test_turns_whose_relabelling_was_cancelled_are_not_passed_off_as_current(qtbot, page, screenshot):
    found = page.conversation.found
    with qtbot.waitSignal(page.progress.running_changed, timeout=PATIENCE):
        page.context.bridge.configure(caution=0.6)
    page.progress.cancel_button.click()
    settle(qtbot, page.window())
    assert page.conversation.found is found and "have changed since these turns" in words(page)
    screenshot(page.window(), "conversation-stale")
    click(page, "Label again")
    qtbot.waitUntil(lambda: page.conversation.found is not found, timeout=PATIENCE)
    assert "have changed" not in words(page)


def test_many_talkers_share_the_last_lane(page, screenshot):
    turns = [Turn(n * 1.5, n * 1.5 + 0.5 + n % 12 / 14, f"Speaker {n % 12}", 0.8) for n in range(30)]
    page._show(Conversation(page.conversation.recording, turns))
    lanes = page.timeline.names.lanes
    assert (len(lanes), list(lanes)[-1]) == (8, None)
    assert sum(lanes.values()) == pytest.approx(sum(turn.seconds for turn in turns))
    screenshot(page.window(), "conversation-crowd")


@pytest.mark.parametrize(("name", "cause"), [("notes.wav", "not audio"), ("quiet.wav", "No voice")])
def test_a_useless_file_is_explained_and_the_open_one_stays(qtbot, page, tmp_path, name, cause):
    (tmp_path / "notes.wav").write_text("These are notes.")
    soundfile.write(tmp_path / "quiet.wav", silence(2), RATE)
    drop_files(page, tmp_path / name)
    notices = page.context.notices
    qtbot.waitUntil(lambda: any(cause in notice.text for notice in notices.shown), timeout=PATIENCE)
    assert page.turn_list.titles == NAMES
