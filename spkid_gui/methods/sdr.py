"""Choi's speaker discrimination rate (SDR): how much of a frame's vote goes to the true speaker."""

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import softmax


def counted_weight(evidence: Array, weights: Array) -> float:
    """The total weight of the frames that give evidence (T, S): a recipe may leave out long pauses."""
    return float(weights[evidence.any(axis=1)].sum()) or 1.0


def discrimination_rates(evidence: Array, true_column: int) -> Array:
    """Equation 2: (T,) the true speaker's share of the softmax of evidence (T, S). Chance is 1 / S."""
    return softmax(evidence)[0][:, true_column]


def snr_correlation(rates: Array, snr_db: Array) -> float:
    """Pearson's correlation of SDR with SNR, or 0 if either never changes."""
    if len(rates) < 2 or not np.ptp(rates) or not np.ptp(snr_db):
        return 0.0
    return float(np.corrcoef(rates, snr_db)[0, 1])


def snr_profile(
    rates: Array, snr_db: Array, bin_db: float = 5.0, fewest_frames: int = 5
) -> tuple[Array, Array]:
    """The middle of each bin of SNR that holds enough frames, and its mean SDR."""
    bins, members, counts = np.unique(np.floor(snr_db / bin_db), return_inverse=True, return_counts=True)
    means, enough = np.bincount(members, rates) / counts, counts >= fewest_frames
    return (bins[enough] + 0.5) * bin_db, means[enough]
