"""What a recipe makes of audio before it meets any speaker or weighting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.noise import LOWEST_SNR_DB
from spkid_gui.dsp.units import Array, decibels, power_ratio

Rows: TypeAlias = slice | NDArray[np.bool_] | NDArray[np.intp]
Encoding: TypeAlias = Mapping[str, Array]
"""What one encoder keeps of T frames: arrays (T, ...) by name."""


@dataclass(frozen=True, eq=False)
class Frames:
    """One row a frame. Frame t starts at `t * hop_seconds`. Index it with a slice or a mask."""

    hop_seconds: float
    level_db: Array  # (T,) dBFS
    band_snr_db: Array  # (T, bands), the full band first
    speech: Array  # (T,) from 0 to 1: how sure we are that this is a voice
    filter_bank: Array  # (T, F) the energies of `dsp.fbank`, whatever the recipe
    encodings: Mapping[str, Encoding]  # by the encoder's name

    def __len__(self) -> int:
        return len(self.level_db)

    def __getitem__(self, rows: Rows) -> "Frames":
        encodings = {name: taken(encoding, rows) for name, encoding in self.encodings.items()}
        level_db, snr_db, speech, filter_bank = (column[rows] for column in self._columns)
        return Frames(self.hop_seconds, level_db, snr_db, speech, filter_bank, encodings)

    @property
    def _columns(self) -> tuple[Array, Array, Array, Array]:
        return self.level_db, self.band_snr_db, self.speech, self.filter_bank

    @staticmethod
    def join(parts: Sequence["Frames"]) -> "Frames":
        """One or more runs of frames, end to end."""
        filled = [part for part in parts if len(part)] or parts[:1]
        if len(filled) == 1:
            return filled[0]
        level_db, snr_db, speech, filter_bank = map(
            np.concatenate, zip(*(one._columns for one in filled), strict=True)
        )
        encodings = {name: joined([one.encodings[name] for one in filled]) for name in filled[0].encodings}
        return Frames(filled[0].hop_seconds, level_db, snr_db, speech, filter_bank, encodings)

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


def taken(encoding: Encoding, rows: Rows | int) -> Encoding:
    return {name: array[rows] for name, array in encoding.items()}


def joined(encodings: Sequence[Encoding]) -> Encoding:
    return {name: np.concatenate([encoding[name] for encoding in encodings]) for name in encodings[0]}


def windows_of(weights: Array, longest: int, context: int) -> tuple[NDArray[np.intp], Array]:
    """Rows and weights (N, L) of the frames that weigh and `context` more around them, in N windows."""
    rows = np.flatnonzero(np.convolve(weights, np.ones(2 * context + 1))[context : context + len(weights)])
    rows = rows if len(rows) else np.zeros(1, np.intp)
    count = -(-len(rows) // longest)
    spare = np.zeros(-len(rows) % count, np.float32)
    padded = np.append(rows, np.full(len(spare), rows[-1]))
    return padded.reshape(count, -1), np.append(weights[rows], spare).reshape(count, -1)
