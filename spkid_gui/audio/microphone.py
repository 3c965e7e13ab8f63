"""A microphone as a `Source`, which notices when it overflows, falls silent or is unplugged."""

import time
from collections import deque
from typing import Any

import numpy as np

from spkid_gui.audio.conversion import NO_AUDIO, Channels, Converter
from spkid_gui.audio.devices import DeviceError, close_stream, open_stream
from spkid_gui.audio.sources import Block, Source

QUEUE_SECONDS = 30.0
"""How far the reader may fall behind before sound is lost."""

_LATENCY_SECONDS = 0.06
_PATIENCE_SECONDS = 1.25
_STARTING_SECONDS = 5.0  # a Bluetooth headset takes a while to switch to its microphone
_LONGEST_PAUSE_SECONDS = 0.25


class Microphone(Source):
    """Opens `device` (see `devices.open_stream`) at once, or raises a `DeviceError`."""

    def __init__(self, device: str | None = None) -> None:
        self._queue: deque[tuple[Channels, bool]] = deque()  # each with whether sound was lost before it
        # Each count has one writing thread, so the callback needs no lock.
        self._queued = 0
        self._taken = 0
        self._capacity = float("inf")
        self._dropping = False
        self._zeros = 0
        opened, self._stream = open_stream("input", device, callback=self._capture, latency=_LATENCY_SECONDS)
        self.name = opened.name
        self._rate = opened.rate
        self._capacity = QUEUE_SECONDS * opened.rate
        self._converter = Converter(opened.rate, self._stream.channels)
        self._last_read = time.monotonic()
        self._waited = 0.0

    def read(self) -> Block:
        before, self._last_read = self._last_read, time.monotonic()
        if not self._queue:
            # Whatever held up the reader may have held up the callback too, which is not the device's fault.
            self._waited += min(self._last_read - before, _LONGEST_PAUSE_SECONDS)
            self._check_alive()
            return Block(NO_AUDIO, warning=self._warning())
        self._waited = 0.0
        samples, lost = self._queue.popleft()
        run = [samples]
        while self._queue and not self._queue[0][1]:
            run.append(self._queue.popleft()[0])
        samples = np.nan_to_num(np.hstack(run), posinf=0, neginf=0)
        self._taken += samples.shape[1]
        self._zeros = 0 if samples.any() else self._zeros + samples.shape[1]
        return Block(self._converter.push(samples), lost, self._warning())

    def close(self) -> None:
        if self._stream is not None:
            close_stream(self._stream)
            self._stream = None

    def _capture(self, samples: Any, count: int, _time: object, status: Any) -> None:
        """Runs on PortAudio's thread, where an exception would silently end the stream."""
        if self._queued - self._taken > self._capacity:
            self._dropping = True
            return
        self._queue.append((samples.T.copy(), self._dropping or status.input_overflow))
        self._queued += count
        self._dropping = False

    def _check_alive(self) -> None:
        """An unplugged device may give no error, and just stop calling back."""
        if self._waited > (_PATIENCE_SECONDS if self._taken else _STARTING_SECONDS):
            self.close()
            raise DeviceError(
                f'The microphone "{self.name}" was unplugged or has stopped. '
                "Plug it in and start again, or look for devices and choose another."
            )

    def _warning(self) -> str | None:
        if self._waited > _PATIENCE_SECONDS:
            return f'The microphone "{self.name}" has sent nothing yet. It may be busy, or still starting.'
        if self._zeros < _PATIENCE_SECONDS * self._rate:
            return None
        return (
            f'The microphone "{self.name}" gives only zeros. '
            "Check that it is not muted, and that the system allows spkid to use it."
        )
