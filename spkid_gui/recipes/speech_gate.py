"""Telling speech from other sounds, for the published recipes, whose papers had no need to."""

from dataclasses import dataclass

import numpy as np

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.noise import noise_floor, snr_db
from spkid_gui.dsp.spectra import cepstral_basis, deltas
from spkid_gui.dsp.units import POWER_FLOOR, Array
from spkid_gui.methods.gmm import DiagonalMixture, softmax

_AUDIBLE_SNR_DB = 5.0
_CEPSTRA = 13
_STRONGEST_VOTE = 3.0  # the most log-odds that one frame may cast
_VOTE_NEEDED = 0.5
_VOTING_SECONDS = 0.4  # on either side of a frame


def audible(energies: Array) -> Array:
    """1 for each frame of energies (T, F) that stands out of the steady noise, else 0."""
    over_noise = np.mean(energies / noise_floor(energies), axis=1)
    return (snr_db(over_noise) > _AUDIBLE_SNR_DB).astype(np.float32)


def nearby_sum(values: Array, reach: int) -> Array:
    """Each value (T,) plus those up to `reach` places before and after it."""
    return np.convolve(values, np.ones(2 * reach + 1, values.dtype))[reach : reach + len(values)]


@dataclass(frozen=True, eq=False)
class SpeechGate:
    """Two mixtures over the shape and movement of the spectrum: one of speech, one of everything else."""

    speech: DiagonalMixture
    other: DiagonalMixture

    def __call__(self, energies: Array, heard: Array, framing: Framing) -> Array:
        """1 for each of the `heard` frames (T,) whose neighbours, on the whole, sound like speech."""
        features = gate_features(energies)
        speech, other = (softmax(mixture.log_joint(features))[1] for mixture in (self.speech, self.other))
        votes = np.clip(speech - other, -_STRONGEST_VOTE, _STRONGEST_VOTE) - _VOTE_NEEDED
        return heard * (nearby_sum(heard * votes, framing.count(_VOTING_SECONDS)) > 0)


def gate_features(energies: Array) -> Array:
    """Cepstra without the level, and their deltas. Only the top 50 dB of each frame count."""
    floor = 1e-5 * energies.max(axis=1, keepdims=True) + POWER_FLOOR
    cepstra = np.log(energies + floor) @ cepstral_basis(energies.shape[1], _CEPSTRA)
    return np.hstack([cepstra[:, 1:], deltas(cepstra)])
