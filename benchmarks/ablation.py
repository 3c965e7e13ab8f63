"""What each part of `robust` gives: top-1 accuracy on `sessions` with that part taken out.

python -m benchmarks.ablation [--shared DIR] [--only PART...]

Each variant is a `Recipe` like any other, built from the same background model with one thing changed.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.listening import Listening
from benchmarks.staging import percent
from spkid_gui.dsp.noise import LOWEST_SNR_DB, TRACKED
from spkid_gui.methods.snr_weighting import UNWEIGHTED
from spkid_gui.paths import resource_path
from spkid_gui.recipes.background import load_background
from spkid_gui.recipes.registry import definition, load_recipe
from spkid_gui.recipes.robust.bands import BANDS

ARRAY_CHANGES = {
    "NAP": (".nap_strengths", np.zeros_like),
    "channel removal": (".channel_precision", np.zeros_like),
    "T-norm": ("cohort.voices", np.zeros_like),
    "Huber weights": (".pca.limit", lambda limit: 1e6 * limit),
}
ENROLLED_ANEW = *ARRAY_CHANGES, "degraded copies"
AS_ENROLLED = (
    "nothing",
    "TDNN",
    "mixtures",
    "SNR weighting",
    "learnt SNR",
    *(f"{band.name} band" for band in BANDS),
)


def recipe_without(part):
    arrays = load_background(resource_path("background") / "robust.npz", dict)
    if part in ARRAY_CHANGES:
        ending, change = ARRAY_CHANGES[part]
        arrays |= {name: change(array) for name, array in arrays.items() if name.endswith(ending)}
    recipe = definition("robust").build(arrays)
    return replace(recipe, augmentation=None) if part == "degraded copies" else recipe


def scores_without(part, recognizer, audio, frames):
    """No variant changes the frames themselves, so they all share them."""
    if part in recognizer.recipe.encoders:
        return recognizer.encoder_scores(frames)[1 - list(recognizer.recipe.encoders).index(part)]
    snr_db = (
        recognizer.recipe.front_end.snr_db_over(audio, TRACKED)
        if part == "learnt SNR"
        else frames.band_snr_db
    )
    snr_db = np.where([False, *(part == f"{band.name} band" for band in BANDS)], LOWEST_SNR_DB, snr_db)
    return recognizer.scores(
        replace(frames, band_snr_db=snr_db), UNWEIGHTED if part == "SNR weighting" else None
    )


def accuracies(listening, recognizers, condition):
    def best(audio):
        frames = load_recipe().analyse(audio)
        return [scores_without(part, one, audio, frames).argmax() for part, one in recognizers.items()]

    truth, columns = listening.each_clip(best, condition, strangers=False)
    return map(percent, truth == np.array(listening.speakers)[columns].T)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument(
        "--only", nargs="+", choices=AS_ENROLLED + ENROLLED_ANEW, default=AS_ENROLLED + ENROLLED_ANEW
    )
    given = parser.parse_args()
    threadpool_limits(1)
    listening = Listening(given.shared)
    whole = listening.enrolled(load_recipe())
    recognizers = {
        part: listening.enrolled(recipe_without(part)) if part in ENROLLED_ANEW else whole
        for part in given.only
    }
    conditions, report = [*listening.conditions, "bursts"], {}
    by_condition = [accuracies(listening, recognizers, condition) for condition in conditions]
    for part, *figures in zip(recognizers, *by_condition, strict=True):
        report[part] = dict(
            zip(conditions, figures, strict=True), mean=round(float(np.mean(figures[:-1])), 1)
        )
    print(json.dumps(report))


if __name__ == "__main__":
    main()
