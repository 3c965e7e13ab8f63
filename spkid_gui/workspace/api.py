"""The Python interface. `docs/python.md` says what it promises."""

import os
import warnings
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from spkid_gui.audio.conversion import array_blocks, joined
from spkid_gui.audio.files import AnyPath
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.errors import SpkidError
from spkid_gui.recipes.registry import DEFAULT_RECIPE
from spkid_gui.recognition.decision import DEFAULT_CAUTION, Decision
from spkid_gui.storage.library import Library
from spkid_gui.workspace import clips
from spkid_gui.workspace.enrolment import Enrolment
from spkid_gui.workspace.workspace import Workspace


@dataclass(frozen=True)
class Identification(Decision):
    """A decision, with how its file was read."""

    track: int | None = None
    tracks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Speakers:
    """The speakers in a library folder: by default, the one that the window and the command line use."""

    def __init__(
        self, library: AnyPath | None = None, recipe: str = DEFAULT_RECIPE, background: AnyPath | None = None
    ) -> None:
        self._workspace = Workspace(
            Library(library), recipe, None if background is None else _expanded(background)
        )
        _ = self._workspace.recipe  # so that one that cannot be loaded is refused here
        self._blas = ThreadpoolController()  # one thread while we work, and the caller's choice otherwise

    @property
    def names(self) -> list[str]:
        return [speaker.name for speaker in self._workspace.library.speakers()]

    def enroll(
        self, name: str, *recordings: AnyPath | ArrayLike, rate: int | None = None, track: int | None = None
    ) -> Enrolment:
        """Add files and folders to a speaker, new or not; or, with `rate`, arrays of samples."""
        with self._blas.limit(limits=1):
            if rate is None:
                enrolment = self._workspace.add_files(name, [*map(_path, recordings)], track=track)
            else:
                sounds = [joined(array_blocks(cast(ArrayLike, one), rate)) for one in recordings]
                takes = [(sound, f"array {number}") for number, sound in enumerate(sounds, 1)]
                enrolment = self._workspace.add_takes(name, takes)
            doubts = (warning.message for warning in self._workspace.take_warnings(enrolment))
            return replace(enrolment, notes=(*enrolment.notes, *doubts))

    def identify(
        self,
        recording: AnyPath | ArrayLike,
        rate: int | None = None,
        caution: float = DEFAULT_CAUTION,
        track: int | None = None,
        only_enrolled: bool = False,
    ) -> Identification:
        """Who speaks in a file or, with `rate`, in an array of samples."""
        if not 0 <= caution <= 1:
            raise SpkidError(f"Caution runs from 0 to 1, so {caution} is out of range.")
        with self._blas.limit(limits=1):
            judge = partial(
                clips.identify, self._workspace.recognizer().with_closed_set(only_enrolled), caution=caution
            )
            if rate is not None:
                return Identification(**vars(judge(array_blocks(cast(ArrayLike, recording), rate))))
            file = open_recording(_path(recording), track)
            decision = judge(file.blocks())
        for warning in file.warnings:
            warnings.warn(warning, stacklevel=2)
        notes = tuple(filter(None, [*file.warnings, file.track_note]))
        return Identification(**vars(decision), track=file.track, tracks=tuple(file.tracks), notes=notes)

    def remove(self, name: str) -> None:
        """Erase a speaker and their recordings, for good."""
        self._workspace.library.remove_speaker(name)


def _path(recording: object) -> Path:
    if not isinstance(recording, str | os.PathLike):
        raise SpkidError("A recording is a path, or an array of samples together with `rate=`.")
    return _expanded(recording)


def _expanded(path: AnyPath) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises on a file called "~draft.wav")
