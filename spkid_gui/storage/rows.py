"""The queries that the library's operations are made of. Each runs inside the caller's transaction."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from spkid_gui.errors import SpkidError
from spkid_gui.storage.records import Speaker, StoredSpeaker, StoredTake, Take
from spkid_gui.storage.text import stored_name

_TAKE_COLUMNS = ", ".join(Take._fields)


def find_speaker(connection: Connection, name: str) -> int | None:
    row = connection.execute("SELECT id FROM speakers WHERE name = ?", (stored_name(name),)).fetchone()
    return row[0] if row else None


def speaker_id(connection: Connection, name: str) -> int:
    found = find_speaker(connection, name)
    if found is None:
        raise SpkidError(f'Nobody is enrolled as "{name}". Check the spelling in the list of speakers.')
    return found


def speakers(connection: Connection, condition: str = "1", *values: object) -> list[Speaker]:
    """The speakers that meet an SQL condition, by name. Their SNR is the mean over their speech."""
    query = f"""
        SELECT speakers.id, name, stamp, count(*), sum(seconds), sum(speech_seconds),
            coalesce(sum(snr_db * speech_seconds) / sum(speech_seconds), avg(snr_db))
        FROM speakers JOIN takes ON speaker = speakers.id
        WHERE {condition} GROUP BY speakers.id ORDER BY name COLLATE NOCASE, name
    """
    return list(map(Speaker._make, connection.execute(query, values)))


def takes(connection: Connection, speaker: int) -> list[Take]:
    query = f"SELECT {_TAKE_COLUMNS} FROM takes WHERE speaker = ? ORDER BY id"
    return list(map(Take._make, connection.execute(query, (speaker,))))


def stored_takes(connection: Connection, condition: str, *values: object) -> Iterator[StoredTake]:
    query = f"""
        SELECT {_TAKE_COLUMNS}, digest, flac FROM takes JOIN recordings ON take = id
        WHERE {condition} ORDER BY id
    """
    return map(StoredTake._make, connection.execute(query, values))


def picture(connection: Connection, speaker: int) -> bytes | None:
    row = connection.execute("SELECT image FROM pictures WHERE speaker = ?", (speaker,)).fetchone()
    return row[0] if row else None


def speaker_name(connection: Connection, speaker: int) -> str:
    return connection.execute("SELECT name FROM speakers WHERE id = ?", (speaker,)).fetchone()[0]


def groups_of(connection: Connection, speaker: int) -> tuple[str, ...]:
    query = "SELECT group_name FROM members WHERE speaker = ?"
    return tuple(group for (group,) in connection.execute(query, (speaker,)))


def stored_speaker(connection: Connection, speaker: int) -> StoredSpeaker:
    name, takes = speaker_name(connection, speaker), tuple(stored_takes(connection, "speaker = ?", speaker))
    return StoredSpeaker(name, takes, picture(connection, speaker), groups_of(connection, speaker))


def create_speaker(connection: Connection, name: str, former_id: int | None = None) -> int:
    return connection.execute("INSERT INTO speakers VALUES (?, ?, 0)", (former_id, name)).lastrowid or 0


def recreate_speaker(connection: Connection, name: str, former_id: int) -> int:
    if find_speaker(connection, name):
        raise SpkidError(f'Somebody else is now enrolled as "{name}". Rename them, then undo again.')
    return create_speaker(connection, name, former_id)


def delete_speaker(connection: Connection, speaker: int) -> None:
    for take in takes(connection, speaker):
        delete_take(connection, take.id)
    for table in ("models", "pictures", "members"):
        connection.execute(f"DELETE FROM {table} WHERE speaker = ?", (speaker,))
    connection.execute("DELETE FROM speakers WHERE id = ?", (speaker,))


def delete_take(connection: Connection, take: int) -> None:
    connection.execute("DELETE FROM recordings WHERE take = ?", (take,))
    connection.execute("DELETE FROM takes WHERE id = ?", (take,))


def add_to_speaker(connection: Connection, speaker: int, stored: StoredSpeaker) -> list[Take]:
    """Give a speaker whatever in `stored` they do not have yet, and return the takes that were new."""
    if stored.picture:
        connection.execute(
            "INSERT OR IGNORE INTO pictures (speaker, image) VALUES (?, ?)", (speaker, stored.picture)
        )
    for group in stored.groups:
        add_members(connection, group, [speaker])
    added = []
    for take in stored.takes:
        cursor = connection.execute(
            f"INSERT INTO takes (speaker, {_TAKE_COLUMNS}, digest) VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT DO NOTHING",
            (speaker, *take[:-1]),
        )
        if cursor.rowcount:
            added.append(new := Take._make((cursor.lastrowid, *take[1:-2])))
            query = "INSERT INTO recordings (take, flac) VALUES (?, zeroblob(?))"
            connection.execute(query, (new.id, len(take.flac)))
            with connection.blobopen("recordings", "flac", new.id) as blob:  # a parameter is copied twice
                blob.write(take.flac)
    if added:
        mark_takes_changed(connection, speaker)
    return added


def add_members(connection: Connection, group: str, members: Iterable[int]) -> None:
    connection.execute("INSERT OR IGNORE INTO groups VALUES (?)", (group,))
    connection.executemany("INSERT OR IGNORE INTO members VALUES (?, ?)", ((one, group) for one in members))


def mark_takes_changed(connection: Connection, speaker: int) -> None:
    """The models go at once: they are out of date, and may hold what a removed take taught them."""
    connection.execute("UPDATE speakers SET stamp = (SELECT revision FROM state) WHERE id = ?", (speaker,))
    connection.execute("DELETE FROM models WHERE speaker = ?", (speaker,))
