"""Principal components that resist outliers. Equation numbers are Lee and Lee's."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from spkid_gui.dsp.units import Array

INLIER_QUANTILE = 0.95
"""Where the limit q lies among the background's distances. The paper does not give it."""

OUTLIER_SPREAD = 5.0
"""How far `corrupted` moves a frame unless told, in standard deviations of each feature."""


def distances(frames: Array, centre: Array, variances: Array) -> Array:
    """Equation 7: each frame's squared distance (T,) from `centre`, in units of `variances`."""
    return (frames - centre) ** 2 @ (1 / variances)


def huber_weights(distance: Array, limit: Array | float) -> Array:
    """Equation 8: 1 within `limit`, and falling as limit / distance beyond it."""
    return limit / np.maximum(distance, limit)


@dataclass(frozen=True, eq=False)
class RobustPca:
    """A projection from p features to k, and the background's test for outliers."""

    centre: Array  # (p,) the plain mean, from which outliers are measured
    variances: Array  # (p,)
    limit: Array  # () the distance at which a frame becomes an outlier
    mean: Array  # (p,) the weighted mean
    axes: Array  # (p, k) with any standardisation folded in
    eigenvalues: Array  # (p,) largest first

    @property
    def dimensions(self) -> int:
        return self.axes.shape[1]

    def project(self, frames: Array) -> Array:
        """Equation 11: frames (T, p) to principal components (T, k)."""
        return (frames - self.mean) @ self.axes

    def inlier_weights(self, frames: Array) -> Array:
        """The Huber weight (T,) of each frame: under 1 for an outlier."""
        return huber_weights(distances(frames, self.centre, self.variances), self.limit)


def fit_pca(frames: Array, keep: float, *, standardise: bool = True, robust: bool = True) -> RobustPca:
    """The leading axes that hold the share `keep` of the variance of `frames` (T, p).

    With `robust` off, no frame is an outlier, which gives classical PCA (equations 1 to 6).
    """
    centre, variances = frames.mean(axis=0, dtype=np.float64), frames.var(axis=0, dtype=np.float64) + 1e-12
    distance = distances(frames, centre, variances)
    limit = np.quantile(distance, INLIER_QUANTILE) if robust else np.finfo(np.float32).max
    weights = huber_weights(distance, float(limit))
    scale = np.sqrt(variances) if standardise else np.ones_like(variances)
    mean = np.average(frames, axis=0, weights=weights)  # equation 9
    covariance = np.cov(frames / scale, rowvar=False, aweights=weights, bias=True)  # equation 10
    eigenvalues, axes = (part[..., ::-1] for part in np.linalg.eigh(covariance))
    dimensions = 1 + int(np.searchsorted(np.cumsum(eigenvalues) / eigenvalues.sum(), keep))  # equation 5
    parts = centre, variances, limit, mean, axes[:, :dimensions] / scale[:, None], eigenvalues
    return RobustPca(*(np.asarray(part, np.float32) for part in parts))


def corrupted(features: Array, share: float, rng: Generator, spread: float = OUTLIER_SPREAD) -> Array:
    """The paper's outliers: `features` (T, p) with Gaussian noise added to a random `share` of the frames."""
    rows = rng.choice(len(features), round(share * len(features)), replace=False)
    changed = features.copy()
    if len(rows):
        changed[rows] += spread * features.std(axis=0) * rng.standard_normal(changed[rows].shape)
    return changed
