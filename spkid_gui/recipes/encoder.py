"""What an encoder offers. Each is one way to model a voice, and a recipe joins one or more."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array
from spkid_gui.methods.robust_pca import RobustPca
from spkid_gui.recipes.frames import Encoding
from spkid_gui.recipes.front_end import Analysis

SpeakerModel: TypeAlias = bytes | memoryview
"""One encoder's model of one speaker, laid out as it likes, so that it can be cached."""

Statistics = TypeVar("Statistics")


class Scorer(Protocol):
    """Scores frames against S models. `weights` is (T, bands). All-zero weights give finite scores."""

    def scores(self, encoding: Encoding, weights: Array) -> Array:
        """(S,) higher for a better match, and on one scale for clips of any length."""

    def terms(self, encoding: Encoding, weights: Array, columns: Sequence[int]) -> Array:
        """(T, len(columns)) each frame's part of those models' scores: the columns sum to them."""


@dataclass(frozen=True, eq=False)
class MixtureModel:
    """A speaker's model that has M mixtures, some of which may have been pruned."""

    weights: Array  # (M,) each mixture's share of the speaker's frames
    kept: NDArray[np.bool_]  # (M,)
    parameters: SpeakerModel

    def to_bytes(self) -> bytes:
        count, weights = len(self.kept).to_bytes(4, "little"), self.weights.astype("<f4").tobytes()
        return b"".join([count, weights, self.kept.tobytes(), self.parameters])

    @classmethod
    def from_bytes(cls, data: SpeakerModel) -> "MixtureModel":
        """A view of `data`, with nothing copied."""
        count = int.from_bytes(data[:4], "little")
        weights = np.frombuffer(data, "<f4", count, 4)
        kept = np.frombuffer(data, np.bool_, count, 4 + 4 * count)
        return cls(weights, kept, memoryview(data)[4 + 5 * count :])


class Encoder(ABC, Generic[Statistics]):
    pca: RobustPca | None = None
    """If there is one, it projects the array called "features" in this encoder's encodings."""
    learns_from_copies = True
    """Whether the degraded copies of a take, which some recipes enrol too, are of use to it."""

    @abstractmethod
    def encode(self, analysis: Analysis) -> Encoding:
        """The encoding of `analysis.rows`."""

    @abstractmethod
    def accumulate(self, total: Statistics | None, encoding: Encoding, weights: Array) -> Statistics:
        """What a model is made from, with these frames added. `weights` is (T, bands)."""

    @abstractmethod
    def model(self, statistics: Statistics) -> bytes: ...

    @abstractmethod
    def scorer(self, models: Sequence[SpeakerModel]) -> Scorer:
        """A scorer for one or more models."""

    @abstractmethod
    def embeddings(self, models: Sequence[SpeakerModel]) -> Array:
        """Unit vectors (S, D) whose dot products say how alike the voices are."""

    def window_embeddings(self, encoding: Encoding, weights: Array) -> Array | None:
        """Unit vectors (N, D) for N short windows, if it can give any. Each array is (N, L, ...)."""
        return None

    def mixtures(self, model: SpeakerModel) -> MixtureModel | None:
        """The model's mixtures, if this encoder has any."""
        return None


def unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
