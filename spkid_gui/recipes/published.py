"""What the two published recipes share: a GMM for each speaker, scored against a UBM."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import soxr
from numpy.typing import NDArray

from spkid_gui.dsp import fbank
from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.noise import snr_db
from spkid_gui.dsp.spectra import filter_bank, power_spectra, taper, warped_edges
from spkid_gui.dsp.units import POWER_FLOOR, RATE, Array, Audio, decibels
from spkid_gui.methods.gmm import Mixture, softmax
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.background import Background
from spkid_gui.recipes.encoder import Encoder, MixtureModel, SpeakerModel, unit
from spkid_gui.recipes.frames import Encoding, joined, taken
from spkid_gui.recipes.front_end import Analysis, FrontEnd, band_mean
from spkid_gui.recipes.recipe import Recipe

Unpack: TypeAlias = Callable[[Array, Array], Mixture]
"""Makes a mixture from its weights (M,) and one row of parameters for each component (M, D)."""

UTTERANCE_MARGIN_SECONDS = 0.25
"""Both papers use trimmed utterances. Frames further than this from any speech are left out."""

_LOWEST_HZ = 60
_DYNAMIC_RANGE = 1e-8  # keeps digital silence from being an extreme outlier
_PROBE_FRAMES = 1000
_PRUNED_WEIGHT = 1e-37  # no weight at all, but with a logarithm
_CELLS_AT_ONCE = 1 << 17  # frames times components: few enough to stay in the processor's cache


class MelFrontEnd(FrontEnd):
    """The papers' own framing and filters. A frame's SNR is that of its whole power, as Choi has it."""

    def __init__(self, framing: Framing, filters: int) -> None:
        self.framing, self.filters = framing, filters
        edges_hz = warped_edges(_LOWEST_HZ, framing.rate / 2, filters)
        self._bank = filter_bank(edges_hz, framing.length, framing.rate)
        self._to_power = band_mean(0, framing.rate / 2) / fbank.pre_emphasis(fbank.CENTRES_HZ)

    def analyse(self, samples: Audio, rows: slice) -> Analysis:
        shared = super().analyse(np.pad(samples, (0, max(0, fbank.FRAMING.length - len(samples)))), rows)
        windows, power, mel = self._spectra(samples)
        places = np.rint(
            (self.framing.centres(len(mel)) - fbank.FRAMING.centres(1)) / fbank.FRAMING.hop_seconds
        )
        nearest = places.clip(0, len(shared.speech) - 1).astype(int)
        columns = (column[nearest] for column in (shared.band_snr_db, shared.speech, shared.filter_bank))
        return Analysis(rows, windows, power, mel, decibels(mel.sum(axis=1)), *columns)

    def learnt_snr_db(self, energies: Array, group_snrs: Array) -> Array:
        noise = energies / (1 + fbank.by_filter(group_snrs))
        return snr_db(energies @ self._to_power / (noise @ self._to_power + POWER_FLOOR))[:, None]

    def energies(self, audio: Audio) -> Array:
        return self._spectra(audio)[2].sum(axis=1, keepdims=True)

    def band_snr_db(self, energies: Array, noise: Array) -> Array:
        return snr_db(energies / noise)

    def _spectra(self, audio: Audio) -> tuple[Array, Array, Array]:
        """The frames' samples, their power spectra and their mel energies."""
        windows = self.framing.cut(soxr.resample(audio, RATE, self.framing.rate))
        power = power_spectra(windows - windows.mean(axis=1, keepdims=True), taper(self.framing.length))
        return windows, power, power @ self._bank


def in_utterance(analysis: Analysis, framing: Framing) -> Array:
    """(T,) 1 for each frame in or near speech, else 0."""
    reach = framing.count(UTTERANCE_MARGIN_SECONDS)
    return np.sign(np.convolve(analysis.speech, np.ones(2 * reach + 1, np.float32))[reach:-reach])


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
            total += shares[rows] @ self._ratios(taken(encoding, rows))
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
        return self.log_likelihoods(encoding["points"]) - encoding["ubm"][:, None]

    @cached_property
    def _components(self) -> Mixture:
        """Every speaker's first component, then every speaker's second: sums over them run on whole rows."""
        weights = np.stack([model.weights for model in self.models], axis=1)
        parameters = np.frombuffer(b"".join(model.parameters for model in self.models), "<f4")
        rows = parameters.reshape(*weights.T.shape, -1).swapaxes(0, 1).reshape(weights.size, -1)
        return self.unpack(np.maximum(weights.ravel(), _PRUNED_WEIGHT), rows)


class GmmEncoder(Encoder[list[Encoding]]):
    """Encodes the paper's features, the points that the mixtures model, and their fit to the UBM."""

    front_end: MelFrontEnd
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
        features = self.features(analysis)[analysis.rows]
        points, spoken = self._points(features), in_utterance(analysis, self.front_end.framing)[analysis.rows]
        return {"features": features, "points": points, "ubm": self._ubm_fit(points), "in_utterance": spoken}

    def accumulate(self, total: list[Encoding] | None, encoding: Encoding, weights: Array) -> list[Encoding]:
        return [*(total or []), encoding]  # in the papers, only the test's frames are weighted

    def model(self, statistics: list[Encoding]) -> bytes:
        features = utterance_features(joined(statistics))
        return self.fit(features if len(features) else self.background_sample[:1]).to_bytes()

    def scorer(self, models: Sequence[SpeakerModel]) -> GmmScorer:
        return GmmScorer(list(map(MixtureModel.from_bytes, models)), self.unpack)

    def embeddings(self, models: Sequence[SpeakerModel]) -> Array:
        """Voices are alike when they favour the same frames of the background."""
        probes = self._points(self.background_sample[:_PROBE_FRAMES])
        vectors = np.tanh((self.scorer(models).log_likelihoods(probes).T - self._ubm_fit(probes)) / 2)
        return unit(vectors - vectors.mean(axis=1, keepdims=True))

    def mixtures(self, model: SpeakerModel) -> MixtureModel:
        return MixtureModel.from_bytes(model)

    def _points(self, features: Array) -> Array:
        return self.pca.project(features) if self.pca else features

    def _ubm_fit(self, points: Array) -> Array:
        return softmax(self.ubm.log_joint(points))[1]


def published_recipe(name: str, background: Background, encoder: GmmEncoder, weighting: Weighting) -> Recipe:
    key, calibration = f"{name}/4/{background['digest']}", background["calibration"]
    return Recipe(
        name, key, encoder.front_end, {"gmm": encoder}, weighting, calibration, scores_are_ratios=True
    )


def utterance_features(encoding: Encoding) -> Array:
    """The features of the frames that lie in an utterance, or of them all if none does."""
    features, spoken = encoding["features"], encoding["in_utterance"]
    return features[spoken > 0] if spoken.any() else features


def _shares(encoding: Encoding, weights: Array) -> Array:
    counted = weights[:, 0] * encoding["in_utterance"]
    return counted / max(float(counted.sum()), 1e-6)
