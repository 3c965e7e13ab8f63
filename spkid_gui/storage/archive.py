"""Export and import of speakers as one file: a ZIP of `manifest.json`, the takes as FLAC, and pictures."""

import itertools
import zipfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from typing import Literal, NamedTuple, TypeAlias

from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, part_of, silent, tracked
from spkid_gui.storage import flac, manifest, merges, rows
from spkid_gui.storage.archive_reader import LIMITS, MAX_BYTES, MAX_HOURS, ArchiveReader
from spkid_gui.storage.files import replacing
from spkid_gui.storage.library import Library
from spkid_gui.storage.manifest import SpeakerEntry, TakeEntry
from spkid_gui.storage.records import StoredSpeaker
from spkid_gui.storage.text import MAX_NAME_LENGTH

SUFFIX = ".spkid"

OnClash: TypeAlias = Literal["rename", "merge", "replace", "skip"]


class Preview(NamedTuple):
    names: list[str]
    clashes: list[str]
    """The names that the library has already."""


def export_speakers(
    library: Library, path: Path, names: Sequence[str] | None = None, progress: Progress = silent
) -> tuple[list[str], list[str]]:
    """Write the named speakers, or all. The file appears whole or not at all.

    Returns their names, and a sentence on each take that was left out because it is damaged.
    """
    speakers = library.speakers() if names is None else list(dict.fromkeys(map(library.speaker, names)))
    if not speakers:
        raise SpkidError("There is nobody to export. Enrol a speaker first.")
    if path.resolve() == library.database.path.resolve():
        raise SpkidError(f"{path} is the library itself. Export to another file.")
    entries, left_out = [], []
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for number, speaker in enumerate(tracked(speakers, progress, "Exporting"), start=1):
            with library.database.reading() as connection:
                stored = rows.stored_speaker(connection, rows.speaker_id(connection, speaker.name))
            takes = []
            for take in stored.takes:
                try:
                    flac.decode(take.flac, take.digest)
                    takes.append(take)
                except flac.DamagedFlac:  # an import would refuse the whole file
                    left_out.append(
                        f'The take "{take.label}" of {speaker.name} is damaged, and was left out.'
                    )
            if takes:
                entries.append(_write_speaker(archive, f"speakers/{number}", replace(stored, takes=takes)))
        contents = manifest.serialise(entries)
        archive.writestr(manifest.FILE_NAME, contents, zipfile.ZIP_DEFLATED)
        hours = sum(speaker.seconds for speaker in speakers) / 3600
        if file.tell() > MAX_BYTES or hours > MAX_HOURS or len(contents) > manifest.MAX_BYTES:
            raise SpkidError(f"These speakers are over {LIMITS}.")  # they could not be imported
    return [entry.name for entry in entries], left_out


def preview_import(library: Library, path: Path) -> Preview:
    """Who is in an archive. Changes nothing."""
    with closing(ArchiveReader(path)) as reader:
        names = [entry.name for entry in reader.speakers]
    enrolled = {speaker.name for speaker in library.speakers()}
    return Preview(names, [name for name in names if name in enrolled])


def import_speakers(
    library: Library, path: Path, on_clash: OnClash = "rename", progress: Progress = silent
) -> list[str]:
    """Add all of an archive's speakers or, on any failure, none. Returns their names in the library."""
    with closing(ArchiveReader(path)) as reader:
        reader.verify(part_of(progress, 0, 0.7))  # first, so that the library is locked only for the copying
        taken = {entry.name for entry in reader.speakers}
        imported = []
        with library.database.erasing() as connection:
            for entry in tracked(reader.speakers, part_of(progress, 0.7, 1), "Importing"):
                name, speaker = entry.name, rows.find_speaker(connection, entry.name)
                if speaker and on_clash == "skip":
                    continue
                if speaker and on_clash == "replace":
                    rows.delete_speaker(connection, speaker)
                    speaker = None
                if speaker and on_clash == "rename":
                    name, speaker = _free_name(connection, name, taken), None
                speaker = speaker or rows.create_speaker(connection, name)
                rows.add_to_speaker(connection, speaker, reader.stored(entry))
                imported.append(name)
            merges.erase_spent(connection)  # of speakers who were replaced
    return imported


def _free_name(connection: Connection, name: str, taken: set[str]) -> str:
    numbered = (f"{name[: MAX_NAME_LENGTH - 8].rstrip()} ({number})" for number in itertools.count(2))
    return next(free for free in numbered if free not in taken and not rows.find_speaker(connection, free))


def _write_speaker(archive: zipfile.ZipFile, folder: str, speaker: StoredSpeaker) -> SpeakerEntry:
    takes = []
    for number, take in enumerate(speaker.takes, start=1):
        file = f"{folder}/{number}.flac"
        archive.writestr(file, take.flac)
        takes.append(TakeEntry(file, take.label, take.added, take.speech_seconds, take.snr_db, take.digest))
    picture = None
    if speaker.picture:
        picture = f"{folder}/picture"
        archive.writestr(picture, speaker.picture)
    return SpeakerEntry(speaker.name, picture, speaker.groups, tuple(takes))
