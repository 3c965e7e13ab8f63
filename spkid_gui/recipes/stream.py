"""Turning audio that comes in blocks into frames."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.units import Audio
from spkid_gui.recipes.frames import Frames


class Pace(NamedTuple):
    """The seconds that are encoded at a time, and those before and after them that serve as context."""

    step: float
    before: float
    after: float


LIVE_PACE, CLIP_PACE = Pace(0.12, 2.0, 0.12), Pace(6.0, 0.6, 0.6)


class FrameStream:
    """Works in fixed steps, so that the result is the same however the audio is cut into blocks."""

    def __init__(
        self,
        framing: Framing,
        encode: Callable[[Audio, slice], Frames],
        no_frames: Frames,
        pace: Pace,
        anchor: int = 0,
    ) -> None:
        """The steps are counted from the frame `anchor`, and the first is cut to fit, but not its context."""
        self._framing, self._encode, self._no_frames = framing, encode, no_frames
        self._step, self._before, self._after = map(framing.count, pace)
        self._samples = np.empty(0, np.float32)
        self._first = 0  # the number of the first frame in `_samples`
        self._next = 0  # and of the next to encode
        self._end = anchor % self._step or self._step  # of the next step

    def push(self, block: Audio, last: bool = False) -> Frames:
        """The frames that `block` completes: often none. With `last`, all that remain."""
        self._samples = np.concatenate([self._samples, block])
        whole = self._framing.frames_in(self._framing.start_of(self._first) + len(self._samples))
        parts = []
        while whole >= max(self._end, self._step) + self._after:
            parts.append(self._advance(self._end))
        if last and whole > self._next:
            parts.append(self._advance(whole))
        return Frames.join(parts) if parts else self._no_frames

    def flush(self) -> Frames:
        """The frames still held back. This ends the stream."""
        return self.push(np.empty(0, np.float32), last=True)

    def _advance(self, end: int) -> Frames:
        framing, start = self._framing, self._framing.start_of(self._first)
        samples = self._samples[: framing.end_of(max(end, self._step) + self._after - 1) - start]
        frames = self._encode(samples, slice(self._next - self._first, end - self._first))
        self._first, self._next, self._end = max(end - self._before, 0), end, end + self._step
        self._samples = self._samples[framing.start_of(self._first) - start :]
        return frames
