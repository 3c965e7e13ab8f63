"""Speakers who are held in memory only, so that not even a crash leaves their voices behind."""

import threading
import time
from collections.abc import Sequence
from itertools import count

import numpy as np

from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.storage.records import NewTake, Take


class Guests:
    """Safe from any thread. Their takes have negative ids, which the library's never have."""

    def __init__(self) -> None:
        self._takes: dict[int, tuple[str, NewTake]] = {}
        self._ids = count(-1, -1)
        self._lock = threading.RLock()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.all())

    def all(self) -> dict[str, dict[int, NewTake]]:
        """Each guest's takes, by id."""
        guests: dict[str, dict[int, NewTake]] = {}
        with self._lock:
            for take_id, (name, take) in self._takes.items():
                guests.setdefault(name, {})[take_id] = take
        return guests

    def takes(self, name: str) -> list[NewTake]:
        if name not in (guests := self.all()):
            raise SpkidError(f'"{name}" is not a guest any more. Enrol them again.')
        return list(guests[name].values())

    def add_takes(self, name: str, takes: Sequence[NewTake]) -> list[Take]:
        """Returns those that the guest did not have already."""
        added = []
        with self._lock:
            for take in takes:
                held = self.all().get(name, {}).values()
                if not any(np.array_equal(take.audio, other.audio) for other in held):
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
