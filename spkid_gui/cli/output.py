"""Warnings and progress, which go to standard error so that results can be piped."""

import sys
import time
from typing import Any, Self

QUIET_SECONDS = 0.5


def warn(message: str) -> None:
    print(f"spkid: {message}", file=sys.stderr)


class ProgressBar:
    """A `Progress` callback that draws a bar on a terminal, once the work has proved to be long."""

    def __init__(self) -> None:
        on_terminal = sys.stderr and sys.stderr.isatty()  # a windowed build has no standard error
        self._due = time.monotonic() + QUIET_SECONDS if on_terminal else float("inf")
        self._bar: Any = None

    def __call__(self, fraction: float, activity: str) -> None:
        if time.monotonic() < self._due:
            return
        if self._bar is None:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # its thread would keep `in_parallel` from forking
            layout = "{percentage:3.0f}% |{bar:30}| {remaining} {desc}"
            self._bar = tqdm(desc=activity, total=1, initial=fraction, leave=False, bar_format=layout)
        self._bar.set_description_str(activity, refresh=False)
        self._bar.update(fraction - self._bar.n)

    def clear(self) -> None:
        """Make way for a printed line. The bar comes back with the next report."""
        if self._bar is not None:
            self._bar.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()
