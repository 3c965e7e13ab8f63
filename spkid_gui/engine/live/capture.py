"""The one open input, its meter, and what it says of its own health."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from spkid_gui.audio.files import AudioFile
from spkid_gui.audio.microphone import Microphone
from spkid_gui.audio.sources import Block, FileSource, Source
from spkid_gui.dsp.degradations import mean_power
from spkid_gui.dsp.units import decibels
from spkid_gui.engine import events
from spkid_gui.engine.events import Emit

CLIPPING_PEAK = 0.99


@dataclass(frozen=True)
class Sources:
    """How inputs are opened. Replaced to run the engine faster than real time."""

    microphone: Callable[[str | None], Source] = Microphone
    file: Callable[[AudioFile], Source] = FileSource


class Capture:
    def __init__(self, sources: Sources, emit: Emit) -> None:
        self.sources = sources
        self.source: Source | None = None
        self.is_microphone = False
        self.read_at = 0.0
        """When the source was last read or opened. Its next block holds nothing older."""
        self._emit = emit
        self._warning: str | None = None

    def open_microphone(self, device: str | None) -> None:
        self.use(self.sources.microphone(device))
        self.is_microphone = True

    def use(self, source: Source) -> None:
        self.close()
        self.source, self.read_at = source, time.monotonic()

    def read(self) -> Block:
        assert self.source
        self.read_at = time.monotonic()
        block = self.source.read()
        if block.warning and block.warning != self._warning:
            self._emit(events.Notice(block.warning))
        # Some systems gate the pauses to zeros, so one warning stands for as long as the source is open.
        self._warning = block.warning or self._warning
        if len(block.audio):
            peak = float(np.abs(block.audio).max())
            peak_db, rms_db = float(decibels(peak**2)), float(decibels(mean_power(block.audio)))
            self._emit(events.Level(peak_db, rms_db, peak >= CLIPPING_PEAK))
        return block

    def close(self) -> None:
        source, self.source, self.is_microphone, self._warning = self.source, None, False, None
        if source:
            source.close()
