"""The card with the passage to read, the Record button and the progress towards a whole voice."""

from PySide6.QtCore import Signal

from spkid_gui.engine import commands, events
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.buttons import Button
from spkid_gui.ui.widgets.job_progress import ProgressBar
from spkid_gui.ui.widgets.layout import STRETCH, add, column, row
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.passage import Passage
from spkid_gui.ui.widgets.recorder import Recorder
from spkid_gui.ui.widgets.text import Label

TAKE_SECONDS = 8.0
ENOUGH_SECONDS = 3 * TAKE_SECONDS
"""Of usable speech, which is about half a minute of reading."""


def take_goal(stored_seconds: float) -> float:
    """The speech to record next. The last take is cut or stretched to finish the job."""
    missing = ENOUGH_SECONDS - stored_seconds
    return max(missing + 1, 3) if 0 < missing < TAKE_SECONDS + 2 else TAKE_SECONDS


class ReadingCard(Card):
    record_pressed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(title="Read aloud", margin=20)
        self._stored_seconds = 0.0
        self.passage = Passage()
        self.recorder = Recorder(bridge, "Speak as you usually do. Any words will do, in any language.")
        self.record = Button(on_click=self.record_pressed.emit, tooltip="Space")
        self.record.setMinimumWidth(130)
        self.progress = ProgressBar()
        self.tally = Label(role="caption", tone="muted", figures=True)
        self.percentage = Label(role="strong", figures=True)
        add(self.tools, Button("Another passage", kind="link", on_click=self.passage.show_next))
        progress = column(row(self.tally, STRETCH, self.percentage), self.progress, spacing=5)
        add(
            self.body,
            (self.passage, 1),
            self.recorder,
            row(self.record, (progress, 1), spacing=18),
        )
        self.recorder.active_changed.connect(self._show_state)
        self.recorder.progressed.connect(self._on_progress)
        self._show_state()

    def set_stored(self, speech_seconds: float) -> None:
        self._stored_seconds = speech_seconds
        if not self.recorder.active:
            self._show_state()

    def start(self, replacing_seconds: float = 0) -> None:
        self._stored_seconds -= replacing_seconds
        self.recorder.start(commands.StartRecording(speech_seconds=take_goal(self._stored_seconds)))

    def _show_state(self) -> None:
        if self.recorder.active:
            self.record.present("Stop", "square", "danger")
        elif self._stored_seconds >= ENOUGH_SECONDS:
            self.record.present("Record more", "mic", "plain")
        else:
            self.record.present("Record next" if self._stored_seconds else "Record", "mic", "primary")
        self._show_progress(self._stored_seconds)

    def _on_progress(self, progress: events.RecordingProgress) -> None:
        self._show_progress(self._stored_seconds + progress.speech_seconds)

    def _show_progress(self, seconds: float) -> None:
        fraction = min(seconds / ENOUGH_SECONDS, 1)
        self.progress.set_fraction(fraction)
        self.percentage.setText(f"{int(100 * fraction)}%")
        goal = f" of {ENOUGH_SECONDS:.0f}" if fraction < 1 else ""
        self.tally.setText(f"{int(seconds)}{goal} s of usable speech")
