"""A progress bar that runs one job at a time, and can cancel it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from spkid_gui.engine.engine import Work
from spkid_gui.engine.jobs import Job
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.buttons import Button
from spkid_gui.ui.widgets.layout import column, row
from spkid_gui.ui.widgets.text import ElidedLabel

_STEPS = 1000
_QUIET_MILLISECONDS = 200  # a job that ends sooner never shows, so that the page does not jump


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(textVisible=False, maximum=_STEPS)

    def set_fraction(self, fraction: float) -> None:
        self.setValue(round(_STEPS * min(max(fraction, 0), 1)))


class JobProgress(QWidget):
    """Hidden while idle."""

    running_changed = Signal(bool)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._job: Job | None = None
        self._activity = ElidedLabel(role="caption", tone="muted")
        self._bar = ProgressBar()
        self.cancel_button = Button("Cancel", kind="link", on_click=self.cancel)
        self.setLayout(row((column(self._activity, self._bar, spacing=4), 1), self.cancel_button, spacing=12))
        self._reveal = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._reveal.timeout.connect(self.show)
        self.hide()

    @property
    def running(self) -> bool:
        return self._job is not None

    def run(
        self,
        activity: str,
        work: Work,
        on_done: Callable[[Any], object] | None = None,
        *,
        on_failed: Callable[[str], object] | None = None,
        saves: bool = False,
    ) -> None:
        """As `Engine.run`. An earlier job is cancelled, so a stale answer never arrives; unless it saves."""

        def ended() -> None:
            if self._job is job:
                self._set_job(None)

        if self._job and self._job.saves:
            self._bridge.report_failure("Wait for the work in hand to finish, or cancel it. Then try again.")
            return
        if self._job:
            self._job.cancel()
        job = self._bridge.run(
            work, on_done, on_failed=on_failed, on_progress=self._report, on_end=ended, saves=saves
        )
        self._report(0, activity)
        self._set_job(job)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
            if not self._job.saves:  # else it goes on until it has said what it stored
                self._set_job(None)

    def _report(self, fraction: float, activity: str) -> None:
        self._bar.set_fraction(fraction)
        self._activity.setText(activity[:1].upper() + activity[1:])

    def _set_job(self, job: Job | None) -> None:
        self._job = job
        if job:
            self._reveal.start()
        else:
            self._reveal.stop()
            self.hide()
        self.running_changed.emit(self.running)
