"""Judging a recording as a whole, in memory and scoring time that do not grow with its length."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from spkid_gui.audio.conversion import NO_AUDIO
from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.progress import Progress
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.decision import DEFAULT_CAUTION, Decision, Verdict
from spkid_gui.recognition.quality import CLIPPED_SHARE, NARROW_BAND_HZ, bandwidth_hz, clipped_share
from spkid_gui.recognition.recognizer import Recognizer

HELD_SECONDS = 60.0
"""A recording up to this long is judged on every frame; a longer one on an even sample of its speech."""

_BLOCK = 4 * RATE
_GLIMPSE = RATE // 3


@dataclass(frozen=True)
class Summary:
    frames: Frames
    speech_seconds: float
    """Of the whole recording."""
    loudest: Audio
    """Its loudest block, which shows clipping and bandwidth best."""


def blocks_of(audio: Audio) -> Iterator[Audio]:
    return (audio[start : start + _BLOCK] for start in range(0, len(audio), _BLOCK))


def watched_blocks(file: AudioFile, progress: Progress) -> Iterator[Audio]:
    length = 0
    for block in file.blocks():
        yield block
        length += len(block)
        progress(min(1.0, length / RATE / (file.seconds or float("inf"))), "Listening")


def summarise(recipe: Recipe, blocks: Iterable[Audio]) -> Summary:
    stream, sample = recipe.stream(live=False), _FrameSample()
    loudest, held = NO_AUDIO, NO_AUDIO
    for block in blocks:
        if len(held):
            sample.add(stream.push(held))
        held = block  # so that the last block, often the only one, is pushed as the last
        loudest = max(loudest, block, key=lambda audio: float(audio @ audio))
    sample.add(stream.push(held, last=True))
    return Summary(Frames.join(sample.runs), sample.speech_seconds, loudest)


def identify(
    recognizer: Recognizer,
    blocks: Iterable[Audio],
    weighting: Weighting | None = None,
    caution: float = DEFAULT_CAUTION,
) -> Decision:
    summary = summarise(recognizer.recipe, blocks)
    decision = recognizer.decide(summary.frames, weighting, caution)
    doubted = decision.verdict is Verdict.UNKNOWN and decision.candidates
    reason = (doubted and _fault_of(summary.loudest)) or decision.reason
    return replace(decision, speech_seconds=summary.speech_seconds, reason=reason)


def _fault_of(audio: Audio) -> str | None:
    """What in the recording itself may be why nobody was named."""
    if clipped_share(audio) > CLIPPED_SHARE:
        return "The recording is clipped, which distorts a voice. Record at a lower level."
    start = max(0, int(np.abs(audio).argmax()) - _GLIMPSE // 2)
    if bandwidth_hz(audio[start : start + _GLIMPSE]) > NARROW_BAND_HZ:  # settles most, at a tenth of the cost
        return None
    if (bandwidth := bandwidth_hz(audio)) < NARROW_BAND_HZ:
        limit = f"{bandwidth / 1000:.1f} kHz"
        return f"The recording has nothing above {limit}, as from a telephone, so voices are harder to tell."
    return None


class _FrameSample:
    """All frames until there are too many; from then on every n-th of speech, with n doubling as needed."""

    def __init__(self) -> None:
        self.runs: list[Frames] = []
        self.speech_seconds = 0.0
        self._stride = 0
        self._spoken = 0

    def add(self, frames: Frames) -> None:
        self.speech_seconds += frames.speech_seconds
        if self._stride:
            rows = _speech_rows(frames)
            frames = frames[rows[-self._spoken % self._stride :: self._stride]]
            self._spoken += len(rows)
        if len(frames) or not self.runs:
            self.runs.append(frames)
        if sum(run.seconds for run in self.runs) > HELD_SECONDS:
            held = Frames.join(self.runs)
            self.runs = [held[_speech_rows(held)[:: 2 if self._stride else 1]]]
            self._stride = 2 * self._stride or 1


def _speech_rows(frames: Frames) -> NDArray[np.intp]:
    return np.flatnonzero(frames.speech >= 0.5)
