"""The cache of speakers' models. The takes are the truth: all of this can be made again from them."""

from collections.abc import Iterable, Mapping

import numpy as np

from spkid_gui.storage.database import Database
from spkid_gui.storage.records import Speaker

KEPT_KEYS = 6
"""Models kept for each speaker. The oldest go, so updates of the engine do not fill the disk."""

_MANY = 64
_SLAB_BYTES = 32 * 2**20


class ModelCache:
    """Models as bytes, under a key that names the recipe and background that they were made with."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def load(self, key: str, names: Iterable[str] | None = None) -> dict[str, memoryview]:
        """The models that are there, of all speakers or the named ones, by name."""
        query = "SELECT name, model FROM speakers JOIN models ON speaker = id WHERE recipe_key = ?"
        with self._database.reading() as connection:
            if names is None:
                return _packed(connection.execute(query, (key,)))
            query += " AND name = ?"
            found = (row for name in names for row in connection.execute(query, (key, name)))
            return {name: memoryview(model) for name, model in found}

    def save(self, key: str, models: Mapping[Speaker, bytes]) -> None:
        """Keep each model, unless its speaker's takes have changed since the `Speaker` was read."""
        with self._database.writing(revise=False) as connection:
            for speaker, model in models.items():
                connection.execute(
                    """INSERT OR REPLACE INTO models (speaker, recipe_key, model)
                    SELECT id, ?, ? FROM speakers WHERE id = ? AND stamp = ?""",
                    (key, model, speaker.id, speaker.stamp),
                )
                connection.execute(
                    """DELETE FROM models WHERE rowid IN
                    (SELECT rowid FROM models WHERE speaker = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
                    (speaker.id, KEPT_KEYS),
                )


def _packed(models: Iterable[tuple[str, bytes]]) -> dict[str, memoryview]:
    """The models side by side in large arrays. Those get huge pages, and page faults are most of the cost."""
    packed: dict[str, memoryview] = {}
    free = memoryview(b"")
    for name, model in models:
        if len(free) < len(model):
            size = _SLAB_BYTES if len(packed) >= _MANY else 0
            free = np.empty(max(size, len(model)), np.uint8).data
        free[: len(model)] = model
        packed[name], free = free[: len(model)], free[len(model) :]
    return packed
