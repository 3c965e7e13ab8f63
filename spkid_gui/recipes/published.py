"""What the two published recipes share: a GMM for each speaker, scored against a UBM."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.noise import noise_floor, snr_db
from spkid_gui.dsp.spectra import filter_bank, power_spectra, taper, warped_edges
from spkid_gui.dsp.units import POWER_FLOOR, Array, decibels
from spkid_gui.methods.gmm import Mixture, softmax
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.background import Background, from_arrays
from spkid_gui.recipes.encoder import Encoder, MixtureModel, SpeakerModel
from spkid_gui.recipes.frames import Encoding
from spkid_gui.recipes.front_end import Analysis, FrontEnd
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recipes.speech_gate import SpeechGate, audible, nearby_sum

Unpack: TypeAlias = Callable[[Array, Array], Mixture]
"""Makes a mixture from its weights (M,) and one row of parameters for each component (M, D)."""

UTTERANCE_MARGIN_SECONDS = 0.25
"""Both papers use trimmed utterances. Frames further than this from any sound are left out."""

_LOWEST_HZ = 60
_DYNAMIC_RANGE = 1e-8  # keeps digital silence from being an extreme outlier
_PROBE_FRAMES = 1000
_CEPSTRA = 20
_PRUNED_WEIGHT = 1e-37  # no weight at all, but with a logarithm
_CELLS_AT_ONCE = 1 << 17  # frames times components: few enough to stay in the processor's cache


@dataclass(frozen=True)
class MelFrontEnd(FrontEnd):
    """A frame's SNR is that of its whole power. Its `weights` are 1 within an utterance, else 0."""

    framing: Framing
    filters: int
    gate: SpeechGate | None = None

    def analyse(self, windows: Array, rows: slice) -> Analysis:
        power, mel = self._spectra(windows)
        total, heard = mel.sum(axis=1, keepdims=True), audible(mel)
        in_utterance = np.sign(nearby_sum(heard, self.framing.count(UTTERANCE_MARGIN_SECONDS)))
        snr = self.band_snr_db(total, noise_floor(total))
        speech = self.gate(mel, heard, self.framing) if self.gate else heard
        return Analysis(rows, windows, power, mel, decibels(total[:, 0]), snr, speech, in_utterance[:, None])

    def energies(self, windows: Array) -> Array:
        return self._spectra(windows)[1].sum(axis=1, keepdims=True)

    def band_snr_db(self, energies: Array, noise: Array) -> Array:
        return snr_db(energies / noise)

    def _spectra(self, windows: Array) -> tuple[Array, Array]:
        length, rate = self.framing.length, self.framing.rate
        power = power_spectra(windows - windows.mean(axis=1, keepdims=True), taper(length))
        return power, power @ filter_bank(warped_edges(_LOWEST_HZ, rate / 2, self.filters), length, rate)


def log_energies(mel: Array) -> tuple[Array, Array]:
    """The logs of mel energies (T, F), and of their totals (T, 1)."""
    total = mel.sum(axis=1, keepdims=True)
    floor = _DYNAMIC_RANGE * total.max() + POWER_FLOOR
    return np.log(mel + floor), np.log(total + floor)


def packed(weights: Array, rows: Array, kept: NDArray[np.bool_]) -> MixtureModel:
    """A model from the weights (M',) and parameters (M', D) of the components that were `kept` (M,)."""
    all_weights, all_rows = np.zeros(len(kept), np.float32), np.tile(rows[0], (len(kept), 1))
    all_weights[kept], all_rows[kept] = weights, rows
    return MixtureModel(all_weights, kept, all_rows.astype("<f4").tobytes())


@dataclass(frozen=True, eq=False)
class GmmScorer:
    """The weighted mean of log p(frame | speaker) - log p(frame | UBM), for all speakers at once.

    The UBM's part and the total weight are the same for every speaker, so the ranking is that of Lee and
    Lee's equation 22, and of Choi's weighted sum. They only put all clips on one scale.
    """

    models: Sequence[MixtureModel]
    unpack: Unpack

    def scores(self, encoding: Encoding, weights: Array) -> Array:
        shares = _shares(encoding, weights)
        counted = np.flatnonzero(shares)
        total = np.zeros(len(self.models), np.float32)
        for rows in np.array_split(counted, 1 + len(counted) // 1000):  # flat memory for long clips
            total += shares[rows] @ self._ratios(encoding.of(rows))
        return total

    def terms(self, encoding: Encoding, weights: Array, columns: Sequence[int]) -> Array:
        everybody = list(columns) == list(range(len(self.models)))
        scorer = self if everybody else GmmScorer([self.models[i] for i in columns], self.unpack)
        return _shares(encoding, weights)[:, None] * scorer._ratios(encoding)

    def log_likelihoods(self, points: Array) -> Array:
        """log p(point | speaker) for points (T, k): (T, S)."""
        result = np.empty((len(points), len(self.models)), np.float32)
        step = max(16, _CELLS_AT_ONCE // len(self._components.weights))
        for start in range(0, len(points), step):
            joint = self._components.log_joint(points[start : start + step])
            by_speaker = joint.reshape(len(joint), -1, len(self.models)).swapaxes(1, 2)
            result[start : start + step] = softmax(by_speaker)[1]
        return result

    def _ratios(self, encoding: Encoding) -> Array:
        return self.log_likelihoods(encoding.arrays["points"]) - encoding.arrays["ubm"][:, None]

    @cached_property
    def _components(self) -> Mixture:
        """Every speaker's first component, then every speaker's second: sums over them run on whole rows."""
        weights = np.stack([model.weights for model in self.models], axis=1)
        parameters = np.frombuffer(b"".join(model.parameters for model in self.models), "<f4")
        rows = parameters.reshape(*weights.T.shape, -1).swapaxes(0, 1).reshape(weights.size, -1)
        return self.unpack(np.maximum(weights.ravel(), _PRUNED_WEIGHT), rows)


class GmmEncoder(Encoder[list[Encoding]]):
    """Encodes the paper's features, the points that the mixtures model, and their fit to the UBM."""

    ubm: Mixture
    unpack: Unpack

    def __init__(self, background: Background) -> None:
        self.background_sample: Array = background["sample"].astype(np.float32)
        """Features (N, p) of background frames, drawn at random."""

    @staticmethod
    @abstractmethod
    def features(analysis: Analysis) -> Array:
        """The paper's features (T, p)."""

    @abstractmethod
    def fit(self, features: Array) -> MixtureModel:
        """A speaker's mixture, from the features (T, p) of their utterances."""

    def encode(self, analysis: Analysis) -> Encoding:
        features, in_utterance = self.features(analysis)[analysis.rows], analysis.weights[analysis.rows, 0]
        points = self._points(features)
        return Encoding(
            {
                "features": features,
                "points": points,
                "ubm": self._ubm_fit(points),
                "in_utterance": in_utterance,
            }
        )

    def accumulate(self, total: list[Encoding] | None, encoding: Encoding, weights: Array) -> list[Encoding]:
        return [*(total or []), encoding]  # in the papers, only the test's frames are weighted

    def model(self, statistics: list[Encoding]) -> bytes:
        features = utterance_features(Encoding.join(statistics))
        return self.fit(features if len(features) else self.background_sample[:1]).to_bytes()

    def scorer(self, models: Sequence[SpeakerModel]) -> GmmScorer:
        return GmmScorer(list(map(MixtureModel.from_bytes, models)), self.unpack)

    def embeddings(self, models: Sequence[SpeakerModel]) -> Array:
        """Voices are alike when they favour the same frames of the background."""
        probes = self._points(self.background_sample[:_PROBE_FRAMES])
        vectors = np.tanh((self.scorer(models).log_likelihoods(probes).T - self._ubm_fit(probes)) / 2)
        vectors -= vectors.mean(axis=1, keepdims=True)
        return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)

    def change_features(self, encoding: Encoding) -> Array:
        return encoding.arrays["features"][:, :_CEPSTRA]

    def mixtures(self, model: SpeakerModel) -> MixtureModel:
        return MixtureModel.from_bytes(model)

    def _points(self, features: Array) -> Array:
        return self.pca.project(features) if self.pca else features

    def _ubm_fit(self, points: Array) -> Array:
        return softmax(self.ubm.log_joint(points))[1]


def published_recipe(
    name: str, background: Background, front_end: MelFrontEnd, encoder: GmmEncoder, weighting: Weighting
) -> Recipe:
    gated = MelFrontEnd(front_end.framing, front_end.filters, from_arrays(SpeechGate, background, "gate"))
    key = f"{name}/3/{background['digest']}"
    return Recipe(
        name, key, gated, {"gmm": encoder}, weighting, background["calibration"], scores_are_ratios=True
    )


def utterance_features(encoding: Encoding) -> Array:
    """The features of the frames that lie in an utterance, or of them all if none does."""
    features, in_utterance = encoding.arrays["features"], encoding.arrays["in_utterance"]
    return features[in_utterance > 0] if in_utterance.any() else features


def _shares(encoding: Encoding, weights: Array) -> Array:
    counted = weights[:, 0] * encoding.arrays["in_utterance"]
    return counted / max(float(counted.sum()), 1e-6)
