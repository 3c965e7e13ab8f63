"""Lee and Lee's recipe: LPC cepstra, robust PCA, and a pruned diagonal mixture for each speaker."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.lpc import lpc_cepstra
from spkid_gui.dsp.spectra import deltas
from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import VARIANCE_FLOOR, DiagonalMixture, seeded_mixture
from spkid_gui.methods.pruned_em import Pruning, fit_mixture
from spkid_gui.methods.robust_pca import RobustPca, fit_pca
from spkid_gui.methods.snr_weighting import UNWEIGHTED
from spkid_gui.recipes.background import Background, from_arrays
from spkid_gui.recipes.encoder import MixtureModel
from spkid_gui.recipes.front_end import Analysis
from spkid_gui.recipes.published import GmmEncoder, MelFrontEnd, log_energies, packed, published_recipe
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recipes.registry import Definition

FRONT_END = MelFrontEnd(Framing(11_025, 180, 90), filters=18)
LPC_ORDER = 12
PRE_EMPHASIS = 0.97
VARIANCE_KEPT = 0.95
MIXTURES = 5
PRUNE_BELOW = 0.5
"""In units of 1 / M, for the starting M. At 1, every speaker would lose one, and all be of one size."""


def principal_axes(features: Array, robust: bool = True) -> RobustPca:
    """The paper takes the covariance of the features as they are, not standardised."""
    return fit_pca(features, VARIANCE_KEPT, standardise=False, robust=robust)


def diagonal_mixture(weights: Array, rows: Array) -> DiagonalMixture:
    return DiagonalMixture(weights, *np.hsplit(rows, 2))


@dataclass(frozen=True, eq=False)
class SpeakerTrainer:
    """The paper's "background DB": a projection, and the UBM from which each speaker's EM starts."""

    pca: RobustPca
    ubm: DiagonalMixture

    @classmethod
    def fit(cls, pca: RobustPca, features: Array, rng: Generator) -> "SpeakerTrainer":
        points = pca.project(features)
        start = seeded_mixture(points, MIXTURES, rng)
        return cls(pca, fit_mixture(start, points, pca.inlier_weights(features), iterations=50)[0])

    def model(
        self, features: Array, prune_below: float = PRUNE_BELOW, pruning: Pruning = Pruning.ONCE
    ) -> MixtureModel:
        points, weights = self.pca.project(features), self.pca.inlier_weights(features)
        mixture, kept = fit_mixture(self.ubm, points, weights, prune_below=prune_below, pruning=pruning)
        variances = np.maximum(mixture.variances, VARIANCE_FLOOR * self.ubm.variances[kept])
        return packed(mixture.weights, np.hstack([mixture.means, variances]), kept)


class RpcaGmmEncoder(GmmEncoder):
    front_end = FRONT_END

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        pca, ubm = from_arrays(RobustPca, background, "pca"), from_arrays(DiagonalMixture, background, "ubm")
        self.pca, self.ubm, self.unpack = pca, ubm, diagonal_mixture
        self._trainer = SpeakerTrainer(pca, ubm)

    @staticmethod
    def features(analysis: Analysis) -> Array:
        windows = analysis.windows
        emphasised = windows - PRE_EMPHASIS * np.hstack([windows[:, :1], windows[:, :-1]])
        cepstra = lpc_cepstra(emphasised * np.hamming(windows.shape[1]), LPC_ORDER)
        return np.hstack([cepstra, deltas(np.hstack([cepstra, log_energies(analysis.energies)[1]]))])

    def fit(self, features: Array) -> MixtureModel:
        return self._trainer.model(features)


def _build(background: Background) -> Recipe:
    return published_recipe("rpca-gmm", background, RpcaGmmEncoder(background), UNWEIGHTED)


DEFINITION = Definition(
    _build,
    background="rpca-gmm",
    title="Robust PCA + GMM",
    description="Lee and Lee's robust PCA with pruned mixtures, as published. For study.",
)
