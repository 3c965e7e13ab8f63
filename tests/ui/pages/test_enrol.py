import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from spkid_gui.audio.files import read_audio
from spkid_gui.engine.events import RecordingProgress
from spkid_gui.errors import SpkidError
from spkid_gui.storage.library import Library
from spkid_gui.ui.widgets.recorder import Passage
from tests.ui.driving import (
    PATIENCE,
    button,
    click,
    close,
    dialog_of,
    drop_files,
    settle,
    wait_for_words,
    words,
)


def begin(window, name):
    window.context.enrol(name)
    return window.stack.currentWidget()


def record_some(qtbot, page, microphone, sound, seconds=2):
    """Wait until the take in hand has some speech."""
    microphone.play(sound, sound)
    signal = page.reading.recorder.progressed
    with qtbot.waitSignal(signal, timeout=PATIENCE, check_params_cb=lambda now: now.speech_seconds > seconds):
        pass


def wait_for_takes(qtbot, page, count):
    qtbot.waitUntil(lambda: len(page.takes.takes) == count, timeout=PATIENCE)


def test_sentences_fade_as_they_are_read_and_the_next_passage_follows(qtbot):
    qtbot.addWidget(passage := Passage())
    seconds = speech = 0

    def go_on(duration, speaking):
        nonlocal seconds, speech
        for _ in range(round(10 * duration)):
            seconds, speech = seconds + 0.1, speech + 0.1 * speaking
            passage.follow(RecordingProgress(0, seconds, speech, None))
        return passage.number, passage.sentences_read

    assert go_on(5, speaking=False) == (0, 0)
    assert go_on(2, speaking=True) == go_on(0.4, speaking=False) == (0, 0)  # a comma
    assert go_on(2, speaking=True) == (0, 0)
    assert go_on(0.4, speaking=False) == (0, 1)
    assert go_on(16, speaking=True)[0] == 1  # with no pause at all


@pytest.mark.parametrize(("name", "complaint"), [("", "Type a name first"), ("unknown", "calls a stranger")])
def test_nothing_is_recorded_without_a_usable_name(window, name, complaint):
    page = begin(window, name)
    click(page, "Record")
    assert complaint in words(page)
    assert not page.reading.recorder.active


def test_dropped_files_ask_for_a_name_and_say_what_was_left_out(qtbot, window, demo, tmp_path):
    folder = shutil.copytree(demo.takes(demo.ada)[0].parent, tmp_path / "Ada")
    (folder / "notes.txt").write_text("not sound")
    (folder / "broken.wav").write_text("not sound either")
    page = begin(window, "")
    drop_files(page, folder)
    click(dialog_of(qtbot, window), "Enrol")
    wait_for_takes(qtbot, page, 3)
    assert window.context.bridge.names == ["Ada"]
    assert "notes.txt" in words(page) and "broken.wav" in words(page)

    drop_files(page, folder / "1.opus")
    wait_for_words(qtbot, page, "not added again")
    assert len(page.takes.takes) == 3


def test_without_a_microphone_it_says_what_to_do_and_files_still_work(qtbot, no_devices, window, demo):
    page = begin(window, "Ada")
    click(page, "Record")
    wait_for_words(qtbot, page, "No microphone was found. Plug one in")
    drop_files(page, demo.takes(demo.ada)[0])
    wait_for_takes(qtbot, page, 1)


def test_somebody_enrolled_twice_is_pointed_out_and_merged(qtbot, enrolled_window, demo):
    page = begin(enrolled_window, "Twin")
    drop_files(page, *demo.clips(demo.ada))
    wait_for_words(qtbot, page.remarks, demo.ada)
    click(page, "Merge")
    wait_for_takes(qtbot, page, 11)
    assert page.name.name == demo.ada
    assert enrolled_window.context.bridge.names == list(demo.names)
    click(enrolled_window, "Undo")
    wait_for_takes(qtbot, page, 3)


def test_a_take_of_somebody_else_is_pointed_out_and_deleted(qtbot, enrolled_window, demo):
    page = begin(enrolled_window, demo.ada)
    drop_files(page, demo.takes(demo.bo)[0])
    wait_for_words(qtbot, page.remarks, demo.bo)
    wait_for_takes(qtbot, page, 4)
    click(page, "Delete take")
    wait_for_takes(qtbot, page, 3)


def test_a_guests_name_is_refused_since_its_takes_would_be_forgotten(qtbot, window, demo):
    take = read_audio(demo.clips(demo.ada)[0]), "take"
    window.context.bridge.run(lambda workspace, _: workspace.add_takes("Ada", [take], guest=True))
    settle(qtbot, window, speakers=1)
    page = begin(window, "Ada")
    drop_files(page, demo.takes(demo.ada)[0])
    assert "Keep them on Live first" in words(page) and not page.job.running


def test_remedies_do_not_reach_into_another_library(qtbot, enrolled_window, demo):
    page = begin(enrolled_window, "Twin")
    drop_files(page, *demo.clips(demo.ada))
    wait_for_words(qtbot, page.remarks, demo.ada)
    click(enrolled_window, "Demo")
    wait_for_words(qtbot, enrolled_window, "Demo with synthetic voices")
    assert not enrolled_window.show_page("enrol").remarks.isVisible()


def test_it_says_why_progress_stalls(qtbot, virtual_microphone, window, demo):
    page = begin(window, "Ada")
    click(page, "Record")
    wait_for_words(qtbot, page, "No voice is heard")
    assert page.reading.percentage.text() == "0%"
    virtual_microphone.play(np.clip(30 * read_audio(demo.takes(demo.ada)[0]), -1, 1))
    wait_for_words(qtbot, page, "Clipping.")
    assert window.device_bar.clip_light.isEnabled()
    virtual_microphone.stop()
    click(page, "Stop")
    wait_for_words(qtbot, window, "Microphone off")
    assert window.device_bar.clip_light.isEnabled()
    click(window, "Clip")
    assert not window.device_bar.clip_light.isEnabled()


def test_the_take_so_far_is_kept_when_the_plug_is_pulled(
    qtbot, own_sound_server, virtual_microphone, window, demo
):
    page = begin(window, "Ada")
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Space)
    record_some(qtbot, page, virtual_microphone, demo.takes(demo.ada)[0])
    own_sound_server.kill()
    wait_for_words(qtbot, window, "unplugged")
    wait_for_takes(qtbot, page, 1)
    assert page.takes.takes[0].speech_seconds > 1.5
    assert "Microphone off" in words(window)


def test_leaving_the_page_keeps_the_take_and_closes_the_microphone(qtbot, virtual_microphone, window, demo):
    page = begin(window, "Ada")
    click(page, "Record")
    record_some(qtbot, page, virtual_microphone, demo.takes(demo.ada)[0], seconds=1)
    click(window, "Speakers")
    settle(qtbot, window, speakers=1)
    assert "Microphone off" in words(window)


def test_closing_the_window_keeps_the_take(qtbot, virtual_microphone, window, demo, library_folder):
    page = begin(window, "Ada")
    click(page, "Record")
    record_some(qtbot, page, virtual_microphone, demo.takes(demo.ada)[0], seconds=1)
    close(qtbot, window)
    assert Library(library_folder).speaker("Ada").speech_seconds > 0.5


def test_closing_waits_for_a_take_that_waits_for_another_writer(
    qtbot, virtual_microphone, window, demo, library_folder
):
    page = begin(window, "Ada")
    click(page, "Record")
    record_some(qtbot, page, virtual_microphone, demo.takes(demo.ada)[0], seconds=1)
    with closing(sqlite3.connect(library_folder / "library.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        window.close()
        wait_for_words(qtbot, window, "Microphone off")
        assert window.isVisible() and "Still saving" in words(dialog_of(qtbot, window))
    qtbot.waitUntil(window.isHidden, timeout=PATIENCE)
    assert Library(library_folder).speaker("Ada").take_count == 1


def test_a_take_begun_in_the_demo_never_reaches_the_users_library(
    qtbot, virtual_microphone, window, demo, library_folder
):
    click(window, "Demo")
    qtbot.waitUntil(lambda: window.context.bridge.status.listening, timeout=PATIENCE)
    page = begin(window, "Cy")
    click(page, "Record")
    record_some(qtbot, page, virtual_microphone, demo.takes(demo.ada)[0], seconds=1)
    click(window, "Leave demo")
    wait_for_words(qtbot, window, "Microphone off")
    settle(qtbot, window, speakers=0)
    assert Library(library_folder).speakers() == [] and not window.context.notices.shown


def test_a_take_that_cannot_be_stored_is_held_until_it_can(
    qtbot, virtual_microphone, window, demo, monkeypatch, screenshot
):
    def refuse(*_):
        raise SpkidError("The disk is full.")

    page = begin(window, "Ada")
    with monkeypatch.context() as patch:
        patch.setattr(Library, "add_takes", refuse)
        click(page, "Record")
        record_some(qtbot, page, virtual_microphone, demo.takes(demo.ada)[0], seconds=1)
        click(page, "Stop")
        wait_for_words(qtbot, page, "The take was not saved. The disk is full.")
    window.close()
    dialog = dialog_of(qtbot, window)
    assert "1 take could not be saved" in words(dialog)
    screenshot(dialog, "unsaved")
    click(dialog, "Cancel")
    click(page, "Save again")
    wait_for_takes(qtbot, page, 1)


def test_a_take_is_played_redone_and_put_back(qtbot, virtual_microphone, enrolled_window, demo):
    page = begin(enrolled_window, demo.ada)
    wait_for_takes(qtbot, page, 3)
    before = list(page.takes.takes)
    with qtbot.waitSignal(page.takes.play.moved, timeout=PATIENCE):
        click(page, "Play")
    click(page, "Record this take again")
    virtual_microphone.play(*demo.clips(demo.ada))
    wait_for_words(qtbot, enrolled_window, "Microphone on")
    assert not button(page, "Play").isEnabled()
    wait_for_words(qtbot, enrolled_window, "Replaced the take.")
    qtbot.waitUntil(lambda: page.takes.takes[:2] == before[1:], timeout=PATIENCE)
    assert len(page.takes.takes) == 3
    click(enrolled_window, "Undo")
    qtbot.waitUntil(lambda: page.takes.takes == before, timeout=PATIENCE)
