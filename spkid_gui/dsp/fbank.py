"""The fine filter bank that the networks hear."""

import numpy as np

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.spectra import filter_bank, normalised, power_spectra, warped_edges
from spkid_gui.dsp.units import POWER_FLOOR, RATE, Array

FRAMING = Framing(RATE, length=640, hop=240)
FINE_FILTERS = 80

_FINE_EDGES_HZ = warped_edges(50, 7700, FINE_FILTERS, knee_hz=1000)
FINE_HZ = _FINE_EDGES_HZ[1:-1].astype(np.float32)

# Unlike Hamming's, this window's side lobes die fast, so the spectrum can be tilted after the FFT.
_WINDOW = normalised(np.hanning(FRAMING.length + 2)[1:-1] ** 0.85)
_PRE_EMPHASIS = 0.95
_NETWORK_FLOOR = 1.5e-4
_COLOUR_REMOVED = 0.75  # the mean spectrum is partly the microphone's, and partly the speaker's


def spectra(windows: Array) -> Array:
    """Samples (T, length) to power (T, bins), which sums to each frame's mean power."""
    return power_spectra(windows, _WINDOW)


def tilt(hz: Array) -> Array:
    """The power gain of pre-emphasis at each frequency."""
    return 1 + _PRE_EMPHASIS**2 - 2 * _PRE_EMPHASIS * np.cos(2 * np.pi * hz / RATE)


def tilted_bank(edges_hz: Array) -> Array:
    """Triangular filters (bins, filters) with pre-emphasis built in."""
    gains = tilt(np.fft.rfftfreq(FRAMING.length, 1 / RATE)).astype(np.float32)
    return filter_bank(edges_hz, FRAMING.length, RATE) * gains[:, None]


FINE_BANK = tilted_bank(_FINE_EDGES_HZ)


def network_input(energies: Array) -> Array:
    """Fine energies (..., T, F) as the networks take them: logs about zero, less most of their mean.

    The level and the mean are those of the loud frames, so silence around the speech changes neither.
    """
    level = energies.mean(axis=-1, keepdims=True) + POWER_FLOOR
    loud = (level.sum(axis=-2, keepdims=True) / np.sqrt(level).sum(axis=-2, keepdims=True)) ** 2
    logs = 0.4 * np.log(energies / loud + _NETWORK_FLOOR) + 1.4
    weights = np.minimum(20 * level / loud, 1).swapaxes(-1, -2)
    colour = weights @ logs / weights.sum(axis=-1, keepdims=True)
    return logs - _COLOUR_REMOVED * (colour - colour.mean(axis=-1, keepdims=True))
