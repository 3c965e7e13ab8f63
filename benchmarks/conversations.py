"""Who spoke when in long conversations: the error, the count, guests who get a name, and what an hour costs.

python -m benchmarks.conversations [--shared DIR]

Two to eight people speak in one place, with unequal shares, short replies and a pair of like voices; 0.25 s
at each end of a turn is left out. Where people are enrolled, one of that pair is a guest, as is every third
of the others, and some enrolled speakers are absent. The costs are of `spkid timeline` in a process of its
own, start-up and decoding included.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import soundfile
from scipy.optimize import linear_sum_assignment

from benchmarks.staging import PLACES, Stage, judged_labels, percent, stage_from_arguments
from spkid_gui.dsp.units import RATE
from spkid_gui.recognition.diarisation import diarise
from spkid_gui.recognition.turns import Stranger, talk_times
from spkid_gui.storage.library import Library
from spkid_gui.workspace.workspace import Workspace

CONVERSATIONS = {"sessions": 28, "wild": 8}
TRIMS = 0.05, 0.5
MINUTES = 6, 60, 600

# Prints its own peak memory: the figure that a parent is given starts from the parent's own.
TIMELINE = """
import re, sys
from spkid_gui.cli import main
assert main(sys.argv[1:]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def matched(pairs):
    """The share of the time that has its own label, under the best one-to-one match."""
    counts = Counter(pair for pair in pairs if pair[1] is not None)
    labels = {given for _, given in counts}
    shared = np.array([[counts[true, given] for given in labels] for true in {true for true, _ in counts}])
    return shared[linear_sum_assignment(-shared)].sum() / len(pairs)


def headcount(turns):
    return sum(seconds >= 4 for talker, seconds in talk_times(turns).items() if talker != Stranger())


def meeting_figures(stage, seed):
    place = PLACES[seed % len(PLACES)]
    audio, truth, names = stage.meeting(seed, min(2 + seed % 7, len(stage.speakers)), place)
    turns = diarise(stage.recognizer([]), [audio])
    trimmed = (diarise(stage.recognizer([]), [audio[int(seconds * RATE) :]]) for seconds in TRIMS)
    figures = {
        "right": [matched(judged_labels(truth, turns))],
        "count_right": [headcount(turns) == headcount(truth)],
        "count_kept_when_trimmed": [headcount(one) == headcount(turns) for one in trimmed],
    }
    guests = names[1::3]
    present = [name for name in names if name not in guests][:4]
    everybody = sorted(path.name for path in stage.folder.glob("enroll/*"))
    absent = [name for name in everybody if name not in names]
    for title, roster in ("five", (present + absent)[:5]), ("all", present + absent):
        pairs = judged_labels(truth, diarise(stage.recognizer(roster, place), [audio]))
        figures[f"named_right_of_{title}"] = [given == true for true, given in pairs if true in roster]
        figures[f"guests_named_of_{title}"] = [
            isinstance(given, str) for true, given in pairs if true not in roster
        ]
    return figures


def costs(stage):
    with tempfile.TemporaryDirectory() as scratch:
        library, file = Path(scratch, "library"), Path(scratch, "conversation.flac")
        workspace, conversation = (
            Workspace(Library(library), stage.recipe.name),
            stage.conversation(0, turns=120),
        )
        for name in conversation.recognizer.speakers:
            workspace.add_files(name, [stage.folder / "enroll" / name])
        workspace.recognizer()
        for minutes in MINUTES:
            with soundfile.SoundFile(file, "w", RATE, 1) as sound:
                for gain in np.linspace(1, 0.5, minutes // 6):  # or CAM++'s answers would be remembered
                    sound.write(gain * np.resize(conversation.audio, 360 * RATE))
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
    for one in stage, Stage(stage.corpus, stage.half, stage.recipe.name, "wild"):
        runs = [meeting_figures(one, seed) for seed in range(CONVERSATIONS[one.folder.name])]
        report[one.folder.name] = {name: percent(x for run in runs for x in run[name]) for name in runs[0]}
    print(json.dumps(report | dict(costs(stage))))


if __name__ == "__main__":
    main()
