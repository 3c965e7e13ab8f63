"""Gaussian mixtures: Lee and Lee's diagonal ones, with their equation numbers, and Choi's full ones."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.random import Generator

from spkid_gui.dsp.units import Array

VARIANCE_FLOOR = 0.01
"""No diagonal component gets less than this share of the variance of all the frames."""

PRIOR_FRAMES = 1.0
"""Each full component is shrunk by this many frames of unit variance, so that none can collapse."""

FUZZINESS = 1.5
"""At the customary 2, most of the centres run together, in as many dimensions as cepstra have."""

_NEGLIGIBLE_LOG = -30.0  # clipping here keeps subnormal floats, which are slow, out of the products


class Mixture(Protocol):
    """What EM needs of a mixture of M components over k features. Each field has a row a component."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def weights(self) -> Array: ...

    def log_joint(self, frames: Array) -> Array:
        """log(weight * density) of frames (T, k) under each component: (T, M). Equations 14 and 15."""

    def refitted(self, frames: Array, shares: Array) -> Self:
        """The M step, given each component's share (T, M) of each frame's weight. Equations 16 to 18."""


@dataclass(frozen=True, eq=False)
class DiagonalMixture:
    weights: Array  # (M,)
    means: Array  # (M, k)
    variances: Array  # (M, k)

    @cached_property
    def _quadratic_form(self) -> Array:
        """(2k + 1, M): the log joint is linear in [x, x², 1], so it takes one matrix product."""
        spread = np.sum(self.means**2 / self.variances + np.log(2 * np.pi * self.variances), axis=1)
        constant = np.log(self.weights) - 0.5 * spread
        return np.vstack([(self.means / self.variances).T, -0.5 / self.variances.T, constant])

    def log_joint(self, frames: Array) -> Array:
        powers = np.concatenate([frames, frames**2, np.ones_like(frames[:, :1])], axis=1)
        return (self._quadratic_form.T @ powers.T).T  # laid out by column, in which `softmax` is quicker

    def refitted(self, frames: Array, shares: Array) -> Self:
        counts = shares.sum(axis=0)[:, None] + 1e-10
        means, squares = np.hsplit(shares.T @ np.hstack([frames, frames**2]) / counts, 2)
        weights = counts / counts.sum()
        overall = np.sum(weights * squares, axis=0) - np.sum(weights * means, axis=0) ** 2
        variances = np.maximum(squares - means**2, VARIANCE_FLOOR * overall + 1e-6)
        return replace(self, weights=weights[:, 0], means=means, variances=variances)


@dataclass(frozen=True, eq=False)
class FullMixture:
    """Choi's equations 3 and 4."""

    weights: Array  # (M,)
    means: Array  # (M, k)
    covariances: Array  # (M, k, k)

    @cached_property
    def _quadratic_form(self) -> Array:
        """The log joint is linear in the products of pairs from [x, 1], so it takes one matrix product."""
        size = self.means.shape[1]
        covariances = self.covariances.astype(np.float64)
        precisions = np.linalg.inv(covariances)
        pulls = np.einsum("mij,mj->mi", precisions, self.means)
        spread = np.vecdot(pulls, self.means) + np.linalg.slogdet(2 * np.pi * covariances).logabsdet
        form = np.zeros((len(self.weights), size + 1, size + 1))
        form[:, :size, :size] = (0.5 * np.eye(size) - 1) * precisions  # a pair off the diagonal counts twice
        form[:, :size, size] = pulls
        form[:, size, size] = np.log(self.weights) - 0.5 * spread
        rows, columns = np.triu_indices(size + 1)
        return form[:, rows, columns].T.astype(self.means.dtype)

    def log_joint(self, frames: Array) -> Array:
        extended = np.hstack([frames, np.ones_like(frames[:, :1])])
        rows, columns = np.triu_indices(extended.shape[1])
        return (extended[:, rows] * extended[:, columns]) @ self._quadratic_form

    @classmethod
    def refitted(cls, frames: Array, shares: Array) -> Self:
        counts = shares.sum(axis=0) + 1e-10
        means = shares.T @ frames / counts[:, None]
        offsets = frames - means[:, None]  # (M, T, k)
        scatter = (offsets * shares.T[:, :, None]).mT @ offsets
        prior = PRIOR_FRAMES * np.eye(frames.shape[1], dtype=frames.dtype)
        return cls(counts / counts.sum(), means, (scatter + prior) / (counts + PRIOR_FRAMES)[:, None, None])


def fuzzy_c_means(frames: Array, clusters: int, rng: Generator, iterations: int = 20) -> Array:
    """Each frame's membership (T, clusters) of each cluster, from which Choi starts EM."""
    centres = frames[rng.choice(len(frames), clusters, replace=len(frames) < clusters)]
    for _ in range(iterations):
        squared = np.sum(frames**2, axis=1)[:, None] - 2 * frames @ centres.T + np.sum(centres**2, axis=1)
        closeness = np.maximum(squared, 1e-3) ** (-1 / (FUZZINESS - 1))
        memberships = closeness / closeness.sum(axis=1, keepdims=True)
        pulls = memberships**FUZZINESS
        centres = pulls.T @ frames / pulls.sum(axis=0)[:, None]
    return memberships


def softmax(log_joint: Array) -> tuple[Array, Array]:
    """Posteriors (..., M) and log-likelihoods (...) from log joints (..., M). Equation 19."""
    peak = log_joint.max(axis=-1, keepdims=True)
    posteriors = log_joint - peak
    np.exp(np.maximum(posteriors, _NEGLIGIBLE_LOG, out=posteriors), out=posteriors)
    total = posteriors.sum(axis=-1, keepdims=True)
    posteriors *= 1 / total
    return posteriors, (peak + np.log(total))[..., 0]


def seeded_mixture(frames: Array, components: int, rng: Generator) -> DiagonalMixture:
    """A start for EM: broad components, centred on frames drawn at random."""
    means = frames[rng.choice(len(frames), components, replace=False)]
    weights = np.full(components, 1 / components, frames.dtype)
    return DiagonalMixture(weights, means, np.tile(frames.var(axis=0) + 1e-6, (components, 1)))
