"""Speakers who are held in memory only, so that not even a crash leaves their voices behind."""

import threading
import time
from collections.abc import Collection, Sequence
from itertools import count

import numpy as np

from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.storage.records import NewTake, Take
from spkid_gui.storage.text import numbered_name


class Guests:
    """Stands in for the `Library`, from any thread. Takes have negative ids, which the library's never do."""

    def __init__(self) -> None:
        self._takes: dict[int, tuple[str, NewTake]] = {}
        self._ids = count(-1, -1)
        self._lock = threading.RLock()
        self.naming = threading.RLock()
        """Held while names are compared with the library's, and while a guest moves there."""

    def all(self) -> dict[str, dict[int, NewTake]]:
        """Each guest's takes, by id."""
        guests: dict[str, dict[int, NewTake]] = {}
        with self._lock:
            for take_id, (name, take) in self._takes.items():
                guests.setdefault(name, {})[take_id] = take
        return guests

    def take_ids(self, name: str) -> list[int]:
        return list(self.all().get(name, ()))

    def audio(self, take_id: int) -> Audio:
        return self._takes[take_id][1].audio

    def add_takes(self, name: str, takes: Sequence[NewTake]) -> list[Take]:
        """Returns those that the guest did not have already."""
        added = []
        with self._lock:
            for take in takes:
                if not any(np.array_equal(take.audio, self.audio(held)) for held in self.take_ids(name)):
                    take_id, seconds = next(self._ids), len(take.audio) / RATE
                    self._takes[take_id] = name, take
                    added.append(
                        Take(take_id, take.label, time.time(), seconds, take.speech_seconds, take.snr_db)
                    )
        return added

    def remove_take(self, take_id: int) -> None:
        with self._lock:
            self._takes.pop(take_id, None)

    def forget(self, name: str | None = None) -> None:
        """Forget one guest, or all."""
        with self._lock:
            self._takes = {key: held for key, held in self._takes.items() if name not in (None, held[0])}

    def give_way_to(self, enrolled: Collection[str]) -> dict[str, str]:
        """Rename the guests whose names `enrolled` speakers now have. Returns the new names by the old."""
        renamed = {}
        with self._lock:
            for name, takes in self.all().items():
                if name in enrolled:
                    renamed[name] = numbered_name(name, {*enrolled, *self.all()})
                    self._takes |= {take_id: (renamed[name], take) for take_id, take in takes.items()}
        return renamed
