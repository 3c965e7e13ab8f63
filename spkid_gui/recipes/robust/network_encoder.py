"""Enrolling and scoring with the speaker network's embeddings: WCCN, a cosine and adaptive S-norm.

The network's pooling depends on the weighting, so it runs when frames are scored, not when they are encoded.
Shapes: N windows of L frames, D dimensions, S speakers, K voices in the cohort.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spkid_gui.dsp.fbank import CENTRES_HZ
from spkid_gui.dsp.units import Array
from spkid_gui.recipes.encoder import Encoder, SpeakerModel, unit
from spkid_gui.recipes.frames import Encoding, windows_of
from spkid_gui.recipes.front_end import Analysis, lacks_treble
from spkid_gui.recipes.networks import SpeakerNetwork, bundled, doubled

_LONGEST_WINDOW = 300
_CONTEXT = 8  # frames of no weight that are still heard, on either side of one that weighs
_NEAREST = 400
_LINE_GAINS = 1 / (1 + (270 / CENTRES_HZ) ** 8 + (CENTRES_HZ / 3500) ** 30)


@dataclass(frozen=True, eq=False)
class Backend:
    mean: Array  # (D,)
    wccn: Array  # (D, D) evens out how one speaker's embeddings differ from place to place
    cohort: Array  # (K, D) unit vectors of background voices, in many places

    def projected(self, embeddings: Array) -> Array:
        return (embeddings - self.mean) @ self.wccn

    def nearest(self, vector: Array) -> tuple[float, float]:
        """The mean and the deviation of a unit vector's highest cosines with the cohort."""
        count = min(_NEAREST, len(self.cohort) // 4)
        cosines = np.partition(self.cohort @ vector, -count)[-count:]
        return float(cosines.mean()), float(cosines.std()) + 1e-6


class Pooling:
    """One pass of the network over the frames that weigh, a window at a time."""

    def __init__(self, energies: Array, weights: Array) -> None:
        self._network, self._length = bundled(SpeakerNetwork, "speaker"), len(weights)
        self._rows, self._weights = windows_of(weights, _LONGEST_WINDOW, _CONTEXT)
        self._steps = self._network.steps(energies[self._rows], self._weights)
        self.weight = float(self._weights.sum())
        totals = self._weights.sum(axis=1) + 1e-6
        self.embedding: Array = totals @ self._network.embeddings(*self._steps) / totals.sum()

    def terms(self, vectors: Array, totals: Array) -> Array:
        """(T, S) each frame's part of the embedding's products with `vectors` (S, D), shifted to `totals`."""
        terms = self._network.step_terms(*self._steps, vectors).swapaxes(1, 2)
        spread = np.ones_like(terms[:, :1])
        for _ in self._network.stages:
            terms, spread = doubled(terms), doubled(spread)
        terms = (terms / spread).swapaxes(1, 2)[:, : self._rows.shape[1]].reshape(-1, len(vectors))
        shares = self._weights.reshape(-1, 1) / (self.weight or 1)
        by_frame = np.zeros((self._length, len(vectors)), np.float32)
        np.add.at(by_frame, self._rows.ravel(), shares * (terms + totals - shares.T @ terms))
        return by_frame


class NetworkEncoder(Encoder[Array]):
    """A model has two rows: the voice as recorded, and as it would sound on a telephone line.

    Each is a unit vector, then the mean and the deviation of its nearest cosines with the cohort.
    """

    learns_from_copies = False

    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    def encode(self, analysis: Analysis) -> Encoding:
        return {"energies": analysis.energies[analysis.rows]}

    def accumulate(self, total: Array | None, encoding: Encoding, weights: Array) -> Array:
        energies = encoding["energies"]
        recorded = Pooling(energies, weights[:, 0])
        on_a_line = recorded if lacks_treble(energies) else Pooling(energies * _LINE_GAINS, weights[:, 0])
        added = (recorded.weight + 1e-6) * self.backend.projected(
            np.stack([recorded.embedding, on_a_line.embedding])
        )
        return added if total is None else total + added

    def model(self, statistics: Array) -> bytes:
        return np.array([[*row, *self.backend.nearest(row)] for row in unit(statistics)], "<f4").tobytes()

    def scorer(self, models: Sequence[SpeakerModel]) -> "NormalisedScorer":
        rows = np.frombuffer(b"".join(models), "<f4").reshape(len(models), 2, -1).swapaxes(0, 1)
        return NormalisedScorer(self.backend, rows[..., :-2].copy(), rows[..., -2], rows[..., -1])

    def embeddings(self, models: Sequence[SpeakerModel]) -> Array:
        return self.scorer(models).voices[0]

    def window_embeddings(self, encoding: Encoding, weights: Array) -> Array:
        network = bundled(SpeakerNetwork, "speaker")
        return unit(
            self.backend.projected(network.embeddings(*network.steps(encoding["energies"], weights[..., 0])))
        )


@dataclass(frozen=True, eq=False)
class NormalisedScorer:
    """A score is the cosine's height over the cohort's nearest, in their deviations: by clip and by voice."""

    backend: Backend
    voices: Array  # (2, S, D) as recorded, and on a line
    means: Array  # (2, S)
    deviations: Array  # (2, S)

    def scores(self, encoding: Encoding, weights: Array) -> Array:
        return self._judged(encoding["energies"], weights[:, 0])[1]

    def terms(self, encoding: Encoding, weights: Array, columns: Sequence[int]) -> Array:
        pooling, scores, slopes = self._judged(encoding["energies"], weights[:, 0])
        chosen, voices = list(columns), self.voices[int(lacks_treble(encoding["energies"]))]
        return pooling.terms(slopes[chosen, None] * voices[chosen] @ self.backend.wccn.T, scores[chosen])

    def _judged(self, energies: Array, weights: Array) -> tuple[Pooling, Array, Array]:
        """With the scores (S,), and what each gains for a unit of its voice's product with the projection."""
        pooling, row = Pooling(energies, weights), int(lacks_treble(energies))
        projected = self.backend.projected(pooling.embedding)
        length = float(np.linalg.norm(projected)) + 1e-9
        cosines = self.voices[row] @ projected / length
        mean, deviation = self.backend.nearest(projected / length)
        scores = ((cosines - self.means[row]) / self.deviations[row] + (cosines - mean) / deviation) / 2
        return pooling, scores, (1 / self.deviations[row] + 1 / deviation) / (2 * length)
