"""The stretch of a recording that is inspected, the noise added to it, and its frames: the slow stage."""

from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.degradations import mean_power, noise_at_snr
from spkid_gui.dsp.spectra import spectrogram_db
from spkid_gui.dsp.units import POWER_FLOOR, RATE, Array, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress, silent
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.workspace.noises import NOISE_LEVELS, NoiseKind, NoiseLevel, generated_noise, noise_estimate

LONGEST_SECONDS = 120
"""A longer recording is inspected a part at a time."""

SHORTEST_SECONDS = 0.1
LATEST_START = 24 * 3600
NOISE_SNR_RANGE_DB = -10, 40
_SPECTROGRAM_RANGE_DB = 65
_SPECTRUM_LENGTH, _SPECTRUM_HOP = 384, 160


@dataclass(frozen=True, eq=False)
class Clip:
    """Its times are those of the recording that it was cut from."""

    title: str
    audio: Audio
    start: float = 0.0
    continues: bool = False  # whether the recording goes on past `end`

    def __post_init__(self) -> None:
        if self.seconds < SHORTEST_SECONDS:
            where = f" from {self.start:g} s on" if self.start else ""
            raise SpkidError(
                f"{self.title} has under {SHORTEST_SECONDS} s of sound{where}. Choose a longer stretch."
            )

    @property
    def seconds(self) -> float:
        return len(self.audio) / RATE

    @property
    def end(self) -> float:
        return self.start + self.seconds

    def samples(self, start: float, end: float) -> slice:
        """Where the stretch between two times lies in `audio`."""
        first, last = (max(0, round((time - self.start) * RATE)) for time in (start, end))
        return slice(first, last)

    def between(self, start: float, end: float) -> "Clip":
        part = self.samples(start, end)
        return replace(self, audio=self.audio[part], start=self.start + part.start / RATE)


def cut_clip(audio: Audio, title: str, start: float = 0.0, seconds: float = LONGEST_SECONDS) -> Clip:
    first, last = round(start * RATE), round((start + seconds) * RATE)
    return Clip(title, audio[first:last], start, continues=len(audio) - last >= SHORTEST_SECONDS * RATE)


def read_clip(
    file: AudioFile, start: float = 0.0, seconds: float = LONGEST_SECONDS, progress: Progress = silent
) -> Clip:
    """Part of a file. Memory does not depend on the file's length, and what follows the part is not read."""
    first, last = round(start * RATE), round((start + seconds + SHORTEST_SECONDS) * RATE)
    parts, position = [np.empty(0, np.float32)], 0
    with closing(file.blocks()) as blocks:
        for block in blocks:
            progress(position / last, f"Reading {file.name}")
            if position + len(block) > first:
                parts.append(block[max(0, first - position) :])
            position += len(block)
            if position > last:
                break
    audio, length = np.concatenate(parts), round(seconds * RATE)
    return Clip(file.name, audio[:length], start, continues=position > last)


@dataclass(frozen=True)
class Noise:
    """What is added to a clip, and how the noise in it is then measured."""

    source: NoiseKind | Clip | None = None  # a clip is the user's own recording of noise, and is looped
    snr_db: float = 10.0  # over the whole clip, pauses included
    level: NoiseLevel = "learnt"

    def __post_init__(self) -> None:
        if self.source is None and self.level == "known":
            raise SpkidError("Only added noise is known exactly. Add some, or have the level estimated.")

    def describe(self) -> str:
        if self.source is None:
            added = "no noise added"
        else:
            name = self.source.title if isinstance(self.source, Clip) else f"{self.source} noise"
            added = f"{name} added at {self.snr_db:g} dB SNR"
        return f"{added}, noise level {NOISE_LEVELS[self.level]}"


@dataclass(frozen=True, eq=False)
class AnalysedClip:
    clip: Clip
    noise: Noise
    recipe: Recipe
    heard: Audio  # the clip with the noise in it
    frames: Frames
    spectrogram: (
        Array  # (spectra, bins up to half of `RATE`) 0 for the faintest usually shown, 1 for the loudest
    )

    @property
    def span(self) -> tuple[float, float]:
        """The times that the frames cover, when each is drawn one hop wide about its middle."""
        framing = self.recipe.framing
        start = self.clip.start + (framing.length - framing.hop) / 2 / framing.rate
        return start, start + self.frames.seconds

    @cached_property
    def times(self) -> Array:
        """(T,) the middle of each frame."""
        return self.span[0] + (np.arange(len(self.frames)) + 0.5) * self.frames.hop_seconds

    @property
    def spectrogram_span(self) -> tuple[float, float]:
        start = self.clip.start + (_SPECTRUM_LENGTH - _SPECTRUM_HOP) / 2 / RATE
        return start, start + len(self.spectrogram) * _SPECTRUM_HOP / RATE

    @cached_property
    def outliers(self) -> NDArray[np.bool_] | None:
        """(T,) true for the frames that robust PCA counts as outliers, if the recipe has one."""
        return self.recipe.inlier_weights(self.frames) < 1 if self.recipe.pca else None

    @cached_property
    def peak(self) -> float:
        return float(np.abs(self.heard).max())

    def frame_at(self, time: float) -> int:
        return int(np.clip((time - self.span[0]) / self.frames.hop_seconds, 0, len(self.frames) - 1))

    def playable(self, start: float, end: float) -> Audio:
        """What the recognizer heard between two times, turned down if the noise took it past full scale."""
        return self.heard[self.clip.samples(start, end)] / max(1, self.peak)


def analyse(recipe: Recipe, clip: Clip, noise: Noise) -> AnalysedClip:
    added = np.zeros_like(clip.audio)
    if noise.source is not None:
        added = noise_at_snr(_samples_of(noise.source, len(added)), clip.audio, noise.snr_db)
    heard = clip.audio + added
    frames = recipe.analyse(heard, noise_estimate(noise.level, added))
    return AnalysedClip(clip, noise, recipe, heard, frames, _shades(heard))


_generated = lru_cache(maxsize=1)(generated_noise)  # the slider asks for the same noise at each level


def _samples_of(source: NoiseKind | Clip, length: int) -> Audio:
    if not isinstance(source, Clip):
        return _generated(source, length)
    looped = np.resize(source.audio, length)
    if mean_power(looped) < 100 * POWER_FLOOR:
        raise SpkidError(f"{source.title} starts with silence, so it adds no noise. Choose another file.")
    return looped


def _shades(audio: Audio) -> Array:
    levels = spectrogram_db(audio, _SPECTRUM_LENGTH, _SPECTRUM_HOP)
    loudest = max(levels.max(), -_SPECTROGRAM_RANGE_DB)  # silence stays blank
    depth = np.clip(loudest - np.quantile(levels[::7], 0.04), 30, _SPECTROGRAM_RANGE_DB)  # less in noise
    return 1 + (levels - loudest) / depth
