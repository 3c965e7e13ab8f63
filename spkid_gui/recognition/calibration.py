"""Turning scores into probabilities that hold for short clips and in noise."""

from dataclasses import dataclass

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import softmax
from spkid_gui.recipes.frames import Frames

_PRIOR_GROWTH = 0.4


def conditions_of(frames: Frames, weights: Array) -> Array:
    """What a score's meaning depends on: a constant, the speech's length and SNR, and the bands it lacks."""
    seconds = float(weights[:, 0] @ frames.speech) * frames.hop_seconds
    log_length = np.log(np.clip(seconds, 0.1, 8) / 2)
    noisiness = (20 - np.clip(frames.speech_snr_db, 0, 20)) / 10
    return np.array([1, log_length, noisiness, np.mean(~weights.any(axis=0))])


def enrolled_odds(speakers: int) -> float:
    """The odds, before anything is heard, that a voice is enrolled: evens for one speaker, 4 to 1 for 32."""
    return max(speakers, 1) ** _PRIOR_GROWTH


def probabilities(log_odds: Array) -> Array:
    """From log-odds (..., S), the probability (..., S + 1) of each speaker and, last, of a stranger."""
    stranger = np.log(log_odds.shape[-1] / enrolled_odds(log_odds.shape[-1]))
    return softmax(np.concatenate([log_odds, np.full_like(log_odds[..., :1], stranger)], axis=-1))[0]


@dataclass(frozen=True, eq=False)
class Calibration:
    """Logistic calibration: fuses K encoders' scores, and turns the result into a log-likelihood ratio.

    Its log slope and its offset are linear in the C conditions. It bends upwards, since strangers' scores
    thin out faster than a speaker's own.
    """

    coefficients: Array  # (2C + K,) log slope, offset, the log of the bend, and each further score's weight

    def fused(self, scores: Array) -> Array:
        """The scores (K, ...) of the encoders as one."""
        weights = self.coefficients[len(self.coefficients) - len(scores) + 1 :]
        return scores[0] + np.tensordot(weights, scores[1:], 1).astype(scores.dtype)

    def log_odds(self, scores: Array, conditions: Array) -> Array:
        """Fused scores (..., S) under conditions (..., C) to log p(clip | speaker) / p(clip | stranger)."""
        linear, (log_bend, *_) = np.split(self.coefficients, [2 * conditions.shape[-1]])
        log_slope, offset = np.split(conditions @ linear.reshape(2, -1).T, 2, axis=-1)
        scaled = np.exp(log_slope) * scores
        return scaled + np.exp(log_bend) * np.maximum(scaled, 0) ** 2 + offset
