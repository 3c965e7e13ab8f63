"""A recipe with no mixtures, no PCA and no background model, whose two encoders go at their own pace."""

import numpy as np

from spkid_gui.dsp.framing import Framing
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes import registry
from spkid_gui.recipes.encoder import Encoder
from spkid_gui.recipes.published import MelFrontEnd, log_energies
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.calibration import Calibration


class MeanSpectrum(Encoder):
    """Models a voice as the mean shape of its spectrum in some filters, taken every `pace` frames."""

    def __init__(self, filters, pace):
        self.filters, self.pace = filters, pace

    def encode(self, analysis):
        logs = log_energies(analysis.energies)[0][analysis.rows, self.filters]
        return {"shapes": logs - logs.mean(axis=1, keepdims=True)}

    def accumulate(self, total, encoding, weights):
        shapes, weights = encoding["shapes"][:: self.pace], weights[:: self.pace, 0]
        added = np.append(weights @ shapes, weights.sum() + 1e-6)
        return added if total is None else total + added

    def model(self, statistics):
        return (statistics[:-1] / statistics[-1]).astype("<f4").tobytes()

    def scorer(self, models):
        return Distances(np.array([np.frombuffer(model, "<f4") for model in models]))

    def embeddings(self, models):
        means = self.scorer(models).means + 1e-6
        return means / np.linalg.norm(means, axis=1, keepdims=True)


class Distances:
    def __init__(self, means):
        self.means = means

    def scores(self, encoding, weights):
        return self.terms(encoding, weights, range(len(self.means))).sum(axis=0)

    def terms(self, encoding, weights, columns):
        squares = np.mean((encoding["shapes"][:, None] - self.means[list(columns)]) ** 2, axis=2)
        return -squares * weights[:, :1] / (weights[:, 0].sum() + 1e-6)


def build(background):
    encoders = {"bass": MeanSpectrum(slice(0, 20), pace=2), "treble": MeanSpectrum(slice(20, 40), pace=5)}
    calibration = Calibration.linear(slope=1, offset=12, encoders=2).coefficients
    return Recipe(
        "toy", "toy/1", MelFrontEnd(Framing(16_000, 400, 160), 40), encoders, Weighting(), calibration
    )


DEFINITION = registry.Definition(build, background=None, title="Toy", description="Mean spectra, for tests.")


def register(monkeypatch):
    monkeypatch.setitem(registry.RECIPES, "toy", __name__)
