"""One interface for everything that can be listened to, and the source that plays a recording."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from spkid_gui.audio.conversion import NO_AUDIO
from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import RATE, Audio

_MAX_READ = RATE  # so that a reader who is behind, or unpaced, still gets to its other work


@dataclass(frozen=True)
class Block:
    """What a source has heard since it was last read, which may be nothing."""

    audio: Audio
    lost: bool = False
    """Sound was dropped just before this block, so it does not join on to the one before."""
    warning: str | None = None
    """A sentence for the user while the source works but looks wrong."""
    ended: bool = False


class Source(ABC):
    name: str

    @abstractmethod
    def read(self) -> Block:
        """Never waits. Raises a `SpkidError` if the source fails, after all its sound was read."""

    @abstractmethod
    def close(self) -> None:
        """May be called more than once."""


class FileSource(Source):
    """Hands out a recording: if paced, as it would arrive from a microphone, else as fast as it is read."""

    def __init__(self, file: AudioFile, paced: bool = True) -> None:
        self.name, self._file, self._paced = file.name, file, paced
        self._blocks = file.blocks()
        self._pending = next(self._blocks)  # an unreadable file fails here
        self._delivered = 0
        self._started = time.monotonic()

    def read(self) -> Block:
        if not len(self._pending):
            self._pending = next(self._blocks, NO_AUDIO)
        ended = not len(self._pending)
        due = int((time.monotonic() - self._started) * RATE) - self._delivered if self._paced else _MAX_READ
        audio, self._pending = np.split(self._pending, [min(due, _MAX_READ)])
        self._delivered += len(audio)
        return Block(audio, warning=" ".join(self._file.warnings) or None, ended=ended)

    def close(self) -> None:
        self._blocks.close()
        self._pending = NO_AUDIO
