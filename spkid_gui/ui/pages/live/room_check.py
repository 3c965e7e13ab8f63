"""A few seconds of listening to the room, and what to change before a demo."""

from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from spkid_gui.engine import commands, events
from spkid_gui.recognition.quality import CLIPPED_SHARE, NOISY_SNR_DB, QUIET_LEVEL_DB, Problem, Quality
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.dialogs import Dialog
from spkid_gui.ui.widgets.formats import decibels
from spkid_gui.ui.widgets.job_progress import ProgressBar
from spkid_gui.ui.widgets.layout import add, clear, column, row
from spkid_gui.ui.widgets.panels import SEVERITY_ICONS
from spkid_gui.ui.widgets.recorder import ADVICE, Recorder
from spkid_gui.ui.widgets.text import Glyph, Label

SECONDS = 5
_LOUD_ROOM_DB = -45
_NO_SIGNAL_DB = -110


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


class RoomCheck(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        self.recorder = Recorder(bridge)
        self._progress = ProgressBar()
        self._results = column(spacing=8)
        text = "Stay quiet for a moment, then say a sentence from where people will speak. Nothing is kept."
        parts = Label(text, tone="muted", wrap=True), self.recorder, self._progress, self._results
        super().__init__(parent, "Check the room", *parts, action="Start")
        self.setMinimumWidth(520)
        self.cancel.present("Close")
        self.recorder.progressed.connect(lambda progress: self._progress.set_fraction(progress.fraction))
        self.recorder.recorded.connect(self._report)
        self.recorder.active_changed.connect(self._show_state)
        self.rejected.connect(lambda: self.recorder.stop(keep=False))

    def act(self) -> None:
        if self.recorder.active:
            return
        clear(self._results)
        self.recorder.start(commands.StartRecording(seconds=SECONDS))

    def _show_state(self, checking: bool) -> None:
        self.action.present("Checking…" if checking else "Check again")

    def _report(self, recorded: events.Recorded) -> None:
        if not recorded.complete:
            self.recorder.say("The microphone stopped before the check was over.", "error")
            return
        found = findings(recorded.quality)
        for subject, value, advice in found:
            glyph = Glyph(*SEVERITY_ICONS["warning" if advice else "good"])
            add(self._results, row(glyph, (Label(subject, "strong"), 1), Label(value, figures=True)))
            if advice:
                add(self._results, row(24, Label(advice, tone="muted", wrap=True)))
        if any(finding.advice for finding in found):
            self.recorder.say("There is something to change.", "warning")
        else:
            self.recorder.say("The room and the microphone are fine.", "good")
        QTimer.singleShot(0, self, self.adjustSize)  # once the new rows are laid out
