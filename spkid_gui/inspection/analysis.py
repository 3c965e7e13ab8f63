"""A clip with noise added, and its frames. This is the slow stage, and no weighting affects it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.degradations import mean_power, noise_at_snr
from spkid_gui.dsp.spectra import spectrogram_db
from spkid_gui.dsp.units import POWER_FLOOR, RATE, Array, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.inspection.clip import Clip
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.workspace.noises import NOISE_LEVELS, NoiseKind, NoiseLevel, generated_noise, noise_estimate

NOISE_SNR_RANGE_DB = -10, 40
_SPECTROGRAM_RANGE_DB = 65
_SPECTRUM_LENGTH, _SPECTRUM_HOP = 384, 160


@dataclass(frozen=True)
class Noise:
    """What is added to a clip, and how the noise in it is then measured."""

    source: NoiseKind | Clip | None = None  # a clip is the user's own recording of noise, and is looped
    snr_db: float = 10.0  # over the whole clip, pauses included
    level: NoiseLevel = "tracked"

    def __post_init__(self) -> None:
        if self.source is None and self.level == "known":
            raise SpkidError("Only added noise is known exactly. Add some, or have the level tracked.")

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
    spectrogram: Array  # (spectra, bins) from 0 for the faintest shown to 1, up to half of `RATE`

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
    return np.maximum(1 + (levels - loudest) / depth, 0)
