"""The stretch of a recording that is inspected."""

from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, silent

LONGEST_SECONDS = 120
"""A longer recording is inspected a part at a time."""

SHORTEST_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Clip:
    """Its times are those of the recording that it was cut from."""

    title: str
    audio: Audio
    start: float = 0.0
    continues: bool = False  # whether the recording goes on past `end`

    def __post_init__(self) -> None:
        if self.seconds < SHORTEST_SECONDS:
            where = f" from {self.start:g} s on" if self.start else ""
            raise SpkidError(
                f"{self.title} has under {SHORTEST_SECONDS} s of sound{where}. Choose a longer stretch."
            )

    @property
    def seconds(self) -> float:
        return len(self.audio) / RATE

    @property
    def end(self) -> float:
        return self.start + self.seconds

    def samples(self, start: float, end: float) -> slice:
        """Where the stretch between two times lies in `audio`."""
        first, last = (max(0, round((time - self.start) * RATE)) for time in (start, end))
        return slice(first, last)

    def between(self, start: float, end: float) -> "Clip":
        part = self.samples(start, end)
        return replace(self, audio=self.audio[part], start=self.start + part.start / RATE)


def cut_clip(audio: Audio, title: str, start: float = 0.0, seconds: float = LONGEST_SECONDS) -> Clip:
    first, last = round(start * RATE), round((start + seconds) * RATE)
    return Clip(title, audio[first:last], start, continues=len(audio) - last >= SHORTEST_SECONDS * RATE)


def read_clip(
    file: AudioFile, start: float = 0.0, seconds: float = LONGEST_SECONDS, progress: Progress = silent
) -> Clip:
    """Part of a file. Memory does not depend on the file's length, and what follows the part is not read."""
    first, last = round(start * RATE), round((start + seconds + SHORTEST_SECONDS) * RATE)
    parts, position = [np.empty(0, np.float32)], 0
    with closing(file.blocks()) as blocks:
        for block in blocks:
            progress(position / last, f"Reading {file.name}")
            if position + len(block) > first:
                parts.append(block[max(0, first - position) :])
            position += len(block)
            if position > last:
                break
    audio, length = np.concatenate(parts), round(seconds * RATE)
    return Clip(file.name, audio[:length], start, continues=position > last)
