"""Made the files beside it, from the synthetic demo voices. It runs on release 1's code alone:

git worktree add ../release-1 91a26c2 && PYTHONPATH=../release-1 python tests/releases/1/make.py
"""

import contextlib
import io
import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import soxr
from spkid_gui.recognition.corpus import Corpus
from spkid_gui.recognition.recipes import RECIPE_NAMES, save_recipe
from spkid_gui.recognition.robust import bands
from spkid_gui.recognition.robust.learning import background, band_models, discriminant

from spkid_gui import Speakers
from spkid_gui.audio.files import read_audio
from spkid_gui.cli import main as spkid
from spkid_gui.dsp.units import RATE
from spkid_gui.paths import resource_path
from spkid_gui.recognition import training
from spkid_gui.storage.library import Library

HERE, DEMO = Path(__file__).parent, resource_path("demo")
NAMES = "Ada (synthetic)", "Bo (synthetic)"
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>'


def make_library(folder):
    for name in NAMES:
        takes = [read_audio(DEMO / "enroll" / name / f"{number}.opus")[: 4 * RATE] for number in (1, 2)]
        Speakers(folder).enroll(name, *(np.round(take * 2048) / 2048 for take in takes), rate=RATE)
    library = Library(folder)
    library.groups.save("Room", NAMES[:1])
    library.set_picture(NAMES[0], PICTURE)
    spkid(["export", str(HERE / "voices.spkid"), "--overwrite", "--library", str(folder)])
    shutil.copy(folder / "library.sqlite", HERE)


def make_backgrounds():
    """With the arrays of the real ones, but far fewer mixtures, ranks and steps."""
    training.FEWEST_SPEAKERS, training.FEWEST_MINUTES = 12, 0
    background.EPOCHS, background.DETECTOR_STEPS, background._MIXTURE_FRAMES = 4, 150, 20_000
    discriminant._SHAPE = (3, 32), (3, 32), (1, 32), (1, 64)
    band_models._NUISANCE_DIRECTIONS = 8
    for band in bands.CEPSTRAL_BANDS:
        object.__setattr__(band, "mixtures", 8)
    voices = [
        np.concatenate([*map(read_audio, sorted((DEMO / "enroll" / name).iterdir()))]) for name in NAMES
    ]
    speakers = {
        str(number): [soxr.resample(voices[number % 2], RATE * speed, RATE)[: 12 * RATE]]
        for number, speed in enumerate(np.geomspace(0.75, 1.3, 15))
    }
    for name in RECIPE_NAMES:
        save_recipe(training.train_recipe(name, Corpus(speakers, [])), HERE / "background")


def record_answers(folder):
    """What release 1 says of each speaker's first clip, with the small models and with its own."""
    clips, answers = [str(DEMO / "test" / name / "1.opus") for name in NAMES], {}
    for kind, models in ("small", HERE / "background"), ("bundled", resource_path("background")):
        for recipe in RECIPE_NAMES:
            options = ["--library", str(folder), "--background", str(models), "--recipe", recipe]
            with contextlib.redirect_stdout(io.StringIO()) as output:
                spkid(["identify", "--json", *clips, *options])
            answers[f"{kind} {recipe}"] = [json.loads(line) for line in output.getvalue().splitlines()]
    answers = {
        key: [{one["speaker"]: one["score"] for one in row["candidates"]} for row in rows]
        for key, rows in answers.items()
    }
    (HERE / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make_library(Path(scratch))
        make_backgrounds()
        record_answers(Path(scratch))
