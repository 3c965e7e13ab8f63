"""Turning recordings and files into takes, with an account of what was left out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from spkid_gui.audio.files import STANDARD_INPUT, AnyPath, AudioFile, AudioFileError
from spkid_gui.corpus.folders import find_audio
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, tracked
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recognition.recognizer import FAINTEST_SPEECH_SECONDS
from spkid_gui.storage.records import NewTake, Take
from spkid_gui.workspace.clips import blocks_of, summarise

_BATCH_SAMPLES = 120 * RATE
_CAUSES_SHOWN = 5


@dataclass(frozen=True)
class Enrolment:
    speaker: str
    added: tuple[Take, ...]
    notes: tuple[str, ...]
    """Sentences on what was skipped, damaged or there already, and on the choice of a track."""
    failures: tuple[str, ...]
    """Sentences on the files that could not be read."""
    multitrack: tuple[AudioFile, ...] = ()
    """The files in which one of several sound tracks was chosen."""


Store: TypeAlias = Callable[[str, Sequence[NewTake]], list[Take]]
"""Keeps takes under a name, and returns those that were new."""


class Intake:
    """Gathers one speaker's takes, and stores them a batch at a time so that memory stays flat."""

    def __init__(self, speaker: str, store: Store) -> None:
        self._speaker = speaker
        self._store = store
        self._batch: list[NewTake] = []
        self._offered = 0
        self._added: list[Take] = []
        self._notes: list[str] = []
        self._failures: list[str] = []
        self._multitrack: list[AudioFile] = []

    def add(self, audio: Audio, label: str, origin: AnyPath | None = None) -> None:
        # Always the default recipe: a take's figures are stored once, and must hold for every recipe.
        summary = summarise(load_recipe(), blocks_of(audio))
        if summary.speech_seconds < FAINTEST_SPEECH_SECONDS:
            self._notes.append(f"Skipped {origin or label}: no voice was heard in it.")
            return
        self._batch.append(NewTake(audio, label, summary.speech_seconds, summary.frames.speech_snr_db))
        if sum(len(take.audio) for take in self._batch) > _BATCH_SAMPLES:
            self._store_batch()

    def add_files(self, paths: Iterable[AnyPath], progress: Progress, track: int | None = None) -> None:
        files: list[AnyPath] = []
        for path in paths:
            found = find_audio(path)
            files += [path] if path == STANDARD_INPUT else found.files
            self._notes += map(str, found.skipped)
        for path in tracked(files, progress, f"Reading the recordings of {self._speaker}"):
            file = open_recording(path, track)
            try:
                self.add(file.read(), file.name, file.origin)
                self._notes += file.warnings
                if file.track_note:
                    self._notes.append(file.track_note)
                    self._multitrack.append(file)
            except AudioFileError as error:
                self._failures.append(str(error))

    def finish(self) -> Enrolment:
        """Raises a `SpkidError` if nothing was usable."""
        self._store_batch()
        if not self._offered:
            causes = [*self._failures, *self._notes] or ["There are no recordings there."]
            if len(causes) > _CAUSES_SHOWN:
                causes[_CAUSES_SHOWN - 1 :] = [f"And {len(causes) - _CAUSES_SHOWN + 1} more."]
            advice = [] if self._failures else ["Use a recording in which they speak."]
            raise SpkidError(" ".join([f'Nothing was added for "{self._speaker}".', *causes, *advice]))
        if repeated := self._offered - len(self._added):
            subject = "One recording was" if repeated == 1 else f"{repeated} recordings were"
            self._notes.append(
                f'{subject} already among the takes of "{self._speaker}", and not added again.'
            )
        return Enrolment(
            self._speaker,
            tuple(self._added),
            tuple(self._notes),
            tuple(self._failures),
            tuple(self._multitrack),
        )

    def _store_batch(self) -> None:
        batch, self._batch = self._batch, []
        self._added += self._store(self._speaker, batch)
        self._offered += len(batch)
