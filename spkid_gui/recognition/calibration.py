"""Turning scores into probabilities that hold for any length of clip, in noise, and in a shared place.

Shapes: K encoders, S enrolled voices, C conditions, P dimensions of a place. Any leading axes are a batch.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import softmax
from spkid_gui.recipes.encoder import unit
from spkid_gui.recipes.frames import Frames

CONDITIONS = (
    "constant",
    "length",
    "noise",
    "missing bands",
    "enrolled length",
    "shared place",
    "shared line",
    "great length",
    "alone",
    "alone in a place",
)
_SHARED = CONDITIONS.index("shared place")
_USUAL = 2 * len(CONDITIONS) + 2

_EVEN_SPEAKERS, _PRIOR_GROWTH = 14, 0.65
_SHARED_PRODUCT = 30  # of two place vectors, from which the place counts as shared
_SHARING_LEVELS = np.arange(5, dtype=np.float32)


def conditions_of(frames: Frames, weights: Array, enrolled_seconds: Array, place_products: Array) -> Array:
    """(S, C - 2) what each voice's score means depends on these, and on who else is enrolled."""
    seconds = float(weights[:, 0] @ frames.speech) * frames.hop_seconds
    conditions = np.ones((len(enrolled_seconds), len(CONDITIONS) - 2), np.float32)
    conditions[:, 1] = np.log(min(max(seconds, 0.1), 30) / 2)
    conditions[:, 2] = 2 - min(max(frames.speech_snr_db, 0), 20) / 10
    conditions[:, 3] = np.mean(~weights.any(axis=0))
    conditions[:, 4] = np.log(enrolled_seconds.clip(1, 40) / 20)
    conditions[:, _SHARED] = np.arcsinh(np.maximum(place_products, 0) / _SHARED_PRODUCT)
    conditions[:, 6] = conditions[:, 3] * conditions[:, _SHARED]
    conditions[:, 7] = np.maximum(conditions[:, 1], 0)  # scores rise less once a clip is a few seconds long
    return conditions


@dataclass(frozen=True, eq=False)
class EnrolledCohort:
    """For each voice, the other enrolled voices. Each counts as far as it shares the clip's place alike."""

    given: Array  # (..., S, C - 2) from `conditions_of`

    def sums(self, values: Array) -> Array:
        """(..., S) for each voice, the weighted sum of the others' `values` (..., S)."""
        return (self._levels @ (values[..., None, :] @ self._levels).swapaxes(-1, -2))[..., 0] - values

    @cached_property
    def sizes(self) -> Array:
        return np.maximum(self.sums(np.ones_like(self.given[..., 0])), 0)

    @cached_property
    def conditions(self) -> Array:
        """(..., S, C)."""
        alone = 2 / (2 + self.sizes[..., None])
        return np.concatenate([self.given, alone, alone * self.given[..., _SHARED, None]], axis=-1)

    @cached_property
    def _levels(self) -> Array:
        """Unit vectors whose products fall as two voices' degrees of sharing part."""
        return unit(np.exp(-2 * (self.given[..., _SHARED, None].clip(0, 4) - _SHARING_LEVELS) ** 2))


@dataclass(frozen=True, eq=False)
class Calibration:
    """Logistic calibration: fuses the encoders' scores, and turns the result into a log-likelihood ratio.

    A score is first lowered by the mean of the other enrolled voices', which a shared place raises too.
    The log slope and the offset are then linear in the conditions. The curve bends upwards, since strangers'
    scores thin out faster than a speaker's own.
    """

    coefficients: Array
    """The log slope (C,), the offset (C,), the log of the bend, the share of the others'
    mean that is taken off, the level at which a score is of no note, and each further encoder's weight."""

    @classmethod
    def linear(cls, slope: float, offset: float, encoders: int = 1, log_bend: float = -20) -> "Calibration":
        """One that ignores the conditions, and adds up the encoders' scores."""
        first = np.eye(len(CONDITIONS))[0]
        return cls(np.r_[np.log(slope) * first, offset * first, log_bend, 0, 0, np.ones(encoders - 1)])

    def fused(self, scores: Array) -> Array:
        """The scores (K, ...) of the encoders as one."""
        weights = self.coefficients[len(self.coefficients) - len(scores) + 1 :].astype(np.float32)
        return sum((weight * further for weight, further in zip(weights, scores[1:], strict=True)), scores[0])

    def on_the_scale_of(self, other: "Calibration", scores: Array) -> Array:
        """The fused scores that mean about as much to `other` as these do here."""
        ours, theirs = self.coefficients.tolist(), other.coefficients.tolist()
        return (scores - ours[_USUAL]) * math.exp(ours[0] - theirs[0]) + theirs[_USUAL]

    def log_odds(self, scores: Array, cohort: EnrolledCohort) -> Array:
        """Fused scores (..., S) to log p(clip | speaker) / p(clip | stranger)."""
        linear, (log_bend, share, usual, *_) = np.split(
            self.coefficients.astype(np.float32), [2 * len(CONDITIONS)]
        )
        scores = scores - usual
        scores = scores - share * cohort.sums(scores) / (cohort.sizes + 1.5)
        lines = cohort.conditions @ linear.reshape(2, -1).T
        scaled = np.exp(lines[..., 0]) * scores
        return scaled + np.exp(log_bend) * np.maximum(scaled, 0) ** 2 + lines[..., 1]


def enrolled_odds(speakers: int) -> float:
    """The prior odds that a voice is enrolled: about 1 to 6 for one speaker, and evens for 14."""
    return (max(speakers, 1) / _EVEN_SPEAKERS) ** _PRIOR_GROWTH


def probabilities(log_odds: Array, prior_odds: float | None = None) -> Array:
    """From log-odds (..., S), the probability (..., S + 1) of each speaker and, last, of a stranger.

    `prior_odds` stand in for `enrolled_odds`. If they are infinite, nobody is a stranger.
    """
    speakers = log_odds.shape[-1]
    stranger = np.log(speakers) - min(np.log(prior_odds or enrolled_odds(speakers)), 1e4)
    return softmax(np.concatenate([log_odds, np.full_like(log_odds[..., :1], stranger)], axis=-1))[0]
