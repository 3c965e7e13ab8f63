"""Merging two speakers, and what the library keeps so that this can be undone.

The record of a merge holds the name, picture and groups of the speaker who went, and the ids of their takes.
Takes and groups are JSON lists, which also say of each whether the target had it already. A record
holds no sound, and is erased with the last of those takes.
"""

import json

from spkid_gui.errors import SpkidError
from spkid_gui.storage.records import StoredSpeaker
from spkid_gui.storage.transaction import Transaction

_COLUMNS = "id, target, source, name, takes, groups, picture"


def merge(rows: Transaction, source: int, target: int) -> None:
    name, picture = rows.speaker_name(source), rows.picture(source)
    query = """SELECT coalesce(twin.id, own.id), twin.id IS NOT NULL FROM takes AS own
        LEFT JOIN takes AS twin ON twin.speaker = ? AND twin.digest = own.digest WHERE own.speaker = ?"""
    takes = rows.execute(query, (target, source)).fetchall()
    targets_groups = rows.groups_of(target)
    groups = [(group, group in targets_groups) for group in rows.groups_of(source)]
    keep(rows, (None, target, source, name, json.dumps(takes), json.dumps(groups), picture))
    for table in ("takes", "members"):
        rows.execute(f"UPDATE OR IGNORE {table} SET speaker = ? WHERE speaker = ?", (target, source))
    rows.delete_speaker(source)
    rows.mark_takes_changed(target)


def unmerge(rows: Transaction, name: str) -> str:
    """Undo the latest merge of `name`, and return whom they had been merged into."""
    query = f"""SELECT {_COLUMNS} FROM merges
        WHERE name = ? AND target IN (SELECT id FROM speakers) ORDER BY id DESC"""
    if not (row := rows.execute(query, (name,)).fetchone()):
        names = ", ".join(name for merged in undoable(rows).values() for name in merged)
        advice = f"These can be: {names}." if names else "No merge can be."
        raise SpkidError(f'No merge of "{name}" can be undone. {advice}')
    record, target, source, _, takes, groups, picture = row
    rows.create_speaker(name, source)
    for take, shared in json.loads(takes):
        if shared:
            copies = [one._replace(id=None) for one in rows.stored_takes("id = ?", take)]
            rows.add_to_speaker(source, StoredSpeaker(name, copies))
        else:
            rows.execute("UPDATE takes SET speaker = ? WHERE id = ?", (source, take))
    into = rows.speaker_name(target)
    if not rows.takes(target):
        raise SpkidError(f'All the takes that "{into}" has left came from "{name}". Rename them instead.')
    for group, shared in json.loads(groups):
        rows.execute("INSERT INTO members SELECT ?, name FROM groups WHERE name = ?", (source, group))
        if not shared:
            rows.execute("DELETE FROM members WHERE speaker = ? AND group_name = ?", (target, group))
    rows.add_to_speaker(source, StoredSpeaker(name, (), picture))
    rows.execute("DELETE FROM merges WHERE id = ?", (record,))
    for speaker in (source, target):
        rows.mark_takes_changed(speaker)
    return into


def undoable(rows: Transaction) -> dict[str, list[str]]:
    """For each speaker whom others were merged into, the names of those."""
    merged: dict[str, list[str]] = {}
    if rows.execute("SELECT 1 FROM sqlite_master WHERE name = 'merges'").fetchone():  # not in format 1
        query = "SELECT speakers.name, merges.name FROM merges JOIN speakers ON target = speakers.id"
        for into, name in rows.execute(query):
            merged.setdefault(into, []).append(name)
    return merged


def erase_spent(rows: Transaction) -> list[tuple[object, ...]]:
    """Erase and return the records whose takes have all been removed."""
    spent = """FROM merges WHERE NOT EXISTS (
        SELECT 1 FROM json_each(merges.takes) JOIN takes ON takes.id = json_extract(value, '$[0]'))"""
    records = rows.execute(f"SELECT {_COLUMNS} {spent}").fetchall()
    rows.execute(f"DELETE {spent}")
    return records


def keep(rows: Transaction, *records: tuple[object, ...]) -> None:
    rows.executemany(f"INSERT OR IGNORE INTO merges ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", records)
