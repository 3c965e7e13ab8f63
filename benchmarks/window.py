"""The whole application: its share of a processor, the longest stall of the window's thread, and opening.

    xvfb-run -a python -m benchmarks.window

It listens to a private PulseAudio server, and the large libraries repeat the demo's voices. Stalls are in
wall time, so they need a quiet machine; `cpu_ms` is the window thread's own work in its busiest stall.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer

from spkid_gui.cli import BLAS_THREAD_VARIABLES
from spkid_gui.paths import resource_path
from spkid_gui.ui.app import make_application, open_window
from spkid_gui.ui.shell.main_window import SECTIONS
from tests.libraries import crowded_library
from tests.ui.driving import private_microphone, wait, wait_until
from tests.virtual_microphone import VirtualMicrophone

DEMO = resource_path("demo")


@contextmanager
def stalls(figures, name):
    """Records the longest gap between the beats of a 2 ms timer."""
    beats = []
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append((time.perf_counter(), time.thread_time())))
    timer.start()
    wait(0.01)
    yield
    wait(0.1)
    timer.stop()
    wall, cpu = (max(b - a for a, b in pairwise(clock)) for clock in zip(*beats, strict=True))
    figures[name] = {"wall_ms": round(1000 * wall), "cpu_ms": round(1000 * cpu)}


PAGES = [name for pages in SECTIONS.values() for name in pages]


def load_while_listening(feed, seconds):
    frames = []
    connection = feed.advanced.connect(lambda: frames.append(None))
    before = time.perf_counter(), time.process_time(), time.thread_time()
    wait(seconds)
    after = time.perf_counter(), time.process_time(), time.thread_time()
    feed.disconnect(connection)
    wall, whole, window = (b - a for a, b in zip(before, after, strict=True))
    return {
        "frames_a_second": round(len(frames) / wall, 1),
        "whole_app_percent": round(100 * whole / wall, 1),
        "window_thread_percent": round(100 * window / wall, 1),
    }


def use(folder, seconds):
    """One run of the application on the library in `folder`."""
    application = make_application()
    window = open_window(folder, QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat))
    live, bridge, microphone = window.show_page("live"), window.context.bridge, VirtualMicrophone()
    window.show()
    wait_until(lambda: bridge.recognizer)
    figures = {"open_cpu_seconds": round(time.process_time(), 2)}
    stalled = figures["longest_stall"] = {}
    with stalls(stalled, "opening every page for the first time"):
        for name in PAGES:
            window.show_page(name)
            wait(0.1)
        window.show_page("live")
        wait(1)

    microphone.play(*[DEMO / "conversation.opus"] * 4)
    live.listen()
    wait_until(lambda: live.feed.history.end > 12)
    figures["live"] = load_while_listening(live.feed, seconds)
    with stalls(stalled, "listening"):
        wait(seconds / 2)
    with stalls(stalled, "enrolling 30 s"):
        takes = min((DEMO / "enroll").iterdir())
        bridge.run(lambda workspace, progress: workspace.add_files("New", [takes], progress))
        wait_until(lambda: "New" in bridge.recognizer.voices)
    with stalls(stalled, "rebuilding"):
        bridge.configure(recipe="snr-gmm")
        wait(seconds / 2)
        bridge.configure(recipe="robust")
    live.present()
    figures["presenter"] = load_while_listening(live.feed, seconds / 2)
    live.presenter.close()
    for name in PAGES[::-1]:
        with stalls(stalled, f"going to {name}"):
            window.show_page(name)
            wait(1)
    microphone.stop()
    window.close()
    application.quit()
    return figures | {"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}


def measure(size, seconds):
    with tempfile.TemporaryDirectory() as folder, private_microphone():
        crowded_library(Path(folder), size)
        environment = os.environ | dict.fromkeys(BLAS_THREAD_VARIABLES, "1")
        command = [sys.executable, "-m", __spec__.name, "--use", folder, "--seconds", str(seconds)]
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speakers", type=int, nargs="+", default=[20, 200, 2000])
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--shared", help="not needed by this benchmark")
    parser.add_argument("--use", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.use:
        print(json.dumps(use(arguments.use, arguments.seconds)))
    else:
        print(json.dumps({size: measure(size, arguments.seconds) for size in arguments.speakers}))


if __name__ == "__main__":
    main()
