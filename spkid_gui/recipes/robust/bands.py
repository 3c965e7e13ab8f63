"""The bands that `robust` scores, each with its own cepstra and its own SNR. One FFT serves them all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spkid_gui.dsp.fbank import FRAMING, emphasised_bank
from spkid_gui.dsp.pitch import pitch_and_voicing
from spkid_gui.dsp.spectra import cepstral_basis, deltas, warped_edges
from spkid_gui.dsp.units import POWER_FLOOR, RATE, Array
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.front_end import Analysis, FrontEnd

RAMP = Weighting(lower_db=-10, upper_db=5)

_MEAN_REMOVED = 0.7
_MEAN_PRIOR_FRAMES = 10  # a mean of fewer frames than this says more about the word than the microphone
_KNEE_HZ = 2500
_LOG_FLOOR = 1e-4  # relative to the band's mean energy: quieter detail is the first thing noise destroys


@dataclass(frozen=True)
class Band:
    """Its features are cepstra, deltas of the first few and, if asked, log pitch and voicing."""

    name: str
    low_hz: float
    high_hz: float
    mixtures: int
    filters: int
    cepstra: int
    deltas: int
    pitch: bool = False

    @cached_property
    def _bank(self) -> tuple[slice, Array]:
        """The bins that the band covers, and its filters over them."""
        bank = emphasised_bank(warped_edges(self.low_hz, self.high_hz, self.filters, _KNEE_HZ))
        used = np.flatnonzero(bank.any(axis=1))
        return slice(used[0], used[-1] + 1), bank[used[0] : used[-1] + 1]

    @cached_property
    def _basis(self) -> Array:
        return cepstral_basis(self.filters, self.cepstra)

    def features(self, power: Array, weights: Array) -> Array:
        """(T, p) from power spectra (T, bins). They do not depend on the level of the frames that weigh."""
        bins, bank = self._bank
        logs, weights = power[:, bins] @ bank, weights + 1e-4
        logs *= weights.sum() * self.filters / ((weights @ logs).sum() + POWER_FLOOR)
        logs += _LOG_FLOOR
        cepstra = np.log(logs, out=logs) @ self._basis
        columns = [cepstra, deltas(cepstra[:, : self.deltas])]
        if self.pitch:
            columns.append(pitch_and_voicing(power, RATE / FRAMING.length))
        return np.concatenate(columns, axis=1)


FULL = Band("full", 60, 7600, 160, filters=48, cepstra=27, deltas=16, pitch=True)
BANDS = (
    FULL,
    Band("low", 100, 3600, 160, filters=30, cepstra=21, deltas=13),
    Band("high", 1800, 7800, 128, filters=28, cepstra=20, deltas=8),
)
FRONT_END = FrontEnd([(band.low_hz, band.high_hz) for band in BANDS])


def band_features(analysis: Analysis) -> list[tuple[Array, Array]]:
    """Each band's features (T, p), on which speakers are compared, and the same after mean subtraction."""
    found = []
    for band, weights in zip(BANDS, RAMP(analysis.band_snr_db).T[1:], strict=True):
        features = band.features(analysis.power, weights)
        mean = weights @ features / (weights.sum() + _MEAN_PRIOR_FRAMES)
        mean[band.cepstra :] = 0
        found.append((features[analysis.rows], features[analysis.rows] - _MEAN_REMOVED * mean))
    return found
