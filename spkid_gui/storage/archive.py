"""Export and import of speakers as one file: a ZIP of `manifest.json`, the takes as FLAC, and pictures.

An archive may be damaged or hostile. It is read in bounded memory, and nothing is unpacked to disk.
"""

import json
import math
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, part_of, silent, tracked
from spkid_gui.storage import flac
from spkid_gui.storage.files import replacing
from spkid_gui.storage.library import MAX_PICTURE_BYTES, Library
from spkid_gui.storage.records import StoredSpeaker, StoredTake
from spkid_gui.storage.text import clean_label, numbered_name, stored_name

SUFFIX = ".spkid"
MAX_BYTES = 8 * 2**30
MAX_HOURS = 200

OnClash: TypeAlias = Literal["rename", "merge", "replace", "skip"]
Entry: TypeAlias = dict[str, Any]
"""A speaker or a take in the manifest."""

_MANIFEST, _FORMAT, _VERSION = "manifest.json", "spkid-voices", 1
# A field holds text that passes a function, a number in a range, or a list of something.
_TAKE_FIELDS = {
    "label": clean_label,
    "added": (0, 2**35),  # until the year 3058
    "speech_seconds": (0, math.inf),
    "snr_db": (-1000, 1000),
    "digest": str,
}
_TAKE = {"file": str, **_TAKE_FIELDS}
_SPEAKER = {"name": stored_name, "picture": str, "groups": [stored_name], "takes": [_TAKE]}

_MAX_MANIFEST_BYTES = 16 * 2**20
_MAX_TAKE_BYTES = 4 * flac.MAX_SAMPLES
_LIMITS = (
    f"the limit of {MAX_BYTES >> 30} GB, {MAX_HOURS} hours or a {_MAX_MANIFEST_BYTES >> 20} MB list of "
    "takes. Export fewer speakers at a time"
)
_ZIP_ERRORS = BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError, ValueError, OSError


class _Refusal(Exception):
    """Why an archive that is not damaged cannot be imported."""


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
    with replacing(path) as file, ZipFile(file, "w") as archive:
        for number, speaker in enumerate(tracked(speakers, progress, "Exporting"), start=1):
            with library.database.reading() as rows:
                stored = rows.stored_speaker(rows.speaker_id(speaker.name))
            entry = _write_speaker(archive, f"speakers/{number}", stored, left_out)
            entries += [entry] if entry["takes"] else []
        if not entries:
            raise SpkidError(f"Nothing was exported, since no take can be read. {left_out[0]}")
        manifest = {"format": _FORMAT, "version": _VERSION, "speakers": entries}
        contents = json.dumps(manifest, ensure_ascii=False).encode()
        archive.writestr(_MANIFEST, contents, ZIP_DEFLATED)
        hours = sum(speaker.seconds for speaker in speakers) / 3600
        if file.tell() > MAX_BYTES or hours > MAX_HOURS or len(contents) > _MAX_MANIFEST_BYTES:
            raise SpkidError(f"These speakers are over {_LIMITS}.")  # they could not be imported
    return [entry["name"] for entry in entries], left_out


def preview_import(library: Library, path: Path) -> Preview:
    """Who is in an archive. Changes nothing."""
    with _opened(path) as archive:
        names = [entry["name"] for entry in _speakers_in(archive)]
    enrolled = {speaker.name for speaker in library.speakers()}
    return Preview(names, [name for name in names if name in enrolled])


def import_speakers(
    library: Library, path: Path, on_clash: OnClash = "rename", progress: Progress = silent
) -> list[str]:
    """Add all of an archive's speakers or, on any failure, none. Returns their names in the library."""
    with _opened(path) as archive:
        entries = _speakers_in(archive)
        _verify(archive, entries, part_of(progress, 0, 0.7))  # the library is locked only for the copying
        imported = []
        with library.database.erasing() as rows:
            taken = {entry["name"] for entry in entries}
            taken |= {speaker.name for speaker in rows.speakers()}
            for entry in tracked(entries, part_of(progress, 0.7, 1), "Importing"):
                name, speaker = entry["name"], rows.find_speaker(entry["name"])
                if speaker and on_clash == "skip":
                    continue
                if speaker and on_clash == "replace":
                    rows.delete_speaker(speaker)
                    speaker = None
                if speaker and on_clash == "rename":
                    name, speaker = numbered_name(name, taken), None
                    taken.add(name)
                speaker = speaker or rows.create_speaker(name)
                rows.add_to_speaker(speaker, _read_speaker(archive, entry))
                imported.append(name)
            rows.erase_spent_merges()  # of speakers who were replaced
    return imported


def _write_speaker(archive: ZipFile, folder: str, speaker: StoredSpeaker, left_out: list[str]) -> Entry:
    takes = []
    for number, take in enumerate(speaker.takes, start=1):
        try:
            flac.decode(take.flac, take.digest)
        except ValueError:  # an import would refuse the whole file
            left_out.append(f'The take "{take.label}" of {speaker.name} is damaged, and was left out.')
            continue
        archive.writestr(file := f"{folder}/{number}.flac", take.flac)
        takes.append({"file": file} | {field: getattr(take, field) for field in _TAKE_FIELDS})
    picture = None
    if speaker.picture and takes:
        archive.writestr(picture := f"{folder}/picture", speaker.picture)
    return {"name": speaker.name, "picture": picture, "groups": speaker.groups, "takes": takes}


def _read_speaker(archive: ZipFile, speaker: Entry) -> StoredSpeaker:
    """Of a verified archive. Each take is read when it is asked for."""

    def stored(file: str, **fields: Any) -> StoredTake:
        return StoredTake(id=None, flac=_read(archive, file, _MAX_TAKE_BYTES), **fields)

    picture = _read(archive, speaker["picture"], MAX_PICTURE_BYTES) if speaker["picture"] else None
    takes = (stored(**take) for take in speaker["takes"])
    return StoredSpeaker(speaker["name"], takes, picture, speaker["groups"])


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    """Whatever is found to be wrong with the archive while it is open becomes a `SpkidError`."""
    try:
        if not Path(path).is_file():
            raise _Refusal("there is no such file. Check its name and folder")
        if Path(path).stat().st_size > MAX_BYTES:
            raise _Refusal(f"it is over {_LIMITS}")
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise _Refusal(f"it unpacks to more than {_LIMITS}")
            yield archive
    except (_Refusal, *_ZIP_ERRORS) as error:
        cause = f"it is damaged or not a spkid export ({str(error)[:100]}). Export or copy it again"
        if isinstance(error, PermissionError):
            cause = "you may not read it. Check its permissions"
        elif isinstance(error, _Refusal):
            cause = str(error)
        raise SpkidError(f"Cannot import {path}: {cause}. Nothing was changed.") from error


def _speakers_in(archive: ZipFile) -> list[Entry]:
    """Nothing in the manifest is trusted until this has checked it."""
    try:
        manifest = json.loads(_read(archive, _MANIFEST, _MAX_MANIFEST_BYTES))
        if _checked(manifest, {"format": str})["format"] != _FORMAT:
            raise ValueError("it is another program's file")
        if _checked(manifest.get("version"), (-math.inf, math.inf), "version") > _VERSION:
            raise _Refusal("it was made by a newer version of spkid. Update spkid")
        speakers = _checked(manifest.get("speakers"), [_SPEAKER], "speakers")
    except (RecursionError, OverflowError, SpkidError) as error:
        raise ValueError("its list of speakers is not valid") from error
    if not all(speaker["takes"] for speaker in speakers):
        raise ValueError("a speaker has no takes")
    files = [take["file"] for speaker in speakers for take in speaker["takes"]]
    files += [speaker["picture"] for speaker in speakers if speaker["picture"]]
    if len({speaker["name"] for speaker in speakers}) < len(speakers) or len(set(files)) < len(files):
        raise ValueError("it lists a speaker or a file twice")
    return speakers


def _checked(value: Any, shape: Any, key: str = "format") -> Any:
    match value, shape:
        case None, _ if key == "picture":
            return None
        case dict(), dict():
            return {field: _checked(value.get(field), inner, field) for field, inner in shape.items()}
        case list(), list([inner]):
            return [_checked(item, inner, key) for item in value]
        case int() | float(), tuple([lowest, highest]) if lowest <= value < highest:
            return float(value)
        case str(), _ if callable(shape):
            return shape(value)
    raise ValueError(f'"{key}" is missing or wrong')


def _verify(archive: ZipFile, speakers: list[Entry], progress: Progress) -> None:
    """Decode every take, compare it with its digest, and note its length."""
    takes, total = [take for speaker in speakers for take in speaker["takes"]], 0.0
    for take in tracked(takes, progress, "Checking the file"):
        audio = flac.decode(_read(archive, take["file"], _MAX_TAKE_BYTES), take["digest"])
        take["seconds"] = len(audio) / RATE
        take["speech_seconds"] = min(take["speech_seconds"], take["seconds"])
        if (total := total + take["seconds"]) > MAX_HOURS * 3600:
            raise _Refusal(f"it is over {_LIMITS}")


def _read(archive: ZipFile, name: str, max_bytes: int) -> bytes:
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise ValueError("a part of it is missing") from None
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without bound
        raise ValueError("it is compressed in an unusual way")
    if member.file_size > max_bytes:
        raise ValueError(f"a part of it is over the limit of {max_bytes >> 20} MB")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
