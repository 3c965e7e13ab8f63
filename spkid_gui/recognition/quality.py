"""How good a recording is for recognition, and what is wrong with it."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.spectra import power_spectra, taper
from spkid_gui.dsp.units import RATE, Array, Audio, decibels, power_ratio
from spkid_gui.recipes.frames import Frames

NOISY_SNR_DB = 10.0
QUIET_LEVEL_DB = -55.0
NARROW_BAND_HZ = 4500.0
CLIPPED_SHARE = 0.005


class Problem(StrEnum):
    NO_VOICE = "no voice"
    TOO_QUIET = "too quiet"
    CLIPPING = "clipping"
    TOO_NOISY = "too noisy"


@dataclass(frozen=True)
class Quality:
    speech_seconds: float
    snr_db: float
    speech_db: float  # dBFS, while speaking
    noise_db: float  # dBFS, in the pauses
    clipped_share: float
    bandwidth_hz: float
    problem: Problem | None  # the worst one

    @property
    def narrow_band(self) -> bool:
        return self.bandwidth_hz < NARROW_BAND_HZ


def assess(frames: Frames, audio: Audio) -> Quality:
    """The quality of `audio`, whose frames are `frames`. Meant for a take, or a stream's last seconds."""
    levels = frames.level_db if len(frames) else decibels(np.zeros(1))
    speaking = frames.speech_seconds >= 0.1
    speech_power = float(np.average(power_ratio(levels), weights=frames.speech if speaking else None))
    speech_db = float(decibels(speech_power))
    snr_db, clipped = frames.speech_snr_db, clipped_share(_spoken(frames, audio))
    problem: Problem | None
    if clipped > CLIPPED_SHARE:
        problem = Problem.CLIPPING
    elif not speaking:
        problem = Problem.NO_VOICE
    elif speech_db < QUIET_LEVEL_DB:
        problem = Problem.TOO_QUIET
    else:
        problem = Problem.TOO_NOISY if snr_db < NOISY_SNR_DB else None
    noise_db = float(np.quantile(levels, 0.1))
    return Quality(frames.speech_seconds, snr_db, speech_db, noise_db, clipped, bandwidth_hz(audio), problem)


def _spoken(frames: Frames, audio: Audio) -> Audio:
    """The samples that are speech. A hum or a beep spends as long near its peak as clipped speech does."""
    rows = np.arange(len(audio)) * len(frames) // max(len(audio), 1)
    return audio[frames.speech[rows] > 0] if len(frames) else audio[:0]


def clipped_share(audio: Audio) -> float:
    """The share of samples on a flat top, at whatever level the audio was scaled to afterwards."""
    size = np.abs(audio)
    if len(audio) < RATE // 10 or size.max() < 1e-3:
        return 0.0
    return float(np.mean(size > 0.9 * size.max()))


def bandwidth_hz(audio: Audio) -> float:
    """The highest frequency at which the mean spectrum is within 55 dB of its peak."""
    length = 256
    windows = Framing(RATE, length, max(length, len(audio) // 2000)).cut(audio)
    if not len(windows):
        return RATE / 2
    window: Array = taper(length) * np.hanning(length).astype(np.float32)  # leaks less than Hamming alone
    levels = decibels(power_spectra(windows, window).mean(axis=0))
    return float(np.flatnonzero(levels > levels[2:].max() - 55)[-1]) * RATE / length
