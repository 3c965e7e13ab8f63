"""Estimating the noise in each frequency channel, and each frame's SNR over it."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from spkid_gui.dsp.units import POWER_FLOOR, Array, Audio, decibels

LOWEST_SNR_DB = -10.0
"""Frames with no measurable speech are reported at this SNR."""

_SMOOTHING_FRAMES = 4
_QUIET_FRACTION = 0.05
_QUIET_TO_MEAN = 1.5
_DYNAMIC_RANGE = 1e-5


@dataclass(frozen=True)
class LearntNoise:
    """Let the SNR network tell speech from noise in each frame. It alone copes with sudden sounds."""


@dataclass(frozen=True)
class TrackedNoise:
    """Follow the noise through the quietest moments of the last few seconds."""


@dataclass(frozen=True)
class LeadingNoise:
    """Take the first `seconds` to be noise alone, as Choi suggests."""

    seconds: float = 0.2


@dataclass(frozen=True, eq=False)
class KnownNoise:
    """The very `samples` that were added to the speech, so the SNR is exact."""

    samples: Audio


NoiseEstimate: TypeAlias = LearntNoise | TrackedNoise | LeadingNoise | KnownNoise
LEARNT, TRACKED = LearntNoise(), TrackedNoise()


def noise_floor(energies: Array) -> Array:
    """The noise (F,) in energies (T, F): each channel's level in its quietest moments.

    It is never put over 50 dB under the loudest frame, so gated or digital silence counts as noise.
    """
    span = min(_SMOOTHING_FRAMES, len(energies))
    count = len(energies) - span + 1
    smoothed = np.sum([energies[lag : lag + count] for lag in range(span)], axis=0) / span
    rank = int(_QUIET_FRACTION * count)
    quiet = np.partition(smoothed, rank, axis=0)[rank]
    return np.maximum(_QUIET_TO_MEAN * quiet, _DYNAMIC_RANGE * smoothed.mean(axis=1).max() + POWER_FLOOR)


def snr_db(power_over_noise: Array) -> Array:
    """The SNR of frames that hold speech and noise, from their power over that of the noise."""
    return np.maximum(decibels(power_over_noise - 1), LOWEST_SNR_DB)
