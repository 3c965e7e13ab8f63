"""The thread that runs the engine. A plain one, because QThread's stack on macOS is too small for BLAS."""

import threading
from collections import deque
from pathlib import Path

from spkid_gui.engine.commands import Command
from spkid_gui.engine.engine import Engine
from spkid_gui.engine.events import Event
from spkid_gui.engine.jobs import CLOSE_SECONDS
from spkid_gui.engine.settings import Settings

BUSY_STEP_SECONDS = 0.05
IDLE_STEP_SECONDS = 0.25


class CoreThread:
    """Commands that are sent before `start` are handled before the library is first opened."""

    def __init__(self, library: Path | None, settings: Settings | None = None) -> None:
        self._commands: deque[Command | None] = deque()  # None closes
        self._due = threading.Event()
        self._engine = Engine(library, settings or Settings(), wake=self._due.set)
        self._thread = threading.Thread(target=self._run, name="spkid-core", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def send(self, command: Command) -> None:
        self._commands.append(command)
        self._due.set()

    def poll(self) -> list[Event]:
        """The events since the last call. Never waits."""
        return self._engine.collect()

    def close(self) -> None:
        """Handle what was sent, then stop every job and close the devices."""
        self._commands.append(None)
        self._due.set()
        if self._thread.is_alive():
            self._thread.join(2 * CLOSE_SECONDS)

    def _run(self) -> None:
        self._engine.start()
        while self._handle_commands():
            self._engine.step()
            self._due.wait(IDLE_STEP_SECONDS if self._engine.idle else BUSY_STEP_SECONDS)
            self._due.clear()
        self._engine.close()

    def _handle_commands(self) -> bool:
        """False once closed."""
        while self._commands:
            if (command := self._commands.popleft()) is None:
                return False
            self._engine.handle(command)
        return True
