import numpy as np
import pytest

from spkid_gui.methods.robust_pca import fit_pca

rng = np.random.default_rng(0)
FRAMES = rng.standard_normal((2000, 4)) * [5, 2, 1, 0.1]


def test_it_follows_the_papers_formulas():
    distances = np.array([sum((x - FRAMES.mean(0)) ** 2 / FRAMES.var(0)) for x in FRAMES])
    limit = np.quantile(distances, 0.95)
    weights = np.array([1 if distance < limit else limit / distance for distance in distances])
    mean = weights @ FRAMES / weights.sum()
    covariance = sum(w * np.outer(x - mean, x - mean) for w, x in zip(weights, FRAMES, strict=True))

    pca = fit_pca(FRAMES, 0.95, standardise=False)
    assert pca.inlier_weights(FRAMES) == pytest.approx(weights, rel=1e-4)
    assert pca.mean == pytest.approx(mean, abs=1e-6)
    assert pca.eigenvalues == pytest.approx(np.linalg.eigvalsh(covariance / weights.sum())[::-1], rel=1e-4)
    assert pca.dimensions == 2  # 25 and 4 of 30


def test_outliers_turn_the_classical_axes_and_not_the_robust_ones():
    spoilt = FRAMES.copy()
    spoilt[:10, 3] = rng.choice([-90, 90], 10)
    robust, classical = (fit_pca(spoilt, 0.9, standardise=False, robust=flag) for flag in (True, False))
    assert np.abs(robust.axes[:, 0]).argmax() == 0
    assert np.abs(classical.axes[:, 0]).argmax() == 3
