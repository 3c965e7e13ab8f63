"""What each part of `robust` gives: accuracy on `sessions` with that part taken out.

python -m benchmarks.ablation [--shared DIR] [--only PART...]

A part that shapes the background model is taken out by fitting the bands again, which takes minutes.
"""

import argparse
import json
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from spkid_gui.recipes.robust.features import BANDS
from spkid_gui.recognition.robust import analysis, band_model, cohort, direction
from spkid_gui.recognition.robust import recipe as robust
from spkid_gui.training.robust.background import fit_bands
from spkid_gui.training.robust.material import Material
from threadpoolctl import threadpool_limits

from benchmarks.listening import Listening
from benchmarks.staging import percent
from spkid_gui.methods.robust_pca import fit_pca
from spkid_gui.progress import silent
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.training.background import read_corpus
from spkid_gui.training.robust import band_models

PATCHES = {
    "pruning": (robust, "PRUNE_BELOW", 0),
    "channel removal": (band_model, "_CHANNEL_REMOVED", 0),
    "compression": (direction, "COMPRESSION", 1),
    "cohort rivals": (cohort, "_RIVAL_GAIN", 0),
    "cohort spread": (cohort.Cohort, "spread", lambda self, voice: 0.015),
    "speech in the SNR": (analysis, "_LIKELY_ENOUGH", 1e-12),
    "robust PCA": (band_models, "fit_pca", partial(fit_pca, robust=False)),
    "whitening": (band_models, "_WHITENING_FLOOR", 1e6),
}
REFITTED = "robust PCA", "whitening"
OTHERS = "nothing", "SNR weighting", "Huber weights", "degraded copies", "nuisance damping"
PARTS = *OTHERS, *PATCHES, *(f"{band.name} band" for band in BANDS)


def without(part):
    return patch.object(*PATCHES[part]) if part in PATCHES else nullcontext()


def recipe_without(part, corpus):
    whole = load_recipe()
    arrays = dict(whole.background)
    if part == "nuisance damping":
        arrays |= {name: 0 * array for name, array in arrays.items() if name.endswith(".damping")}
    if part in REFITTED:
        for_material, _, _, for_bands = np.random.default_rng(0).spawn(4)
        material = Material.of(
            read_corpus(corpus / "background", corpus / "noise/train", print), for_material
        )
        with without(part):
            arrays |= fit_bands(material, whole._discriminant, whole._detector, for_bands, silent)
    return type(whole)(arrays)


def front_end_of(part):
    """Parts that leave the frames alone share one analysis."""
    return part if part in (*REFITTED, "speech in the SNR") else "nothing"


def hearings_without(part, hearings):
    if part == "Huber weights":
        return [(replace(frames, inlier_weight=np.ones(len(frames))), weight) for frames, weight in hearings]
    if part == "degraded copies":
        return [(frames, 1.0) for frames, weight in hearings if weight == robust._TAKE_WEIGHT]
    return hearings


def weights_without(part, frames):
    if part == "SNR weighting":
        return np.ones_like(frames.band_snr_db)
    return analysis.RAMP(frames.band_snr_db) * np.float32([part != f"{band.name} band" for band in BANDS])


def analysed(recipes, work):
    results = {}
    for part, recipe in recipes.items():
        if front_end_of(part) not in results:
            with without(front_end_of(part)):
                results[front_end_of(part)] = work(recipe)
    return {part: results[front_end_of(part)] for part in recipes}


def figures(scores, truth):
    """Top-1, and top-1 above the score that 5% of the best wrong speakers reach."""
    scores, rows = np.array(scores), np.arange(len(truth))
    own, right = scores[rows, truth], scores.argmax(axis=1) == truth
    scores[rows, truth] = -np.inf
    return percent(right), percent(right & (own > np.quantile(scores.max(axis=1), 0.95)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART")
    given = parser.parse_args()
    threadpool_limits(1)
    listening = Listening(given.shared)
    recipes = {part: recipe_without(part, given.shared / "corpus") for part in given.only}

    voices = {part: [] for part in recipes}
    for takes in map(listening.takes, listening.speakers):
        heard = analysed(recipes, lambda recipe, takes=takes: list(recipe._hearings(takes, silent)))
        for part, recipe in recipes.items():
            with without(part):
                voices[part].append(recipe._voice(hearings_without(part, heard[part])))
    scorers = {part: recipe.scorer(voices[part]) for part, recipe in recipes.items()}

    report = {part: {} for part in recipes}
    for condition in *listening.conditions, "jingle":
        scores, truth = {part: [] for part in recipes}, []
        for speaker, audio in listening.clips(condition):
            truth.append(listening.speakers.index(speaker))
            for part, frames in analysed(recipes, lambda recipe, audio=audio: recipe.analyse(audio)).items():
                with without(part):
                    scores[part].append(scorers[part].scores(frames, weights_without(part, frames)))
        for part in recipes:
            report[part][condition] = figures(scores[part], np.array(truth))
    for rows in report.values():
        rows["mean"] = (
            np.mean([rows[condition] for condition in listening.conditions], axis=0).round(1).tolist()
        )
    print(json.dumps(report))


if __name__ == "__main__":
    main()
