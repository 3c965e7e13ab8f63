"""Nothing piles up or lingers: over long runs, many restarts, and closing at a bad moment."""

import gc
import subprocess
import threading
import tracemalloc
from itertools import cycle, islice

from spkid_gui.audio.files import AudioFile, read_audio
from spkid_gui.engine import commands, events
from spkid_gui.engine.thread import CoreThread
from spkid_gui.storage.library import Library
from tests.engine.rig import Rig, hush


def sound_server_streams():
    listings = (["pactl", "list", "short", kind] for kind in ("source-outputs", "sink-inputs"))
    return sum(len(subprocess.check_output(listing).splitlines()) for listing in listings)


def test_two_hundred_starts_stops_and_switches_leak_no_thread_or_stream(
    library_folder, virtual_microphone, demo
):
    threads, streams = set(threading.enumerate()), sound_server_streams()
    actions = [
        commands.StartListening(),
        commands.StartRecording(),
        commands.Play(hush(5)),
        commands.StartListening(AudioFile(demo.conversation)),
        commands.StartMetering(),
        commands.FindDevices(),
        commands.StopMetering(),
        commands.StopPlaying(),
        commands.StopListening(),
    ]
    with Rig(library_folder, real_devices=True) as rig:
        for action in islice(cycle(actions), 200):
            rig.send(action)
            rig.step()
        assert sound_server_streams() > streams
    assert not rig.all(events.Failed)
    assert set(threading.enumerate()) <= threads
    rig.until(lambda: sound_server_streams() == streams)


def test_listening_holds_no_more_after_a_minute_more(rig, demo):
    """`benchmarks.long_run` does this for two hours."""
    speech = read_audio(demo.takes(demo.ada)[0])
    rig.send(commands.StartListening())

    def held_after(repeats):
        for _ in range(repeats):
            rig.hear(speech)
        rig.events.clear()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before, after = held_after(1), held_after(6)
    finally:
        tracemalloc.stop()
    assert after - before < speech.nbytes


def test_closing_stops_a_job_and_the_microphone(library_folder, virtual_microphone):
    threads, streams, started = set(threading.enumerate()), sound_server_streams(), threading.Event()

    def endless(workspace, progress):
        started.set()
        while True:
            progress(0, "Waiting")

    core = CoreThread(library_folder)
    core.start()
    core.send(commands.StartListening())
    core.send(commands.RunJob(1, endless))
    assert started.wait(60)
    core.close()
    assert set(threading.enumerate()) <= threads
    assert sound_server_streams() == streams


def test_a_take_that_was_sent_just_before_closing_is_stored(tmp_path, demo):
    audio = read_audio(demo.clips(demo.ada)[0])
    core = CoreThread(tmp_path)
    core.start()
    core.send(commands.RunJob(1, lambda workspace, _: workspace.add_takes("Ada", [(audio, "take")])))
    core.close()
    assert Library(tmp_path).speaker("Ada").take_count == 1
