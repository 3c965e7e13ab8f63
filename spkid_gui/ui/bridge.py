"""The engine as a Qt object: it is polled 30 times a second, and widgets subscribe to its events."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from spkid_gui.engine import events
from spkid_gui.engine.engine import Engine
from spkid_gui.engine.settings import Settings

Kind = TypeVar("Kind")

FRAMES_A_SECOND = 30

_STATE = (events.Status, events.Configured, events.DevicesFound, events.LibraryChanged, events.ModelsReady)


class Bridge(Engine, QObject):
    ticked = Signal()
    """After each round of events: the moment to draw."""

    def __init__(self, folder: Path | None, settings: Settings) -> None:
        QObject.__init__(self)
        self._state: dict[type, object] = {}
        self._listeners: dict[type, list[tuple[QObject, Callable[[Any], object]]]] = defaultdict(list)
        Engine.__init__(self, folder, settings, self._deliver)
        self._deliver(self.status)
        self._deliver(events.LibraryChanged(self.library))
        self._timer = QTimer(self, interval=1000 // FRAMES_A_SECOND, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def on(self, kind: type[Kind], owner: QObject, handle: Callable[[Kind], object]) -> None:
        """Call `handle` with each event of `kind` while `owner` lives.

        If that kind describes a state (status, settings, devices, library, models), `handle` is
        called at once with the latest.
        """
        self._listeners[kind].append((owner, handle))
        if isinstance(latest := self._state.get(kind), kind):
            handle(latest)

    def close(self) -> None:
        self._timer.stop()
        super().close()

    def _tick(self) -> None:
        self.poll()
        self.ticked.emit()

    def _deliver(self, event: object) -> None:
        kind = type(event)
        if kind in _STATE:
            self._state[kind] = event
        elif kind is events.LibrarySwitched:
            self._state.pop(events.ModelsReady, None)
        self._listeners[kind] = [listener for listener in self._listeners[kind] if isValid(listener[0])]
        for _, handle in list(self._listeners[kind]):
            handle(event)
