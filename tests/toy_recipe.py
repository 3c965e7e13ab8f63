"""A recipe with no mixtures, no PCA and no background model, whose two encoders go at their own pace."""

import numpy as np

from spkid_gui.dsp.framing import Framing
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes import registry
from spkid_gui.recipes.encoder import Encoder
from spkid_gui.recipes.frames import Encoding
from spkid_gui.recipes.published import MelFrontEnd, log_energies
from spkid_gui.recipes.recipe import Recipe


class MeanSpectrum(Encoder):
    """Models a voice as the mean shape of its spectrum in some filters, taken every `pace` frames."""

    def __init__(self, filters, pace):
        self.filters, self.pace = filters, pace

    def encode(self, analysis):
        logs = log_energies(analysis.energies)[0][analysis.rows, self.filters]
        shapes = logs - logs.mean(axis=1, keepdims=True)
        return Encoding({"shapes": shapes[:: self.pace]}, np.arange(len(shapes)) // self.pace)

    def accumulate(self, total, encoding, weights):
        weights = encoding.step_weights(weights[:, 0])
        added = np.append(weights @ encoding.arrays["shapes"], weights.sum() + 1e-6)
        return added if total is None else total + added

    def model(self, statistics):
        return (statistics[:-1] / statistics[-1]).astype("<f4").tobytes()

    def scorer(self, models):
        return Distances(np.array([np.frombuffer(model, "<f4") for model in models]))

    def embeddings(self, models):
        means = self.scorer(models).means + 1e-6
        return means / np.linalg.norm(means, axis=1, keepdims=True)

    def change_features(self, encoding):
        return encoding.by_frame(encoding.arrays["shapes"])


class Distances:
    def __init__(self, means):
        self.means = means

    def scores(self, encoding, weights):
        return self.terms(encoding, weights, range(len(self.means))).sum(axis=0)

    def terms(self, encoding, weights, columns):
        squares = np.mean((encoding.arrays["shapes"][:, None] - self.means[list(columns)]) ** 2, axis=2)
        return -encoding.by_frame(squares) * weights[:, :1] / (weights[:, 0].sum() + 1e-6)


def build(background):
    encoders = {"bass": MeanSpectrum(slice(0, 20), pace=2), "treble": MeanSpectrum(slice(20, 40), pace=5)}
    calibration = np.array([0, 0, 0, 0, 12, 0, 0, 0, -20, 1.0])
    return Recipe(
        "toy", "toy/1", MelFrontEnd(Framing(16_000, 400, 160), 40), encoders, Weighting(), calibration
    )


DEFINITION = registry.Definition(build, background=None, description="Mean spectra, for tests.")


def register(monkeypatch):
    monkeypatch.setitem(registry.RECIPES, "toy", __name__)
