"""Judging a recording as a whole, in memory and scoring time that do not grow with its length."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from spkid_gui.audio.conversion import NO_AUDIO
from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.progress import Progress
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.decision import DEFAULT_CAUTION, Decision, Verdict
from spkid_gui.recognition.diarisation.segmentation import chunks
from spkid_gui.recognition.quality import (
    CLIPPED_SHARE,
    NARROW_BAND_HZ,
    Problem,
    assess,
    bandwidth_hz,
    clipped_share,
)
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.second_voice import voices_heard, with_voices

HELD_SECONDS = 60.0
"""A recording up to this long is judged on every frame; a longer one on an even sample of its speech."""

_BLOCK = 4 * RATE
_GLIMPSE = RATE // 3
_STRETCH_SECONDS = 2.0


class Summary:
    """All of a recording's frames until there are too many; then an even sample of stretches of speech."""

    def __init__(self) -> None:
        self.speech_seconds = 0.0
        """Of the whole recording."""
        self.loudest = NO_AUDIO
        """Its loudest block, which shows clipping and bandwidth best."""
        self._runs: list[Frames] = []
        self._stride = 0  # every stride-th stretch is kept; at 0, the pauses too
        self._stretches = 0

    @property
    def frames(self) -> Frames:
        return Frames.join(self._runs)

    def hear(self, recipe: Recipe, blocks: Iterable[Audio]) -> Iterator[Frames]:
        """Passes on the frames, and takes note of them."""
        self._runs.append(recipe.no_frames)
        for frames in recipe.frames_of(map(self._compared, blocks)):
            self.speech_seconds += frames.speech_seconds
            self._keep(frames)
            while sum(run.seconds for run in self._runs) > HELD_SECONDS:
                self._thin()
            yield frames

    def _compared(self, block: Audio) -> Audio:
        self.loudest = max(self.loudest, block, key=lambda audio: float(audio @ audio))
        return block

    def _keep(self, frames: Frames) -> None:
        if not self._stride:
            self._runs += [frames] * bool(len(frames))
            return
        spoken = np.flatnonzero(frames.speech)
        for rows in np.array_split(spoken, 1 + int(len(spoken) * frames.hop_seconds / _STRETCH_SECONDS)):
            if len(rows):
                self._runs += [frames[rows]] * (self._stretches % self._stride == 0)
                self._stretches += 1

    def _thin(self) -> None:
        if self._stride:
            self._runs[1:], self._stride = self._runs[1::2], 2 * self._stride
        else:
            held, self._runs[1:], self._stride = self.frames, [], 1
            self._keep(held)


def blocks_of(audio: Audio) -> Iterator[Audio]:
    return (audio[start : start + _BLOCK] for start in range(0, len(audio), _BLOCK))


def watched_blocks(file: AudioFile, progress: Progress) -> Iterator[Audio]:
    length = 0
    for block in file.blocks():
        yield block
        length += len(block)
        progress(min(1.0, length / RATE / (file.seconds or float("inf"))), "Listening")


def summarise(recipe: Recipe, blocks: Iterable[Audio]) -> Summary:
    summary = Summary()
    deque(summary.hear(recipe, blocks), maxlen=0)
    return summary


def identify(
    recognizer: Recognizer,
    blocks: Iterable[Audio],
    weighting: Weighting | None = None,
    caution: float = DEFAULT_CAUTION,
) -> Decision:
    summary = Summary()
    heard = voices_heard(recognizer, chunks(summary.hear(recognizer.recipe, blocks)))
    decision = recognizer.decide(summary.frames, weighting, caution)
    doubted = decision.verdict is Verdict.UNKNOWN and decision.candidates
    reason = (doubted and _fault_of(recognizer.recipe, summary.loudest)) or decision.reason
    return with_voices(replace(decision, speech_seconds=summary.speech_seconds, reason=reason), heard)


def _fault_of(recipe: Recipe, audio: Audio) -> str | None:
    """What in the recording itself may be why nobody was named."""
    if (
        clipped_share(audio) > CLIPPED_SHARE
        and assess(recipe.analyse(audio), audio).problem is Problem.CLIPPING
    ):
        return "The recording is clipped, which distorts a voice. Record at a lower level."
    start = max(0, int(np.abs(audio).argmax()) - _GLIMPSE // 2)
    if bandwidth_hz(audio[start : start + _GLIMPSE]) > NARROW_BAND_HZ:  # settles most, at a tenth of the cost
        return None
    if (bandwidth := bandwidth_hz(audio)) < NARROW_BAND_HZ:
        limit = f"{bandwidth / 1000:.1f} kHz"
        return f"The recording has nothing above {limit}, as from a telephone, so voices are harder to tell."
    return None
