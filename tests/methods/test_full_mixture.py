import numpy as np
from scipy.stats import multivariate_normal

from spkid_gui.methods.gmm import FullMixture, fuzzy_c_means
from spkid_gui.methods.pruned_em import fit_mixture

MEANS = np.array([[-8.0, 0, 2], [8, 3, -2]])
COVARIANCES = np.array([[[2, 1.5, 0], [1.5, 2, 0], [0, 0, 1]], [[1, 0, -0.8], [0, 3, 0], [-0.8, 0, 1]]])


def drawn(rng):
    return np.vstack(
        [rng.multivariate_normal(*shape) for shape in zip(MEANS, COVARIANCES, (3000, 1000), strict=True)]
    )


def test_log_joint_is_the_weighted_density():
    frames = drawn(np.random.default_rng(0))[::100]
    expected = [
        np.log(weight) + multivariate_normal(mean, covariance).logpdf(frames)
        for weight, mean, covariance in zip((0.3, 0.7), MEANS, COVARIANCES, strict=True)
    ]
    mixture = FullMixture(np.array([0.3, 0.7]), MEANS, COVARIANCES)
    np.testing.assert_allclose(mixture.log_joint(frames), np.transpose(expected))


def test_fuzzy_c_means_and_em_recover_the_components():
    rng = np.random.default_rng(1)
    frames = drawn(rng)
    memberships = fuzzy_c_means(frames, 2, rng)
    np.testing.assert_allclose(memberships.sum(axis=1), 1)
    mixture, _ = fit_mixture(FullMixture.refitted(frames, memberships), frames)
    order = mixture.means[:, 0].argsort()
    np.testing.assert_allclose(mixture.weights[order], [0.75, 0.25], atol=0.01)
    np.testing.assert_allclose(mixture.means[order], MEANS, atol=0.2)
    np.testing.assert_allclose(mixture.covariances[order], COVARIANCES, atol=0.3)
