"""The front end: each frame's spectrum, its SNR and whether it is speech. All encoders start from it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import soxr

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.noise import KnownNoise, LeadingNoise
from spkid_gui.dsp.units import POWER_FLOOR, RATE, Array, Audio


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
    weights: Array  # (T, bands) how much each frame counts in a mean over the context


class FrontEnd(ABC):
    framing: Framing

    @abstractmethod
    def analyse(self, windows: Array, rows: slice) -> Analysis:
        """From samples (T, length), for T of 1 or more. The noise is tracked."""

    @abstractmethod
    def energies(self, windows: Array) -> Array:
        """The channels (T, F) in which noise is estimated."""

    @abstractmethod
    def band_snr_db(self, energies: Array, noise: Array) -> Array:
        """The SNR (T, bands) of energies (T, F) over the noise (F,)."""

    def windows(self, audio: Audio) -> Array:
        rate = self.framing.rate
        return self.framing.cut(audio if rate == RATE else soxr.resample(audio, RATE, rate))

    def snr_over(self, audio: Audio, noise: LeadingNoise | KnownNoise) -> Array:
        """The SNR (T, bands) of a whole clip, over a noise that is not tracked."""
        if isinstance(noise, LeadingNoise):
            energies = self.energies(self.windows(audio))
            floor = energies[: self.framing.count(noise.seconds)].mean(axis=0) + POWER_FLOOR
        else:
            floor = self.energies(self.windows(noise.samples)).mean(axis=0) + POWER_FLOOR
            energies = self.energies(self.windows(audio - noise.samples)) + floor
        return self.band_snr_db(energies, floor)
