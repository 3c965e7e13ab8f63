"""GMM supervectors: how far some frames pull each mean of a UBM, with WCCN and NAP applied.

Shapes: T frames, p features, M mixtures, R nuisance axes. Any leading axes are a batch of clips.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import DiagonalMixture, softmax
from spkid_gui.methods.robust_pca import RobustPca
from spkid_gui.recipes.encoder import unit

_SOFTNESS = 0.75  # sharing a frame among more mixtures fills the gaps that a short clip leaves
_RELEVANCE = 0.5
_CHANNEL_REMOVED = 0.55
_CHANNEL_PRIOR_FRAMES = 10
_COMPRESSION = 0.6  # a voice's offsets are raised to this power, so that no few of them decide alone
_TRUSTED_FRAMES = 5  # a band with this much weight gets half its share


class Statistics(NamedTuple):
    """The Baum-Welch statistics of some weighted frames. Those of two runs add."""

    counts: Array  # (..., M) each mixture's share of the weight
    sums: Array  # (..., M, p) of the frames' offsets from each mixture's mean


def posteriors_of(normalised: Array, pca: RobustPca, ubm: DiagonalMixture) -> Array:
    """(T, M) how much each frame belongs to each mixture."""
    return softmax(_SOFTNESS * ubm.log_joint(pca.project(normalised)))[0]


@dataclass(frozen=True, eq=False)
class BandModel:
    pca: RobustPca
    ubm: DiagonalMixture  # over the projected features
    means: Array  # (M, p)
    channel_precision: Array  # (M, p) 1 / variance for the cepstra, which a microphone shifts; else 0
    wccn: Array  # (M, p, p) evens out how one speaker's clips differ within a mixture
    nap_axes: Array  # (R, M * p) the directions in which they differ most across mixtures
    nap_strengths: Array  # (R,) the share of each that is removed

    def statistics(self, features: Array, posteriors: Array, weights: Array) -> Statistics:
        shares = posteriors * weights[..., None]
        counts = shares.sum(axis=-2)
        return Statistics(counts, shares.swapaxes(-1, -2) @ features - counts[..., None] * self.means)

    def offsets(self, statistics: Statistics) -> Array:
        """(..., M * p) the adapted means' offsets, less the microphone's shift, in standard errors."""
        counts, sums = statistics
        channel = np.einsum("...mp,mp->...p", sums, self.channel_precision) * self._channel_gain(counts)
        sums = (sums - counts[..., None] * channel[..., None, :]) / np.sqrt(counts + _RELEVANCE)[..., None]
        return _each_mixture(sums, self.wccn).reshape(*counts.shape[:-1], -1)

    def frame_slopes(self, counts: Array, vectors: Array) -> Array:
        """(S, M, p) such that `vectors` (S, M * p) · `offsets` is the sum of these times `sums`."""
        slopes = _each_mixture(vectors.reshape(-1, *self.means.shape), self.wccn.swapaxes(1, 2))
        slopes = slopes / np.sqrt(counts + _RELEVANCE)[:, None]
        return slopes - (counts @ slopes * self._channel_gain(counts))[:, None] * self.channel_precision

    def _channel_gain(self, counts: Array) -> Array:
        return _CHANNEL_REMOVED / (counts @ self.channel_precision + self._channel_prior)

    @cached_property
    def _channel_prior(self) -> Array:
        return _CHANNEL_PRIOR_FRAMES * self.ubm.weights @ self.channel_precision + 1e-6


@dataclass(frozen=True, eq=False)
class Supervector:
    """All bands' offsets in one vector, each band at an equal share."""

    vector: Array  # (D,)
    coordinates: Array  # (C,) the same along every band's NAP axes: a short summary of it
    factors: Array  # (bands,) what each band's offsets were multiplied by


def clip_supervector(models: Sequence[BandModel], statistics: Sequence[Statistics]) -> Supervector:
    """Scaled to have unit length after NAP. The projection itself is left to the voices."""
    return _scaled(models, statistics, _offsets(models, statistics))


def voice_supervector(models: Sequence[BandModel], statistics: Sequence[Statistics]) -> Supervector:
    """With NAP applied for itself and for the clip, so its product with a clip's is their cosine."""
    offsets = [np.sign(band) * np.abs(band) ** _COMPRESSION for band in _offsets(models, statistics)]
    plain = _scaled(models, statistics, offsets)
    kept = np.concatenate([(1 - model.nap_strengths) ** 2 for model in models])
    removed = expanded(models, (1 - kept) * plain.coordinates)
    return Supervector(plain.vector - removed, kept * plain.coordinates, plain.factors)


def window_supervectors(models: Sequence[BandModel], statistics: Sequence[Statistics]) -> Array:
    """Unit vectors (N, D) for N windows of one recording, without NAP: there, a seat tells a voice."""
    return unit(np.hstack([*map(unit, _offsets(models, statistics))]))


def expanded(models: Sequence[BandModel], coordinates: Array) -> Array:
    """The vector (D,) that has these coordinates (C,) and nothing else."""
    parts = np.split(coordinates, np.cumsum([len(model.nap_axes) for model in models[:-1]]))
    return np.concatenate([part @ model.nap_axes for model, part in zip(models, parts, strict=True)])


def _offsets(models: Sequence[BandModel], statistics: Sequence[Statistics]) -> list[Array]:
    return [model.offsets(band) for model, band in zip(models, statistics, strict=True)]


def _scaled(
    models: Sequence[BandModel], statistics: Sequence[Statistics], offsets: Sequence[Array]
) -> Supervector:
    weight = np.array([band.counts.sum() for band in statistics], np.float32)
    shares = weight / (weight + _TRUSTED_FRAMES)
    factors = np.sqrt(shares / (shares.sum() + 1e-9))
    coordinates = []
    for band, model in enumerate(models):
        along = model.nap_axes @ offsets[band]
        lost = along**2 @ (model.nap_strengths * (2 - model.nap_strengths))
        factors[band] /= np.sqrt(np.maximum(offsets[band] @ offsets[band] - lost, 0)) + 1e-9
        coordinates.append(factors[band] * along)
    vector = np.concatenate([factor * band for factor, band in zip(factors, offsets, strict=True)])
    return Supervector(vector, np.concatenate(coordinates), factors)


def _each_mixture(rows: Array, matrices: Array) -> Array:
    """(..., M, p) times each mixture's own matrix (M, p, p)."""
    return (rows.reshape(-1, *rows.shape[-2:]).swapaxes(0, 1) @ matrices).swapaxes(0, 1).reshape(rows.shape)
