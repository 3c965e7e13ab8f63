import json
import shutil

import pytest
import soundfile
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QLineEdit, QMenu

from spkid_gui.dsp.units import RATE
from spkid_gui.recognition.turns import Turn
from spkid_gui.storage.library import Library
from spkid_gui.ui.widgets.turn_timeline import talker_name
from spkid_gui.workspace.conversation.conversation import Conversation
from tests.talking import ADA, BO, DEMO, silence
from tests.ui.driving import (
    PATIENCE,
    choose,
    choose_from_menu,
    click,
    close,
    dialog_of,
    drop_files,
    settle,
    turn_wheel,
    wait_for_words,
    words,
)

NAMES = [ADA, BO, ADA, BO, "Unknown 1", ADA, "Unknown 1", BO]
Key, LEFT, CONTROL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
SAID = "So, as I was saying before, the figures for the last quarter are rather better than we had feared."


@pytest.fixture
def recording(tmp_path):
    (tmp_path / "home" / "calls").mkdir(parents=True)
    return shutil.copy(DEMO.conversation, tmp_path / "home" / "calls" / "talk.opus")


@pytest.fixture
def page(qtbot, enrolled_window, recording):
    page = enrolled_window.show_page("conversation")
    drop_files(page, recording)
    wait_for_names(qtbot, page, NAMES)
    return page


def turns(page):
    return page.editor.conversation.turns


def names(page):
    return [talker_name(turn.talker) for turn in turns(page)]


def wait_for_names(qtbot, page, expected):
    def listed():
        assert names(page) == expected
        assert not page.context.bridge.busy

    qtbot.waitUntil(listed, timeout=PATIENCE)


def press(page, *keys, modifier=Qt.KeyboardModifier.NoModifier):
    for key in keys:
        QTest.keyClick(page.editor.table, key, modifier)


def area(page, index):
    return page.editor.timeline.lanes.area_of(turns(page)[index]).toRect()


def click_turn(page, index, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(page.editor.timeline.lanes, LEFT, modifier, area(page, index).center())


def drag(page, start, end):
    lanes = page.editor.timeline.lanes
    QTest.mousePress(lanes, LEFT, pos=start)
    QTest.mouseMove(lanes, end)
    QTest.mouseRelease(lanes, LEFT, pos=end)


def pick(page, *path):
    """From the menu that is open."""
    menu = top = next(menu for menu in page.findChildren(QMenu) if menu.isVisible())
    for text in path:
        action = next(action for action in menu.actions() if action.text().split("\t")[0] == text)
        menu = action.menu()
    action.trigger()
    top.close()


def say_who(qtbot, page, name, remember=False):
    dialog = dialog_of(qtbot, page)
    dialog.findChild(QLineEdit).setText(name)
    dialog.findChild(QCheckBox).setChecked(remember)
    click(dialog, "Name")
    return dialog


def test_the_empty_page_says_what_to_do_and_gives_each_stranger_a_colour(qtbot, window, screenshot):
    page = window.show_page("conversation")
    assert "Drop a recording" in words(page)
    screenshot(window, "conversation-empty")
    click(page, "Try synthetic voices")
    qtbot.waitUntil(lambda: page.document is not None, timeout=PATIENCE)
    assert {"Unknown 1", "Unknown 2", "Unknown 3"} <= set(names(page))
    assert len(set(page.editor.timeline.lanes.inks.values())) == len(set(names(page)))


def test_the_mouse_moves_boundaries_and_turns_and_all_can_be_undone(page):
    before, lanes = turns(page), page.editor.timeline.lanes
    assert list(page.editor.timeline.names.lanes.values()) == pytest.approx([16.9, 15.6, 9.2], abs=1)
    edge = QPoint(area(page, 0).right(), area(page, 0).center().y())
    drag(page, edge, QPoint(round(lanes.axis.x_of(3, lanes)), edge.y()))
    assert turns(page)[0].end == pytest.approx(3, abs=0.1)
    drag(page, *(QPoint(round(lanes.axis.x_of(time, lanes)), area(page, 4).center().y()) for time in (4, 5)))
    assert (names(page)[1], turns(page)[1].seconds) == ("Unknown 1", pytest.approx(1, abs=0.1))
    drag(page, area(page, 2).center(), QPoint(area(page, 2).center().x(), edge.y()))
    assert (names(page)[2], [turn.checked for turn in turns(page)[:4]]) == (ADA, [False, True, True, False])

    click_turn(page, 4)
    click_turn(page, 8, CONTROL)
    place = area(page, 8).center()
    QApplication.sendEvent(
        lanes, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, lanes.mapToGlobal(place))
    )
    pick(page, "Give to", "A new stranger")
    assert names(page)[4::4] == ["Unknown 2"] * 2
    QTest.mouseClick(page.editor.timeline.names, LEFT, pos=QPoint(60, area(page, 4).center().y()))
    pick(page, "Merge into", "Unknown 1")
    after = turns(page)
    assert "Unknown 2" not in names(page)
    press(page, *[Key.Key_Z] * 6, modifier=CONTROL)
    assert turns(page) == before
    press(page, *[Key.Key_Y] * 6, modifier=CONTROL)
    assert turns(page) == after


@pytest.mark.parametrize("modifier", [Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.KeypadModifier])
def test_keys_edit_and_move_through_the_recording(page, modifier):
    before, axis = turns(page), page.editor.timeline.axis
    click_turn(page, 0)
    press(page, Key.Key_S, Key.Key_2, modifier=modifier)
    assert names(page)[:3] == [ADA, BO, BO]
    assert turns(page)[1].start == pytest.approx((before[0].start + before[0].end) / 2, abs=0.1)
    press(page, Key.Key_J, Key.Key_Left, Key.Key_Delete, modifier=modifier)
    assert (names(page), turns(page)[0].end) == (NAMES[1:], before[1].end)
    click_turn(page, 0)
    press(page, Key.Key_BracketLeft)
    assert turns(page)[0].start == axis.cursor

    press(page, *3 * [Key.Key_Plus], *4 * [Key.Key_Right], modifier=modifier)
    assert page.editor.table.selected == [4]
    assert 0 < axis.view[0] < turns(page)[4].start < axis.view[1] < axis.whole[1]
    start = axis.view[0]
    turn_wheel(page.editor.timeline.lanes, 2)
    assert axis.view[0] == pytest.approx(start - axis.width / 5)
    press(page, Key.Key_0, modifier=modifier)
    assert axis.view == axis.whole


def test_playback_runs_on_across_turns_and_leaves_the_cursor(qtbot, virtual_microphone, page):
    timeline, window = page.editor.timeline, page.window()
    x = round(timeline.axis.x_of(turns(page)[1].start - 1, timeline.waveform))
    QTest.mouseClick(window.windowHandle(), LEFT, pos=timeline.waveform.mapTo(window, QPoint(x, 10)))
    press(page, Key.Key_Space)
    qtbot.waitUntil(lambda: page.editor.table.selected == [1], timeout=PATIENCE)
    press(page, Key.Key_Space)
    qtbot.waitUntil(lambda: timeline.axis.playhead is None, timeout=PATIENCE)
    assert turns(page)[1].start <= timeline.axis.cursor < turns(page)[3].start
    QTest.mouseDClick(window.windowHandle(), LEFT, pos=timeline.lanes.mapTo(window, area(page, 4).center()))
    assert (page.editor.play.playing, timeline.axis.cursor) == (True, turns(page)[4].start)


def test_one_key_goes_through_the_doubtful_turns(qtbot, virtual_microphone, page, screenshot):
    crowd = [
        Turn(n * 1.5, n * 1.5 + 0.5 + n % 12 / 14, f"Speaker {n % 12}", 0.99 - 0.3 * (n in (9, 20)))
        for n in range(30)
    ]
    page.editor.change(Conversation(tuple(crowd)))
    lanes = page.editor.timeline.names.lanes
    assert (len(lanes), list(lanes)[-1], "2 in doubt" in words(page)) == (8, None, True)
    press(page, Key.Key_N, Key.Key_C, Key.Key_N)
    assert (page.editor.table.selected, page.editor.play.playing) == ([20], True)
    assert [index for index, turn in enumerate(turns(page)) if turn.checked] == [9]
    screenshot(page.window(), "conversation-crowd")


def test_naming_renames_one_person_and_learns_only_when_asked(qtbot, page, library_folder, screenshot):
    click_turn(page, 4)
    click(page, "Who is this?")
    dialog = say_who(qtbot, page, "unknown")
    assert "what spkid calls a stranger" in words(dialog)
    screenshot(dialog, "conversation-who")
    say_who(qtbot, page, "Guest")
    wait_for_names(qtbot, page, [name.replace("Unknown 1", "Guest") for name in NAMES])
    assert (len(Library(library_folder).speakers()), any(turn.checked for turn in turns(page))) == (2, False)

    QTest.mouseClick(page.editor.timeline.names, LEFT, pos=QPoint(60, area(page, 4).center().y()))
    pick(page, "Who is this?")
    say_who(qtbot, page, "<b>Cy</b>", remember=True)
    named = turns(page)
    settle(qtbot, page.window(), speakers=3)
    assert Library(library_folder).takes("<b>Cy</b>")[0].seconds == pytest.approx(9.2, abs=0.6)
    assert turns(page) is named and "have changed since these turns" in words(page)
    screenshot(page.window(), "conversation-stale")
    (notice,) = page.context.notices.shown
    table = page.editor.table
    assert table.mapToGlobal(table.rect().bottomLeft()).y() < notice.mapToGlobal(QPoint()).y()

    click_turn(page, 0)
    press(page, Key.Key_2)
    click(page, "Label again")
    wait_for_names(qtbot, page, [BO, *(name.replace("Unknown 1", "<b>Cy</b>") for name in NAMES[1:])])
    assert turns(page)[4].confidence > 0.9 and "have changed" not in words(page)


def test_the_number_of_people_can_be_given_and_a_cancelled_labelling_changes_nothing(qtbot, page):
    choose(page.people, "People: 2")
    page.progress.cancel()
    settle(qtbot, page.window())
    assert (names(page), page.people.value) == (NAMES, None)
    choose(page.people, "People: 2")
    qtbot.waitUntil(lambda: len(set(names(page))) == 2, timeout=PATIENCE)
    click(page, "Undo (Ctrl+Z)")
    assert (names(page), page.people.value) == (NAMES, None)


def test_it_is_there_tomorrow_though_the_recording_has_moved_until_it_is_deleted(
    qtbot, launch, page, recording, library_folder, tmp_path, monkeypatch, screenshot
):
    press(page, Key.Key_2)
    edited = turns(page)
    close(qtbot, page.window())
    moved = recording.rename(tmp_path / "moved.opus")

    page = launch().show_page("conversation")
    qtbot.waitUntil(lambda: page.recent.list.titles == ["talk.opus"], timeout=PATIENCE)
    screenshot(page.window(), "conversation-recent")
    click(page, "Reopen")
    wait_for_words(qtbot, page, "The recording is no longer at")
    assert (turns(page), page.editor.play.isEnabled()) == (edited, False)
    screenshot(page.window(), "conversation-moved")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(moved), ""))
    click(page, "Find the recording…")
    qtbot.waitUntil(page.editor.play.isEnabled, timeout=PATIENCE)

    click(page, "Recent")
    qtbot.waitUntil(lambda: page.recent.list.titles == ["moved.opus"], timeout=PATIENCE)
    click(page, "Delete…")
    click(dialog_of(qtbot, page), "Delete")
    qtbot.waitUntil(page.recent.isHidden, timeout=PATIENCE)
    assert (list((library_folder / "conversations").iterdir()), moved.exists()) == ([], True)


def test_edits_that_cannot_be_saved_are_held_and_said_to_be(qtbot, page, library_folder):
    shutil.rmtree(folder := library_folder / "conversations")
    folder.write_text("in the way")
    press(page, Key.Key_2)
    wait_for_words(qtbot, page, "Your edits are not saved")
    click(page, "Recent")
    assert page.unsaved
    folder.unlink()
    click(page, "Try again")
    qtbot.waitUntil(lambda: page.recent.list.titles == ["talk.opus"], timeout=PATIENCE)
    click(page, "Reopen")
    wait_for_names(qtbot, page, [BO, *NAMES[1:]])
    assert not page.unsaved


def test_a_transcript_is_shown_in_the_turns_and_exported(qtbot, page, tmp_path, monkeypatch, screenshot):
    segments = [
        {"start": one.start, "end": one.end, "text": SAID[: int(one.seconds * 16)]} for one in turns(page)
    ]
    (tmp_path / "talk.json").write_text(json.dumps({"segments": segments}))
    drop_files(page, tmp_path / "talk.json")
    model = page.editor.table.model()
    qtbot.waitUntil(lambda: model.index(1, 4).data() == segments[1]["text"].strip(), timeout=PATIENCE)
    click_turn(page, 2)
    screenshot(page.window(), "conversation")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.TextGrid"), ""))
    choose_from_menu(page, "Export", "Praat TextGrid…")
    settle(qtbot, page.window())
    assert segments[1]["text"].strip() in (tmp_path / "out.TextGrid").read_text()


def test_the_end_of_a_long_answer_can_be_scrolled_to(qtbot, page, tmp_path, screenshot):
    last, table = turns(page)[-1], page.editor.table
    (tmp_path / "talk.json").write_text(
        json.dumps([{"start": last.start, "end": last.end, "text": f"{SAID} " * 30}])
    )
    drop_files(page, tmp_path / "talk.json")
    qtbot.waitUntil(lambda: bool(page.editor.conversation.transcript), timeout=PATIENCE)
    click_turn(page, 7)
    qtbot.waitUntil(lambda: table.rowHeight(7) == table.sizeHintForRow(7) > table.viewport().height())
    screenshot(page.window(), "conversation-long-answer")
    for _ in range(20):
        turn_wheel(table.viewport(), -1)
    assert table.rowViewportPosition(7) + table.rowHeight(7) <= table.viewport().height()


def test_turns_dropped_with_their_recording_are_taken_as_they_are(qtbot, window, recording, tmp_path):
    (tmp_path / "labels.txt").write_text("1\t4\tAl\n5\t9\tunknown-3\n")
    drop_files(page := window.show_page("conversation"), tmp_path / "labels.txt", recording)
    wait_for_names(qtbot, page, ["Al", "Unknown 3"])
    press(page, Key.Key_Right, Key.Key_I)
    wait_for_words(qtbot, window, "talk.opus at 0:05")


@pytest.mark.parametrize(
    ("name", "cause"), [("notes.wav", "not audio"), ("quiet.wav", "No voice"), ("notes.txt", "no turns")]
)
def test_a_useless_file_is_explained_and_the_open_one_stays(qtbot, page, tmp_path, name, cause):
    (tmp_path / name).write_text("These are notes.")
    soundfile.write(tmp_path / "quiet.wav", silence(2), RATE)
    drop_files(page, tmp_path / name)
    wait_for_words(qtbot, page.window(), cause)
    assert names(page) == NAMES


def test_live_records_and_saves_what_it_hears(qtbot, virtual_microphone, enrolled_window, screenshot):
    window, bridge = enrolled_window, enrolled_window.context.bridge
    live = window.show_page("live")
    live.listen()
    qtbot.waitUntil(lambda: bridge.status.listening, timeout=PATIENCE)
    choose_from_menu(live, "Save", "Record from now on")
    qtbot.waitUntil(lambda: bridge.status.taping, timeout=PATIENCE)
    virtual_microphone.play(DEMO.takes(BO)[0])
    qtbot.waitUntil(
        lambda: any(one.talker == BO and one.seconds > 3 for one in live.feed.turns), timeout=PATIENCE
    )
    screenshot(window, "live-recording")
    page = window.show_page("conversation")
    qtbot.waitUntil(page.recent.isVisible, timeout=PATIENCE)
    click(page, "Reopen")
    wait_for_words(qtbot, window, "still recording")
    click(page, "Delete…")
    click(dialog_of(qtbot, window), "Delete")
    click(window.show_page("live"), "Stop")
    for _ in "the recording", "the last minutes":
        wait_for_words(qtbot, window, "Saved as a conversation")
        click(window, "Open it")
        page = window.show_page("conversation")
        qtbot.waitUntil(lambda page=page: BO in names(page), timeout=PATIENCE)
        click(page, "Recent")
        choose_from_menu(window.show_page("live"), "Save", "The last 3 minutes")


def test_the_demo_keeps_its_conversations_off_the_disk(
    qtbot, no_devices, page, library_folder, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    before = set(tmp_path.rglob("*.json"))
    page.context.bridge.start_demo()
    assert page.document is None
    settle(qtbot, page.window(), speakers=2)
    page.open_file(DEMO.clips(BO)[0])
    wait_for_names(qtbot, page, [BO])
    click(page, "Recent")
    qtbot.waitUntil(lambda: page.recent.list.titles == [DEMO.clips(BO)[0].name], timeout=PATIENCE)
    assert set(tmp_path.rglob("*.json")) == before
