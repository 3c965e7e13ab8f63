import numpy as np
import pytest
from scipy.stats import multivariate_normal

from spkid_gui.methods.gmm import DiagonalMixture, softmax
from spkid_gui.methods.pruned_em import fit_mixture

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


def test_pruning_drops_the_mixtures_that_explain_nothing():
    mixture, kept = fit_mixture(start_at(30, -4, -30, 4), FRAMES, prune_below=0.5)
    assert kept.tolist() == [False, True, False, True]
    assert mixture.weights == pytest.approx([0.3, 0.7], abs=0.01)
