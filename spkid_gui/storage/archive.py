"""Export and import of speakers as one file: a ZIP of `manifest.json`, the takes as FLAC, and pictures."""

import zipfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, part_of, silent, tracked
from spkid_gui.storage import flac, manifest, merges, rows
from spkid_gui.storage.archive_reader import LIMITS, MAX_BYTES, MAX_HOURS, ArchiveReader
from spkid_gui.storage.files import replacing
from spkid_gui.storage.library import Library
from spkid_gui.storage.manifest import Entry
from spkid_gui.storage.records import StoredSpeaker
from spkid_gui.storage.text import numbered_name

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
    entries: list[Entry] = []
    left_out: list[str] = []
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for number, speaker in enumerate(tracked(speakers, progress, "Exporting"), start=1):
            with library.database.reading() as connection:
                stored = rows.stored_speaker(connection, rows.speaker_id(connection, speaker.name))
            entry = _write_speaker(archive, f"speakers/{number}", stored, left_out)
            entries += [entry] if entry["takes"] else []
        contents = manifest.serialise(entries)
        archive.writestr(manifest.FILE_NAME, contents, zipfile.ZIP_DEFLATED)
        hours = sum(speaker.seconds for speaker in speakers) / 3600
        if file.tell() > MAX_BYTES or hours > MAX_HOURS or len(contents) > manifest.MAX_BYTES:
            raise SpkidError(f"These speakers are over {LIMITS}.")  # they could not be imported
    return [entry["name"] for entry in entries], left_out


def preview_import(library: Library, path: Path) -> Preview:
    """Who is in an archive. Changes nothing."""
    with closing(ArchiveReader(path)) as reader:
        names = [entry["name"] for entry in reader.speakers]
    enrolled = {speaker.name for speaker in library.speakers()}
    return Preview(names, [name for name in names if name in enrolled])


def import_speakers(
    library: Library, path: Path, on_clash: OnClash = "rename", progress: Progress = silent
) -> list[str]:
    """Add all of an archive's speakers or, on any failure, none. Returns their names in the library."""
    with closing(ArchiveReader(path)) as reader:
        reader.verify(part_of(progress, 0, 0.7))  # first, so that the library is locked only for the copying
        imported = []
        with library.database.erasing() as connection:
            taken = {entry["name"] for entry in reader.speakers}
            taken |= {speaker.name for speaker in rows.speakers(connection)}
            for entry in tracked(reader.speakers, part_of(progress, 0.7, 1), "Importing"):
                name, speaker = entry["name"], rows.find_speaker(connection, entry["name"])
                if speaker and on_clash == "skip":
                    continue
                if speaker and on_clash == "replace":
                    rows.delete_speaker(connection, speaker)
                    speaker = None
                if speaker and on_clash == "rename":
                    name, speaker = numbered_name(name, taken), None
                    taken.add(name)
                speaker = speaker or rows.create_speaker(connection, name)
                rows.add_to_speaker(connection, speaker, reader.stored(entry))
                imported.append(name)
            merges.erase_spent(connection)  # of speakers who were replaced
    return imported


def _write_speaker(
    archive: zipfile.ZipFile, folder: str, speaker: StoredSpeaker, left_out: list[str]
) -> Entry:
    takes = []
    for number, take in enumerate(speaker.takes, start=1):
        try:
            flac.decode(take.flac, take.digest)
        except flac.DamagedFlac:  # an import would refuse the whole file
            left_out.append(f'The take "{take.label}" of {speaker.name} is damaged, and was left out.')
            continue
        archive.writestr(file := f"{folder}/{number}.flac", take.flac)
        takes.append(manifest.take_entry(file, take))
    picture = None
    if speaker.picture and takes:
        archive.writestr(picture := f"{folder}/picture", speaker.picture)
    return {"name": speaker.name, "picture": picture, "groups": speaker.groups, "takes": takes}
