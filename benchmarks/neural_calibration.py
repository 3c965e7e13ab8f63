"""Fits the calibration of the recipe `neural`, and prints it for `recipes/neural/__init__.py`.

python -m benchmarks.neural_calibration [--shared DIR]

It is fitted as that of `robust` is, in fewer places. It needs the network, and about a quarter of an hour.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from spkid_gui.corpus.speakers import folder_set, sounds_in, training_set
from spkid_gui.dsp.augmentation import Surroundings
from spkid_gui.recipes.registry import NEURAL, load_recipe
from spkid_gui.training.background import calibrate, every_second_speaker, with_murmurs

SETS = "sessions", "crowd", "words", "children", "wild"
MOST_PLACES = 10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    corpus = parser.parse_args().shared / "corpus"
    threadpool_limits(1)
    noises, rooms = (sounds_in(corpus / name / "train", print) for name in ("noise", "rooms"))
    voices = training_set([corpus / "background"]).voices()
    surroundings = with_murmurs(Surroundings(noises, rooms=rooms), voices, np.random.default_rng(0))
    sets = [every_second_speaker(folder_set(corpus / name)) for name in SETS]
    coefficients = calibrate(load_recipe(NEURAL), sets, surroundings, seed=0, most_places=MOST_PLACES)
    print(json.dumps(coefficients.round(3).tolist()))


if __name__ == "__main__":
    main()
