"""Turning recordings into takes, with an account of what was stored and what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.formats import abridged, counted
from spkid_gui.progress import Progress, tracked
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recognition.recognizer import FAINTEST_SPEECH_SECONDS
from spkid_gui.storage.database import LibraryError
from spkid_gui.storage.flac import MAX_SAMPLES
from spkid_gui.storage.library import Library
from spkid_gui.storage.records import NewTake, Take
from spkid_gui.storage.text import clean_label
from spkid_gui.workspace.clips import blocks_of, summarise

Source: TypeAlias = AudioFile | tuple[Audio, str]
"""A file, or audio with its label."""

_BATCH_SAMPLES = 120 * RATE
_CAUSES_SHOWN = 5


@dataclass(frozen=True)
class Enrolment:
    speaker: str
    added: tuple[Take, ...]
    notes: tuple[str, ...]
    """Sentences on what was skipped, damaged or there already, and on the choice of a track."""
    failures: tuple[str, ...]
    """Sentences on the recordings that could not be read."""
    multitrack: tuple[AudioFile, ...]
    """The files in which one of several sound tracks was chosen."""
    repeated: tuple[Take, ...] = ()
    """The takes that were given again."""
    guest: bool = False


def enrol(
    store: Library, speaker: str, sources: Sequence[Source], progress: Progress, notes: list[str]
) -> Enrolment:
    """Store takes a batch at a time, so that memory stays flat. Raises a `SpkidError` if none is usable.

    Whatever stops it midway is raised with a sentence on how many takes were stored.
    """
    added: list[Take] = []
    failures: list[str] = []
    batch: list[NewTake] = []
    offered: list[tuple[str, float]] = []
    had = len(store.take_ids(speaker))
    try:
        for source in tracked(sources, progress, f"Reading the recordings of {speaker}"):
            if take := _take_from(source, notes, failures):
                batch.append(take)
                offered.append((clean_label(take.label), len(take.audio) / RATE))
            if sum(len(take.audio) for take in batch) > _BATCH_SAMPLES:
                added, batch = added + store.add_takes(speaker, batch), []
        added += store.add_takes(speaker, batch)
    except LibraryError as error:
        raise type(error)(f"{error} {_stored_so_far(speaker, len(added))}") from error
    except BaseException as error:  # Ctrl-C can strike between a commit and its return, so count afresh
        error.add_note(_stored_so_far(speaker, len(store.take_ids(speaker)) - had))
        raise
    if not offered:
        causes = abridged([*failures, *notes], _CAUSES_SHOWN) or ["There are no recordings there."]
        advice = [] if failures else ["Use a recording in which they speak."]
        raise SpkidError(" ".join([_stored_so_far(speaker, 0), *causes, *advice]))
    if repeated := len(offered) - len(added):
        subject = "One recording was" if repeated == 1 else f"{repeated} recordings were"
        notes.append(f'{subject} already among the takes of "{speaker}", and not added again.')
    multitrack = tuple(file for file in sources if isinstance(file, AudioFile) and file.track_note)
    earlier = store.takes(speaker) if repeated else []
    again = tuple(take for take in earlier if (take.label, take.seconds) in offered and take not in added)
    return Enrolment(speaker, tuple(added), tuple(notes), tuple(failures), multitrack, again)


def _take_from(source: Source, notes: list[str], failures: list[str]) -> NewTake | None:
    """None if it is unusable. Adds to `notes` and `failures`."""
    origin = source.origin if isinstance(source, AudioFile) else source[1]
    try:
        audio, label = (source.read(), source.name) if isinstance(source, AudioFile) else source
        if isinstance(source, AudioFile):
            notes += filter(None, [*source.warnings, source.track_note])
        if len(audio) > MAX_SAMPLES:
            raise SpkidError(f"Cannot use {origin}: it is over an hour long. Split it into shorter takes.")
        # Always the default recipe: a take's figures are stored once, and must hold for every recipe.
        summary = summarise(load_recipe(), blocks_of(audio))
        if summary.speech_seconds >= FAINTEST_SPEECH_SECONDS:
            return NewTake(audio, label, summary.speech_seconds, summary.frames.speech_snr_db)
        notes.append(f"Skipped {origin}: no voice was heard in it.")
    except SpkidError as error:
        failures.append(str(error))
    except MemoryError:
        failures.append(f"Cannot read {origin}: the computer ran out of memory. Split it into shorter files.")
    return None


def _stored_so_far(speaker: str, takes: int) -> str:
    if takes <= 0:
        return f'Nothing was added for "{speaker}".'
    return (
        f'By then "{speaker}" had gained {counted(takes, "take")}. '
        "Add the same recordings again to finish: none is stored twice."
    )
