"""The two dialogs that record while Live goes on: the check of the room, and a guest's enrolment."""

from itertools import count
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from spkid_gui.engine import events
from spkid_gui.errors import SpkidError
from spkid_gui.formats import decibels
from spkid_gui.recognition.quality import CLIPPED_SHARE, NOISY_SNR_DB, QUIET_LEVEL_DB, Problem, Quality
from spkid_gui.storage.text import clean_name
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.dialogs import Dialog, NameField
from spkid_gui.ui.widgets.engine_controls import ProgressBar
from spkid_gui.ui.widgets.layout import Part, add, clear, column
from spkid_gui.ui.widgets.panels import Banner, Card
from spkid_gui.ui.widgets.recorder import ADVICE, Passage, RecorderView
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace import edits

ROOM_CHECK_SECONDS = 5
_LOUD_ROOM_DB = -45
_NO_SIGNAL_DB = -110

_LEAST_GUEST_SPEECH_SECONDS = 3


class Finding(NamedTuple):
    subject: str
    value: str
    advice: str
    """Empty when all is well."""


def findings(quality: Quality) -> list[Finding]:
    if quality.speech_db < _NO_SIGNAL_DB:
        advice = "The microphone gives only silence. Unmute it, allow spkid to use it, or choose another."
        return [Finding("Signal", "none", advice)]
    loud = "The room is loud. Switch off fans, close windows, or turn the microphone away from the noise."
    narrow = (
        "High sounds are missing, as with a Bluetooth headset in call mode. "
        "Use the computer's own microphone or a wired one."
    )
    clipping = quality.clipped_share > CLIPPED_SHARE
    found = [
        Finding("Noise level", decibels(quality.noise_db, "dBFS"), loud * (quality.noise_db > _LOUD_ROOM_DB)),
        Finding("Clipping", "yes" if clipping else "none", ADVICE[Problem.CLIPPING] * clipping),
    ]
    if quality.speech_seconds < 0.3:
        return [*found, Finding("Speech", "none", "No voice was heard. Check again, and say a sentence.")]
    quiet, noisy = quality.speech_db < QUIET_LEVEL_DB, quality.snr_db < NOISY_SNR_DB
    return [
        *found,
        Finding("Speech level", decibels(quality.speech_db, "dBFS"), ADVICE[Problem.TOO_QUIET] * quiet),
        Finding("Speech above noise", decibels(quality.snr_db), ADVICE[Problem.TOO_NOISY] * noisy),
        Finding("Bandwidth", f"{quality.bandwidth_hz / 1000:.1f} kHz", narrow * quality.narrow_band),
    ]


class RecordingDialog(Dialog):
    """Closing it drops the recording."""

    def __init__(
        self, parent: QWidget, title: str, recorder: RecorderView, *above: Part, action: str
    ) -> None:
        self.recorder, progress, self.results = recorder, ProgressBar(), column(spacing=8)
        super().__init__(parent, title, *above, recorder, progress, self.results, action=action)
        recorder.progressed.connect(lambda now: progress.set_fraction(now.fraction))
        recorder.active_changed.connect(lambda: progress.set_fraction(0))
        self.rejected.connect(lambda: recorder.stop(keep=False))


class RoomCheck(RecordingDialog):
    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        text = "Stay quiet for a moment, then say a sentence from where people will speak. Nothing is kept."
        advice = Label(text, tone="muted", wrap=True)
        super().__init__(parent, "Check the room", RecorderView(bridge), advice, action="Start")
        self.setMinimumWidth(520)
        self.cancel.present("Close")
        self.recorder.recorded.connect(self._report)
        self.recorder.active_changed.connect(
            lambda on: self.action.present("Checking…" if on else "Check again")
        )

    def act(self) -> None:
        if not self.recorder.active:
            clear(self.results)
            self.recorder.start(seconds=ROOM_CHECK_SECONDS)

    def _report(self, recorded: events.Recorded) -> None:
        if not recorded.complete:
            self.recorder.say("The microphone stopped before the check was over.", "error")
            return
        found = findings(recorded.quality)
        for subject, value, advice in found:
            text, figure = f"{subject}\n{advice}".strip(), Label(value, figures=True)
            add(self.results, Banner(text, "warning" if advice else "good", figure, margin=0))
        if any(finding.advice for finding in found):
            self.recorder.say("There is something to change.", "warning")
        else:
            self.recorder.say("The room and the microphone are fine.", "good")
        QTimer.singleShot(0, self, self.adjustSize)  # once the new rows are laid out


class GuestDialog(RecordingDialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        self._context = context
        names = set(context.bridge.names)
        self.name = NameField("The guest's name")
        self.name.setText(next(name for number in count(1) if (name := f"Guest {number}") not in names))
        self.name.selectAll()
        recorder = RecorderView(
            context.bridge, "A guest is forgotten when spkid closes, unless you keep them."
        )
        passage = Passage(len(context.bridge.library.guests))
        passage.setMinimumHeight(170)
        above = self.name, Card(passage, title="Read aloud")
        super().__init__(parent, "Enrol a guest in 15 seconds", recorder, *above, action="Record")
        self.setMinimumWidth(640)
        self.name.setFocus()
        recorder.active_changed.connect(self._show_state)
        recorder.recorded.connect(self._on_recorded)
        recorder.progressed.connect(passage.follow)

    def act(self) -> None:
        if self.recorder.active:
            self.recorder.stop()
        elif (name := clean_name(self.name.name)) in self._context.bridge.names:
            raise SpkidError(f'"{name}" is already enrolled. Give the guest another name.')
        else:
            self.recorder.start(speech_seconds=10, seconds=15)

    def _show_state(self, recording: bool) -> None:
        self.name.setReadOnly(recording)
        self.action.present("Finish now" if recording else "Record")

    def _on_recorded(self, recorded: events.Recorded) -> None:
        if recorded.quality.speech_seconds < _LEAST_GUEST_SPEECH_SECONDS:
            self.recorder.say("Too little speech was heard. Come closer and try again.", "warning")
            return
        self._context.apply(edits.add_guest, self.name.name, recorded.audio)
        self.accept()
