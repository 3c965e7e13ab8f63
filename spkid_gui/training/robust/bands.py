"""Fitting each band's background model, and the cohort of supervectors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import seeded_mixture
from spkid_gui.methods.pruned_em import fit_mixture
from spkid_gui.methods.robust_pca import fit_pca
from spkid_gui.recipes.robust.bands import Band
from spkid_gui.recipes.robust.gmm_encoder import Cohort
from spkid_gui.recipes.robust.supervectors import (
    BandModel,
    Statistics,
    clip_supervector,
    posteriors_of,
    voice_supervector,
)

_VARIANCE_KEPT = 0.95
_NUISANCE_DIRECTIONS = 80
_FEWEST_FRAMES = 10
_COHORT_CLIPS = 2000
_WHITENING_FLOOR = 0.05
_COMMON_TRAITS = 0.6  # traits that many speakers share, such as sex, are damped in part too


def fit_band(band: Band, features: Array, normalised: Array, rng: Generator) -> BandModel:
    """Robust PCA and a mixture from frames (T, p) of many speakers, with no compensation yet."""
    pca = fit_pca(normalised, _VARIANCE_KEPT)
    projected = pca.project(normalised)
    rough, _ = fit_mixture(seeded_mixture(projected, band.mixtures, rng), projected[::3], iterations=15)
    mixture, _ = fit_mixture(rough, projected, iterations=6)
    spread = mixture.refitted(features, posteriors_of(normalised, pca, mixture))
    width = features.shape[1]
    precision = (np.arange(width) < band.cepstra) / spread.variances
    whitening = np.eye(width, dtype=np.float32) / np.sqrt(spread.variances)[:, None]
    nothing = np.zeros((0, spread.means.size), np.float32)
    return BandModel(pca, mixture, spread.means, precision, whitening, nothing, nothing[:, 0])


def compensated(model: BandModel, clips: Statistics, speakers: NDArray[np.intp], rng: Generator) -> BandModel:
    """`model`, taught to discount the ways in which clips of one speaker differ."""
    heard = clips.counts.sum(axis=1) > _FEWEST_FRAMES
    if heard.sum() < 2 * _NUISANCE_DIRECTIONS:  # recordings without this band, as from a telephone
        return model
    clips, speakers = Statistics(clips.counts[heard], clips.sums[heard]), speakers[heard]
    mixtures, width = model.means.shape

    blocks = (
        _within_speakers(model.offsets(clips), speakers, kept=0).reshape(-1, mixtures, width).swapaxes(0, 1)
    )
    variances, axes = np.linalg.eigh(blocks.swapaxes(1, 2) @ blocks)
    variances = variances / (variances.mean(axis=1, keepdims=True) + 1e-20) + _WHITENING_FLOOR
    model = replace(model, wccn=model.wccn @ (axes / np.sqrt(variances)[:, None]) @ axes.swapaxes(1, 2))

    directions, variances = _leading_axes(
        _within_speakers(model.offsets(clips), speakers, _COMMON_TRAITS), rng
    )
    return replace(model, nap_axes=directions, nap_strengths=1 - np.sqrt(variances[-1] / variances))


def fit_cohort(
    models: Sequence[BandModel],
    clips: Sequence[Statistics],
    speakers: NDArray[np.intp],
    real: NDArray[np.bool_],
    rng: Generator,
) -> Cohort:
    """From every band's statistics of N clips. Those that are `real` were heard at their own speed."""

    def pooled(rows: NDArray[np.intp]) -> list[Statistics]:
        return [Statistics(counts[rows].sum(axis=0), sums[rows].sum(axis=0)) for counts, sums in clips]

    voices = [
        voice_supervector(models, pooled(np.flatnonzero(speakers == one)))
        for one in np.unique(speakers[real])
    ]
    sample = [
        clip_supervector(models, pooled(row)) for row in rng.permutation(len(real))[:_COHORT_CLIPS, None]
    ]
    of_clips, of_voices = (np.array([one.coordinates for one in some]) for some in (sample, voices))
    cosines = np.array([clip.vector for clip in sample]) @ np.array([voice.vector for voice in voices]).T
    unexplained = np.abs(cosines - of_clips @ of_voices.T)
    residual = (1.4826 * np.median(unexplained)) ** 2  # a median, as some of the clips are the voice's own
    cohort = Cohort(
        of_voices, np.cov(of_clips, rowvar=False, dtype=np.float32), np.asarray(residual, np.float32)
    )
    return replace(
        cohort, voices=of_voices / np.array([[cohort.spread(voice)] for voice in voices], np.float32)
    )


def _within_speakers(offsets: Array, speakers: NDArray[np.intp], kept: float) -> Array:
    """Each clip's direction, with only the share `kept` of what sets its speaker apart."""
    offsets /= np.linalg.norm(offsets, axis=1, keepdims=True)
    overall = offsets.mean(axis=0)
    for speaker in np.unique(speakers):
        own = speakers == speaker
        offsets[own] -= (1 - kept) * (offsets[own].mean(axis=0) - overall)
    return offsets


def _leading_axes(rows: Array, rng: Generator) -> tuple[Array, Array]:
    """The orthonormal axes (R, D) along which `rows` scatter most, and that scatter, by a randomised SVD."""
    basis = rng.standard_normal((rows.shape[1], _NUISANCE_DIRECTIONS + 30), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(rows.T @ (rows @ basis))[0]
    _, lengths, axes = np.linalg.svd(rows @ basis, full_matrices=False)
    return axes[:_NUISANCE_DIRECTIONS] @ basis.T, lengths[:_NUISANCE_DIRECTIONS] ** 2
