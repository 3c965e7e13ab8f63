"""An archive's table of contents, `manifest.json`. Nothing in it is trusted until `parse` has checked it."""

import json
import math
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from spkid_gui.errors import SpkidError
from spkid_gui.storage.text import clean_label, stored_name

FILE_NAME = "manifest.json"
FORMAT = "spkid-voices"
VERSION = 1
MAX_BYTES = 16 * 2**20

_LAST_DATE = 2**35  # in the year 3058

Value = TypeVar("Value")


class NewerVersion(Exception):
    """The manifest is in a format that came after this release."""


@dataclass(frozen=True)
class TakeEntry:
    file: str
    label: str
    added: float
    speech_seconds: float
    snr_db: float
    digest: str


@dataclass(frozen=True)
class SpeakerEntry:
    name: str
    picture: str | None
    groups: tuple[str, ...]
    takes: tuple[TakeEntry, ...]


def serialise(speakers: list[SpeakerEntry]) -> bytes:
    manifest = {"format": FORMAT, "version": VERSION, "speakers": [asdict(entry) for entry in speakers]}
    return json.dumps(manifest, ensure_ascii=False).encode()


def parse(text: bytes) -> list[SpeakerEntry]:
    """The speakers, or a `ValueError` that says what is wrong, or `NewerVersion`."""
    try:
        manifest = json.loads(text)
        if _field(manifest, "format", str) != FORMAT:
            raise ValueError("it is another program's file")
        if _field(manifest, "version", int) > VERSION:
            raise NewerVersion
        speakers = [_speaker(entry) for entry in _field(manifest, "speakers", list)]
    except (RecursionError, OverflowError, SpkidError) as error:
        raise ValueError("its list of speakers is not valid") from error
    files = [take.file for speaker in speakers for take in speaker.takes]
    files += [speaker.picture for speaker in speakers if speaker.picture]
    if len({speaker.name for speaker in speakers}) < len(speakers) or len(set(files)) < len(files):
        raise ValueError("it lists a speaker or a file twice")
    return speakers


def _speaker(entry: Any) -> SpeakerEntry:
    takes = tuple(_take(take) for take in _field(entry, "takes", list))
    if not takes:
        raise ValueError("a speaker has no takes")
    return SpeakerEntry(
        name=stored_name(_field(entry, "name", str)),
        picture=None if entry.get("picture") is None else _field(entry, "picture", str),
        groups=tuple(stored_name(_typed(group, "groups", str)) for group in _field(entry, "groups", list)),
        takes=takes,
    )


def _take(entry: Any) -> TakeEntry:
    return TakeEntry(
        file=_field(entry, "file", str),
        label=clean_label(_field(entry, "label", str)),
        added=_number(entry, "added", 0, _LAST_DATE),
        speech_seconds=_number(entry, "speech_seconds", 0, math.inf),
        snr_db=_number(entry, "snr_db", -1000, 1000),
        digest=_field(entry, "digest", str),
    )


def _number(entry: dict[str, Any], key: str, lowest: float, highest: float) -> float:
    value = entry.get(key)
    if not isinstance(value, int | float) or not lowest <= value < highest:
        raise ValueError(f'"{key}" is missing or wrong')
    return float(value)


def _field(entry: Any, key: str, kind: type[Value]) -> Value:
    return _typed(entry.get(key) if isinstance(entry, dict) else None, key, kind)


def _typed(value: Any, key: str, kind: type[Value]) -> Value:
    if not isinstance(value, kind):
        raise ValueError(f'"{key}" is missing or wrong')
    return value
