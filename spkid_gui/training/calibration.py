"""Fitting a recipe's calibration to trials: clips of known speakers, scored against each other's voices."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from spkid_gui.corpus.speakers import Corpus
from spkid_gui.dsp.augmentation import degraded
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.calibration import Calibration, conditions_of, enrolled_odds, probabilities
from spkid_gui.recognition.recognizer import Recognizer

_ROSTER_SIZES = 1, 5, 25, 100
_TRIAL_SECONDS = 0.5, 8.0


@dataclass(frozen=True, eq=False)
class Trials:
    """N clips of known speakers, scored against the same S voices."""

    scores: Array  # (K, N, S)
    conditions: Array  # (N, C)
    truth: Sequence[int]  # (N,) the column of each clip's speaker


def fit_calibration(trial_sets: Sequence[Trials], rng: np.random.Generator) -> Calibration:
    """The calibration that best predicts who spoke, on rosters of many sizes, with and without them."""
    spread = np.concatenate([trials.scores[0].ravel() for trials in trial_sets]).std()
    linear, draws = 2 * trial_sets[0].conditions.shape[1], []
    for trials in trial_sets:
        _, clips, voices = trials.scores.shape
        order = rng.random((clips, voices))
        order[np.arange(clips), trials.truth] = -1
        shuffled = np.take_along_axis(
            trials.scores, order.argsort(axis=1)[None], axis=2
        )  # the true speaker first
        for size in sorted({min(size, voices - 1) for size in _ROSTER_SIZES}):
            prior = enrolled_odds(size) / (1 + enrolled_odds(size))
            draws.append((shuffled[..., :size], trials.conditions, 0, prior))
            draws.append((shuffled[..., 1 : size + 1], trials.conditions, -1, 1 - prior))

    def surprise(flat: Array) -> float:
        calibration = Calibration(flat)
        losses = [
            -prior
            * np.log(
                probabilities(calibration.log_odds(calibration.fused(scores), conditions))[:, answer]
            ).mean()
            for scores, conditions, answer, prior in draws
        ]
        return float(np.mean(losses) + 1e-3 * np.sum(flat[:linear].reshape(2, -1)[:, 1:] ** 2))

    start = np.zeros(linear + len(trial_sets[0].scores))
    start[0], start[linear] = -np.log(spread), -3
    return Calibration(minimize(surprise, start, bounds=[(-20, 20)] * len(start)).x)


def score_trials(
    recipe: Recipe, corpus: Corpus, noises: Sequence[Audio], rng: np.random.Generator, progress: Progress
) -> Trials:
    """Each test clip whole and cut short, clean and degraded."""
    names = tracked(corpus.names, part_of(progress, 0, 0.6), "Calibrating")
    recognizer = Recognizer(recipe, {name: recipe.enrol(corpus.recordings[name]) for name in names})
    scores, conditions, truth = [], [], []
    for column, clip in tracked(corpus.tests, part_of(progress, 0.6, 1), "Calibrating"):
        cut = _excerpt(clip, rng)
        for audio in clip, cut, degraded(clip, rng, noises), degraded(cut, rng, noises):
            frames = recipe.analyse(audio)
            scores.append(recognizer.encoder_scores(frames))
            conditions.append(conditions_of(frames, recipe.default_weighting(frames.band_snr_db)))
            truth.append(column)
    return Trials(np.stack(scores, axis=1, dtype=np.float64), np.array(conditions), truth)


def _excerpt(clip: Audio, rng: np.random.Generator) -> Audio:
    shortest, longest = np.log(_TRIAL_SECONDS)
    length = min(len(clip), int(RATE * np.exp(rng.uniform(shortest, longest))))
    start = rng.integers(len(clip) - length + 1)
    return clip[start : start + length]
