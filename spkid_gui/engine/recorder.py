"""Recording a take: counting usable speech, and saying why it stalls."""

from dataclasses import replace

from spkid_gui.dsp.units import Audio
from spkid_gui.engine import events
from spkid_gui.engine.events import Emit
from spkid_gui.engine.ring_buffer import RingBuffer
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recognition.quality import assess

LONGEST_SECONDS = 600
"""A recording that was forgotten ends here."""

RECENT_SECONDS = 2.5


class Recorder:
    """Speech counts as usable while the last few seconds show no problem."""

    def __init__(self, speech_seconds: float, seconds: float, emit: Emit) -> None:
        recipe = load_recipe()  # the one by which takes are measured when they are stored
        self._speech_goal, self._time_goal = speech_seconds, seconds
        self._emit = emit
        self._stream = recipe.stream()
        self._audio = RingBuffer(LONGEST_SECONDS + RECENT_SECONDS)
        self._frames = _levels_only(recipe.no_frames)
        self._usable_seconds = 0.0

    @property
    def finished(self) -> bool:
        return self._fraction >= 1 or self._audio.seconds >= LONGEST_SECONDS

    def push(self, block: Audio) -> None:
        self._audio.add(block)
        frames = self._stream.push(block)
        if not len(frames):
            return
        self._frames = Frames.join([self._frames, _levels_only(frames)])
        recent_frames = self._frames[-round(RECENT_SECONDS / frames.hop_seconds) :]
        recent = assess(recent_frames, self._audio.last(RECENT_SECONDS))
        if recent.problem is None:
            self._usable_seconds += frames.speech_seconds
        self._emit(
            events.RecordingProgress(self._fraction, self._audio.seconds, self._usable_seconds, recent)
        )

    def result(self) -> events.Recorded:
        audio = self._audio.last(self._audio.seconds)
        frames = Frames.join([self._frames, _levels_only(self._stream.flush())])
        return events.Recorded(audio, assess(frames, audio), complete=self._fraction >= 1)

    @property
    def _fraction(self) -> float:
        return min(1.0, max(self._usable_seconds / self._speech_goal, self._audio.seconds / self._time_goal))


def _levels_only(frames: Frames) -> Frames:
    """Without the features, which are nearly all of their size."""
    return replace(frames, encodings={})
