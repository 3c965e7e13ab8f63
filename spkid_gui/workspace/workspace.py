"""A library, a recipe and the models that they give: what the window, command line and Python share."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from spkid_gui.audio.files import AnyPath
from spkid_gui.dsp.units import Audio
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, silent, tracked
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recipes.registry import DEFAULT_RECIPE, load_recipe
from spkid_gui.recognition.consistency import TakeWarning, check_takes
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library
from spkid_gui.storage.text import clean_name
from spkid_gui.workspace.enrolment import Enrolment, Intake
from spkid_gui.workspace.guests import Guests
from spkid_gui.workspace.voices import Voices

_CHECKED_AT_ONCE = 20


class Workspace:
    """Safe from any thread. Adding takes only stores them: `recognizer` makes the models that are due."""

    def __init__(
        self,
        library: Library,
        recipe: str = DEFAULT_RECIPE,
        background: Path | None = None,
        guests: Guests | None = None,
    ) -> None:
        self.library = library
        self.guests = guests or Guests()
        self.recipe: Recipe = load_recipe(recipe, background)
        self._voices = Voices(library, self.guests, self.recipe)
        self._recognizer = Recognizer(self.recipe, {})
        self._building = threading.Lock()

    def with_recipe(self, recipe: str, background: Path | None = None) -> "Workspace":
        """The same speakers and guests under another recipe."""
        return Workspace(self.library, recipe, background, self.guests)

    def recognizer(self, progress: Progress = silent) -> Recognizer:
        """Of every speaker and guest as they are now. The same object for as long as they stay so."""
        while not self._building.acquire(timeout=0.05):
            progress(0, "Waiting for the speakers' models")
        try:
            if (voices := self._voices.current(progress)) != self._recognizer.voices:
                self._recognizer = Recognizer(self.recipe, voices)
            return self._recognizer
        finally:
            self._building.release()

    def add_takes(self, name: str, recordings: Iterable[tuple[Audio, str]], guest: bool = False) -> Enrolment:
        """Add labelled recordings to a speaker, new or not. Those of a guest stay in memory."""
        intake = self._intake(name, guest)
        for audio, label in recordings:
            intake.add(audio, label)
        return intake.finish()

    def add_files(
        self, name: str, paths: Iterable[AnyPath], progress: Progress = silent, track: int | None = None
    ) -> Enrolment:
        """The same for files and folders. One that cannot be read does not stop the rest."""
        intake = self._intake(name, guest=False)
        intake.add_files(paths, progress, track)
        return intake.finish()

    def take_warnings(self, enrolment: Enrolment, progress: Progress = silent) -> list[TakeWarning]:
        """What is doubtful in the takes just added: another's voice, two voices, or a second name."""
        recognizer, readers = self.recognizer(progress), self._readers(enrolment.speaker)
        new = {take.id: (place, take.label) for place, take in enumerate(enrolment.added)}
        earlier = [read for take_id, read in readers.items() if take_id not in new]
        due = [take_id for take_id in new if take_id in readers]
        warnings = []
        for start in tracked(range(0, len(due), _CHECKED_AT_ONCE), progress, "Checking the takes"):
            batch = due[start : start + _CHECKED_AT_ONCE]
            added = [(readers[take_id](), new[take_id][1]) for take_id in batch]
            for warning in check_takes(recognizer, enrolment.speaker, added, (read() for read in earlier)):
                place = None if warning.take is None else new[batch[warning.take]][0]
                warnings.append(replace(warning, take=place))
            earlier += [readers[take_id] for take_id in batch]
        return warnings

    def undo(self, enrolment: Enrolment) -> None:
        for take in enrolment.added:
            (self.guests if take.id < 0 else self.library).remove_take(take.id)

    def keep_guest(self, name: str) -> None:
        self.library.add_takes(name, self.guests.takes(name))
        self.guests.forget(name)

    def _readers(self, name: str) -> dict[int, Callable[[], Audio]]:
        """For the id of each of a speaker's or guest's takes, a way to get its audio."""
        if takes := self.guests.all().get(name):
            return {take_id: take.audio.view for take_id, take in takes.items()}
        return {take.id: partial(self.library.audio, take.id) for take in self.library.takes(name)}

    def _intake(self, name: str, guest: bool) -> Intake:
        name = clean_name(name)
        if guest and any(speaker.name == name for speaker in self.library.speakers()):
            raise SpkidError(f'"{name}" is already enrolled. Give the guest another name.')
        return Intake(name, (self.guests if guest or name in self.guests.names else self.library).add_takes)
