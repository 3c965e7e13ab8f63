"""Merging two speakers, and what the library keeps so that this can be undone.

The record of a merge holds the name, picture and groups of the speaker who went, and the ids of their takes.
It holds no sound, and is erased with the last of those takes.
"""

import json
from sqlite3 import Connection

from spkid_gui.errors import SpkidError
from spkid_gui.storage import rows
from spkid_gui.storage.records import MergeRecord, StoredSpeaker

_COLUMNS = ", ".join(MergeRecord._fields)


def merge(connection: Connection, source: int, target: int) -> None:
    name, picture = rows.speaker_name(connection, source), rows.picture(connection, source)
    query = """SELECT coalesce(twin.id, own.id), twin.id IS NOT NULL FROM takes AS own
        LEFT JOIN takes AS twin ON twin.speaker = ? AND twin.digest = own.digest WHERE own.speaker = ?"""
    takes = connection.execute(query, (target, source)).fetchall()
    targets_groups = rows.groups_of(connection, target)
    groups = [(group, group in targets_groups) for group in rows.groups_of(connection, source)]
    keep(connection, MergeRecord(None, target, source, name, json.dumps(takes), json.dumps(groups), picture))
    for table in ("takes", "members"):
        connection.execute(f"UPDATE OR IGNORE {table} SET speaker = ? WHERE speaker = ?", (target, source))
    rows.delete_speaker(connection, source)
    rows.mark_takes_changed(connection, target)


def unmerge(connection: Connection, name: str) -> str:
    """Undo the latest merge of `name`, and return whom they had been merged into."""
    query = f"""SELECT {_COLUMNS} FROM merges
        WHERE name = ? AND target IN (SELECT id FROM speakers) ORDER BY id DESC"""
    if not (row := connection.execute(query, (name,)).fetchone()):
        names = ", ".join(name for merged in undoable(connection).values() for name in merged)
        advice = f"These can be: {names}." if names else "No merge can be."
        raise SpkidError(f'No merge of "{name}" can be undone. {advice}')
    record = MergeRecord._make(row)
    source, target = rows.recreate_speaker(connection, name, record.source), record.target
    for take, shared in json.loads(record.takes):
        if shared:
            copies = [one._replace(id=None) for one in rows.stored_takes(connection, "id = ?", take)]
            rows.add_to_speaker(connection, source, StoredSpeaker(name, copies))
        else:
            connection.execute("UPDATE takes SET speaker = ? WHERE id = ?", (source, take))
    into = rows.speaker_name(connection, target)
    if not rows.takes(connection, target):
        raise SpkidError(f'All the takes that "{into}" has left came from "{name}". Rename them instead.')
    for group, shared in json.loads(record.groups):
        connection.execute("INSERT INTO members SELECT ?, name FROM groups WHERE name = ?", (source, group))
        if not shared:
            connection.execute("DELETE FROM members WHERE speaker = ? AND group_name = ?", (target, group))
    rows.add_to_speaker(connection, source, StoredSpeaker(name, (), record.picture))
    connection.execute("DELETE FROM merges WHERE id = ?", (record.id,))
    for speaker in (source, target):
        rows.mark_takes_changed(connection, speaker)
    return into


def undoable(connection: Connection) -> dict[str, list[str]]:
    """For each speaker whom others were merged into, the names of those."""
    merged: dict[str, list[str]] = {}
    if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'merges'").fetchone():  # not in format 1
        query = "SELECT speakers.name, merges.name FROM merges JOIN speakers ON target = speakers.id"
        for into, name in connection.execute(query):
            merged.setdefault(into, []).append(name)
    return merged


def erase_spent(connection: Connection) -> tuple[MergeRecord, ...]:
    """Erase and return the records whose takes have all been removed."""
    spent = """NOT EXISTS (
        SELECT 1 FROM json_each(merges.takes) JOIN takes ON takes.id = json_extract(value, '$[0]'))"""
    records = tuple(
        map(MergeRecord._make, connection.execute(f"SELECT {_COLUMNS} FROM merges WHERE {spent}"))
    )
    connection.execute(f"DELETE FROM merges WHERE {spent}")
    return records


def keep(connection: Connection, *records: MergeRecord) -> None:
    connection.executemany(f"INSERT OR IGNORE INTO merges ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", records)
