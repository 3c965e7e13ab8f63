import subprocess
import sys
import tempfile
import threading

import numpy as np
import pytest

from spkid_gui.audio.files import AudioFile
from spkid_gui.engine import commands, events
from spkid_gui.engine.outbox import PLOT_BACKLOG, Outbox
from spkid_gui.engine.settings import Settings
from spkid_gui.errors import SpkidError
from spkid_gui.logs import log_path
from spkid_gui.recognition.tracking import LiveTracker
from tests.engine.rig import Rig, hush


def endless(workspace, progress):
    while True:
        progress(0.5, "Waiting")
        threading.Event().wait(0.005)


def fail_with(error):
    def work(*_):
        raise error

    return work


def test_a_job_reports_can_be_cancelled_and_stops_neither_the_meter_nor_other_jobs(rig):
    request = rig.start_job(endless)
    rig.until(lambda: rig.all(events.JobProgress))
    rig.send(commands.StartMetering())
    rig.hear(hush(0.5))
    assert len(rig.all(events.Level)) == 5
    assert rig.run(lambda *_: 42) == 42
    rig.send(commands.CancelJob(request))
    assert rig.ending(request) == events.JobCancelled(request)
    assert rig.all(events.JobProgress) == [events.JobProgress(request, 0.5, "Waiting")]


def test_a_jobs_own_message_is_shown_and_a_bug_is_logged(rig):
    assert rig.ending(rig.start_job(fail_with(SpkidError("Do this.")))).message == "Do this."
    assert not log_path().exists()
    assert str(log_path()) in rig.ending(rig.start_job(fail_with(KeyError("oops")))).message
    assert "Traceback" in log_path().read_text() and "oops" in log_path().read_text()


def test_an_error_in_the_core_is_shown_once_and_logged_and_the_engine_goes_on(rig, demo, monkeypatch):
    rig.send(commands.StartListening(), commands.StartRecording())
    with monkeypatch.context() as patch:
        patch.setattr(LiveTracker, "push", fail_with(ZeroDivisionError("oops")))
        rig.hear(hush(2))
    assert len(rig.all(events.Failed)) == 1 and "ZeroDivisionError" in log_path().read_text()
    assert len(rig.last(events.Recorded).audio) and rig.status == events.Status()
    rig.send(commands.StartListening())
    assert rig.named_while_hearing(*demo.clips(demo.ada)[:2]) == demo.ada


def test_the_library_is_told_of_before_the_job_that_changed_it_ends(rig, demo):
    ending = rig.ending(rig.start_job(lambda workspace, _: workspace.library.rename(demo.bo, "Bob")))
    change = rig.last(events.LibraryChanged)
    assert [speaker.name for speaker in change.speakers] == [demo.ada, "Bob"]
    assert rig.events.index(change) < rig.events.index(ending)


def test_a_change_by_the_command_line_is_seen_while_listening(rig, demo, library_folder):
    rig.send(commands.StartListening())
    command = ["enroll", "Cy", *demo.clips(demo.stranger)[:6], "--library", library_folder]
    subprocess.run([sys.executable, "-m", "spkid_gui", *command], check=True, capture_output=True)
    rig.until(lambda: "Cy" in rig.last(events.ModelsReady).recognizer.speakers)
    assert rig.named_while_hearing(*demo.clips(demo.stranger)[6:]) == "Cy"


def test_a_background_that_cannot_be_loaded_changes_nothing_else(rig, tmp_path):
    rig.configure(background=tmp_path, caution=0.9)
    assert "no background model" in rig.last(events.Failed).message
    assert rig.settings == Settings(caution=0.9)


def test_a_remembered_background_that_is_gone_falls_back_to_the_bundled_one(library_folder, tmp_path):
    with Rig(library_folder, Settings(background=tmp_path / "gone")) as rig:
        assert len(rig.settle().last(events.ModelsReady).recognizer.speakers) == 2
        assert rig.settings == Settings() and len(rig.all(events.Failed)) == 1


def test_a_damaged_library_is_reported_once_and_the_rest_works(library_folder):
    (library_folder / "library.sqlite").write_bytes(b"not a library" * 100)
    with Rig(library_folder) as rig:
        rig.send(commands.StartListening())
        rig.hear(hush(1))
        assert rig.all(events.PlotData)
        assert "damaged" in rig.ending(rig.start_job(lambda *_: None)).message
        assert ["damaged" in failure.message for failure in rig.all(events.Failed)] == [True]


def test_with_no_devices_each_use_gets_a_sentence(library_folder, no_devices):
    with Rig(library_folder, real_devices=True) as rig:
        rig.send(commands.StartListening(), commands.StartRecording(), commands.Play(hush(1), 3))
    assert "No microphone" in rig.last(events.DevicesFound).problem
    assert [failure.message.split()[1] for failure in rig.all(events.Failed)] == [
        *("microphone", "microphone", "loudspeaker")
    ]
    assert rig.all(events.PlaybackEnded) == [events.PlaybackEnded(3)]
    assert rig.all(events.Status) == [events.Status()]


def test_the_demo_needs_no_device_and_leaves_nothing_behind(demo, tmp_path, no_devices, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with Rig(tmp_path / "library") as rig:
        rig.send(commands.StartDemo())
        rig.until(lambda: rig.all(events.ListeningStarted) and not rig.status.listening)
        assert rig.status.demo and any(scratch.iterdir()) and not rig.microphones
        for true in demo.turns:
            moment = true["end"] - 0.6
            (turn,) = (turn for turn in rig.turns if turn.start <= moment < turn.end)
            assert turn.speaker == (true["speaker"] if true["enrolled"] else None)
        rig.send(commands.LeaveDemo())
        assert rig.run(lambda workspace, _: workspace.library.speakers()) == []
        assert not any(scratch.iterdir()) and not rig.all(events.Failed)


def test_leaving_the_demo_before_it_is_ready_starts_nothing(rig, demo):
    for _ in range(3):
        rig.send(commands.StartDemo(), commands.StartDemo())
        rig.step()
        rig.send(commands.LeaveDemo())
    rig.step()
    rig.until(lambda: rig.engine.idle)
    assert not rig.all(events.ListeningStarted) and not rig.all(events.Failed)
    assert rig.last(events.ModelsReady).recognizer.speakers == demo.names


def test_only_plot_data_is_dropped_when_nobody_collects():
    outbox, empty = Outbox(), np.empty(0)
    for number in range(2 * PLOT_BACKLOG):
        outbox.put(events.PlotData(number, 0.01, *[empty] * 5))
        outbox.put(events.JobDone(number, None))
    kinds = [type(event) for event in outbox.collect()]
    assert (kinds.count(events.PlotData), kinds.count(events.JobDone)) == (PLOT_BACKLOG, 2 * PLOT_BACKLOG)


@pytest.mark.parametrize("command", [commands.StopListening, commands.StopRecording, commands.StopPlaying])
def test_stopping_what_has_not_started_does_nothing(rig, command):
    rig.events.clear()
    rig.send(command(), commands.CancelJob(99), commands.LeaveDemo())
    assert rig.events == []


def test_without_portaudio_there_is_a_sentence_and_files_still_work(library_folder, demo, monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    with Rig(library_folder) as rig:
        assert "Install it" in rig.last(events.DevicesFound).problem
        rig.settle().send(commands.StartListening(AudioFile(demo.takes(demo.ada)[0])))
        rig.until(lambda: not rig.status.listening)
    assert {turn.speaker for turn in rig.turns} == {demo.ada} and not rig.all(events.Failed)
