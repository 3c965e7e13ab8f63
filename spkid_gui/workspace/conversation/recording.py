"""A recording of any length, with any stretch of it at hand."""

import math
import tempfile
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, silent, tracked
from spkid_gui.workspace.clips import watched_blocks

PEAKS_A_SECOND = 50

_STORED = np.dtype(np.float16)
_BLOCK_SECONDS = 4


class Recording:
    """The sound in a temporary file, since compressed files cannot be entered at an exact sample.

    The system deletes it when this is dropped or the program ends, even by a crash. Safe from any thread.
    """

    def __init__(self, file: AudioFile, progress: Progress = silent) -> None:
        self.path, self._lock, self._length = Path(file.path), threading.Lock(), 0
        try:
            self._file = tempfile.TemporaryFile(prefix="spkid-")  # noqa: SIM115 (open for as long as we live)
            weakref.finalize(self, self._file.close)
            for block in watched_blocks(file, lambda done, _: progress(done, "Reading the recording")):
                self._file.write(block.astype(_STORED).tobytes())
                self._length += len(block)
            self._file.flush()
        except OSError as error:
            raise SpkidError(
                f"Cannot keep a working copy of {file.name} in the temporary folder: {error.strerror}. "
                f"It needs {3600 * RATE * _STORED.itemsize / 1e6:.0f} MB an hour. Make room, and try again."
            ) from error
        self.peaks: Array = np.concatenate([_peaks(block) for block in self.blocks(silent)])
        """The largest sample in each 1 / `PEAKS_A_SECOND` of a second."""

    @property
    def seconds(self) -> float:
        return self._length / RATE

    def between(self, start: float, end: float) -> Audio:
        first, last = (min(max(round(time * RATE), 0), self._length) for time in (start, end))
        with self._lock:
            self._file.seek(first * _STORED.itemsize)
            data = self._file.read(max(last - first, 0) * _STORED.itemsize)
        return np.frombuffer(data, _STORED).astype(np.float32)

    def blocks(self, progress: Progress) -> Iterator[Audio]:
        starts = range(0, math.ceil(self.seconds), _BLOCK_SECONDS)
        for start in tracked(starts, progress, "Working out who spoke when"):
            yield self.between(start, start + _BLOCK_SECONDS)


def _peaks(block: Audio) -> Array:
    return np.maximum.reduceat(np.abs(block), np.arange(0, len(block), RATE // PEAKS_A_SECOND))
