"""The Python interface. `docs/python.md` says what it promises."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from spkid_gui.audio.conversion import Converter
from spkid_gui.audio.files import MAX_CHANNELS, MAX_RATE, MIN_RATE, AnyPath, read_blocks
from spkid_gui.dsp.units import Audio
from spkid_gui.errors import SpkidError
from spkid_gui.recipes.registry import DEFAULT_RECIPE
from spkid_gui.recognition.decision import DEFAULT_CAUTION, Decision
from spkid_gui.storage.library import Library
from spkid_gui.workspace import clips
from spkid_gui.workspace.enrolment import Enrolment
from spkid_gui.workspace.workspace import Workspace


class Speakers:
    """The speakers in a library folder: by default, the one that the window and the command line use."""

    def __init__(
        self, library: AnyPath | None = None, recipe: str = DEFAULT_RECIPE, background: AnyPath | None = None
    ) -> None:
        self._workspace = Workspace(
            Library(library), recipe, None if background is None else Path(background)
        )
        self._blas = ThreadpoolController()  # one thread while we work, and the caller's choice otherwise

    @property
    def names(self) -> list[str]:
        return [speaker.name for speaker in self._workspace.library.speakers()]

    def enroll(self, name: str, *recordings: AnyPath | ArrayLike, rate: int | None = None) -> Enrolment:
        """Add files and folders to a speaker, new or not; or, with `rate`, arrays of samples."""
        with self._blas.limit(limits=1):
            if rate is None:
                enrolment = self._workspace.add_files(name, [_path(recording) for recording in recordings])
            else:
                takes = [(_audio(one, rate), f"array {number}") for number, one in enumerate(recordings, 1)]
                enrolment = self._workspace.add_takes(name, takes)
            doubts = (warning.message for warning in self._workspace.take_warnings(enrolment))
            return replace(enrolment, notes=(*enrolment.notes, *doubts))

    def identify(
        self, recording: AnyPath | ArrayLike, rate: int | None = None, caution: float = DEFAULT_CAUTION
    ) -> Decision:
        """Who speaks in a file or, with `rate`, in an array of samples."""
        if not 0 <= caution <= 1:
            raise SpkidError(f"Caution runs from 0 to 1, so {caution} is out of range.")
        blocks = read_blocks(_path(recording)) if rate is None else clips.blocks_of(_audio(recording, rate))
        with self._blas.limit(limits=1):
            return clips.identify(self._workspace.recognizer(), blocks, caution=caution)

    def remove(self, name: str) -> None:
        """Erase a speaker and their recordings, for good."""
        self._workspace.library.remove_speaker(name)


def _path(recording: object) -> Path:
    if not isinstance(recording, str | os.PathLike):
        raise SpkidError("A recording is a path, or an array of samples together with `rate=`.")
    return Path(recording)


def _audio(recording: object, rate: int) -> Audio:
    """From samples as soundfile, scipy and librosa give them: integers or floats, channels first or last."""
    given = np.asarray(recording)
    if given.dtype.kind not in "fiu" or given.ndim not in (1, 2) or not np.isfinite(given).all():
        raise SpkidError("With `rate=`, a recording is an array of finite samples. A file needs no rate.")
    if not MIN_RATE <= rate <= MAX_RATE:
        raise SpkidError(f"A rate of {rate} Hz is outside {MIN_RATE} to {MAX_RATE} Hz. Give it in hertz.")
    channels = np.atleast_2d(given.T if given.ndim == 2 and len(given) > given.shape[1] else given)
    if len(channels) > MAX_CHANNELS:
        raise SpkidError(
            f"The array has {len(channels)} channels, and the limit is {MAX_CHANNELS}. Mix it down."
        )
    samples = channels.astype(np.float32)
    if given.dtype.kind != "f":
        half = 2.0 ** (8 * given.itemsize - 1)
        samples = (samples - (half if given.dtype.kind == "u" else 0)) / half
    converter = Converter(rate, len(samples))
    return np.concatenate([converter.push(samples / np.abs(samples).max(initial=1)), converter.flush()])
