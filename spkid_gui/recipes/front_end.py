"""The front end that all recipes share: each frame's spectrum, its SNR, and whether it is speech."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spkid_gui.dsp import fbank
from spkid_gui.dsp.noise import LOWEST_SNR_DB, KnownNoise, LeadingNoise, TrackedNoise, noise_floor, snr_db
from spkid_gui.dsp.units import POWER_FLOOR, Array, Audio, decibels
from spkid_gui.recipes.networks import SnrNetwork, bundled

_SILENT_DB = -110
_LIKELY_ENOUGH = 0.5  # the chance of speech from which a frame keeps its whole SNR
_TRACKED_SECONDS = 4
_TELEPHONE_TOP_HZ = 4000
_NARROW_RATIO = 3e-4  # treble this far under the middle of the spectrum was never recorded


@dataclass(frozen=True, eq=False)
class Analysis:
    """T frames as the front end heard them. Only `rows` are to be encoded: the rest are their context."""

    rows: slice
    windows: Array  # (T, length) samples
    power: Array  # (T, bins)
    energies: Array  # (T, F) in the front end's filters
    level_db: Array  # (T,)
    band_snr_db: Array  # (T, bands)
    speech: Array  # (T,)
    filter_bank: Array  # (T, F) in the filters of `dsp.fbank`


def band_mean(low_hz: float, high_hz: float) -> Array:
    """(F,) averages the filters in a band."""
    inside = (low_hz <= fbank.CENTRES_HZ) & (high_hz >= fbank.CENTRES_HZ)
    return (inside / inside.sum()).astype(np.float32)


_TREBLE, _MIDDLE = band_mean(5000, 7000), band_mean(500, 3400)


def lacks_treble(energies: Array) -> bool:
    """Whether these frames (T, F) came down a telephone line, or were recorded at 8 kHz."""
    spectrum = energies.sum(axis=0)
    return bool(spectrum @ _TREBLE < _NARROW_RATIO * (spectrum @ _MIDDLE))


class FrontEnd:
    """Gives the SNR of the whole spectrum, then of each of `bands_hz`: the mean of their filters' SNRs."""

    framing = fbank.FRAMING
    bands_hz: Sequence[tuple[float, float]] = ()

    def __init__(self, bands_hz: Sequence[tuple[float, float]] = ()) -> None:
        self.bands_hz = bands_hz
        self._band_means = np.column_stack([band_mean(*band) for band in [(0, np.inf), *bands_hz]])
        self._needs_treble = np.array([False, *(high > _TELEPHONE_TOP_HZ for _, high in bands_hz)])

    def analyse(self, samples: Audio, rows: slice) -> Analysis:
        """From at least one frame's samples."""
        windows = fbank.FRAMING.cut(samples)
        power = fbank.spectra(windows)
        energies, level_db = power @ fbank.BANK, decibels(power.sum(axis=1))
        group_snrs, chance = bundled(SnrNetwork, "snr")(energies)
        chance *= level_db > _SILENT_DB
        # A sound that is not a voice is noise, however loud: lower the SNR where speech is unlikely.
        lowered = 2 * decibels(np.minimum(chance / _LIKELY_ENOUGH, 1))[:, None]
        snrs = np.maximum(self.learnt_snr_db(energies, group_snrs) + lowered, LOWEST_SNR_DB)
        speech = np.clip(4 * chance - 2, 0, 1)
        return Analysis(rows, windows, power, energies, level_db, snrs, speech, energies)

    def learnt_snr_db(self, energies: Array, group_snrs: Array) -> Array:
        """(T, bands) from the network's SNRs (T, G)."""
        return self._if_recorded(energies, decibels(fbank.by_filter(group_snrs) @ self._band_means))

    def snr_db_over(self, audio: Audio, noise: TrackedNoise | LeadingNoise | KnownNoise) -> Array:
        """The SNR (T, bands) of a whole clip, with the noise found in one of the classic ways."""
        energies = self.energies(audio)
        match noise:
            case LeadingNoise(seconds):
                floor = energies[: self.framing.count(seconds)].mean(axis=0) + POWER_FLOOR
            case KnownNoise(samples):
                floor = self.energies(samples).mean(axis=0) + POWER_FLOOR
                energies = self.energies(audio - samples) + floor
            case TrackedNoise():
                parts = np.array_split(
                    energies, max(1, len(energies) // self.framing.count(_TRACKED_SECONDS))
                )
                floor = np.concatenate([np.broadcast_to(noise_floor(part), part.shape) for part in parts])
        return self.band_snr_db(energies, floor)

    def energies(self, audio: Audio) -> Array:
        """The channels (T, F) in which noise is estimated."""
        return fbank.spectra(fbank.FRAMING.cut(audio)) @ fbank.BANK

    def band_snr_db(self, energies: Array, noise: Array) -> Array:
        return self._if_recorded(energies, snr_db(energies / noise @ self._band_means))

    def _if_recorded(self, energies: Array, snrs: Array) -> Array:
        """A band that the recording lacks has no SNR."""
        if lacks_treble(energies):
            snrs[:, self._needs_treble] = LOWEST_SNR_DB
        return snrs
