"""Who spoke when: the share of the time that is labelled right, and what an hour costs.

python -m benchmarks.conversations [--shared DIR]

Five enrolled and one stranger take 30 turns of 3 s, with gaps of up to 0.6 s; 0.25 s at each end of a
turn is left out. The costs are of `spkid timeline` in a process of its own, start-up and decoding included.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
from scipy.optimize import linear_sum_assignment

from benchmarks.staging import is_right, judged_labels, percent, stage_from_arguments
from spkid_gui.dsp.units import RATE
from spkid_gui.recognition.diarisation import diarise
from spkid_gui.recognition.turns import Stranger
from spkid_gui.storage.library import Library
from spkid_gui.workspace.workspace import Workspace

CONVERSATIONS = 40
MINUTES = 6, 60

# Prints its own peak memory: the figure that a parent is given starts from the parent's own.
TIMELINE = """
import re, sys
from spkid_gui.cli import main
assert main(sys.argv[1:]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def labels_of(conversation):
    return judged_labels(conversation.turns, diarise(conversation.recognizer, [conversation.audio]))


def with_an_absentee(stage, seed, snr_db):
    """The hardest case for strangers: all the speakers but one are heard, so that one is expected too."""
    conversation = stage.conversation(seed, snr_db, enrolled=4, strangers=2)
    present = conversation.recognizer.speakers
    absent = [name for name in stage.speakers if name not in present][seed]
    return replace(conversation, recognizer=stage.recognizer([*present, absent]))


def accuracy(pairs):
    return {
        "right": percent(is_right(*pair) for pair in pairs),
        "wrong_name": percent(isinstance(given, str) and given != true for true, given in pairs),
        "enrolled_left_unknown": percent(
            isinstance(given, Stranger) for true, given in pairs if isinstance(true, str)
        ),
        "strangers_named": percent(
            isinstance(given, str) for true, given in pairs if isinstance(true, Stranger)
        ),
        "no_label": percent(given is None for _, given in pairs),
    }


def told_apart(pairs):
    """The share of the strangers' time that has their own number, under the best one-to-one match."""
    counts = Counter(pair for pair in pairs if isinstance(pair[0], Stranger))
    numbered = {given for _, given in counts if isinstance(given, Stranger) and given.number}
    shared = np.array([[counts[true, given] for given in numbered] for true in {true for true, _ in counts}])
    return shared[linear_sum_assignment(-shared)].sum() / counts.total()


def costs(stage):
    with tempfile.TemporaryDirectory() as scratch:
        library, file = Path(scratch, "library"), Path(scratch, "conversation.flac")
        workspace, conversation = (
            Workspace(Library(library), stage.recipe.name),
            stage.conversation(0, turns=110),
        )
        for name in conversation.recognizer.speakers:
            workspace.add_files(name, [stage.folder / "enroll" / name])
        workspace.recognizer()
        for minutes in MINUTES:
            soundfile.write(file, np.resize(conversation.audio, minutes * 60 * RATE), RATE)
            arguments = (
                "timeline",
                file,
                "--format",
                "rttm",
                "--library",
                library,
                "--recipe",
                stage.recipe.name,
            )
            before = sum(os.times()[2:4])
            output = subprocess.check_output([sys.executable, "-c", TIMELINE, *arguments])
            seconds, kilobytes = sum(os.times()[2:4]) - before, int(output.split()[-1])
            yield f"{minutes}_minutes", {"processor_s": round(seconds, 1), "peak_mb": round(kilobytes / 1024)}


def main():
    stage, report = stage_from_arguments(__doc__), {}
    for condition, snr_db in ("clean", None), ("noise-10dB", 10):
        pairs = [
            pair for seed in range(CONVERSATIONS) for pair in labels_of(stage.conversation(seed, snr_db))
        ]
        report[condition] = accuracy(pairs)
        casts = (with_an_absentee(stage, seed, snr_db) for seed in range(10))
        report[condition]["one_absent_and_two_strangers"] = accuracy(
            [pair for conversation in casts for pair in labels_of(conversation)]
        )
        for enrolled in 3, 0:
            casts = (stage.conversation(seed, snr_db, enrolled=enrolled, strangers=3) for seed in range(10))
            shares = [told_apart(labels_of(conversation)) for conversation in casts]
            report[condition][f"three_strangers_told_apart_beside_{enrolled}_enrolled"] = percent(shares)
    print(json.dumps(report | dict(costs(stage))))


if __name__ == "__main__":
    main()
