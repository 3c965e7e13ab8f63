"""A conversation's recording: which file it is, and its sound with any stretch at hand."""

import hashlib
import math
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from spkid_gui.audio.files import duration_of
from spkid_gui.audio.tracks import Multitrack
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, silent, tracked
from spkid_gui.recognition.diarisation.segmentation import power_by_channel
from spkid_gui.recognition.turns import Turn
from spkid_gui.storage.files import replacing
from spkid_gui.storage.text import clean_label
from spkid_gui.workspace.clips import watched_blocks
from spkid_gui.workspace.conversation.labelling import Criteria

PEAKS_A_SECOND = 50
TAKE_SECONDS = 60.0
"""The most that is learnt from a conversation at a time."""

_STORED = np.dtype(np.float16)
_BLOCK_SECONDS = 4
_MOST_FILES_SEARCHED = 5000


@dataclass(frozen=True)
class Source:
    """Where a recording was last seen, and how to know it elsewhere."""

    path: Path
    title: str
    seconds: float
    size: int = 0
    sha256: str = ""
    """Empty for sound that Live recorded, which the library keeps."""
    track: int | None = None

    @classmethod
    def of(cls, path: Path, track: int | None = None, progress: Progress = silent) -> "Source":
        seconds = duration_of(path) or 0  # first, as it says why a file is of no use
        size, sha256 = path.stat().st_size, _sha256(path, progress)
        return cls(path.absolute(), clean_label(path.name), seconds, size, sha256, track)

    @property
    def stem(self) -> str:
        return self.path.stem if self.sha256 else self.title

    def copy_to(self, destination: Path) -> None:
        with replacing(destination) as copy, self.path.open("rb") as sound:
            shutil.copyfileobj(sound, copy)

    def find(self, progress: Progress) -> Path | None:
        """The same bytes, under any name, in the folder where they were or in one next to or within it."""
        if not self.sha256:
            return self.path if self.path.is_file() else None
        folder = self.path.parent
        nearby = chain([self.path], folder.glob("*"), folder.glob("*/*"), folder.parent.glob("*"))
        for path in islice(chain(nearby, folder.parent.glob("*/*")), _MOST_FILES_SEARCHED):
            with suppress(OSError, SpkidError):
                if path.is_file() and path.stat().st_size == self.size:  # noqa: SIM102
                    if _sha256(path, progress) == self.sha256:
                        return path
        return None


class Recording:
    """The sound in a temporary file, since compressed files cannot be entered at an exact sample.

    The system deletes it when this is dropped or the program ends, even by a crash. Safe from any thread.
    """

    def __init__(self, file: Multitrack, progress: Progress = silent) -> None:
        self.file, self._lock, self._length = file, threading.Lock(), 0
        try:
            self._copy = tempfile.TemporaryFile(prefix="spkid-")  # noqa: SIM115 (open for as long as we live)
            weakref.finalize(self, self._copy.close)
            for block in watched_blocks(file, lambda done, _: progress(done, "Reading the recording")):
                self._copy.write(block.astype(_STORED).tobytes())
                self._length += len(block)
            self._copy.flush()
        except OSError as error:
            raise SpkidError(
                f"Cannot keep a working copy of {file.name} in the temporary folder: {error.strerror}. "
                f"It needs {3600 * RATE * _STORED.itemsize / 1e6:.0f} MB an hour. Make room, and try again."
            ) from error
        self.peaks: Array = np.concatenate([_peaks(block) for block in self.blocks()])
        """The largest sample in each 1 / `PEAKS_A_SECOND` of a second."""
        self.channel_power = channel_power(file, progress)

    def find_turns(self, criteria: Criteria, people: int | None, progress: Progress) -> list[Turn]:
        return criteria.find_turns(self.blocks(progress=progress), people, self.channel_power)

    @property
    def seconds(self) -> float:
        return self._length / RATE

    def between(self, start: float, end: float) -> Audio:
        first, last = (min(max(round(time * RATE), 0), self._length) for time in (start, end))
        with self._lock:
            self._copy.seek(first * _STORED.itemsize)
            data = self._copy.read(max(last - first, 0) * _STORED.itemsize)
        return np.frombuffer(data, _STORED).astype(np.float32)

    def blocks(self, start: float = 0, end: float = math.inf, progress: Progress = silent) -> Iterator[Audio]:
        offsets = range(0, math.ceil(min(end, self.seconds) - start), _BLOCK_SECONDS)
        for offset in tracked(offsets, progress, "Working out who spoke when"):
            yield self.between(start + offset, min(start + offset + _BLOCK_SECONDS, end))

    def take_of(self, turns: Iterable[Turn]) -> Audio:
        """Up to `TAKE_SECONDS` of `turns`, end to end. The checked go first, then the longest, as surest."""
        parts, room = [], TAKE_SECONDS
        for turn in sorted(turns, key=lambda turn: (not turn.checked, -turn.seconds)):
            parts.append(self.between(turn.start, turn.start + min(turn.seconds, room)))
            if (room := room - turn.seconds) <= 0:
                break
        return np.concatenate(parts)


def channel_power(file: Multitrack, progress: Progress) -> Array | None:
    """For diarisation, where people may have a channel or a track each. It takes a pass of its own."""

    def watched() -> Iterator[Array]:
        length = 0
        for block in file.channel_blocks():
            yield block
            length += block.shape[1]
            progress(min(1.0, length / RATE / (file.seconds or math.inf)), "Comparing the channels")

    return power_by_channel(watched())


def _peaks(block: Audio) -> Array:
    return np.maximum.reduceat(np.abs(block), np.arange(0, len(block), RATE // PEAKS_A_SECOND))


def _sha256(path: Path, progress: Progress) -> str:
    checksum = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while content := file.read(1 << 22):
                checksum.update(content)
                progress(0, "Reading the recording")
    except OSError as error:
        raise SpkidError(f"Cannot read {path}: {error.strerror}. Check that it can be opened.") from error
    return checksum.hexdigest()
