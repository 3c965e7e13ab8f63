"""The voices of a whole recording: its chunks' clusters, linked by their sound and by whom they match.

Shapes: K clusters, S enrolled speakers, D dimensions of an embedding.
"""

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.recipes.recipe import Splitting
from spkid_gui.recognition.calibration import probabilities
from spkid_gui.recognition.diarisation.clustering import Affinity, Labels, merged

_MOST_CLUSTERS = 48
_MOST_EVIDENCE = 5.0  # in log-odds, that names give for or against a merge
_MOST_FOR_A_MERGE = 1.0  # within one occasion, since like voices match one name too
_SURE_MATCH = 6.0  # log-odds past which a better match says nothing more
_OUTWEIGHED = -2.5  # however alike two clusters sound, two sure names keep them apart
_SCRAP_SHARE, _SCRAP_WINDOWS = 0.2, 20  # a scrap has less than both: of an even share, and outright


class Voices:
    """Merges are put off until there is no more room, so memory stays flat and late evidence still counts."""

    def __init__(self, speakers: int, splitting: Splitting, one_occasion: bool = True) -> None:
        """On `one_occasion`, a person matches their enrolment about equally well throughout."""
        self._splitting, self._one_occasion = splitting, one_occasion
        self.labels: Labels = np.empty(0, np.intp)
        """The present cluster of each that was added."""
        self.affinity = Affinity(np.empty((0, 0)), np.empty((0, 0)), np.empty(0))
        self._sums: list[Array] = []  # (D,) of the windows' embeddings, at their weights
        self._totals = np.empty((0, speakers + 1))  # of the log-odds, then of the harshness, by size

    def add(self, affinity: Affinity, sums: Array, common: float, log_odds: Array, harshness: float) -> None:
        """One chunk's clusters. `common` is a part of every product of two embeddings, to be ignored."""
        old, sizes = self.affinity, affinity.sizes
        pairs = np.outer(old.sizes, sizes)
        products = np.reshape([sums @ earlier for earlier in self._sums], pairs.shape) - common * pairs
        self.affinity = Affinity(
            np.block([[old.products, products], [products.T, affinity.products]]),
            np.block([[old.pairs, pairs], [pairs.T, affinity.pairs]]),
            np.append(old.sizes, sizes),
        )
        self.labels = np.append(self.labels, len(old.sizes) + np.arange(len(sizes)))
        self._sums += map(np.copy, sums)
        self._totals = np.vstack(
            [self._totals, np.c_[log_odds, np.full(len(sizes), harshness)] * sizes[:, None]]
        )
        while len(self._sums) > _MOST_CLUSTERS:
            self._merge(self.two_voices())

    @property
    def log_odds(self) -> Array:
        """(K, S) the mean over a cluster's parts: they share a room, so their evidence does not add up."""
        return self._totals[:, :-1] / self.affinity.sizes[:, None]

    def two_voices(self) -> Array:
        """(K, K) the log-odds that two clusters are two people."""
        log_odds = self.affinity.two_voices(
            self._splitting, self._totals[:, -1].sum() / self.affinity.sizes.sum()
        )
        if not self.log_odds.shape[1]:
            return log_odds
        chances, prior = probabilities(self.log_odds), probabilities(np.zeros_like(self.log_odds[0]))
        named, unnamed = chances[:, :-1], chances[:, -1]
        # How much likelier the two matches are from one person than from two. Two strangers say nothing.
        apart = 1 - np.outer(unnamed, unnamed)
        one = (named / prior[:-1]) @ named.T + 1 - apart
        log_odds = np.maximum(log_odds, _OUTWEIGHED + (log_odds - _OUTWEIGHED) / 20)
        evidence = np.log(one + 1e-9).clip(-_MOST_EVIDENCE, _MOST_EVIDENCE)
        if not self._one_occasion:
            return log_odds - evidence
        # A guest who sounds like somebody enrolled still matches them less well than they do themselves.
        matches, best = np.minimum(self.log_odds, _SURE_MATCH), self.log_odds.argmax(axis=1)
        leads = (matches.max(axis=1)[:, None] - matches[:, best].T) * named.max(axis=1)[:, None]
        log_odds += self._splitting.lead * np.minimum(np.maximum(leads, leads.T), _MOST_EVIDENCE)
        return log_odds - np.minimum(evidence, _MOST_FOR_A_MERGE)

    def merge_below(self, log_odds: float) -> None:
        while (found := self.two_voices()).min() < log_odds:
            self._merge(found)

    def merge_into(self, people: int) -> None:
        """Until that many are left. A scrap is unlike everything, but two voices never merge to spare it."""
        while len(sizes := self.affinity.sizes) > people:
            large = sizes >= min(_SCRAP_SHARE * sizes.sum() / people, _SCRAP_WINDOWS)
            self._merge(np.where(np.outer(large, large) & (large.sum() <= people), np.inf, self.two_voices()))

    def _merge(self, log_odds: Array) -> None:
        labels = merged(np.arange(len(log_odds)), log_odds)
        members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
        self._sums = [np.sum([self._sums[one] for one in group], axis=0) for group in members]
        self._totals = np.array([self._totals[group].sum(axis=0) for group in members])
        self.affinity, self.labels = self.affinity.grouped(labels), labels[self.labels]
