"""One interface for everything that can be listened to, and the sources that play a recording."""

import time
from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Self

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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _RecordingSource(Source):
    """Hands out a recording: if paced, as it would arrive from a microphone, else as fast as it is read."""

    def __init__(self, blocks: Generator[Audio, None, None], name: str, paced: bool) -> None:
        self.name = name
        self._blocks = blocks
        self._paced = paced
        self._pending = next(blocks, NO_AUDIO)  # an unreadable file fails here
        self._delivered = 0
        self._started = time.monotonic()

    def read(self) -> Block:
        if not len(self._pending):
            following = next(self._blocks, None)
            if following is None:
                return Block(NO_AUDIO, ended=True)
            self._pending = following
        due = int((time.monotonic() - self._started) * RATE) - self._delivered if self._paced else _MAX_READ
        audio, self._pending = np.split(self._pending, [min(due, _MAX_READ)])
        self._delivered += len(audio)
        return Block(audio)

    def close(self) -> None:
        self._blocks.close()
        self._pending = NO_AUDIO


class FileSource(_RecordingSource):
    def __init__(self, file: AudioFile, paced: bool = True) -> None:
        super().__init__(file.blocks(), file.name, paced)
        self._file = file

    def read(self) -> Block:
        block = super().read()
        return replace(block, warning=" ".join(self._file.warnings) or None)


class ArraySource(_RecordingSource):
    def __init__(self, audio: Audio, name: str = "recording", paced: bool = True) -> None:
        super().__init__((block for block in [audio]), name, paced)
