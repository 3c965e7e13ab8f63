"""Processor time to decode files and to use a large library: python -m benchmarks.storage"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path

import numpy as np

from spkid_gui.audio.files import AudioFile, read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.paths import resource_path
from spkid_gui.storage.archive import export_speakers, import_speakers
from spkid_gui.storage.library import Library
from spkid_gui.storage.records import NewTake
from tests.audio.real_files import encode, save

SPEAKERS = 2000
MODEL_BYTES = 30_000


def milliseconds(work, repeats=1):
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return round(1000 * float(np.median(times)), 2)


def decoding(folder, speech):
    save(folder / "clip.wav", speech[: 3 * RATE])
    encode(folder / "long.m4a", np.resize(speech, 120 * RATE), "ipod", "aac", layout="stereo")
    return {
        "read_3_s_wav_ms": milliseconds(lambda: read_audio(folder / "clip.wav"), 200),
        "read_2_min_stereo_m4a_ms": milliseconds(
            lambda: sum(map(len, AudioFile(folder / "long.m4a").blocks())), 3
        ),
    }


def storing(folder, speech):
    library, archive = Library(folder / "library"), folder / "all.spkid"
    for number in range(SPEAKERS):
        library.add_takes(str(number), [NewTake(speech[number : number + RATE], "take", 1, 30)])
    library.models.save("key", {speaker: os.urandom(MODEL_BYTES) for speaker in library.speakers()})
    take = NewTake(speech[: 30 * RATE], "take", 30, 30)
    return {
        "speakers": SPEAKERS,
        "list_speakers_ms": milliseconds(library.speakers, 5),
        "load_models_ms": milliseconds(lambda: library.models.load("key"), 5),
        "add_30_s_take_ms": milliseconds(lambda: library.add_takes("Ada", [take])),
        "remove_speaker_ms": milliseconds(lambda: library.remove_speaker("Ada")),
        "export_1_s_each_ms": milliseconds(lambda: export_speakers(library, archive)),
        "import_1_s_each_ms": milliseconds(lambda: import_speakers(Library(folder / "other"), archive)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", help="not needed here")
    parser.parse_args()
    conversation = read_audio(resource_path("demo", "conversation.opus"))
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(decoding(Path(scratch), conversation) | storing(Path(scratch), conversation)))
