"""Reads an archive that may be damaged or hostile, in bounded memory. Nothing is unpacked to disk."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, tracked
from spkid_gui.storage import flac, manifest
from spkid_gui.storage.library import MAX_PICTURE_BYTES
from spkid_gui.storage.manifest import Entry
from spkid_gui.storage.records import StoredSpeaker, StoredTake

MAX_BYTES = 8 * 2**30
MAX_HOURS = 200
LIMITS = (
    f"the limit of {MAX_BYTES >> 30} GB, {MAX_HOURS} hours or a {manifest.MAX_BYTES >> 20} MB list of takes. "
    "Export fewer speakers at a time"
)

_MAX_TAKE_BYTES = 4 * flac.MAX_SAMPLES
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError, ValueError)


class ArchiveReader:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        with self._explained():
            if not self._path.is_file():
                raise self._refusal("there is no such file. Check its name and folder")
            if self._path.stat().st_size > MAX_BYTES:
                raise self._refusal(f"it is over {LIMITS}")
            self._zip = zipfile.ZipFile(self._path)
            try:
                if sum(member.file_size for member in self._zip.infolist()) > MAX_BYTES:
                    raise self._refusal(f"it unpacks to more than {LIMITS}")
                self.speakers = manifest.parse(self._read(manifest.FILE_NAME, manifest.MAX_BYTES))
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._zip.close()

    def verify(self, progress: Progress) -> None:
        """Decode every take, compare it with its digest, and note its length."""
        takes = [take for speaker in self.speakers for take in speaker["takes"]]
        total = 0.0
        for take in tracked(takes, progress, "Checking the file"):
            with self._explained():
                audio = flac.decode(self._read(take["file"], _MAX_TAKE_BYTES), take["digest"])
            take["seconds"] = len(audio) / RATE
            take["speech_seconds"] = min(take["speech_seconds"], take["seconds"])
            if (total := total + take["seconds"]) > MAX_HOURS * 3600:
                raise self._refusal(f"it is over {LIMITS}")

    def stored(self, speaker: Entry) -> StoredSpeaker:
        """A speaker of a verified archive. Each take is read when it is asked for."""
        picture = self._read(speaker["picture"], MAX_PICTURE_BYTES) if speaker["picture"] else None
        return StoredSpeaker(speaker["name"], map(self._take, speaker["takes"]), picture, speaker["groups"])

    def _take(self, take: Entry) -> StoredTake:
        fields = {field: value for field, value in take.items() if field != "file"}
        return StoredTake(id=None, flac=self._read(take["file"], _MAX_TAKE_BYTES), **fields)

    def _read(self, name: str, max_bytes: int) -> bytes:
        with self._explained():
            member = self._zip.getinfo(name)
            # The other methods unpack without bound, whatever size the member claims.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it is compressed in an unusual way")
            if member.file_size > max_bytes:
                raise ValueError(f"a part of it is over the limit of {max_bytes >> 20} MB")
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except manifest.NewerVersion:
            raise self._refusal("it was made by a newer version of spkid. Update spkid") from None
        except PermissionError as error:
            raise self._refusal("you may not read it. Check its permissions") from error
        except flac.DamagedFlac as error:
            raise self._damaged("a recording in it is not what it should be") from error
        except KeyError as error:
            raise self._damaged("a part of it is missing") from error
        except (*_ZIP_ERRORS, OSError) as error:
            raise self._damaged(str(error)[:100]) from error

    def _damaged(self, detail: str) -> SpkidError:
        return self._refusal(f"it is damaged or not a spkid export ({detail}). Export or copy it again")

    def _refusal(self, cause: str) -> SpkidError:
        return SpkidError(f"Cannot import {self._path}: {cause}. Nothing was changed.")
