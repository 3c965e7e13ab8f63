"""The latest stretch of a stream, in a ring of fixed size."""

import numpy as np

from spkid_gui.dsp.units import RATE, Audio


class RingBuffer:
    def __init__(self, held_seconds: float) -> None:
        self._ring = np.zeros(round(held_seconds * RATE), np.float32)
        self._length = 0

    @property
    def seconds(self) -> float:
        """The length of the whole stream so far."""
        return self._length / RATE

    def add(self, block: Audio) -> None:
        self._length += len(block)
        block = block[-len(self._ring) :]
        start = (self._length - len(block)) % len(self._ring)
        fits = len(self._ring) - start
        self._ring[start : start + len(block)] = block[:fits]
        self._ring[: len(block[fits:])] = block[fits:]

    def between(self, start: float, end: float) -> Audio:
        """A copy of as much of that stretch as is still held."""
        first = max(round(start * RATE), self._length - len(self._ring), 0)
        length = max(0, min(round(end * RATE), self._length) - first)
        head = self._ring[first % len(self._ring) :][:length]
        return np.concatenate([head, self._ring[: length - len(head)]])

    def last(self, seconds: float) -> Audio:
        return self.between(self.seconds - seconds, self.seconds)
