"""What a recipe makes of audio before it meets any speaker or weighting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.noise import LOWEST_SNR_DB
from spkid_gui.dsp.units import Array, decibels, power_ratio

Rows: TypeAlias = slice | NDArray[np.bool_] | NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Encoding:
    """What one encoder made of T frames. It goes at its own pace: each of its N steps spans some frames."""

    arrays: Mapping[str, Array]  # each (N, ...)
    steps: NDArray[np.intp] | None = None  # (T,) the step of each frame; None if every frame is a step

    def of(self, rows: Rows) -> "Encoding":
        """The encoding of some of the frames."""
        steps = None
        if self.steps is not None:
            rows, steps = np.unique(self.steps[rows], return_inverse=True)
        return Encoding({name: array[rows] for name, array in self.arrays.items()}, steps)

    @staticmethod
    def join(parts: Sequence["Encoding"]) -> "Encoding":
        arrays = {name: np.concatenate([part.arrays[name] for part in parts]) for name in parts[0].arrays}
        steps, passed = [], 0
        for part in parts:
            if part.steps is None:
                return Encoding(arrays)
            steps.append(part.steps + passed)
            passed += part.steps.max(initial=-1) + 1
        return Encoding(arrays, np.concatenate(steps))

    def step_weights(self, weights: Array) -> Array:
        """Frames' weights (T,) summed over each step: (N,)."""
        return weights if self.steps is None else np.bincount(self.steps, weights).astype(np.float32)

    def by_frame(self, values: Array) -> Array:
        """Steps' values (N, ...) repeated for each of their frames: (T, ...)."""
        return values if self.steps is None else values[self.steps]


@dataclass(frozen=True, eq=False)
class Frames:
    """One row a frame. Frame t starts at `t * hop_seconds`. Index it with a slice or a mask."""

    hop_seconds: float
    level_db: Array  # (T,) dBFS
    band_snr_db: Array  # (T, bands), the full band first
    speech: Array  # (T,) from 0 to 1: how sure we are that this is a voice
    encodings: Mapping[str, Encoding]  # by the encoder's name

    def __len__(self) -> int:
        return len(self.level_db)

    def __getitem__(self, rows: Rows) -> "Frames":
        encodings = {name: encoding.of(rows) for name, encoding in self.encodings.items()}
        return Frames(
            self.hop_seconds, self.level_db[rows], self.band_snr_db[rows], self.speech[rows], encodings
        )

    @staticmethod
    def join(parts: Sequence["Frames"]) -> "Frames":
        """One or more runs of frames, end to end."""
        filled = [part for part in parts if len(part)] or parts[:1]
        if len(filled) == 1:
            return filled[0]
        return Frames(
            filled[0].hop_seconds,
            np.concatenate([part.level_db for part in filled]),
            np.concatenate([part.band_snr_db for part in filled]),
            np.concatenate([part.speech for part in filled]),
            {name: Encoding.join([part.encodings[name] for part in filled]) for name in filled[0].encodings},
        )

    @property
    def snr_db(self) -> Array:
        """(T,) the SNR over the full band."""
        return self.band_snr_db[:, 0]

    @property
    def seconds(self) -> float:
        return len(self) * self.hop_seconds

    @property
    def speech_seconds(self) -> float:
        return float(self.speech.sum()) * self.hop_seconds

    @property
    def speech_snr_db(self) -> float:
        """One SNR for all the frames: the mean power of the speech over that of the noise."""
        if not self.speech.any():
            return LOWEST_SNR_DB
        return float(decibels(power_ratio(self.snr_db) @ self.speech / self.speech.sum()))
