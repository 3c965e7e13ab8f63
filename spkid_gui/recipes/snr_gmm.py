"""Choi's recipe: mel cepstra, a full-covariance mixture for each speaker, and frames weighted by SNR."""

import numpy as np
from numpy.random import Generator

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.spectra import cepstral_basis
from spkid_gui.dsp.units import Array, decibels, power_ratio
from spkid_gui.methods.gmm import FullMixture, fuzzy_c_means
from spkid_gui.methods.pruned_em import fit_mixture
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.recipes.background import Background
from spkid_gui.recipes.encoder import MixtureModel
from spkid_gui.recipes.front_end import Analysis
from spkid_gui.recipes.published import (
    GmmEncoder,
    MelFrontEnd,
    in_utterance,
    log_energies,
    packed,
    published_recipe,
)
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recipes.registry import Definition

FRONT_END = MelFrontEnd(Framing(8000, 320, 160), filters=24)
RAMP = Weighting(Shape.LINEAR, 5, 20)
CEPSTRA = 12
MIXTURES = 10
_SUDDEN_DB = 10
_FEATURES = CEPSTRA + 1


def fit_full_mixture(features: Array, rng: Generator) -> tuple[Array, Array]:
    """Its weights (M,), and a row (M, D) of the mean and covariance of each component."""
    start = FullMixture.refitted(features, fuzzy_c_means(features, MIXTURES, rng))
    mixture, _ = fit_mixture(start, features)
    return mixture.weights, np.hstack([mixture.means, mixture.covariances.reshape(MIXTURES, -1)])


def _full_mixture(weights: Array, rows: Array) -> FullMixture:
    return FullMixture(weights, rows[:, :_FEATURES], rows[:, _FEATURES:].reshape(-1, _FEATURES, _FEATURES))


class SnrGmmEncoder(GmmEncoder):
    front_end = FRONT_END

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self.ubm, self.unpack = (
            _full_mixture(background["ubm.weights"], background["ubm.rows"]),
            _full_mixture,
        )

    @staticmethod
    def features(analysis: Analysis) -> Array:
        log_mel, log_energy = log_energies(analysis.energies)
        features = np.hstack([log_mel @ cepstral_basis(FRONT_END.filters, CEPSTRA + 1)[:, 1:], log_energy])
        return features - np.average(features, axis=0, weights=_in_the_mean(analysis) + 1e-6)

    def fit(self, features: Array) -> MixtureModel:
        return packed(*fit_full_mixture(features, np.random.default_rng(0)), kept=np.ones(MIXTURES, bool))


def _in_the_mean(analysis: Analysis) -> Array:
    """(T,) 1 for the utterance's frames, but for those in which a sudden noise drowns the speech."""
    spoken, snr_db = in_utterance(analysis, FRONT_END.framing), analysis.band_snr_db[:, 0]
    noise_db = analysis.level_db - decibels(1 + power_ratio(snr_db))
    return spoken * ((snr_db > RAMP.lower_db) | (noise_db < np.quantile(noise_db, 0.25) + _SUDDEN_DB))


def _build(background: Background) -> Recipe:
    return published_recipe("snr-gmm", background, SnrGmmEncoder(background), RAMP)


DEFINITION = Definition(
    _build,
    background="snr-gmm",
    title="SNR-weighted GMM",
    description="Choi's method, as published: clear frames count for more. For study.",
)
