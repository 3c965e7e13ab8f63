"""Error rates and their intervals. Shares run from 0 to 1."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spkid_gui.dsp.units import Array

MARGIN_NOTE = "Error bars and ± margins are 95% intervals, which take the clips to be independent."

_Z_95 = 1.959964


def percent(shares: ArrayLike) -> Any:
    """As the Lab's tables give them: a number, or lists of numbers."""
    return np.round(100 * np.asarray(shares, float), 2).tolist()


def wins(scores: Array, speaker: int) -> Array:
    """1 where `speaker` alone has the highest of scores (..., S), else 0. A tie is no win."""
    return (np.sum(scores >= scores[..., speaker, None], axis=-1) == 1).astype(float)


def wilson_interval(shares: ArrayLike, totals: ArrayLike) -> Array:
    """The ends (2, ...) of the 95% intervals of shares, which stay sensible at none and at all."""
    shares, prior = np.asarray(shares, float), _Z_95**2 / np.asarray(totals)
    reach = np.sqrt(prior * shares * (1 - shares) + prior**2 / 4)
    return np.clip((shares + prior / 2 + np.array([-reach, reach])) / (1 + prior), 0, 1)


def margin_of_error(values: Array) -> Array:
    """Half the 95% interval of the mean of `values` (..., N)."""
    return _Z_95 * values.std(axis=-1) / np.sqrt(max(values.shape[-1] - 1, 1))


def error_rates(targets: Array, impostors: Array) -> tuple[Array, Array]:
    """False alarms and misses at each threshold, lowest first. A score that reaches it is accepted."""
    scores = np.unique(targets)
    thresholds = np.column_stack([scores, np.nextafter(scores, np.inf)]).ravel()  # every corner
    rejected = np.searchsorted(np.sort(impostors), thresholds) / len(impostors)
    return 1 - rejected, np.searchsorted(np.sort(targets), thresholds) / len(targets)


def equal_error_rate(false_alarms: Array, misses: Array) -> float:
    misses, false_alarms = np.r_[0, misses, 1], np.r_[1, false_alarms, 0]
    return float(np.interp(0, misses - false_alarms, misses))


def reliability(confidences: Array, right: NDArray[np.bool_], bins: int = 10) -> tuple[Array, Array, Array]:
    """For each bin of confidence that is used: its mean confidence, its share right, and its count."""
    places = np.minimum(confidences * bins, bins - 1).astype(int)
    _, members, counts = np.unique(places, return_inverse=True, return_counts=True)
    return np.bincount(members, confidences) / counts, np.bincount(members, right) / counts, 1.0 * counts
