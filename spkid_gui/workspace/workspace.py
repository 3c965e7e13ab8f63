"""A library, a recipe and the models that they give: what the window, command line and Python share."""

import threading
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from spkid_gui.audio.files import STANDARD_INPUT, AnyPath
from spkid_gui.corpus.folders import find_audio
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.dsp.units import Audio
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, silent, tracked
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recipes.registry import DEFAULT_RECIPE, load_recipe
from spkid_gui.recognition.consistency import TakeWarning, check_takes
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library
from spkid_gui.storage.records import Speaker
from spkid_gui.storage.text import clean_name, numbered_name
from spkid_gui.workspace.enrolment import Enrolment, enrol
from spkid_gui.workspace.models import SpeakerModels

_CHECKED_AT_ONCE = 20

NAMING = threading.RLock()
"""Held while guests' names are compared with the library's, and while a guest moves there."""


@dataclass(frozen=True, eq=False)
class Contents:
    """Who is in a workspace at one moment."""

    speakers: tuple[Speaker, ...] = ()
    guests: tuple[str, ...] = ()
    groups: Mapping[str, list[str]] = field(default_factory=dict)
    merges: Mapping[str, list[str]] = field(default_factory=dict)

    def groups_of(self, name: str) -> list[str]:
        return [group for group, members in self.groups.items() if name in members]

    def candidates(self, everybody: Recognizer, group: str | None) -> Recognizer:
        """Those who may be named: a group's members, and guests. With no such group, everybody."""
        members = self.groups.get(group or "")
        return everybody if members is None else everybody.among([*members, *self.guests])


class Workspace:
    """Safe from any thread. Adding takes only stores them: `recognizer` makes the models that are due."""

    def __init__(
        self,
        library: Library,
        recipe: str = DEFAULT_RECIPE,
        background: Path | None = None,
        guests: Library | None = None,
        warn: Callable[[str], object] = warnings.warn,
    ) -> None:
        """`warn` is told of trouble that does not stop the work, such as a damaged take."""
        self.library = library
        self.guests = guests or Library(in_memory=True)
        self.warn = warn
        self._chosen = recipe, background
        self._recognizer: Recognizer | None = None
        self._building = threading.Lock()

    @cached_property
    def recipe(self) -> Recipe:
        """Loaded when first needed, which listing and editing the speakers never do."""
        return load_recipe(*self._chosen)

    @cached_property
    def _models(self) -> list[SpeakerModels]:
        return [SpeakerModels(store, self.recipe, self.warn) for store in (self.library, self.guests)]

    def with_recipe(self, recipe: str, background: Path | None = None) -> "Workspace":
        """The same speakers and guests under another recipe."""
        same = (recipe, background) == self._chosen
        return self if same else Workspace(self.library, recipe, background, self.guests, self.warn)

    def contents(self) -> Contents:
        library = self.library
        return Contents(tuple(library.speakers()), self.guest_names(), library.groups(), library.merges())

    def guest_names(self) -> tuple[str, ...]:
        """Any program may give a speaker the name of a guest. The guest then gets another."""
        with NAMING:
            for old in filter(self.library.take_ids, _names_in(self.guests)):
                new = numbered_name(old, {*_names_in(self.library), *_names_in(self.guests)})
                self.guests.rename(old, new)
                self.warn(f'A speaker is now enrolled as "{old}", so the guest of that name is "{new}".')
            return _names_in(self.guests)

    def recognizer(self, progress: Progress = silent) -> Recognizer:
        """Of every speaker and guest as they are now. The same object for as long as they stay so."""
        while not self._building.acquire(timeout=0.05):
            progress(0, "Waiting for the speakers' models")
        try:
            self.guest_names()
            voices = {name: voice for one in self._models for name, voice in one.current(progress).items()}
            if self._recognizer is None or voices != self._recognizer.voices:
                self._recognizer = Recognizer(self.recipe, voices)
            return self._recognizer
        finally:
            self._building.release()

    def candidates(self, group: str | None, progress: Progress = silent) -> Recognizer:
        return self.contents().candidates(self.recognizer(progress), group)

    def add_takes(self, name: str, recordings: Sequence[tuple[Audio, str]], guest: bool = False) -> Enrolment:
        """Add labelled recordings to a speaker, new or not. Those of a guest stay in memory."""
        name = self._spelt(name)
        if guest and self.library.take_ids(name):
            raise SpkidError(f'"{name}" is already enrolled. Give the guest another name.')
        guest = guest or name in self.guest_names()
        return replace(enrol(self._store(guest), name, recordings, silent, []), guest=guest)

    def add_files(
        self, name: str, paths: Iterable[AnyPath], progress: Progress = silent, track: int | None = None
    ) -> Enrolment:
        """The same for files and folders. One that cannot be read does not stop the rest."""
        name, files, skipped = self._spelt(name), [], []
        for path in paths:
            found = find_audio(path)
            files += [
                open_recording(file, track) for file in ([path] if path == STANDARD_INPUT else found.files)
            ]
            skipped += [str(entry) for entry in found.skipped]
        guest = name in self.guest_names()
        return replace(enrol(self._store(guest), name, files, progress, skipped), guest=guest)

    def undo(self, enrolment: Enrolment) -> None:
        if enrolment.guest and enrolment.speaker not in self.guest_names():
            raise SpkidError(f"{enrolment.speaker} is a guest no more. If they were kept, delete the take.")
        for take in enrolment.added:
            self._store(enrolment.guest).remove_take(take.id)

    def take_warnings(self, enrolment: Enrolment, progress: Progress = silent) -> list[TakeWarning]:
        """What is doubtful in the takes just added: another's voice, two voices, or a second name."""
        recognizer, store = self.recognizer(progress), self._store(enrolment.guest)
        held = store.takes(enrolment.speaker)
        places = {take.id: place for place, take in enumerate(enrolment.added)}
        offered = {
            *places,
            *(take.id for take in enrolment.repeated),
        }  # a stopped enrolment never checked those
        earlier, due = ([one for one in held if (one.id in offered) == wanted] for wanted in (False, True))
        doubts = []
        for start in tracked(range(0, len(due), _CHECKED_AT_ONCE), progress, "Checking the takes"):
            batch = list(store.readable(due[start : start + _CHECKED_AT_ONCE]))
            added, known = (
                [(audio, take.label) for take, audio in batch],
                (audio for _, audio in store.readable(earlier)),
            )
            for doubt in check_takes(recognizer, enrolment.speaker, added, known):
                doubts.append(
                    doubt if doubt.take is None else replace(doubt, take=places.get(batch[doubt.take][0].id))
                )
            earlier += [take for take, _ in batch]
        return doubts

    def _spelt(self, name: str) -> str:
        """A name as it is stored, or will be."""
        return clean_name(name, [name] if self.library.take_ids(name) else ())

    def _store(self, guest: bool) -> Library:
        return self.guests if guest else self.library


def _names_in(store: Library) -> tuple[str, ...]:
    return tuple(speaker.name for speaker in store.speakers())
