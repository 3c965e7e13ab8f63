"""The queries that the library's operations are made of."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from spkid_gui.errors import SpkidError
from spkid_gui.storage.records import Speaker, StoredSpeaker, StoredTake, Take
from spkid_gui.storage.text import stored_name

_TAKE_COLUMNS = ", ".join(Take._fields)


class Transaction(Connection):
    def find_speaker(self, name: str) -> int | None:
        row = self.execute("SELECT id FROM speakers WHERE name = ?", (stored_name(name),)).fetchone()
        return row[0] if row else None

    def speaker_id(self, name: str) -> int:
        if (found := self.find_speaker(name)) is None:
            raise SpkidError(f'Nobody is enrolled as "{name}". Check the spelling in the list of speakers.')
        return found

    def speakers(self, condition: str = "1", *values: object) -> list[Speaker]:
        """The speakers that meet an SQL condition, by name. Their SNR is the mean over their speech."""
        query = f"""
            SELECT speakers.id, name, stamp, count(*), sum(seconds), sum(speech_seconds),
                coalesce(sum(snr_db * speech_seconds) / sum(speech_seconds), avg(snr_db))
            FROM speakers JOIN takes ON speaker = speakers.id
            WHERE {condition} GROUP BY speakers.id ORDER BY name COLLATE NOCASE, name
        """
        return list(map(Speaker._make, self.execute(query, values)))

    def owner(self, take: int) -> Speaker:
        for speaker in self.speakers("speakers.id = (SELECT speaker FROM takes WHERE id = ?)", take):
            return speaker
        raise SpkidError("That take has been removed from the library. Choose another.")

    def takes(self, speaker: int) -> list[Take]:
        query = f"SELECT {_TAKE_COLUMNS} FROM takes WHERE speaker = ? ORDER BY id"
        return list(map(Take._make, self.execute(query, (speaker,))))

    def stored_takes(self, condition: str, *values: object) -> Iterator[StoredTake]:
        query = f"""
            SELECT {_TAKE_COLUMNS}, digest, flac FROM takes JOIN recordings ON take = id
            WHERE {condition} ORDER BY id
        """
        return map(StoredTake._make, self.execute(query, values))

    def picture(self, speaker: int) -> bytes | None:
        row = self.execute("SELECT image FROM pictures WHERE speaker = ?", (speaker,)).fetchone()
        return row[0] if row else None

    def speaker_name(self, speaker: int) -> str:
        return self.execute("SELECT name FROM speakers WHERE id = ?", (speaker,)).fetchone()[0]

    def groups_of(self, speaker: int) -> tuple[str, ...]:
        query = "SELECT group_name FROM members WHERE speaker = ?"
        return tuple(group for (group,) in self.execute(query, (speaker,)))

    def stored_speaker(self, speaker: int) -> StoredSpeaker:
        name, takes = self.speaker_name(speaker), tuple(self.stored_takes("speaker = ?", speaker))
        return StoredSpeaker(name, takes, self.picture(speaker), self.groups_of(speaker))

    def create_speaker(self, name: str, former_id: int | None = None) -> int:
        """With `former_id`, it undoes a removal or a merge."""
        if self.find_speaker(name):
            raise SpkidError(f'Somebody else is now enrolled as "{name}". Rename them, then undo again.')
        return self.execute("INSERT INTO speakers VALUES (?, ?, 0)", (former_id, name)).lastrowid or 0

    def delete_speaker(self, speaker: int) -> None:
        for take in self.takes(speaker):
            self.delete_take(take.id)
        for table in ("models", "pictures", "members"):
            self.execute(f"DELETE FROM {table} WHERE speaker = ?", (speaker,))
        self.execute("DELETE FROM speakers WHERE id = ?", (speaker,))

    def delete_take(self, take: int) -> None:
        self.execute("DELETE FROM recordings WHERE take = ?", (take,))
        self.execute("DELETE FROM takes WHERE id = ?", (take,))

    def add_to_speaker(self, speaker: int, stored: StoredSpeaker) -> list[Take]:
        """Give a speaker whatever in `stored` they do not have yet, and return the takes that were new."""
        if stored.picture:
            self.execute(
                "INSERT OR IGNORE INTO pictures (speaker, image) VALUES (?, ?)", (speaker, stored.picture)
            )
        for group in stored.groups:
            self.add_members(group, [speaker])
        added = []
        for take in stored.takes:
            cursor = self.execute(
                f"INSERT INTO takes (speaker, {_TAKE_COLUMNS}, digest) VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT DO NOTHING",
                (speaker, *take[:-1]),
            )
            if cursor.rowcount:
                added.append(new := Take._make((cursor.lastrowid, *take[1:-2])))
                query = "INSERT INTO recordings (take, flac) VALUES (?, zeroblob(?))"
                self.execute(query, (new.id, len(take.flac)))
                with self.blobopen("recordings", "flac", new.id) as blob:  # a parameter is copied twice
                    blob.write(take.flac)
        if added:
            self.mark_takes_changed(speaker)
        return added

    def add_members(self, group: str, members: Iterable[int]) -> None:
        self.execute("INSERT OR IGNORE INTO groups VALUES (?)", (group,))
        self.executemany("INSERT OR IGNORE INTO members VALUES (?, ?)", ((one, group) for one in members))

    def delete_groups(self, *groups: str | None) -> None:
        for group in groups:
            self.execute("DELETE FROM members WHERE group_name = ?", (group,))
            self.execute("DELETE FROM groups WHERE name = ?", (group,))

    def mark_takes_changed(self, speaker: int) -> None:
        """The models go at once: they are out of date, and may hold what a removed take taught them."""
        self.execute("UPDATE speakers SET stamp = (SELECT revision FROM state) WHERE id = ?", (speaker,))
        self.execute("DELETE FROM models WHERE speaker = ?", (speaker,))
