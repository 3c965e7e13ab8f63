"""The Inspector and the Models view: what each answer costs, and whether the window keeps up with a drag.

    xvfb-run -a python -m benchmarks.inspector

The clips repeat the demo conversation, and the large libraries repeat the demo's voices. A true speaker is
given, which is the costliest case. `cpu_ms` is processor time; `wall_ms` needs a quiet machine.
"""

import argparse
import json
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings
from threadpoolctl import threadpool_limits

from benchmarks.window import stalls
from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.inspection.analysis import LONGEST_SECONDS, Noise
from spkid_gui.inspection.inspector import Inspector
from spkid_gui.ui.app import make_application, open_window
from spkid_gui.workspace.demo import conversation_path
from tests.libraries import crowded_library
from tests.ui.driving import wait, wait_until, words

STEPS = 40


def cpu_ms(work):
    start = time.process_time()
    work()
    return round(1000 * (time.process_time() - start))


def answers(trial):
    inspector, noisy = Inspector(), replace(trial, noise=Noise("white", 10))
    reweighted = replace(noisy, weighting=replace(noisy.weighting, upper_db=25))
    steps = {"opening": trial, "new noise": noisy, "new curve": reweighted}
    return {name: cpu_ms(lambda asked=asked: inspector.inspect(asked)) for name, asked in steps.items()}


def gestures(page):
    """Each is repeated 30 times a second."""
    axis, figures = page.tracks.axis, {}
    for name, move in {
        "dragging noise": lambda step: page.noise_bar.amount.setValue(-10 - step % 20),
        "dragging a limit": lambda step: page.editor.set_limits(0, 5 + step % 30),
        "pointing": lambda step: axis.point_at(axis.width * step / STEPS),
        "zooming": lambda step: axis.zoom(1.25 if step < STEPS / 2 else 0.8),
    }.items():
        with stalls(figures, name):
            for step in range(STEPS):
                move(step)
                wait(1 / 30)
            wait_until(lambda: not page.context.bridge.busy)
    return figures


def measure(folder, size, lengths):
    window = open_window(
        crowded_library(folder, size), QSettings(str(folder / "ini"), QSettings.Format.IniFormat)
    )
    page, bridge, figures = window.show_page("inspector"), window.context.bridge, {}
    window.show()
    wait_until(lambda: bridge.recognizer)
    for seconds in lengths:
        stalled = {}
        with stalls(stalled, "opening"):
            page.open_audio(
                np.resize(read_audio(conversation_path()), seconds * RATE), "talk", bridge.names[0]
            )
            wait_until(lambda: page.showing and not bridge.busy)
        figures[f"{seconds} s"] = {
            "answer_cpu_ms": answers(page.session.trial),
            "longest_stall": stalled | gestures(page),
        }
    stalled, start = {}, time.process_time()
    with stalls(stalled, "opening"):
        models = window.show_page("models")
        wait_until(lambda: "Closest is" in words(models))
    figures["models"] = {"cpu_ms": round(1000 * (time.process_time() - start)), "longest_stall": stalled}
    window.close()
    return figures | {"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speakers", type=int, nargs="+", default=[5, 2000])
    parser.add_argument("--seconds", type=int, nargs="+", default=[3, 30, LONGEST_SECONDS])
    parser.add_argument("--shared", help="not needed by this benchmark")
    arguments = parser.parse_args()
    application = make_application()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        sizes = arguments.speakers
        print(json.dumps({size: measure(Path(folder, str(size)), size, arguments.seconds) for size in sizes}))
    application.quit()


if __name__ == "__main__":
    main()
