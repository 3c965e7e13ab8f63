"""Enrolling speakers, and asking who speaks."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

from numpy.typing import ArrayLike

from spkid_gui.api.arguments import (
    Curve,
    noise_of,
    one_thread,
    path_of,
    require_between,
    require_one_of,
    weighting_of,
)
from spkid_gui.api.arrays import FrameArrays
from spkid_gui.api.stream import Stream
from spkid_gui.audio.conversion import array_blocks, joined
from spkid_gui.audio.files import AnyPath, AudioFile
from spkid_gui.corpus.recordings import open_multitrack, open_recording
from spkid_gui.errors import SpkidError
from spkid_gui.inspection.analysis import (
    LATEST_START,
    LONGEST_SECONDS,
    NOISE_SNR_RANGE_DB,
    SHORTEST_SECONDS,
    Noise,
    cut_clip,
    read_clip,
)
from spkid_gui.inspection.inspector import Trial
from spkid_gui.paths import expanded
from spkid_gui.progress import silent
from spkid_gui.recipes.registry import default_recipe
from spkid_gui.recognition.decision import DEFAULT_CAUTION, Decision
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.turns import Turn
from spkid_gui.storage.library import Library
from spkid_gui.workspace import clips
from spkid_gui.workspace.conversation.labelling import MOST_PEOPLE, Criteria
from spkid_gui.workspace.conversation.recording import channel_power
from spkid_gui.workspace.enrolment import Enrolment
from spkid_gui.workspace.noises import NOISE_LEVELS, NoiseLevel
from spkid_gui.workspace.workspace import Workspace


@dataclass(frozen=True)
class Identification(Decision):
    """A decision, with its recipe and how its file was read."""

    recipe: str = ""
    track: int | None = None
    tracks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Speakers:
    """The speakers in a library folder: by default, the one that the window and the command line use."""

    def __init__(
        self, library: AnyPath | None = None, recipe: str | None = None, background: AnyPath | None = None
    ) -> None:
        folder = None if background is None else expanded(background)
        self._workspace = Workspace(Library(library), recipe or default_recipe(folder, warnings.warn), folder)
        _ = self._workspace.recipe  # so that one that cannot be loaded is refused here

    @property
    def recipe(self) -> str:
        return self._workspace.recipe.name

    @property
    def names(self) -> list[str]:
        return [speaker.name for speaker in self._workspace.library.speakers()]

    def enroll(
        self, name: str, *recordings: AnyPath | ArrayLike, rate: int | None = None, track: int | None = None
    ) -> Enrolment:
        """Add files and folders to a speaker, new or not; or, with `rate`, arrays of samples."""
        if not isinstance(name, str):
            raise SpkidError(f"A name is text, and comes before the recordings. {name!r} is not text.")
        with one_thread():
            if rate is None:
                enrolment = self._workspace.add_files(name, [*map(path_of, recordings)], track=track)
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
        weighting: Curve = None,
    ) -> Identification:
        """Who speaks in a file or, with `rate`, in an array of samples."""
        require_between("Caution", caution, 0, 1)
        with one_thread():
            judge = partial(
                clips.identify,
                self._recognizer(only_enrolled),
                weighting=weighting_of(weighting),
                caution=caution,
            )
            if rate is not None:
                return Identification(
                    **vars(judge(array_blocks(cast(ArrayLike, recording), rate))), recipe=self.recipe
                )
            file = open_recording(path_of(recording), track)
            decision = judge(file.blocks())
        _warn(file.warnings)
        notes = tuple(filter(None, [*file.warnings, file.track_note]))
        return Identification(
            **vars(decision), recipe=self.recipe, track=file.track, tracks=tuple(file.tracks), notes=notes
        )

    def timeline(
        self,
        recording: AnyPath | ArrayLike,
        rate: int | None = None,
        *,
        people: int | None = None,
        caution: float = DEFAULT_CAUTION,
        weighting: Curve = None,
        only_enrolled: bool = False,
        track: int | None = None,
    ) -> list[Turn]:
        """Who spoke when. `people` is how many speak, if that is known."""
        if people is not None:
            require_between("The number of people", people, 1, MOST_PEOPLE)
        require_between("Caution", caution, 0, 1)
        with one_thread():
            criteria = Criteria(self._recognizer(only_enrolled), weighting_of(weighting), caution)
            if rate is not None:
                return list(criteria.find_turns(array_blocks(cast(ArrayLike, recording), rate), people, None))
            file = open_multitrack(path_of(recording), track)
            power = channel_power(file, silent)
            turns = list(criteria.find_turns(file.blocks(), people, power))
        _warn(file.warnings)
        return turns

    def inspect(
        self,
        recording: AnyPath | ArrayLike,
        rate: int | None = None,
        *,
        speaker: str | None = None,
        weighting: Curve = None,
        noise: AnyPath | None = None,
        snr_db: float | None = None,
        noise_level: NoiseLevel = Noise.level,
        start: float = 0.0,
        seconds: float | None = None,
        caution: float = DEFAULT_CAUTION,
        only_enrolled: bool = False,
        track: int | None = None,
    ) -> FrameArrays:
        """Each frame's SNR, weight and evidence, for up to two minutes. `speaker` is who truly speaks."""
        require_between("Caution", caution, 0, 1)
        if snr_db is not None and noise is None:
            raise SpkidError('snr_db sets the level of added noise. Pass a noise too, such as noise="pink".')
        require_between("The SNR", snr_db := Noise.snr_db if snr_db is None else snr_db, *NOISE_SNR_RANGE_DB)
        require_between("The start", start, 0, LATEST_START)
        require_between(
            "The length",
            length := LONGEST_SECONDS if seconds is None else seconds,
            SHORTEST_SECONDS,
            LONGEST_SECONDS,
        )
        require_one_of("noise level", noise_level, NOISE_LEVELS)
        with one_thread():
            if rate is None:
                clip = read_clip(file := open_recording(path_of(recording), track), start, length)
                _warn(file.warnings)
            else:
                clip = cut_clip(
                    joined(array_blocks(cast(ArrayLike, recording), rate)), "array", start, length
                )
            if clip.continues and seconds is None:
                _warn(
                    [f"{LONGEST_SECONDS} s are inspected at a time. For the rest, pass start={clip.end:g}."]
                )
            source, recognizer = noise_of(noise), self._recognizer(only_enrolled)
            added = Noise(
                read_clip(AudioFile(source)) if isinstance(source, Path) else source, snr_db, noise_level
            )
            curve = weighting_of(weighting) or recognizer.recipe.default_weighting
            return FrameArrays.of(Trial(clip, recognizer, curve, added, speaker, caution))

    def stream(
        self,
        rate: int,
        channels: int = 1,
        *,
        caution: float = DEFAULT_CAUTION,
        weighting: Curve = None,
        only_enrolled: bool = False,
    ) -> Stream:
        """For live audio, among those who are enrolled now."""
        require_between("Caution", caution, 0, 1)
        with one_thread():
            return Stream(self._recognizer(only_enrolled), rate, channels, weighting_of(weighting), caution)

    def remove(self, name: str) -> None:
        """Erase a speaker and their recordings, for good."""
        self._workspace.library.remove_speaker(name)

    def _recognizer(self, only_enrolled: bool) -> Recognizer:
        return self._workspace.recognizer().with_closed_set(only_enrolled)


def _warn(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        warnings.warn(sentence, stacklevel=3)
