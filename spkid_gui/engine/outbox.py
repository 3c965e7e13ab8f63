"""Where events wait for the interface."""

import threading

from spkid_gui.engine.events import Event, PlotData

PLOT_BACKLOG = 300
"""How many `PlotData` events may wait: half a minute's worth."""


class Outbox:
    """Safe from any thread. If nobody collects, plot data is dropped, and nothing else is."""

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._plots = 0
        self._lock = threading.Lock()

    def put(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, PlotData):
                if self._plots == PLOT_BACKLOG:
                    return
                self._plots += 1
            self._events.append(event)

    def collect(self) -> list[Event]:
        with self._lock:
            events, self._events, self._plots = self._events, [], 0
        return events
