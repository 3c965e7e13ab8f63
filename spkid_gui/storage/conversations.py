"""Saved conversations: a JSON file each in a folder of the library, beside any sound that Live recorded."""

import json
import os
import time
import wave
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.storage.files import replacing

_FORMAT, _VERSION = "spkid-conversation", 1
_MAX_HOURS = 24  # the longest recording that can be read


class ConversationStore:
    """Each conversation has a key, which is its file's name."""

    def __init__(self, library_folder: Path) -> None:
        self.folder = library_folder.absolute() / "conversations"

    @staticmethod
    def new_key() -> str:
        return os.urandom(16).hex()

    def path_of(self, key: str) -> Path:
        return self.folder / f"{key}.json"

    def sound_of(self, key: str) -> Path:
        return self.folder / f"{key}.wav"

    def saved_at(self, key: str) -> float | None:
        """Seconds since 1970, or None if there is no such conversation."""
        with suppress(OSError):
            return self.path_of(key).stat().st_mtime
        return None

    def recent(self) -> list[str]:
        """Every key, the last saved first."""
        keys = [path.stem for path in self.folder.glob("*.json") if not path.name.startswith(".")]
        return sorted(keys, key=lambda key: -(self.saved_at(key) or 0))

    def load(self, key: str) -> dict[str, Any]:
        """Raises a `ValueError`, `KeyError` or `TypeError` if the file is damaged."""
        try:
            fields = json.loads(self.path_of(key).read_bytes())
        except OSError as error:
            raise SpkidError(f"Cannot read {self.path_of(key)}: {error.strerror}.") from error
        if fields["format"] != _FORMAT:
            raise ValueError(fields["format"])
        if fields["version"] > _VERSION:
            raise SpkidError(f"{self.path_of(key)} was saved by a newer version of spkid. Update spkid.")
        return fields

    def save(self, key: str, fields: dict[str, Any]) -> None:
        with suppress(OSError):  # writing says why
            self.folder.mkdir(mode=0o700, exist_ok=True)
        with replacing(self.path_of(key)) as file:
            file.write(json.dumps({"format": _FORMAT, "version": _VERSION, **fields}).encode())

    def delete(self, key: str, with_sound: str | None) -> None:
        """The sound goes first, so that a failure leaves none that is not listed."""
        try:
            if with_sound:
                self.sound_of(with_sound).unlink(missing_ok=True)
            for path in self.folder / f"{key}.json.spkid-part", self.path_of(key):
                path.unlink(missing_ok=True)
        except OSError as error:
            raise SpkidError(f"Cannot delete {error.filename}: {error.strerror}.") from error


class MemoryStore(ConversationStore):
    """For the demo, of which nothing reaches the disk."""

    def __init__(self) -> None:
        super().__init__(Path(":memory:"))
        self._held: dict[str, tuple[float, dict[str, Any]]] = {}

    def sound_of(self, key: str) -> Path:
        raise SpkidError("The demo keeps no sound. Leave the demo to save a conversation from Live.")

    def saved_at(self, key: str) -> float | None:
        return self._held[key][0] if key in self._held else None

    def recent(self) -> list[str]:
        return sorted(self._held, key=lambda key: -self._held[key][0])

    def load(self, key: str) -> dict[str, Any]:
        return self._held[key][1]

    def save(self, key: str, fields: dict[str, Any]) -> None:
        self._held[key] = time.time(), fields

    def delete(self, key: str, with_sound: str | None) -> None:
        self._held.pop(key, None)


class Tape:
    """Sound on its way into a 16-bit WAV file, which is whole after each `write`."""

    def __init__(self, path: Path) -> None:
        self.key, self.seconds = path.stem, 0.0
        self._path = path
        try:
            self._file = open(path, "xb", 0, opener=partial(os.open, mode=0o600))  # noqa: SIM115
        except OSError as error:
            raise self._failure(error) from error
        self._wave = wave.Wave_write(self._file)
        self._wave.setparams((1, 2, RATE, 0, "NONE", ""))

    def write(self, audio: Audio) -> None:
        if self.seconds + len(audio) / RATE > _MAX_HOURS * 3600:
            raise SpkidError(f"The recording has reached the limit of {_MAX_HOURS} hours. It is kept.")
        try:
            self._wave.writeframes(np.rint(audio.clip(-1, 1) * 32767).astype(np.int16).tobytes())
        except OSError as error:
            raise self._failure(error) from error
        self.seconds += len(audio) / RATE

    def close(self) -> None:
        with suppress(OSError), self._file:  # `write` has reported any trouble
            self._wave.close()

    def _failure(self, error: OSError) -> SpkidError:
        return SpkidError(
            f"Cannot record to {self._path.parent}: {error.strerror}. What was recorded so far is kept."
        )
