"""Training, calibrating and saving background models."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.random import Generator

from spkid_gui.corpus.speakers import Corpus, Recordings
from spkid_gui.dsp.augmentation import Surroundings, in_a_room
from spkid_gui.dsp.degradations import babble
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, part_of, silent
from spkid_gui.recipes.background import Background, save_background
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recipes.registry import definition
from spkid_gui.storage.files import make_folder
from spkid_gui.training.calibration import fit_calibration
from spkid_gui.training.published import fit_rpca_gmm, fit_snr_gmm
from spkid_gui.training.robust import fit_robust
from spkid_gui.training.trials import score_trials

TRAINERS: dict[str, Callable[[Sequence[Audio], Surroundings, Generator, Progress], Background]] = {
    "robust": fit_robust,
    "rpca-gmm": fit_rpca_gmm,
    "snr-gmm": fit_snr_gmm,
}
"""For each recipe that has a background model of its own, what fits it."""

FEWEST_SPEAKERS = 20
FEWEST_MINUTES = 10
_HELD_OUT_SECONDS = 10  # the least that a speaker needs to be split into enrolment and test
_MOST_HELD_OUT = 60
_MOST_PLACES = 18
_BABBLE_TALKERS = 6, 10, 16, 30
_COSTS = {"robust": 3}  # times that of a published recipe


def train_backgrounds(
    corpus: Corpus,
    surroundings: Surroundings,
    recipes: Sequence[str],
    out: Path,
    trial_sets: Sequence[Corpus] = (),
    seed: int = 0,
    progress: Progress = silent,
) -> list[Path]:
    """Save a model for each recipe, calibrated on `trial_sets` or else on held-out speakers."""
    make_folder(out)  # before the work, not after it
    _require_enough(corpus.recordings)
    ends = np.cumsum([0, *(_COSTS.get(name, 1) for name in recipes)])
    paths = []
    for name, start, end in zip(recipes, ends / ends[-1], ends[1:] / ends[-1], strict=False):
        background = _train(name, corpus, surroundings, trial_sets, seed, part_of(progress, start, end))
        paths.append(save_background(background, out / f"{name}.npz"))
    return paths


def every_second_speaker(corpus: Corpus) -> Corpus:
    """Those to calibrate on, which leaves the others to check the result on."""
    if len(corpus.names) < 3:
        raise SpkidError(
            f"Calibrating needs three speakers or more, and {corpus.title} has {len(corpus.names)}."
        )
    tests = [(column // 2, clip) for column, clip in corpus.tests if column % 2 == 0]
    return Corpus(corpus.title, {name: corpus.recordings[name] for name in corpus.names[::2]}, tests)


def _train(
    name: str,
    corpus: Corpus,
    surroundings: Surroundings,
    trial_sets: Sequence[Corpus],
    seed: int,
    progress: Progress,
) -> Background:
    rng = np.random.default_rng(seed)
    if not trial_sets:
        corpus, held_out = _hold_out(corpus, rng)
        trial_sets = [held_out]
    voices = corpus.voices()
    surroundings = with_murmurs(surroundings, voices, rng)
    background = dict(TRAINERS[name](voices, surroundings, rng, part_of(progress, 0, 0.4)))
    background["digest"] = np.array(_digest(background))
    recipe = definition(name).build(background | {"calibration": np.empty(0)})
    return background | {
        "calibration": calibrate(recipe, trial_sets, surroundings, seed, part_of(progress, 0.4, 1))
    }


def with_murmurs(surroundings: Surroundings, voices: Sequence[Audio], rng: Generator) -> Surroundings:
    murmurs = [in_a_room(babble(30 * RATE, voices, rng, talkers), rng) for talkers in _BABBLE_TALKERS]
    return surroundings._replace(noises=[*surroundings.noises, *murmurs])


def calibrate(
    recipe: Recipe,
    trial_sets: Sequence[Corpus],
    surroundings: Surroundings,
    seed: int,
    progress: Progress = silent,
    most_places: int | None = None,
) -> Array:
    """The coefficients of the recipe's calibration, from each set as recorded and in up to `most_places`."""
    rng, stages = np.random.default_rng(seed), np.linspace(0, 0.9, len(trial_sets) + 1)
    trials = [
        trials
        for trial_set, stage in zip(trial_sets, pairwise(stages), strict=True)
        for trials in score_trials(
            recipe, trial_set, surroundings, most_places or _MOST_PLACES, rng, part_of(progress, *stage)
        )
    ]
    return fit_calibration(trials, rng).coefficients


def _seconds(recordings: Sequence[Audio]) -> float:
    return sum(map(len, recordings)) / RATE


def _require_enough(speakers: Recordings) -> None:
    minutes = sum(map(_seconds, speakers.values())) / 60
    usable = sum(_seconds(recordings) >= _HELD_OUT_SECONDS for recordings in speakers.values())
    if usable < FEWEST_SPEAKERS or minutes < FEWEST_MINUTES:
        raise SpkidError(
            f"A background model needs {FEWEST_SPEAKERS} speakers with {_HELD_OUT_SECONDS} s each, and "
            f"{FEWEST_MINUTES} minutes in all. These recordings have {usable} such speakers and "
            f"{minutes:.1f} minutes. Add more, with a sub-folder for each speaker."
        )


def _hold_out(corpus: Corpus, rng: Generator) -> tuple[Corpus, Corpus]:
    """Set a third of the speakers aside: the first half of their speech enrols, and the rest tests."""
    usable = [name for name, audio in corpus.recordings.items() if _seconds(audio) >= _HELD_OUT_SECONDS]
    enrolment, tests = {}, []
    for column, name in enumerate(rng.permutation(usable)[: min(len(usable) // 3, _MOST_HELD_OUT)].tolist()):
        first, second = np.array_split(np.concatenate(corpus.recordings[name]), 2)
        enrolment[name] = [first[: 30 * RATE]]
        tests += [(column, clip) for clip in np.array_split(second, len(second) // (3 * RATE))[:20]]
    rest = {name: audio for name, audio in corpus.recordings.items() if name not in enrolment}
    return replace(corpus, recordings=rest), Corpus(corpus.title, enrolment, tests)


def _digest(background: Background) -> str:
    digest = hashlib.sha256()
    for name in sorted(background):
        digest.update(name.encode() + background[name].tobytes())
    return digest.hexdigest()[:16]
