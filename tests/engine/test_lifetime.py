"""Nothing piles up or lingers: over long runs, many restarts, and closing at a bad moment."""

import gc
import subprocess
import threading
import tracemalloc
from itertools import cycle, islice

from spkid_gui.audio.files import AudioFile, read_audio
from spkid_gui.engine import events
from spkid_gui.engine.engine import Engine
from spkid_gui.engine.settings import Settings
from spkid_gui.storage.library import Library
from tests.engine.rig import Rig, call, hush


def sound_server_streams():
    listings = (["pactl", "list", "short", kind] for kind in ("source-outputs", "sink-inputs"))
    return sum(len(subprocess.check_output(listing).splitlines()) for listing in listings)


def test_two_hundred_starts_stops_and_switches_leak_no_thread_or_stream(
    library_folder, virtual_microphone, demo
):
    threads, streams = set(threading.enumerate()), sound_server_streams()
    actions = [
        call.start_listening(),
        call.start_recording(),
        call.play(hush(5), 1),
        call.start_listening(AudioFile(demo.conversation)),
        call.set_metering(True),
        call.find_devices(),
        call.set_metering(False),
        call.stop_playing(),
        call.stop_listening(),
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
    rig.send(call.start_listening())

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

    engine = Engine(library_folder, Settings(), lambda event: None)
    engine.start()
    engine.send(call.start_listening())
    engine.run(endless)
    assert started.wait(60)
    engine.close()
    assert set(threading.enumerate()) <= threads
    assert sound_server_streams() == streams


def test_a_take_that_was_sent_just_before_closing_is_stored(tmp_path, demo):
    audio = read_audio(demo.clips(demo.ada)[0])
    engine = Engine(tmp_path, Settings(), lambda event: None)
    engine.start()
    engine.run(lambda workspace, _: workspace.add_takes("Ada", [(audio, "take")]), saves=True)
    engine.close()
    assert Library(tmp_path).speaker("Ada").take_count == 1
