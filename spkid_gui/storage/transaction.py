"""The queries that the library's operations are made of."""

import json
from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from spkid_gui.errors import SpkidError
from spkid_gui.storage import flac
from spkid_gui.storage.records import Speaker, StoredSpeaker, StoredTake, Take
from spkid_gui.storage.text import clean_name, stored_name

_TAKE_COLUMNS = ", ".join(Take._fields)
_MERGE_COLUMNS = "id, target, source, name, takes, groups, picture"


class Transaction(Connection):
    def find_speaker(self, name: str) -> int | None:
        row = self.execute("SELECT id FROM speakers WHERE name = ?", (stored_name(name),)).fetchone()
        return row[0] if row else None

    def speaker_id(self, name: str) -> int:
        if (found := self.find_speaker(name) or self.find_speaker(clean_name(name))) is None:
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
        """Give a speaker whatever in `stored` they do not have yet, and return the new or mended takes."""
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
                added.append(Take._make((cursor.lastrowid, *take[1:-2])))
            elif damaged := self._damaged_twin(speaker, take):
                added.append(damaged)
            else:
                continue
            self.execute("DELETE FROM recordings WHERE take = ?", (added[-1].id,))
            self.execute(
                "INSERT INTO recordings (take, flac) VALUES (?, zeroblob(?))", (added[-1].id, len(take.flac))
            )
            with self.blobopen("recordings", "flac", added[-1].id) as blob:  # a parameter is copied twice
                blob.write(take.flac)
        if added:
            self.mark_takes_changed(speaker)
        return added

    def _damaged_twin(self, speaker: int, take: StoredTake) -> Take | None:
        """The speaker's take of the same sound, if it can no longer be read."""
        for twin in self.stored_takes("speaker = ? AND digest = ?", speaker, take.digest):
            try:
                if twin.flac != take.flac:
                    flac.decode(twin.flac, twin.digest)
            except ValueError:
                return Take._make(twin[:-2])
        return None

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

    def merge(self, source: int, target: int) -> None:
        """Its record holds the name, picture and groups of the speaker who goes, and their takes' ids.

        Takes and groups are JSON lists, which also say of each whether the target had it already. A record
        holds no sound, and is erased with the last of those takes.
        """
        name, picture = self.speaker_name(source), self.picture(source)
        query = """SELECT coalesce(twin.id, own.id), twin.id IS NOT NULL FROM takes AS own
            LEFT JOIN takes AS twin ON twin.speaker = ? AND twin.digest = own.digest WHERE own.speaker = ?"""
        takes = self.execute(query, (target, source)).fetchall()
        targets_groups = self.groups_of(target)
        groups = [(group, group in targets_groups) for group in self.groups_of(source)]
        self.keep_merges((None, target, source, name, json.dumps(takes), json.dumps(groups), picture))
        for table in ("takes", "members"):
            self.execute(f"UPDATE OR IGNORE {table} SET speaker = ? WHERE speaker = ?", (target, source))
        self.delete_speaker(source)
        self.mark_takes_changed(target)

    def unmerge(self, name: str) -> str:
        """Undo the latest merge of `name`, and return whom they had been merged into."""
        query = f"""SELECT {_MERGE_COLUMNS} FROM merges
            WHERE name = ? AND target IN (SELECT id FROM speakers) ORDER BY id DESC"""
        if not (row := self.execute(query, (name,)).fetchone()):
            names = ", ".join(name for merged in self.merges().values() for name in merged)
            advice = f"These can be: {names}." if names else "No merge can be."
            raise SpkidError(f'No merge of "{name}" can be undone. {advice}')
        record, target, source, _, takes, groups, picture = row
        self.create_speaker(name, source)
        for take, shared in json.loads(takes):
            if shared:
                copies = [one._replace(id=None) for one in self.stored_takes("id = ?", take)]
                self.add_to_speaker(source, StoredSpeaker(name, copies))
            else:
                self.execute("UPDATE takes SET speaker = ? WHERE id = ?", (source, take))
        into = self.speaker_name(target)
        if not self.takes(target):
            raise SpkidError(f'All the takes that "{into}" has left came from "{name}". Rename them instead.')
        for group, shared in json.loads(groups):
            self.execute("INSERT INTO members SELECT ?, name FROM groups WHERE name = ?", (source, group))
            if not shared:
                self.execute("DELETE FROM members WHERE speaker = ? AND group_name = ?", (target, group))
        self.add_to_speaker(source, StoredSpeaker(name, (), picture))
        self.execute("DELETE FROM merges WHERE id = ?", (record,))
        for speaker in (source, target):
            self.mark_takes_changed(speaker)
        return into

    def merges(self) -> dict[str, list[str]]:
        """For each speaker whom others were merged into, the names of those."""
        merged: dict[str, list[str]] = {}
        if self.execute("SELECT 1 FROM sqlite_master WHERE name = 'merges'").fetchone():  # not in format 1
            query = "SELECT speakers.name, merges.name FROM merges JOIN speakers ON target = speakers.id"
            for into, name in self.execute(query):
                merged.setdefault(into, []).append(name)
        return merged

    def erase_spent_merges(self) -> list[tuple[object, ...]]:
        """Erase and return the records whose takes have all been removed."""
        spent = """FROM merges WHERE NOT EXISTS (
            SELECT 1 FROM json_each(merges.takes) JOIN takes ON takes.id = json_extract(value, '$[0]'))"""
        records = self.execute(f"SELECT {_MERGE_COLUMNS} {spent}").fetchall()
        self.execute(f"DELETE {spent}")
        return records

    def keep_merges(self, *records: tuple[object, ...]) -> None:
        self.executemany(
            f"INSERT OR IGNORE INTO merges ({_MERGE_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", records
        )
