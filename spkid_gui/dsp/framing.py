"""Cutting audio into overlapping frames."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from spkid_gui.dsp.units import RATE, Array


@dataclass(frozen=True)
class Framing:
    """Frames of `length` samples, one every `hop` samples, at `rate`."""

    rate: int
    length: int
    hop: int

    @property
    def hop_seconds(self) -> float:
        return self.hop / self.rate

    def count(self, seconds: float) -> int:
        """How many hops make up `seconds`, and at least one."""
        return max(1, round(seconds / self.hop_seconds))

    def centres(self, frames: int) -> Array:
        """The times of the middles of the first `frames` frames."""
        return (np.arange(frames) * self.hop + self.length / 2) / self.rate

    def start_of(self, frame: int) -> int:
        """Where a frame starts in audio at `RATE`, which need not be this framing's rate."""
        return frame * self.hop * RATE // self.rate

    def end_of(self, frame: int) -> int:
        return -(-(frame * self.hop + self.length) * RATE // self.rate)

    def frames_in(self, samples: int) -> int:
        """How many whole frames lie in this many samples at `RATE`."""
        return max(0, (samples * self.rate // RATE - self.length) // self.hop + 1)

    def cut(self, samples: Array) -> Array:
        """Every whole frame, as a read-only view of shape (frames, length)."""
        if len(samples) < self.length:
            return np.empty((0, self.length), samples.dtype)
        return sliding_window_view(samples, self.length)[:: self.hop]
