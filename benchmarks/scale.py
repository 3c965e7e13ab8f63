"""The engine with 20, 200 and 2,000 enrolled: opening, listening, a new speaker, and `spkid identify`.

    python -m benchmarks.scale

Each size runs in a fresh process, on the real core thread, listening through PortAudio to a private
PulseAudio server. Figures ending in `wall_ms` need a quiet machine; the others are processor time.
"""

import json
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from spkid_gui.cli import BLAS_THREAD_VARIABLES
from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.engine.engine import Engine
from spkid_gui.engine.settings import Settings
from spkid_gui.paths import resource_path
from spkid_gui.workspace import demo
from tests.libraries import crowded_library
from tests.virtual_microphone import VirtualMicrophone, sound_server

SIZES = 20, 200, 2000
LISTENING_SECONDS = 20
TAKE_SPEECH_SECONDS = 20


class Client:
    def __init__(self, folder):
        self._waiting = []
        self.engine = Engine(folder, Settings(), self._waiting.append)
        self.engine.start()
        (thread,) = (thread for thread in threading.enumerate() if thread.name == "spkid-core")
        self._clock = time.pthread_getcpuclockid(thread.ident)

    def core_seconds(self):
        return time.clock_gettime(self._clock)

    def next(self, kind, wanted=lambda event: True):
        while True:
            while not self._waiting:
                time.sleep(1 / 30)
                self.engine.poll()
            event = self._waiting.pop(0)
            assert not isinstance(event, events.Failed) and getattr(event, "severity", "") != "error", event
            if isinstance(event, kind) and wanted(event):
                return event


def milliseconds_since(start):
    return round(1000 * (time.perf_counter() - start))


def engine_figures(folder):
    figures, microphone = {}, VirtualMicrophone()
    start, client = time.perf_counter(), Client(folder)
    client.next(events.LibraryChanged)
    figures["speakers_listed_wall_ms"] = milliseconds_since(start)
    client.next(events.ModelsReady)
    figures["models_ready_wall_ms"] = milliseconds_since(start)

    microphone.play(*[demo.conversation_path()] * 3)
    client.engine.send(Core.start_listening)
    client.next(events.Decided, lambda event: event.update.time >= 2)
    before = client.core_seconds()
    client.next(events.Decided, lambda event: event.update.time >= 2 + LISTENING_SECONDS)
    figures["core_thread_percent"] = round(100 * (client.core_seconds() - before) / LISTENING_SECONDS, 1)

    client.engine.send(Core.stop_listening)
    client.engine.send(Core.start_recording, TAKE_SPEECH_SECONDS)
    take = client.next(events.Recorded).audio
    microphone.stop()
    start = time.perf_counter()
    client.engine.run(lambda workspace, _: workspace.add_takes("New", [(take, "take")]))
    client.next(events.ModelsReady, lambda event: "New" in event.recognizer.voices)
    figures["new_speaker_ready_wall_ms"] = milliseconds_since(start)

    microphone.play(demo.conversation_path())  # the new models are used, so that their memory is counted
    client.engine.send(Core.start_listening)
    client.next(events.Decided, lambda event: event.update.decision.candidates)
    microphone.stop()
    client.engine.close()
    return figures | {"peak_mb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)}


def processor_ms(*arguments):
    """The median of five runs of Python with these arguments."""
    times = []
    for _ in range(5):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return round(1000 * sorted(times)[2])


def main():
    os.environ.update(dict.fromkeys(BLAS_THREAD_VARIABLES, "1"))
    clip = min(resource_path("demo", "test").glob("*/*"))
    figures = {"import_numpy_scipy_soundfile_ms": processor_ms("-c", "import numpy, scipy.fft, soundfile")}
    with tempfile.TemporaryDirectory() as scratch, sound_server() as (_, address):
        os.environ["PULSE_SERVER"] = address
        for size in SIZES:
            folder = crowded_library(Path(scratch, str(size)), size)
            identify_ms = processor_ms("-m", "spkid_gui", "identify", clip, "--library", folder)
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                figures[size] = {"identify_one_file_ms": identify_ms, **pool.apply(engine_figures, [folder])}
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
