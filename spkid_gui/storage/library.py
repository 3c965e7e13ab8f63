"""The enrolled speakers, with their takes, pictures and groups."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from sqlite3 import DatabaseError

import numpy as np

from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.storage import flac
from spkid_gui.storage.conversations import ConversationStore, MemoryStore
from spkid_gui.storage.database import Database, LibraryBusy, LibraryDamaged, MemoryDatabase, default_folder
from spkid_gui.storage.models import ModelCache
from spkid_gui.storage.records import NewTake, Removal, Speaker, StoredSpeaker, StoredTake, Take
from spkid_gui.storage.text import clean_label, clean_name, stored_name
from spkid_gui.storage.transaction import Transaction

MAX_PICTURE_BYTES = 10 * 2**20


class Library:
    """A library folder, made if need be. Threads and processes may use one library at once.

    A change is safely on disk when its method returns. A speaker always has at least one take.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None, *, in_memory: bool = False) -> None:
        self.database = MemoryDatabase() if in_memory else Database(_expanded(folder))
        self.folder = self.database.path.parent
        self.models = ModelCache(self.database)
        self.conversations = MemoryStore() if in_memory else ConversationStore(self.folder)
        self._revision = -1

    def revision(self) -> int:
        """Changes whenever anybody changes the speakers, takes or groups. Cheap, and never waits."""
        with suppress(LibraryBusy), self.database.reading(wait=False) as rows:
            (self._revision,) = rows.execute("SELECT max(revision) FROM state").fetchone()
        return self._revision

    def speakers(self) -> list[Speaker]:
        with self.database.reading() as rows:
            return rows.speakers()

    def speaker(self, name: str) -> Speaker:
        with self.database.reading() as rows:
            return rows.speakers("speakers.id = ?", rows.speaker_id(name))[0]

    def takes(self, name: str) -> list[Take]:
        with self.database.reading() as rows:
            return rows.takes(rows.speaker_id(name))

    def take_ids(self, name: str) -> list[int]:
        """Empty if nobody has that name."""
        with self.database.reading() as rows:
            return [take.id for take in rows.takes(rows.find_speaker(name) or 0)]

    def audio(self, take_id: int) -> Audio:
        """Raises `LibraryDamaged` if this take cannot be read, which says nothing of the others."""
        with self.database.reading() as rows:
            name = rows.owner(take_id).name
            (label,) = rows.execute("SELECT label FROM takes WHERE id = ?", (take_id,)).fetchone()
            try:
                (take,) = rows.stored_takes("id = ?", take_id)
                return flac.decode(take.flac, take.digest)
            except (DatabaseError, ValueError) as error:
                raise LibraryDamaged(
                    f'The take "{label}" of {name} is damaged, and cannot be used. '
                    f"Add its recording again, delete it on the Speakers page, or put back "
                    f"{self.database.path} from a backup."
                ) from error

    def readable(
        self, takes: Iterable[Take], warn: Callable[[str], object] = lambda _: None
    ) -> Iterator[tuple[Take, Audio]]:
        """Each take with its audio, but for the damaged ones, of which `warn` is told."""
        for take in takes:
            try:
                yield take, self.audio(take.id)
            except LibraryDamaged as error:
                warn(str(error))

    def add_takes(self, name: str, takes: Iterable[NewTake]) -> list[Take]:
        """Add takes to a speaker, new or not. Returns those that the speaker did not have already."""
        stored = StoredSpeaker(name, [_encoded(take) for take in takes])
        if not stored.takes:
            return []
        with self.database.writing() as rows:
            name = name if rows.find_speaker(name) else clean_name(name)
            speaker = rows.find_speaker(name) or rows.create_speaker(name)
            return rows.add_to_speaker(speaker, stored)

    def rename(self, name: str, new_name: str) -> None:
        new_name = clean_name(new_name)
        with self.database.writing() as rows:
            speaker = rows.speaker_id(name)
            if rows.find_speaker(new_name) not in (None, speaker):
                raise SpkidError(f'"{new_name}" is already enrolled. Choose another name, or merge the two.')
            rows.execute("UPDATE speakers SET name = ? WHERE id = ?", (new_name, speaker))

    def merge(self, name: str, into: str) -> None:
        """Give one speaker's takes and groups to another, who keeps their own name and picture."""
        with self.database.writing() as rows:
            source, target = rows.speaker_id(name), rows.speaker_id(into)
            if source == target:
                raise SpkidError("A speaker cannot be merged with themselves. Choose another speaker.")
            rows.merge(source, target)

    def unmerge(self, name: str) -> str:
        """Bring back a speaker who was merged into another, and return that other's name."""
        with self.database.writing() as rows:
            return rows.unmerge(stored_name(name))

    def merges(self) -> dict[str, list[str]]:
        """For each speaker whom others were merged into, the names that `unmerge` can bring back."""
        with self.database.reading() as rows:
            return rows.merges()

    def remove_speaker(self, *names: str) -> Removal:
        """Erase speakers from the file: all of them or, if one is not enrolled, none."""
        with self.database.erasing() as rows:
            return _remove_speakers(rows, [rows.speaker_id(name) for name in names])

    def remove_take(self, take_id: int) -> Removal:
        """Erase a take from the file, and with their last take the speaker."""
        with self.database.erasing() as rows:
            speaker = rows.owner(take_id)
            if speaker.take_count == 1:
                return _remove_speakers(rows, [speaker.id])
            stored = StoredSpeaker(speaker.name, tuple(rows.stored_takes("id = ?", take_id)))
            rows.delete_take(take_id)
            rows.mark_takes_changed(speaker.id)
            return Removal({speaker.id: stored}, rows.erase_spent_merges())

    def restore(self, removal: Removal) -> None:
        """Undo a removal."""
        with self.database.writing() as rows:
            for speaker, stored in removal.speakers.items():
                if not rows.speakers("speakers.id = ?", speaker):
                    rows.create_speaker(stored.name, speaker)
                rows.add_to_speaker(speaker, stored)
            rows.keep_merges(*removal.merges)

    def picture(self, name: str) -> bytes | None:
        with self.database.reading() as rows:
            return rows.picture(rows.speaker_id(name))

    def set_picture(self, name: str, image: bytes | None) -> None:
        if image and len(image) > MAX_PICTURE_BYTES:
            raise SpkidError(
                f"A picture can have at most {MAX_PICTURE_BYTES >> 20} MB. Choose a smaller one."
            )
        with self.database.writing() as rows:
            speaker = rows.speaker_id(name)
            rows.execute("DELETE FROM pictures WHERE speaker = ?", (speaker,))
            rows.add_to_speaker(speaker, StoredSpeaker(name, (), image))

    def groups(self) -> dict[str, list[str]]:
        """The members' names of each group. A group stays when its last member goes."""
        query = """
            SELECT groups.name, speakers.name FROM groups
            LEFT JOIN members ON group_name = groups.name LEFT JOIN speakers ON speaker = id
            ORDER BY 1 COLLATE NOCASE, 2 COLLATE NOCASE
        """
        groups: dict[str, list[str]] = {}
        with self.database.reading() as rows:
            for group, member in rows.execute(query):
                groups.setdefault(group, []).extend([member] if member else [])
        return groups

    def save_group(self, group: str, names: Iterable[str], former_name: str | None = None) -> None:
        """Make a group, or replace its members. With `former_name`, it takes that group's place."""
        group = clean_name(group, self.groups())
        with self.database.writing() as rows:
            rows.delete_groups(group, former_name)
            rows.add_members(group, [rows.speaker_id(name) for name in names])

    def remove_group(self, group: str) -> None:
        with self.database.writing() as rows:
            rows.delete_groups(stored_name(group))


def _expanded(folder: str | os.PathLike[str] | None) -> Path:
    return Path(os.path.expanduser(default_folder() if folder is None else folder))  # noqa: PTH111


def _encoded(take: NewTake) -> StoredTake:
    if not 0 < len(take.audio) <= flac.MAX_SAMPLES or not np.isfinite(take.audio).all():
        raise SpkidError(
            f'The take "{take.label}" is empty, over an hour long or not sound. Record it again.'
        )
    return StoredTake(
        id=None,
        label=clean_label(take.label),
        added=time.time(),
        seconds=len(take.audio) / RATE,
        speech_seconds=float(take.speech_seconds),
        snr_db=float(take.snr_db),
        digest=flac.digest(take.audio),
        flac=flac.encode(take.audio),
    )


def _remove_speakers(rows: Transaction, speakers: list[int]) -> Removal:
    stored = {speaker: rows.stored_speaker(speaker) for speaker in speakers}
    for speaker in stored:
        rows.delete_speaker(speaker)
    return Removal(stored, rows.erase_spent_merges())
