"""Grouping windows by voice: agglomerative clustering, with Viterbi resegmentation between the merges.

Everything is reckoned from products of the windows' embeddings. Shapes: N windows, K clusters.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import softmax
from spkid_gui.recipes.encoder import unit
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe, Splitting
from spkid_gui.recognition.diarisation.segmentation import Windows

Labels: TypeAlias = NDArray[np.intp]

_FEWEST_WINDOWS = 7
_FIRST_CLUSTERS = 12
_WINDOWS_A_FIRST_CLUSTER = 2.5
_SHARPNESS = 4.0  # turns a product, in deviations, into a log-likelihood
_PASSES = 3
_REPEATED = 0.15  # of the way from half the same sounds to all of them
_FAINT_PRODUCT = 0.02


@dataclass(frozen=True, eq=False)
class Affinity:
    """How alike K clusters are. Windows of the same sounds are left out: they are alike whoever speaks."""

    products: Array  # (K, K) summed over pairs of windows, each pair at its weight
    pairs: Array  # (K, K) the sum of those weights
    sizes: Array  # (K,) in full windows

    def grouped(self, labels: Labels) -> "Affinity":
        members = np.eye(labels.max() + 1)[labels]
        return Affinity(
            members.T @ self.products @ members, members.T @ self.pairs @ members, self.sizes @ members
        )

    def two_voices(self, splitting: Splitting, harshness: float) -> Array:
        """(K, K) the log-odds that two clusters are two people, in a place of this `harshness_of`."""
        means, own = self.products / (self.pairs + 1e-9), np.diag(self.pairs)
        # A cluster with hardly a pair of its own is taken to be as tight as the others.
        within = (np.diag(self.products) + 0.3 * np.trace(self.products) / (own.sum() + 1e-9)) / (own + 0.3)
        gaps = np.maximum((within[:, None] + within) / 2 - means, 0) * np.minimum(self.pairs, 1)
        unlikeness = gaps / (gaps + np.maximum(means, 0) + _FAINT_PRODUCT)
        smallness = np.minimum(1 / self.sizes[:, None] + 1 / self.sizes, 2)
        log_odds = splitting.unlikeness * unlikeness + splitting.smallness * smallness - means
        np.fill_diagonal(log_odds, np.inf)
        return log_odds + splitting.harshness * harshness + splitting.intercept


def harshness_of(recipe: Recipe, frames: Frames) -> float:
    """How far their place is from a good microphone's. A harsh one makes everybody more alike."""
    return float(np.linalg.norm(recipe.place_of(frames)))


def merged(labels: Labels, log_odds: Array) -> Labels:
    """With the two clusters that are least likely to be two people as one."""
    kept, gone = np.unravel_index(log_odds.argmin(), log_odds.shape)
    return _renumbered(np.where(labels == gone, kept, labels))


def cluster(
    products: Array, windows: Windows, splitting: Splitting, harshness: float, fewest: int, bar: float
) -> tuple[Labels, Array, Affinity]:
    """Each window's cluster and its probability (N,), from products (N, N).

    Clusters stay apart from log-odds of `bar` that they are two voices, or when only the `fewest` are left.
    """
    pairs = np.outer(windows.weights, windows.weights) * ~_same_sounds(products, windows)
    affinity = Affinity(products * pairs, pairs, windows.weights)
    if len(windows) < _FEWEST_WINDOWS:  # too few to tell voices by their sound, so names must do it
        return np.arange(len(windows)), np.eye(len(windows)), affinity
    # The recording's own voices are the cohort: what they all share, such as the room, is taken out.
    typical = affinity.products.sum(axis=1) / (pairs.sum(axis=1) + 1e-9)
    centred = (products - typical[:, None] - typical + affinity.products.sum() / (pairs.sum() + 1e-9)) * (
        pairs > 0
    )

    count = min(round(windows.weights.sum() / _WINDOWS_A_FIRST_CLUSTER), _FIRST_CLUSTERS)
    labels = _spectral(centred, windows.weights, min(max(count, fewest), len(windows)))
    while True:
        for _ in range(_PASSES):
            likelihoods = _log_likelihoods(centred, pairs, windows.weights, labels)
            path = viterbi(likelihoods, windows.change_costs)
            if np.array_equal(path, labels) or len(set(path)) < min(fewest, labels.max() + 1):
                break
            labels = _renumbered(path)
        clusters = affinity.grouped(labels)
        log_odds = clusters.two_voices(splitting, harshness)
        if len(log_odds) <= fewest or log_odds.min() > bar:
            chances = softmax(_log_likelihoods(centred, pairs, windows.weights, labels))[0]
            return labels, chances, clusters
        labels = merged(labels, log_odds)


def viterbi(log_likelihoods: Array, change_costs: Array) -> Labels:
    """The best path through (N, K), where a change of cluster after window n costs `change_costs[n]`."""
    best, origins, clusters = log_likelihoods[0], [], np.arange(log_likelihoods.shape[1])
    for row, cost in zip(log_likelihoods[1:], change_costs, strict=True):
        origins.append(np.where(best < best.max() - cost, best.argmax(), clusters))
        best = np.maximum(best, best.max() - cost) + row
    path = [best.argmax()]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return np.array(path[::-1])


def _same_sounds(products: Array, windows: Windows) -> NDArray[np.bool_]:
    """(N, N) the pairs that overlap, or are as alike as those that do, as when a recording repeats itself."""
    overlap = windows.overlap
    if not (neighbours := np.diagonal(overlap, 1)).any():
        return overlap
    half_shared = np.median(np.diagonal(products, 1)[neighbours])
    repeated = (products > half_shared + _REPEATED * (1 - half_shared)).astype(np.float32)
    return repeated @ overlap + overlap @ repeated > 0


def _log_likelihoods(centred: Array, pairs: Array, weights: Array, labels: Labels) -> Array:
    """(N, K) of a sphere around each cluster's mean, which is shrunk towards the recording's."""
    members = np.eye(labels.max() + 1)[labels]
    sums, counts = (centred * pairs) @ members, pairs @ members
    between, between_counts = members.T @ sums, members.T @ counts
    residuals = centred - (between / (between_counts + 1e-9))[np.ix_(labels, labels)]
    deviation = np.sqrt(np.sum(residuals**2 * pairs) / (pairs.sum() + 1e-9)) + 1e-3
    within = np.diag(between) / (np.diag(between_counts) + 0.5 * weights @ members)
    return _SHARPNESS * weights[:, None] * (sums / (counts + 0.5 * weights[:, None]) - within / 2) / deviation


def _spectral(centred: Array, weights: Array, count: int) -> Labels:
    """A first guess with too many clusters: k-means on the leading eigenvectors."""
    if count == 1:
        return np.zeros(len(weights), np.intp)
    weighted = centred * np.sqrt(np.outer(weights, weights))
    np.fill_diagonal(weighted, weighted.max(axis=1))
    values, vectors = np.linalg.eigh(weighted)
    points = unit(vectors[:, -count:] * np.sqrt(np.maximum(values[-count:], 1e-9)))
    centres = points[[weights.argmax()]]
    while len(centres) < count:  # each next is the point that the others suit least
        centres = np.vstack([centres, points[np.argmax(weights * (1 - (points @ centres.T).max(axis=1)))]])
    for _ in range(_PASSES):
        labels = _renumbered((points @ centres.T).argmax(axis=1))
        centres = unit(np.eye(labels.max() + 1)[labels].T @ points)
    return labels


def _renumbered(labels: Labels) -> Labels:
    return np.unique(labels, return_inverse=True)[1]
