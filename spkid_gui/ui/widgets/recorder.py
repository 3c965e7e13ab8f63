"""Recording from the microphone: a passage to read, what was heard, and why progress stalls."""

import re
from collections import deque
from functools import cache
from html import escape
from math import inf

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.paths import resource_path
from spkid_gui.recognition.quality import Problem
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.theme import font, theme
from spkid_gui.ui.widgets.layout import column
from spkid_gui.ui.widgets.panels import Banner
from spkid_gui.ui.widgets.text import Label

ADVICE = {
    Problem.NO_VOICE: "No voice is heard. Read aloud, or choose another microphone.",
    Problem.TOO_QUIET: "Too quiet. Move closer to the microphone, or turn its level up.",
    Problem.CLIPPING: "Clipping. Move back from the microphone, or turn its level down.",
    Problem.TOO_NOISY: "Too noisy. Move closer to the microphone, or away from the noise.",
}

_SECONDS_TO_BEGIN = 2.0  # nobody is told that they are silent before they have drawn breath
_BAR_PITCH = 5
_TRACE_FLOOR_DB = -60


class RecorderView(QWidget):
    """Makes one recording at a time, and hears nothing of those that other widgets make."""

    progressed = Signal(object)
    recorded = Signal(object)
    active_changed = Signal(bool)

    def __init__(self, bridge: Bridge, idle_text: str = "") -> None:
        super().__init__()
        self._bridge = bridge
        self._idle_text = idle_text
        self._coaching = True
        self.active = False
        self._trace = _Trace()
        self.hint = Banner(idle_text, margin=0)
        self.say = self.hint.say
        self.hint.setMinimumHeight(34)
        self.setLayout(column(self._trace, self.hint, spacing=4))
        bridge.on(events.Level, self, self._on_level)
        bridge.on(events.RecordingProgress, self, self._on_progress)
        bridge.on(events.Recorded, self, self._on_recorded)
        bridge.on(events.Failed, self, self._on_failed)

    def start(self, speech_seconds: float = inf, seconds: float = inf) -> None:
        self._coaching = speech_seconds < inf
        self._trace.clear()
        self._set_active(True)
        self.say("Opening the microphone…")
        self._bridge.send(Core.start_recording, speech_seconds, seconds)

    def stop(self, *, keep: bool = True) -> None:
        if self.active:
            self._bridge.send(Core.stop_recording, keep)
            if not keep:
                self._set_active(False)

    def _set_active(self, active: bool) -> None:
        self.active = active
        self.say(self._idle_text)
        self.active_changed.emit(active)

    def _on_level(self, level: events.Level) -> None:
        if self.active:
            self._trace.add(level)

    def _on_progress(self, progress: events.RecordingProgress) -> None:
        if not self.active:
            return
        problem = progress.recent.problem
        if not self._coaching:
            self.say("Listening to the room.")
        elif problem is None:
            self.say("That sounds good. Keep reading.", "good")
        elif problem is Problem.NO_VOICE and progress.seconds < _SECONDS_TO_BEGIN:
            self.say("Recording. Start reading.")
        else:
            self.say(ADVICE[problem], "warning")
        self.progressed.emit(progress)

    def _on_recorded(self, recorded: events.Recorded) -> None:
        if self.active:
            self._set_active(False)
            self.recorded.emit(recorded)

    def _on_failed(self, failure: events.Failed) -> None:
        if self.active and not self._bridge.status.recording:  # once it has begun, `Recorded` ends it
            self._set_active(False)
            self.say(failure.message, "error")


class _Trace(QWidget):
    """The recent levels as bars that move in from the right."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(48)
        self._levels: deque[events.Level] = deque(maxlen=400)

    def clear(self) -> None:
        self._levels.clear()
        self.update()

    def add(self, level: events.Level) -> None:
        self._levels.appendleft(level)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        idle, heard, clipped = theme().colour("hover"), theme().colour("weight"), theme().colour("danger")
        with QPainter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            for age in range(self.width() // _BAR_PITCH):
                height, colour = 2.0, idle
                if age < len(self._levels):
                    level = self._levels[age]
                    loudness = min(max(1 - level.peak_db / _TRACE_FLOOR_DB, 0), 1)
                    height, colour = max(2, self.height() * loudness**2), clipped if level.clipped else heard
                left = self.width() - (age + 1) * _BAR_PITCH
                painter.fillRect(QRectF(left, (self.height() - height) / 2, 3, height), colour)


_SIZES = range(28, 13, -2)
_WORDS_A_SECOND = 3.3  # of speech, without the pauses
_LEAST_SPEECH_SECONDS = 0.05
_SENTENCE_ENDS = (
    (0.3, 1.0),
    (0.8, 0.25),
    (1.4, 0),
)  # the share of a sentence spoken, and the pause that ends it


@cache
def _passages() -> list[str]:
    return resource_path("prompts.txt").read_text(encoding="utf-8").strip().split("\n\n")


class Passage(Label):
    """Sentences fade as they are read, and another passage follows the last. The words are not recognised:
    a sentence is over at the first pause after about as much speech as it takes."""

    def __init__(self, number: int = 0) -> None:
        super().__init__(role="lead", wrap=True)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(90)
        self.number, self.sentences_read = number, 0
        self._spoken = self._spoken_before = self._spoke_at = 0.0
        theme().follow(self, self._write)

    def show_next(self) -> None:
        self.number, self.sentences_read, self._spoken_before = self.number + 1, 0, self._spoken
        self._write()

    def follow(self, progress: events.RecordingProgress) -> None:
        if progress.speech_seconds < self._spoken:  # another recording
            self._spoken = self._spoken_before = self._spoke_at = 0.0
        if progress.speech_seconds > self._spoken + _LEAST_SPEECH_SECONDS:
            self._spoken, self._spoke_at = progress.speech_seconds, progress.seconds
        expected = len(self._sentences[self.sentences_read].split()) / _WORDS_A_SECOND
        share, pause = (self._spoken - self._spoken_before) / expected, progress.seconds - self._spoke_at
        if any(share >= least and pause >= seconds for least, seconds in _SENTENCE_ENDS):
            self.sentences_read, self._spoken_before = self.sentences_read + 1, self._spoken
            if self.sentences_read == len(self._sentences):
                self.show_next()
            self._write()

    @property
    def _sentences(self) -> list[str]:
        return re.split(r"(?<=[.?]) ", _passages()[self.number % len(_passages())])

    def _write(self) -> None:
        sentences, done = [*map(escape, self._sentences)], self.sentences_read
        read, unread = " ".join(sentences[:done]), " ".join(sentences[done:])
        self.setText(f"<span style='color: {theme().colour('faint').name()}'>{read}</span> {unread}")
        self._fit()

    def sizeHint(self) -> QSize:
        return QSize(0, 170)

    def heightForWidth(self, width: int) -> int:
        return -1  # the type follows the room, and not the room the type

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        text = " ".join(self._sentences)
        for size in _SIZES:
            fitted = font("lead", pixels=size)
            needed = QFontMetrics(fitted).boundingRect(self.rect(), Qt.TextFlag.TextWordWrap, text)
            if needed.height() <= self.height():
                break
        self.setFont(fitted)
