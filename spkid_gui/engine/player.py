"""Everything that the engine plays aloud."""

import time
from collections.abc import Iterable, Iterator
from queue import SimpleQueue

import numpy as np

from spkid_gui.audio.devices import DeviceError
from spkid_gui.audio.playback import Playback
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.engine import events
from spkid_gui.engine.events import Emit

ECHO_SECONDS = 0.5
"""How long a microphone may go on hearing what was played: the devices' delays and the room's echo."""

_RELAY_SLACK = RATE // 5  # also about the analysis's lag, so sound and plots keep together
_RELAY_BACKLOG = 500


class Player:
    """Plays clips on request, and relays a file that is being listened to."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._clip: Playback | None = None
        self._request = 0
        self._relay: Playback | None = None
        self._relayed: SimpleQueue[Audio | None] = SimpleQueue()
        self._stopped_at = float("-inf")

    @property
    def playing(self) -> bool:
        return self._clip is not None

    def sounded_since(self, moment: float) -> bool:
        """Whether a microphone could have heard us at any time after `moment`, by `time.monotonic`."""
        return bool(self._clip or self._relay) or moment < self._stopped_at + ECHO_SECONDS

    def play(self, audio: Audio | Iterable[Audio], request: int, device: str | None) -> None:
        self.stop()
        try:
            self._clip, self._request = Playback(audio, device), request
        except Exception:
            self._emit(events.Played(request, None))
            raise

    def stop(self) -> None:
        clip, self._clip = self._clip, None
        if clip:
            self._close(clip)
            self._emit(events.Played(self._request, None))

    def start_relay(self, device: str | None) -> None:
        """With no output device the file is still listened to, in silence."""
        self.stop_relay()
        self._relayed = SimpleQueue()
        self._relayed.put(np.zeros(_RELAY_SLACK, np.float32))
        try:
            self._relay = Playback(_until_none(self._relayed), device)
        except DeviceError as error:
            self._emit(events.Notice(f"Playing without sound. {error}"))

    def relay(self, block: Audio) -> None:
        if self._relay and self._relayed.qsize() < _RELAY_BACKLOG:
            self._relayed.put(np.zeros_like(block) if self._clip else block)

    def stop_relay(self, play_out: bool = False) -> None:
        self._relayed.put(None)
        if self._relay and not play_out:
            relay, self._relay = self._relay, None
            self._close(relay)

    def step(self) -> None:
        if self._relay and not self._relay.playing:
            self.stop_relay()
        if self._clip and self._clip.playing:
            self._emit(events.Played(self._request, self._clip.position))
        else:
            self.stop()

    def _close(self, playback: Playback) -> None:
        playback.close()
        self._stopped_at = time.monotonic()
        if playback.error:
            self._emit(events.Failed(str(playback.error)))


def _until_none(blocks: SimpleQueue[Audio | None]) -> Iterator[Audio]:
    while (block := blocks.get()) is not None:
        yield block
