"""Memory over two hours of audio: through the live path, faster than real time, and `spkid identify`.

    python -m benchmarks.long_run [--minutes N]

The audio is the demo's conversation, over and over. It reads /proc, so it needs Linux.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import soundfile
from threadpoolctl import threadpool_limits

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.engine import events
from spkid_gui.workspace import demo
from tests.engine.rig import Rig, call
from tests.libraries import enrolled_library

READINGS = 8

_IDENTIFY = """
import pathlib, sys
from spkid_gui.cli import main
main(sys.argv[1:])
print(pathlib.Path("/proc/self/status").read_text())
"""


def megabytes(status, field):
    return round(int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) / 1024, 1)


def live_figures(library, conversation, repeats):
    resident = []
    with Rig(library) as rig:
        rig.settle().send(call.start_listening())
        start = time.process_time()
        for done in range(1, repeats + 1):
            rig.hear(conversation)
            assert rig.all(events.Decided) and not rig.all(events.Failed)
            rig.events.clear()
            if done * READINGS // repeats > len(resident):
                resident.append(megabytes(Path("/proc/self/status").read_text(), "VmRSS"))
        speed = repeats * len(conversation) / RATE / (time.process_time() - start)
    return {"resident_mb_at_even_steps": resident, "times_real_time": round(speed)}


def identify_figures(library, conversation, repeats):
    path = library / "long.wav"
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        for _ in range(repeats):
            file.write(conversation)
    before = sum(os.times()[2:4])
    command = [sys.executable, "-c", _IDENTIFY, "identify", path, "--library", library]
    status = subprocess.check_output(command, text=True)
    return {"peak_mb": megabytes(status, "VmHWM"), "processor_s": round(sum(os.times()[2:4]) - before, 1)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=120)
    minutes = parser.parse_known_args()[0].minutes
    conversation = read_audio(demo.conversation_path())
    repeats = max(READINGS, round(minutes * 60 * RATE / len(conversation)))
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        library = enrolled_library(Path(scratch))
        figures = {
            "minutes": round(repeats * len(conversation) / RATE / 60),
            "live": live_figures(library, conversation, repeats),
            "identify_a_tenth": identify_figures(library, conversation, max(1, repeats // 10)),
            "identify_all": identify_figures(library, conversation, repeats),
        }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
