"""The bands that `robust` scores, each with its own features and its own SNR. One FFT serves them all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spkid_gui.dsp.fbank import FINE_BANK, FINE_HZ, FRAMING, network_input, spectra, tilted_bank
from spkid_gui.dsp.noise import LOWEST_SNR_DB, noise_floor, snr_db
from spkid_gui.dsp.pitch import pitch_and_voicing
from spkid_gui.dsp.spectra import cepstral_basis, deltas, warped_edges
from spkid_gui.dsp.units import POWER_FLOOR, RATE, Array, decibels
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.front_end import Analysis, FrontEnd
from spkid_gui.recipes.robust.network import STRIDE, Network, SpeechDetector

RAMP = Weighting(lower_db=0, upper_db=10)

_MEAN_REMOVED = 0.7
_MEAN_PRIOR_FRAMES = 10  # a mean of fewer frames than this says more about the word than the microphone
_SILENT_DB = -110
_LIKELY_ENOUGH = 0.2  # the chance of speech from which a frame keeps its whole SNR
_KNEE_HZ = 2500
_TELEPHONE_TOP_HZ = 4000
_LOG_FLOOR = 1e-4  # relative to the band's mean energy: quieter detail is the first thing noise destroys
_NARROW_RATIO = 3e-4  # treble this far under the middle of the spectrum was never recorded


@dataclass(frozen=True)
class Band:
    name: str
    low_hz: float
    high_hz: float
    mixtures: int
    share: float  # of the score


@dataclass(frozen=True)
class CepstralBand(Band):
    """Its features are cepstra, deltas of the first few and, if asked, log pitch and voicing."""

    filters: int
    cepstra: int
    deltas: int
    pitch: bool = False

    @cached_property
    def _bank(self) -> tuple[slice, Array]:
        """The bins that the band covers, and its filters over them."""
        bank = tilted_bank(warped_edges(self.low_hz, self.high_hz, self.filters, _KNEE_HZ))
        used = np.flatnonzero(bank.any(axis=1))
        return slice(used[0], used[-1] + 1), bank[used[0] : used[-1] + 1]

    @cached_property
    def _basis(self) -> Array:
        return cepstral_basis(self.filters, self.cepstra)

    def features(self, power: Array) -> Array:
        """(T, p) from power spectra (T, bins). They do not depend on the level."""
        bins, bank = self._bank
        logs = power[:, bins] @ bank
        logs *= 1 / (logs.sum() / logs.size + POWER_FLOOR)
        logs += _LOG_FLOOR
        cepstra = np.log(logs, out=logs) @ self._basis
        columns = [cepstra, deltas(cepstra[:, : self.deltas])]
        if self.pitch:
            columns.append(pitch_and_voicing(power, RATE / FRAMING.length))
        return np.concatenate(columns, axis=1)


LEARNT = Band("learnt", 0, RATE / 2, mixtures=4, share=0.22)
"""Its features come from the discriminant network, which copes with any bandwidth."""

FULL = CepstralBand("full", 60, 7600, 160, share=0.2, filters=48, cepstra=27, deltas=16, pitch=True)
CEPSTRAL_BANDS = (
    FULL,
    CepstralBand("low", 100, 3600, 160, share=0.2, filters=30, cepstra=21, deltas=13),
    CepstralBand("high", 1800, 7800, 128, share=0.2, filters=28, cepstra=20, deltas=8),
    CepstralBand("middle", 800, 3700, 64, share=0.12, filters=22, cepstra=15, deltas=9),
    CepstralBand("harmonics", 60, 1200, 64, share=0.06, filters=36, cepstra=25, deltas=2),
)
BANDS = (LEARNT, *CEPSTRAL_BANDS)


def _averaging(low_hz: float, high_hz: float) -> Array:
    inside = (low_hz <= FINE_HZ) & (high_hz >= FINE_HZ)
    return (inside / inside.sum()).astype(np.float32)


_BAND_MEANS = np.column_stack([_averaging(band.low_hz, band.high_hz) for band in BANDS])
_TREBLE, _MIDDLE = _averaging(5000, 7000), _averaging(500, 3400)
_NEEDS_TREBLE = np.array([band is not LEARNT and band.high_hz > _TELEPHONE_TOP_HZ for band in BANDS])


class BandFrontEnd(FrontEnd):
    framing = FRAMING

    def __init__(self, detector: SpeechDetector) -> None:
        self._detector = detector

    def analyse(self, windows: Array, rows: slice) -> Analysis:
        power = spectra(windows)
        fine, level_db = power @ FINE_BANK, decibels(power.sum(axis=1))
        snr = self.band_snr_db(fine, noise_floor(fine))
        chance = np.zeros_like(level_db)
        chance[rows] = _every_frame(self._detector(network_input(fine), rows), rows)
        chance *= level_db > _SILENT_DB
        # A sound that is not a voice is noise, however loud: lower the SNR where speech is unlikely.
        lowered = snr + 2 * decibels(np.minimum(chance / _LIKELY_ENOUGH, 1))[:, None]
        speech = np.clip(4 * chance - 2, 0, 1)
        return Analysis(
            rows, windows, power, fine, level_db, np.maximum(lowered, LOWEST_SNR_DB), speech, RAMP(snr)
        )

    def energies(self, windows: Array) -> Array:
        return spectra(windows) @ FINE_BANK

    def band_snr_db(self, energies: Array, noise: Array) -> Array:
        """A band that the recording lacks has no SNR."""
        snr = snr_db(energies / noise @ _BAND_MEANS)
        spectrum = energies.sum(axis=0)
        if spectrum @ _TREBLE < _NARROW_RATIO * (spectrum @ _MIDDLE):
            snr[:, _NEEDS_TREBLE] = LOWEST_SNR_DB
        return snr


def band_features(analysis: Analysis, discriminant: Network) -> list[tuple[Array, Array]]:
    """Each band's features (T, p), on which speakers are compared, and the same after mean subtraction."""
    rows = analysis.rows
    learnt = _every_frame(discriminant(network_input(analysis.energies), rows), rows)
    found = [(learnt, learnt)]
    for band, weights in zip(CEPSTRAL_BANDS, analysis.weights.T[1:], strict=True):
        features = band.features(analysis.power)
        mean = weights @ features / (weights.sum() + _MEAN_PRIOR_FRAMES)
        mean[band.cepstra :] = 0
        found.append((features[rows], features[rows] - _MEAN_REMOVED * mean))
    return found


def _every_frame(steps: Array, rows: slice) -> Array:
    return steps.repeat(STRIDE, axis=0)[: rows.stop - rows.start]
