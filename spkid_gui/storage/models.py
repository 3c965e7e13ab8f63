"""The cache of speakers' models. The takes are the truth: all of this can be made again from them."""

import json
from collections.abc import Iterable, Mapping

import numpy as np

from spkid_gui.storage.database import Database
from spkid_gui.storage.records import Speaker

KEPT_KEYS = 6
"""Models kept for each speaker. The oldest go, so updates of the engine do not fill the disk."""


class ModelCache:
    """Models as bytes, under a key that names the recipe and background that they were made with."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def load(self, key: str, names: Iterable[str] | None = None) -> dict[str, memoryview]:
        """The models that are there, of all speakers or the named ones, by name."""
        query, values = "FROM speakers JOIN models ON speaker = id WHERE recipe_key = ?", [key]
        if names is not None:
            query += " AND name IN (SELECT value FROM json_each(?))"
            values.append(json.dumps(list(names)))
        with self._database.reading() as connection:
            # Side by side in one array, which gets huge pages: page faults are most of the cost.
            (size,) = connection.execute(f"SELECT total(length(model)) {query}", values).fetchone()
            models, free = {}, np.empty(int(size), np.uint8).data
            for name, model in connection.execute(f"SELECT name, model {query}", values):
                free[: len(model)] = model
                models[name], free = free[: len(model)], free[len(model) :]
        return models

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
