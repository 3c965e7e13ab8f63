"""Finds the recordings in folders as people keep them, and says what it left out."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from spkid_gui.audio.files import AnyPath, AudioFileError, duration_of
from spkid_gui.errors import SpkidError

AUDIO_SUFFIXES = (
    *(".wav", ".wave", ".rf64", ".w64", ".aif", ".aiff", ".aifc", ".au", ".caf", ".sph", ".flac", ".wv"),
    *(".mp3", ".ogg", ".oga", ".opus", ".m4a", ".m4b", ".aac", ".ac3", ".amr", ".gsm", ".wma"),
    *(
        ".mp4",
        ".mov",
        ".3gp",
        ".webm",
        ".mkv",
        ".mka",
        ".avi",
        ".flv",
        ".mpg",
        ".mts",
        ".m2ts",
        ".ts",
        ".mxf",
    ),
)


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str

    def __str__(self) -> str:
        return f"Skipped {self.path}: {self.reason}."


@dataclass(frozen=True)
class Found:
    files: list[Path] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def find_audio(path: AnyPath) -> Found:
    """The recordings in a folder and its sub-folders, in order. Any other path stands for itself."""
    path = Path(path)
    if not path.is_dir():
        return Found([path])
    found = Found()
    _search(path, found, visited=set())
    return found


def find_speaker_folders(folder: AnyPath) -> tuple[dict[str, Found], list[Skipped]]:
    """The recordings of each sub-folder by its name, and what belongs to no speaker."""
    try:
        entries = sorted(Path(folder).iterdir())
    except OSError as error:
        raise SpkidError(
            f"Cannot look in {os.fspath(folder)}: {error.strerror}. "
            "Choose a folder that has a sub-folder for each speaker."
        ) from error
    speakers, skipped = {}, []
    for entry in entries:
        if _is_hidden(entry):
            skipped.append(Skipped(entry, "hidden"))
        elif not entry.is_dir():
            skipped.append(Skipped(entry, "not in a speaker's folder"))
        elif (found := find_audio(entry)).files:
            speakers[entry.name] = found
        else:
            skipped += [*found.skipped, Skipped(entry, "no recordings in it")]
    return speakers, skipped


def _search(folder: Path, found: Found, visited: set[Path]) -> None:
    if folder.resolve() in visited:
        found.skipped.append(Skipped(folder, "a link to a folder that was already searched"))
        return
    visited.add(folder.resolve())
    try:
        entries = [(entry, entry.is_dir()) for entry in sorted(folder.iterdir())]
    except OSError as error:
        found.skipped.append(Skipped(folder, str(error.strerror)))
        return
    for entry, is_folder in entries:
        if _is_hidden(entry):
            found.skipped.append(Skipped(entry, "hidden"))
        elif is_folder:
            _search(entry, found, visited)
        elif entry.suffix.lower() in AUDIO_SUFFIXES or _holds_audio(entry):
            found.files.append(entry)
        else:
            found.skipped.append(Skipped(entry, "not audio"))


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name == "__MACOSX"


def _holds_audio(path: Path) -> bool:
    try:
        duration_of(path)
    except AudioFileError:
        return False
    return True
