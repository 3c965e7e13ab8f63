"""What goes into the library and what comes out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from spkid_gui.dsp.units import Audio


class Speaker(NamedTuple):
    id: int
    """Stays the same through renaming, and is never given to another speaker."""
    name: str
    stamp: int
    """Changes whenever the speaker's takes do."""
    take_count: int
    seconds: float
    speech_seconds: float
    snr_db: float


class Take(NamedTuple):
    id: int
    label: str
    added: float
    """Seconds since 1970, UTC."""
    seconds: float
    speech_seconds: float
    snr_db: float


@dataclass(frozen=True)
class NewTake:
    audio: Audio
    label: str
    """Where it came from, such as a file's name."""
    speech_seconds: float
    snr_db: float


class StoredTake(NamedTuple):
    """A take with its recording, as the library keeps it."""

    id: int | None
    label: str
    added: float
    seconds: float
    speech_seconds: float
    snr_db: float
    digest: str
    flac: bytes


class StoredSpeaker(NamedTuple):
    """All that is kept of a speaker, on its way into or out of a library."""

    name: str
    takes: Iterable[StoredTake]
    picture: bytes | None = None
    groups: tuple[str, ...] = ()


class Removal(NamedTuple):
    """The only copy of what was removed. `Library.restore` puts it back; dropping it makes it final."""

    speakers: dict[int, StoredSpeaker]
    """By id."""
    merges: list[tuple[object, ...]]
    """Rows of that table."""
