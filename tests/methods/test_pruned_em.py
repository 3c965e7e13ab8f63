from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from spkid_gui.methods.gmm import DiagonalMixture, softmax
from spkid_gui.methods.pruned_em import Pruning, fit_mixture

rng = np.random.default_rng(0)
FRAMES = np.concatenate([rng.normal(-4, 1, (300, 2)), rng.normal(4, 1, (700, 2))])


def start_at(*centres):
    means = np.outer(centres, np.ones(2))
    return DiagonalMixture(np.full(len(centres), 1 / len(centres)), means, np.ones_like(means))


def test_likelihoods_are_those_of_the_textbook():
    mixture = DiagonalMixture(np.array([0.2, 0.8]), rng.normal(size=(2, 2)), rng.uniform(2, 9, (2, 2)))
    parts = zip(mixture.weights, mixture.means, mixture.variances, strict=True)
    joint = np.transpose([weight * multivariate_normal(mean, var).pdf(FRAMES) for weight, mean, var in parts])
    posteriors, log_likelihoods = softmax(mixture.log_joint(FRAMES))
    assert log_likelihoods == pytest.approx(np.log(joint.sum(axis=1)))
    assert posteriors == pytest.approx(joint / joint.sum(axis=1, keepdims=True))


def test_em_finds_the_clusters():
    mixture, kept = fit_mixture(start_at(-1, 1), FRAMES)
    assert kept.all()
    assert mixture.weights == pytest.approx([0.3, 0.7], abs=0.01)
    assert mixture.means[:, 0] == pytest.approx([-4, 4], abs=0.2)


def test_a_frame_of_weight_two_counts_as_two_frames():
    weighted, _ = fit_mixture(start_at(-1, 1), FRAMES, np.repeat([2.0, 1.0], 500))
    repeated, _ = fit_mixture(start_at(-1, 1), np.concatenate([FRAMES[:500], FRAMES]))
    assert weighted.means == pytest.approx(repeated.means)


@pytest.mark.parametrize("pruning", [Pruning.CONVERGED, Pruning.EAGER, Pruning.DISCARDING])
def test_repeated_pruning_drops_all_the_mixtures_that_explain_nothing(pruning):
    mixture, kept = fit_mixture(start_at(30, -4, -30, 4), FRAMES, prune_below=0.5, pruning=pruning)
    assert kept.sum() < 4 and mixture.weights.min() >= 0.5 / 4
    assert {round(mean / 4) for mean in mixture.means[:, 0]} == {-1, 1}


def test_outliers_cost_a_good_mixture_only_if_pruning_is_repeated_with_them_in():
    generator = np.random.default_rng(1)
    clusters = [generator.normal(centre, 1, (330, 2)) for centre in (-6, 0, 6)]
    frames = np.concatenate([*clusters, generator.normal(0, 100, (30, 2))])
    start = replace(start_at(-6, 0, 6, 0), variances=np.array([[1.0, 1]] * 3 + [[1e4, 1e4]]))
    fits = {way: fit_mixture(start, frames, prune_below=0.5, pruning=way)[0] for way in Pruning}
    sizes = {way: len(mixture.weights) for way, mixture in fits.items()}
    assert sizes == {"once": 3, "converged": 2, "eager": 2, "discarding": 3}
    assert fits[Pruning.DISCARDING].variances.max() < 2 < 1000 < fits[Pruning.ONCE].variances.max()


def test_nothing_is_pruned_while_every_weight_is_above_the_threshold():
    assert fit_mixture(start_at(-1, 1), FRAMES, prune_below=0.5)[1].all()
