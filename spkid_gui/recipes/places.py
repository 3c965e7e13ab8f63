"""Telling where a recording was made: its room, its noise and its microphone or line.

A stranger who shares a place with an enrolment scores higher, so calibration needs to know when that is so.
Shapes: T frames, G groups of filters, P dimensions of a place vector.
"""

from dataclasses import dataclass

import numpy as np

from spkid_gui.dsp.fbank import GROUP_MEANS
from spkid_gui.dsp.units import Array

_RANGE = 1e-6
_LAG = 4  # frames


def place_features(energies: Array, speech: Array) -> Array:
    """(5 G,) by group: the speech's level, the noise's, their spread, and how fast sound dies and rises."""
    shares = (speech + 1e-3) / (speech + 1e-3).sum()
    spectrum = energies @ GROUP_MEANS
    relative = spectrum / ((shares @ spectrum).mean() + 1e-20) + _RANGE
    logs = np.log(relative)
    mean, lag = shares @ logs, min(_LAG, len(logs) - 1)
    changes = logs[lag:] - logs[: len(logs) - lag]
    falls, rises = (shares[lag:] @ np.maximum(sign * changes, 0) ** 2 for sign in (-1, 1))
    floor = -np.log(shares @ (1 / relative))  # a harmonic mean follows the minima
    return np.concatenate([mean, floor, np.sqrt(np.concatenate([shares @ (logs - mean) ** 2, falls, rises]))])


@dataclass(frozen=True, eq=False)
class PlaceModel:
    """Linear discriminant analysis of places. Speech close to a good microphone lies at the origin."""

    origin: Array  # (5 G,)
    axes: Array  # (5 G, P)

    def __call__(self, energies: Array, speech: Array) -> Array:
        return (place_features(energies, speech) - self.origin) @ self.axes
