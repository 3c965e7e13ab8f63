"""Enrolling and scoring with the embeddings of CAM++, by their cosine.

The network is a closed box, so the SNR weights work from outside: they choose the frames that it hears, and
say how much each window of them counts. Shapes: T frames, N windows, D dimensions, S speakers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spkid_gui.dsp.degradations import band_limited
from spkid_gui.dsp.fbank import FRAMING
from spkid_gui.dsp.units import Array
from spkid_gui.recipes.campplus import DIMENSIONS, CamPlusPlus
from spkid_gui.recipes.encoder import Encoder, SpeakerModel, unit
from spkid_gui.recipes.frames import Encoding, windows_of
from spkid_gui.recipes.front_end import Analysis, lacks_treble

_SCALE = 100  # about what a cosine is worth beside the other encoders' scores
_TRUSTED_SECONDS = 2.0  # of full weight; on less, such as a word, the other encoders do relatively better
_LONGEST_WINDOW, _CONTEXT = 350, 8  # frames
_MOST_WINDOWS = 4  # of a clip, which bounds the time that a long one takes
_GLIMPSE = 50  # frames whose evidence is drawn as one
_LINE_HZ = 280, 3500
_OWN_SAMPLES = slice((FRAMING.length - FRAMING.hop) // 2, (FRAMING.length + FRAMING.hop) // 2)


@dataclass(frozen=True, eq=False)
class CamPlusPlusEncoder(Encoder[Array]):
    """A model is two unit vectors: the voice as recorded, and as it would sound on a telephone line."""

    network: CamPlusPlus
    learns_from_copies = False

    def encode(self, analysis: Analysis) -> Encoding:
        """The samples themselves, since the network may never be asked about them."""
        samples = analysis.windows[analysis.rows, _OWN_SAMPLES].copy()
        return {"samples": samples, "energies": analysis.energies[analysis.rows]}

    def accumulate(self, total: Array | None, encoding: Encoding, weights: Array) -> Array:
        windows, counts = _windows(encoding["samples"], weights)
        recorded = on_a_line = counts @ self.embedded(windows)
        if not lacks_treble(encoding["energies"]):
            on_a_line = counts @ self.embedded([band_limited(window, *_LINE_HZ) for window in windows])
        added = np.stack([recorded + on_a_line / 2, on_a_line])
        return added if total is None else total + added

    def model(self, statistics: Array) -> bytes:
        return unit(statistics).astype("<f4").tobytes()

    def scorer(self, models: Sequence[SpeakerModel]) -> "CosineScorer":
        rows = np.frombuffer(b"".join(models), "<f4").reshape(len(models), 2, DIMENSIONS)
        return CosineScorer(self, rows.swapaxes(0, 1).copy())

    def embeddings(self, models: Sequence[SpeakerModel]) -> Array:
        return self.scorer(models).voices[0]

    def window_embeddings(self, encoding: Encoding, weights: Array) -> Array:
        pairs = zip(encoding["samples"], weights, strict=True)
        return self.embedded([_windows(samples, own)[0][0] for samples, own in pairs])

    def embedded(self, windows: Sequence[Array] | Array) -> Array:
        return np.array([self.network.embed(window) for window in windows])


@dataclass(frozen=True, eq=False)
class CosineScorer:
    encoder: CamPlusPlusEncoder
    voices: Array  # (2, S, D) as recorded, and on a line

    def scores(self, encoding: Encoding, weights: Array) -> Array:
        windows, counts = _windows(encoding["samples"], weights)
        chosen = np.linspace(0, len(windows) - 1, min(len(windows), _MOST_WINDOWS)).round().astype(int)
        embedding = unit(counts[chosen] @ self.encoder.embedded(windows[chosen]))
        return _scale(weights) * self._voices(encoding) @ embedding

    def terms(self, encoding: Encoding, weights: Array, columns: Sequence[int]) -> Array:
        """The score does not split by itself, so it is shared out by how each glimpse scores alone."""
        glimpses = np.array_split(encoding["samples"], max(1, round(len(weights) / _GLIMPSE)))
        embeddings = self.encoder.embedded([glimpse.ravel() for glimpse in glimpses])
        alone = _scale(weights) * embeddings @ self._voices(encoding)[list(columns)].T
        alone = alone.repeat([len(glimpse) for glimpse in glimpses], axis=0)
        shares = weights[:, :1] / (weights[:, 0].sum() or 1)
        return shares * (alone + self.scores(encoding, weights)[list(columns)] - shares.T @ alone)

    def _voices(self, encoding: Encoding) -> Array:
        return self.voices[int(lacks_treble(encoding["energies"]))]


def _scale(weights: Array) -> float:
    return _SCALE * min(1, float(weights[:, 0].sum()) * FRAMING.hop_seconds / _TRUSTED_SECONDS) ** 0.5


def _windows(samples: Array, weights: Array) -> tuple[Array, Array]:
    """The samples (N, length) of the frames that weigh, end to end, and the weight (N,) of each window."""
    rows, own = windows_of(weights[:, 0], _LONGEST_WINDOW, _CONTEXT)
    return samples[rows].reshape(len(rows), -1), own.sum(axis=1) + 1e-6
