"""Grouping the segments of one recording by voice, in memory that does not grow with their number."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe

_MOST_CLUSTERS = 64
_YARDSTICK_SECONDS = 120.0  # of speech, to learn how alike one voice is to itself
_DOUBT_SECONDS = 0.5  # added to every length, so that a chance likeness of scraps counts for little


class Clusters:
    """Average-link clustering that puts off each merge until it runs out of room, or is told to merge.

    A segment's vector is scaled by the root of its seconds, so that the product of two clusters'
    sums, over their seconds, does not depend on their sizes. Likeness is that product as a share of
    its value for two halves of one segment: about 1 for one voice, and 0 for unrelated ones, whatever
    the recipe and the room.
    """

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._members: list[list[int]] = [[] for _ in range(_MOST_CLUSTERS)]
        self._seconds = np.zeros(_MOST_CLUSTERS)
        self._products = np.zeros((_MOST_CLUSTERS, _MOST_CLUSTERS))
        self._sums: Array | None = None
        self._halves_product = self._halves_seconds = 0.0
        self._last: Array | None = None
        self._neighbours: list[float] = []
        self._added = 0

    @property
    def groups(self) -> list[list[int]]:
        """The segments in each cluster, numbered in the order in which they were added."""
        return [list(members) for members in self._members if members]

    @property
    def neighbour_likeness(self) -> list[float]:
        """Of each segment but the last to the next."""
        return [product * self._scale for product in self._neighbours]

    def add(self, frames: Frames) -> None:
        if self._seconds.all():
            self._merge(*self._closest(np.flatnonzero(self._seconds))[:2])
        if self._halves_seconds < _YARDSTICK_SECONDS / 2:
            self._measure_halves(frames)
        slot, seconds = int(self._seconds.argmin()), frames.speech_seconds
        vector = self._vectors(frames)[0] * seconds**0.5
        if self._last is not None:
            self._neighbours.append(float(self._last @ vector) / seconds)
        self._last = vector / seconds
        if self._sums is None:
            self._sums = np.zeros((_MOST_CLUSTERS, len(vector)), np.float32)
        self._sums[slot], self._seconds[slot], self._members[slot] = vector, seconds, [self._added]
        self._products[slot] = self._products[:, slot] = self._sums @ self._sums[slot]
        self._added += 1

    def merge_down_to(self, likeness: float, among: Iterable[list[int]] | None = None) -> None:
        """Merge the clusters, or only those `among` the `groups`, until no two are that alike."""
        chosen = {group[0] for group in (self.groups if among is None else among)}
        slots = [slot for slot, members in enumerate(self._members) if members and members[0] in chosen]
        while len(slots) > 1:
            kept, merged, product = self._closest(np.array(slots))
            if product * self._scale < likeness:
                break
            self._merge(kept, merged)
            slots.remove(merged)

    @property
    def _scale(self) -> float:
        return self._halves_seconds / self._halves_product if self._halves_product > 0 else 0.0

    def _vectors(self, *stretches: Frames) -> Array:
        return self._recipe.embeddings([self._recipe.voice_of(frames) for frames in stretches])

    def _measure_halves(self, frames: Frames) -> None:
        first, second = frames[: len(frames) // 2], frames[len(frames) // 2 :]
        if seconds := (first.speech_seconds * second.speech_seconds) ** 0.5:
            self._halves_product += float(np.dot(*self._vectors(first, second)))
            self._halves_seconds += seconds

    def _closest(self, slots: NDArray[np.intp]) -> tuple[int, int, float]:
        seconds = self._seconds[slots] + _DOUBT_SECONDS
        products = self._products[np.ix_(slots, slots)] / np.outer(seconds, seconds)
        np.fill_diagonal(products, -np.inf)
        one, other = np.unravel_index(products.argmax(), products.shape)
        return int(slots[one]), int(slots[other]), float(products[one, other])

    def _merge(self, kept: int, merged: int) -> None:
        assert self._sums is not None
        self._members[kept] += self._members[merged]
        for totals in self._sums, self._seconds, self._products, self._products.T:
            totals[kept] += totals[merged]
        self._members[merged], self._seconds[merged] = [], 0
