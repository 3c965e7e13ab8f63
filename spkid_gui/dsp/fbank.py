"""The 80 filter-bank energies that the networks hear. Shapes: T frames, F filters, G groups of filters."""

import numpy as np

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.spectra import filter_bank, normalised, power_spectra, warped_edges
from spkid_gui.dsp.units import POWER_FLOOR, RATE, Array

FRAMING = Framing(RATE, length=640, hop=240)
FILTERS, GROUPS = 80, 20

_EDGES_HZ = warped_edges(50, 7700, FILTERS, knee_hz=1000)
CENTRES_HZ = _EDGES_HZ[1:-1].astype(np.float32)
GROUP_MEANS = np.repeat(np.eye(GROUPS, dtype=np.float32), FILTERS // GROUPS, axis=0) * GROUPS / FILTERS
"""(F, G) averages each run of neighbouring filters."""

# Unlike Hamming's, this window's side lobes die fast, so pre-emphasis can be applied after the FFT.
_WINDOW = normalised(np.hanning(FRAMING.length + 2)[1:-1] ** 0.85)
_PRE_EMPHASIS = 0.95

SNR_RANGE = 2e-5
"""The SNR network hears nothing below this share of the loud frames' energy."""
_SPEAKER_RANGE = 1.5e-4  # quieter detail says more about the recording than about the voice
_MEAN_REMOVED = 0.85  # the mean spectrum is partly the microphone's, and partly the speaker's


def spectra(windows: Array) -> Array:
    """Samples (T, length) to power (T, bins), which sums to each frame's mean power."""
    return power_spectra(windows, _WINDOW)


def pre_emphasis(hz: Array) -> Array:
    """The power gain of pre-emphasis at each frequency."""
    return 1 + _PRE_EMPHASIS**2 - 2 * _PRE_EMPHASIS * np.cos(2 * np.pi * hz / RATE)


def emphasised_bank(edges_hz: Array) -> Array:
    """Triangular filters (bins, filters) with pre-emphasis built in."""
    gains = pre_emphasis(np.fft.rfftfreq(FRAMING.length, 1 / RATE)).astype(np.float32)
    return filter_bank(edges_hz, FRAMING.length, RATE) * gains[:, None]


BANK = emphasised_bank(_EDGES_HZ)


def by_filter(groups: Array) -> Array:
    """(..., G) to (..., F)."""
    return groups.repeat(FILTERS // GROUPS, axis=-1)


def loudness(energies: Array, weights: Array | float = 1) -> Array:
    """(..., 1, 1) the energy of the loud frames among (..., T, F), which silence around them leaves alone."""
    amplitudes = np.sqrt(energies @ np.full((FILTERS, 1), 1 / FILTERS, np.float32) + POWER_FLOOR)
    shares = amplitudes * weights
    return ((shares * amplitudes).sum(axis=-2, keepdims=True) / shares.sum(axis=-2, keepdims=True)) ** 2


def snr_network_input(energies: Array) -> Array:
    """(..., T, F + G): log energies, then each group's height over its quietest moments."""
    relative = energies / loudness(energies) + SNR_RANGE
    groups = relative @ GROUP_MEANS
    heights = groups * np.mean(1 / groups, axis=-2, keepdims=True)  # a harmonic mean follows the minima
    return np.concatenate([0.3 * np.log(relative) + 1.2, 0.4 * np.log(heights) - 0.5], axis=-1)


def speaker_network_input(energies: Array, weights: Array) -> Array:
    """(..., T, F) log energies less most of their mean. `weights` (..., T) keep noise out of that mean."""
    shares = weights[..., None] + 1e-4
    logs = 0.4 * np.log(energies / loudness(energies, shares) + _SPEAKER_RANGE) + 1.4
    mean = shares.swapaxes(-1, -2) @ logs / shares.sum(axis=-2, keepdims=True)
    return logs - _MEAN_REMOVED * (mean - mean.mean(axis=-1, keepdims=True))
