"""Enrolling and scoring with supervectors: one product a speaker, which splits into one term a frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array
from spkid_gui.methods.pruned_em import too_light
from spkid_gui.methods.robust_pca import RobustPca
from spkid_gui.recipes.background import Background, from_arrays
from spkid_gui.recipes.encoder import Encoder, MixtureModel, SpeakerModel
from spkid_gui.recipes.frames import Encoding
from spkid_gui.recipes.front_end import Analysis
from spkid_gui.recipes.robust.bands import BANDS, FULL, band_features
from spkid_gui.recipes.robust.supervectors import (
    BandModel,
    Statistics,
    Supervector,
    clip_supervector,
    expanded,
    posteriors_of,
    voice_supervector,
    window_supervectors,
)

PRUNE_BELOW = 0.25
"""A mixture is pruned when it gets under this much of an even share of the speaker's weight."""

_NEAREST = 8
_COHORT_GAIN = 1.6  # coordinates hold only part of a likeness
_VOICES_AT_ONCE = 4  # as floats, this many stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Cohort:
    """The background's speakers, for Z-norm and adaptive T-norm.

    They are kept only as coordinates, which costs a fiftieth of the space and time, and does as well.
    """

    voices: Array  # (K, C) each over its own spread
    covariance: Array  # (C, C) of the coordinates of background clips
    residual: Array  # () the variance of a score that coordinates do not show

    def spread(self, voice: Supervector) -> float:
        """The standard deviation of this voice's cosine with strangers' clips."""
        return float(np.sqrt(voice.coordinates @ self.covariance @ voice.coordinates + self.residual))

    def nearest(self, clip: Supervector) -> Array:
        """The coordinates (C,) of the background voices most like `clip`: what a speaker must beat."""
        nearest = np.argsort(self.voices @ clip.coordinates)[-_NEAREST:]
        return _COHORT_GAIN * self.voices[nearest].mean(axis=0)


class SupervectorEncoder(Encoder[list[Statistics]]):
    """Encodes each band's features and posteriors. A model is one supervector, at a byte an element."""

    pca: RobustPca

    def __init__(self, background: Background) -> None:
        self.bands = [from_arrays(BandModel, background, band.name) for band in BANDS]
        self.cohort = from_arrays(Cohort, background, "cohort")
        self.pca = self.bands[BANDS.index(FULL)].pca

    def encode(self, analysis: Analysis) -> Encoding:
        arrays, found = {}, band_features(analysis)
        for band, model, (features, normalised) in zip(BANDS, self.bands, found, strict=True):
            arrays[band.name] = features
            arrays[f"{band.name} posteriors"] = posteriors_of(normalised, model.pca, model.ubm)
        return arrays | {"features": found[BANDS.index(FULL)][1]}

    def statistics(self, encoding: Encoding, weights: Array) -> list[Statistics]:
        return [model.statistics(*parts) for model, *parts in self.by_band(encoding, weights)]

    def by_band(self, encoding: Encoding, weights: Array) -> Iterator[tuple[BandModel, Array, Array, Array]]:
        """Each band's model, features, posteriors and weights."""
        for band, model, weight in zip(BANDS, self.bands, np.moveaxis(weights, -1, 0)[1:], strict=True):
            yield model, encoding[band.name], encoding[f"{band.name} posteriors"], weight

    def accumulate(
        self, total: list[Statistics] | None, encoding: Encoding, weights: Array
    ) -> list[Statistics]:
        """Outliers are held down by their Huber weights."""
        added = self.statistics(encoding, weights * self.pca.inlier_weights(encoding["features"])[:, None])
        if total is None:
            return added
        return [Statistics(a.counts + b.counts, a.sums + b.sums) for a, b in zip(total, added, strict=True)]

    def model(self, statistics: list[Statistics]) -> bytes:
        """Adapt each band's means to the frames, and prune the mixtures that they hardly use."""
        shares = [counts / (counts.sum() + 1e-9) for counts, _ in statistics]
        kept = [~too_light(share, PRUNE_BELOW) for share in shares]
        pruned = [
            Statistics(counts * keep, sums * keep[:, None])
            for (counts, sums), keep in zip(statistics, kept, strict=True)
        ]
        voice = voice_supervector(self.bands, pruned)
        vector = voice.vector / self.cohort.spread(voice)
        scale = np.float32(np.abs(vector).max() / 127 + 1e-12)
        parameters = scale.astype("<f4").tobytes() + np.round(vector / scale).astype(np.int8).tobytes()
        even = np.concatenate([share * len(share) for share in shares])  # on one scale for bands of any size
        return MixtureModel(even / len(even), np.concatenate(kept), parameters).to_bytes()

    def scorer(self, models: Sequence[SpeakerModel]) -> "CosineScorer":
        return CosineScorer(self, *_unpacked(models))

    def embeddings(self, models: Sequence[SpeakerModel]) -> Array:
        vectors = _unpacked(models)[1].astype(np.float32)
        vectors /= np.sqrt(np.einsum("sd,sd->s", vectors, vectors))[:, None] + 1e-9
        return vectors

    def window_embeddings(self, encoding: Encoding, weights: Array) -> Array:
        return window_supervectors(self.bands, self.statistics(encoding, weights))

    def mixtures(self, model: SpeakerModel) -> MixtureModel:
        return MixtureModel.from_bytes(model)


@dataclass(frozen=True, eq=False)
class CosineScorer:
    """A score is the clip's cosine with the voice less that with its cohort, in standard deviations."""

    encoder: SupervectorEncoder
    scales: Array  # (S,)
    codes: NDArray[np.int8]  # (S, D): times the scales, these are the voices' supervectors

    def scores(self, encoding: Encoding, weights: Array) -> Array:
        clip = clip_supervector(self.encoder.bands, self.encoder.statistics(encoding, weights))
        blocks = (self.codes[at : at + _VOICES_AT_ONCE] for at in range(0, len(self.codes), _VOICES_AT_ONCE))
        products = np.concatenate([block.astype(np.float32) @ clip.vector for block in blocks])
        return self.scales * products - self.encoder.cohort.nearest(clip) @ clip.coordinates

    def terms(self, encoding: Encoding, weights: Array, columns: Sequence[int]) -> Array:
        bands, statistics = self.encoder.bands, self.encoder.statistics(encoding, weights)
        clip = clip_supervector(bands, statistics)
        vectors = self.codes[list(columns)] * self.scales[list(columns), None]
        vectors -= expanded(bands, self.encoder.cohort.nearest(clip))
        parts = np.hsplit(vectors, np.cumsum([model.means.size for model in bands[:-1]]))
        terms = np.zeros((len(weights), len(columns)), np.float32)
        for band, (model, features, posteriors, weight) in enumerate(self.encoder.by_band(encoding, weights)):
            slopes = model.frame_slopes(statistics[band].counts, clip.factors[band] * parts[band])
            used = np.flatnonzero(weight)
            shares, features = posteriors[used] * weight[used, None], features[used]
            pulls = [np.einsum("tp,tp->t", shares @ slope, features) for slope in slopes]
            terms[used] += np.transpose(pulls) - shares @ np.einsum("smp,mp->ms", slopes, model.means)
        return terms


def _unpacked(models: Sequence[SpeakerModel]) -> tuple[Array, NDArray[np.int8]]:
    packed = b"".join(MixtureModel.from_bytes(model).parameters for model in models)
    rows = np.frombuffer(packed, np.int8).reshape(len(models), -1)
    return rows[:, :4].copy().view("<f4")[:, 0], rows[:, 4:]
