"""Naming speakers live, in audio that a program pushes in."""

import numpy as np
from numpy.typing import ArrayLike

from spkid_gui.api.arguments import one_thread
from spkid_gui.audio.conversion import Converter, UnusableSound, check_shape, full_scale
from spkid_gui.dsp.units import Audio
from spkid_gui.errors import SpkidError
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.tracking import LiveTracker, Update
from spkid_gui.recognition.turns import Turn


class Stream:
    """Get one from `Speakers.stream`. It holds only a few seconds of sound. For one thread at a time."""

    def __init__(
        self, recognizer: Recognizer, rate: int, channels: int, weighting: Weighting | None, caution: float
    ) -> None:
        try:
            check_shape(rate, channels)
            if channels < 1:
                raise UnusableSound("it has no channels")
        except UnusableSound as cause:
            raise SpkidError(f"Cannot use this stream: {cause}.") from None
        self._channels, self._weighting, self._caution = channels, weighting, caution
        self._converter = Converter(rate, channels)
        self._frames, self._tracker = recognizer.recipe.stream(), LiveTracker(recognizer)
        self._finished = False

    @property
    def turns(self) -> list[Turn]:
        """Who has spoken when. The last few may still change."""
        return list(self._tracker.turns)

    def push(self, samples: ArrayLike) -> list[Update]:
        """Floats, int16 or int32, of shape (samples,) or (samples, channels). Returns the results now due."""
        block = np.asarray(samples)
        block = block[:, None] if block.ndim == 1 else block
        if block.shape[1:] != (self._channels,) or not (
            block.dtype.kind == "f" or block.dtype in ("i2", "i4")
        ):
            raise SpkidError(
                f"Push an array of floats, int16 or int32, of shape (samples, {self._channels})."
            )
        if not np.isfinite(scaled := full_scale(block.T, 8 * block.itemsize)).all():
            raise SpkidError("The samples hold NaN or infinity.")
        if self._finished:
            raise SpkidError("This stream is finished. Open another with `Speakers.stream`.")
        return self._decide(self._converter.push(scaled)) if len(block) else []

    def finish(self) -> list[Update]:
        """End the stream, and return the results that were held back."""
        finished, self._finished = self._finished, True
        return [] if finished else self._decide(self._converter.flush(), last=True)

    def _decide(self, audio: Audio, last: bool = False) -> list[Update]:
        with one_thread():
            return self._tracker.push(self._frames.push(audio, last), self._weighting, self._caution)
