"""Fitting a recipe's calibration to trials."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy.optimize import minimize

from spkid_gui.dsp.units import Array
from spkid_gui.recognition.calibration import Calibration, EnrolledCohort, probabilities
from spkid_gui.training.trials import Trials

_ROSTER_SIZES = 1, 3, 10, 40
_MOST_CLIPS = 6000  # for each size of roster
_PENALTY = 2e-4
_FUSION_PENALTY = 0.2  # trials are harsher than most use, and would favour the encoder that stands noise best
_PRIOR_GROWTH = 0.4  # any prior gives the same ratios, and this one weighs both kinds of trial well


def fit_calibration(trial_sets: Sequence[Trials], rng: Generator) -> Calibration:
    """The calibration that best predicts who spoke, on rosters of many sizes, with and without them."""
    cases = []
    for size, (scores, conditions) in _rosters(trial_sets, rng).items():
        odds = size**_PRIOR_GROWTH
        for voices, answer, weight in (np.s_[:-1], 0, odds / (1 + odds)), (np.s_[1:], -1, 1 / (1 + odds)):
            cases.append((scores[..., voices].copy(), EnrolledCohort(conditions[:, voices]), answer, weight))
    spread = float(np.concatenate([trials.scores.sum(axis=0).ravel() for trials in trial_sets]).std())
    start = Calibration.linear(1 / spread, -3, len(trial_sets[0].scores), log_bend=-3).coefficients
    clips = sum(scores.shape[1] for scores, *_ in cases) / 2
    penalties = np.full(len(start), _PENALTY)
    penalties[len(start) - len(trial_sets[0].scores) + 1 :] = _FUSION_PENALTY

    def surprise(flat: Array) -> float:
        calibration, total = Calibration(flat), penalties @ (flat - start) ** 2
        for scores, cohort, answer, weight in cases:
            log_odds = calibration.log_odds(calibration.fused(scores), cohort)
            chances = probabilities(log_odds, scores.shape[-1] ** _PRIOR_GROWTH)[:, answer]
            total -= weight * np.log(chances + 1e-9).sum(dtype=np.float64) / clips
        return float(total)

    bounds, options = [(-20, 20)] * len(start), {"eps": 1e-3, "ftol": 1e-6, "maxiter": 80}
    return Calibration(minimize(surprise, start, bounds=bounds, options=options).x)


def _rosters(trial_sets: Sequence[Trials], rng: Generator) -> dict[int, tuple[Array, Array]]:
    """By size, each clip's scores (K, N, size + 1) and conditions: its speaker's, then some others'.

    Most rosters were enrolled in one place. In some, each voice was enrolled in any.
    """
    drawn = defaultdict(list)
    for trials in trial_sets:
        _, clips, places, speakers = trials.scores.shape
        rows = np.arange(clips)[:, None]
        for size in sorted({min(size, speakers - 1) for size in _ROSTER_SIZES}):
            order = rng.random((clips, speakers))
            order[rows[:, 0], trials.truth] = -1
            columns = order.argsort(axis=1)[:, : size + 1]
            together = rng.integers(places, size=(clips, 1)) * (rng.random((clips, 1)) < 0.5)
            where = np.where(rng.random((clips, 1)) < 0.8, together, rng.integers(places, size=columns.shape))
            drawn[size].append(
                (trials.scores[:, rows, where, columns], trials.conditions[rows, where, columns])
            )
    rosters = {}
    for size, parts in drawn.items():
        scores, conditions = zip(*parts, strict=True)
        chosen = rng.permutation(sum(map(len, conditions)))[: _MOST_CLIPS // (1 + size // 12)]
        rosters[size] = np.concatenate(scores, axis=1)[:, chosen], np.concatenate(conditions)[chosen]
    return rosters
