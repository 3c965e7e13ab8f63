import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing

import pytest

from spkid_gui.audio.files import AudioFile
from spkid_gui.engine import events
from spkid_gui.engine.settings import Settings
from spkid_gui.errors import SpkidError, log_path
from spkid_gui.recognition.tracking import LiveTracker
from spkid_gui.storage.library import Library
from tests.engine.rig import Rig, call, hush


def endless(workspace, progress):
    while True:
        progress(0.5, "Waiting")
        threading.Event().wait(0.005)


def fail_with(error):
    def work(*_):
        raise error

    return work


def test_a_job_reports_can_be_cancelled_and_stops_neither_the_meter_nor_other_jobs(rig):
    outcome = rig.start_job(endless)
    rig.until(lambda: outcome.progress)
    rig.send(call.set_metering(True))
    rig.hear(hush(0.5))
    assert len(rig.all(events.Level)) == 5
    assert rig.run(lambda *_: 42) == 42
    outcome.job.cancel()
    assert (rig.ending(outcome).results, outcome.failure) == ([], None)
    assert set(outcome.progress) == {(0.5, "Waiting")}


@pytest.mark.parametrize("saves", [True, False])
def test_a_cancel_that_comes_too_late_hides_only_an_answer_and_never_a_change(rig, saves):
    outcome = rig.start_job(lambda *_: "committed", saves)
    outcome.job.thread.join()
    outcome.job.cancel()
    assert rig.ending(outcome).results == (["committed"] if saves else [])


def test_a_job_that_saves_says_that_it_was_cancelled(rig):
    outcome = rig.start_job(endless, saves=True)
    outcome.job.cancel()
    assert rig.ending(outcome).failure == "Cancelled."


def test_a_job_stays_in_the_library_that_it_began_in(rig, demo, library_folder):
    may_go_on = threading.Event()

    def rename(workspace, progress):
        may_go_on.wait()
        workspace.library.rename(demo.bo, "Bob")

    outcome = rig.start_job(rename, saves=True)
    rig.engine.start_demo()
    may_go_on.set()
    assert rig.ending(outcome).results == []  # its sequel would act on the demo's library
    rig.until(lambda: rig.engine.names == list(demo.names))
    assert [speaker.name for speaker in Library(library_folder).speakers()] == [demo.ada, "Bob"]


def test_listening_goes_on_while_another_program_holds_the_library(library_folder, demo):
    with closing(sqlite3.connect(library_folder / "library.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with Rig(library_folder) as rig:
            outcome = rig.start_job(lambda workspace, _: workspace.library.speakers())
            rig.send(call.start_listening())
            rig.hear(hush(1))
            assert len(rig.all(events.Level)) == 10 and not outcome.ended and not rig.all(events.Failed)
            other.execute("ROLLBACK")
            assert rig.settle().named_while_hearing(*demo.clips(demo.ada)[:2]) == demo.ada


def test_a_jobs_own_message_is_shown_and_a_bug_is_logged(rig):
    assert rig.ending(rig.start_job(fail_with(SpkidError("Do this.")))).failure == "Do this."
    assert not log_path().exists()
    assert str(log_path()) in rig.ending(rig.start_job(fail_with(KeyError("oops")))).failure
    assert "Traceback" in log_path().read_text() and "oops" in log_path().read_text()


def test_an_error_in_the_core_is_shown_once_and_logged_and_the_engine_goes_on(rig, demo, monkeypatch):
    rig.send(call.start_listening(), call.start_recording())
    with monkeypatch.context() as patch:
        patch.setattr(LiveTracker, "push", fail_with(ZeroDivisionError("oops")))
        rig.hear(hush(2))
    assert len(rig.all(events.Failed)) == 1 and "ZeroDivisionError" in log_path().read_text()
    assert len(rig.last(events.Recorded).audio) and rig.status == events.Status()
    rig.send(call.start_listening())
    assert rig.named_while_hearing(*demo.clips(demo.ada)[:2]) == demo.ada


def test_the_library_is_told_of_before_the_job_that_changed_it_ends(rig, demo):
    seen = []
    rig.engine.run(
        lambda workspace, _: workspace.library.rename(demo.bo, "Bob"), lambda _: seen.append(rig.engine.names)
    )
    rig.until(lambda: seen)
    assert seen == [[demo.ada, "Bob"]]


def test_a_change_by_the_command_line_is_seen_while_listening(rig, demo, library_folder):
    rig.send(call.start_listening())
    command = ["enroll", "Cy", *demo.clips(demo.stranger)[:6], "--library", library_folder]
    subprocess.run([sys.executable, "-m", "spkid_gui", *command], check=True, capture_output=True)
    rig.until(lambda: "Cy" in rig.last(events.ModelsReady).recognizer.speakers)
    assert rig.named_while_hearing(*demo.clips(demo.stranger)[6:]) == "Cy"


def test_a_background_that_cannot_be_loaded_changes_nothing_else(rig, tmp_path):
    rig.configure(background=tmp_path, caution=0.9)
    assert "no background model" in rig.last(events.Notice).message
    assert rig.settings == Settings(caution=0.9)


def test_a_remembered_background_that_is_gone_falls_back_to_the_bundled_one(library_folder, tmp_path):
    with Rig(library_folder, Settings(background=tmp_path / "gone")) as rig:
        assert len(rig.settle().last(events.ModelsReady).recognizer.speakers) == 2
        assert rig.settings == Settings() and len(rig.all(events.Notice)) == 1


def test_a_damaged_library_is_reported_once_and_the_rest_works(library_folder):
    (library_folder / "library.sqlite").write_bytes(b"not a library" * 100)
    with Rig(library_folder) as rig:
        rig.send(call.start_listening())
        rig.hear(hush(1))
        assert rig.all(events.PlotData)
        assert "damaged" in rig.ending(rig.start_job(lambda *_: None)).failure
        rig.until(lambda: rig.all(events.Failed))
        assert ["damaged" in failure.message for failure in rig.all(events.Failed)] == [True]


def test_with_no_devices_each_use_gets_a_sentence(library_folder, no_devices):
    with Rig(library_folder, real_devices=True) as rig:
        rig.send(call.start_listening(), call.start_recording(), call.play(hush(1), 3))
    assert "No microphone" in rig.last(events.DevicesFound).problem
    assert [failure.message.split()[1] for failure in rig.all(events.Failed)] == [
        *("microphone", "microphone", "loudspeaker")
    ]
    assert rig.all(events.Played) == [events.Played(3, None)]
    assert not rig.all(events.Status)


def test_the_demo_needs_no_device_and_never_reaches_the_disk(demo, tmp_path, no_devices, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with Rig(tmp_path / "library") as rig:
        rig.engine.start_demo()
        rig.until(lambda: rig.turns and not rig.status.listening)
        assert rig.engine.in_demo and not any(scratch.iterdir()) and not rig.microphones
        for true in demo.turns:
            moment = true["end"] - 0.6
            (turn,) = (turn for turn in rig.turns if turn.start <= moment < turn.end)
            assert turn.speaker == (true["speaker"] if true["enrolled"] else None)
        rig.engine.leave_demo()
        assert rig.run(lambda workspace, _: workspace.library.speakers()) == []
        assert not rig.all(events.Failed)


def test_leaving_the_demo_before_it_is_ready_starts_nothing(rig, demo):
    for _ in range(3):
        rig.engine.start_demo()
        rig.engine.start_demo()
        rig.step()
        rig.engine.leave_demo()
    rig.step()
    rig.until(lambda: not rig.engine.busy)
    rig.settle()
    assert not any(one.source for one in rig.all(events.ListeningReset)) and not rig.all(events.Failed)
    assert rig.last(events.ModelsReady).recognizer.speakers == demo.names


def test_stopping_what_has_not_started_does_nothing(rig):
    rig.events.clear()
    rig.engine.leave_demo()
    rig.send(call.stop_listening(), call.stop_recording(), call.stop_playing())
    assert rig.events == []


def test_without_portaudio_there_is_a_sentence_and_files_still_work(library_folder, demo, monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    with Rig(library_folder) as rig:
        assert "Install it" in rig.last(events.DevicesFound).problem
        rig.settle().send(call.start_listening(AudioFile(demo.takes(demo.ada)[0])))
        rig.until(lambda: not rig.status.listening)
    assert {turn.speaker for turn in rig.turns} == {demo.ada} and not rig.all(events.Failed)
