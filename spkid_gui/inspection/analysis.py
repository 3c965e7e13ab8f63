"""A clip with noise added, and its frames. This is the slow stage, and no weighting affects it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.degradations import mean_power, noise_at_snr
from spkid_gui.dsp.noise import LOWEST_SNR_DB, TRACKED, KnownNoise, LeadingNoise, NoiseEstimate
from spkid_gui.dsp.spectra import spectrogram_db
from spkid_gui.dsp.units import POWER_FLOOR, RATE, Array, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.inspection.clip import Clip
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.workspace.noises import NoiseKind, generated_noise

NoiseLevel: TypeAlias = Literal["tracked", "leading", "known"]

NOISE_LEVELS: dict[NoiseLevel, str] = {
    "tracked": "tracked",
    "leading": "from the leading frames",
    "known": "known exactly",
}

NOISE_SNR_RANGE_DB = -10, 40
SNR_RANGE_DB = LOWEST_SNR_DB, 45.0
SNR_BIN_DB = 1.0
SPECTROGRAM_RANGE_DB = 65
_BARS_IN_VIEW = 250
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
class Analysis:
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

    @property
    def times(self) -> Array:
        """(T,) the middle of each frame."""
        return self.span[0] + (np.arange(len(self.frames)) + 0.5) * self.frames.hop_seconds

    @property
    def spectrogram_span(self) -> tuple[float, float]:
        start = self.clip.start + (_SPECTRUM_LENGTH - _SPECTRUM_HOP) / 2 / RATE
        return start, start + len(self.spectrogram) * _SPECTRUM_HOP / RATE

    @property
    def outliers(self) -> NDArray[np.bool_]:
        """(T,) true for the frames that robust PCA counts as outliers."""
        return self.recipe.inlier_weights(self.frames) < 1

    @property
    def snr_histogram(self) -> tuple[Array, Array]:
        """The middles of bins of SNR, and their heights up to 1. The end bins take all beyond them."""
        edges = np.arange(SNR_RANGE_DB[0], SNR_RANGE_DB[1] + SNR_BIN_DB, SNR_BIN_DB)
        counts = np.histogram(np.clip(self.frames.snr_db, *SNR_RANGE_DB), edges)[0]
        tallest = max(counts[1:-1].max(), 1)  # the pauses pile up at the low end, and would dwarf the rest
        return edges[:-1] + SNR_BIN_DB / 2, np.minimum(0.8 * counts / tallest, 1)

    def frame_at(self, time: float) -> int:
        return int(np.clip((time - self.span[0]) / self.frames.hop_seconds, 0, len(self.frames) - 1))

    def frames_a_bar(self, start: float, end: float) -> int:
        """How many frames a plot of that stretch should average: unaveraged, a long one is only a blur."""
        return max(1, round((end - start) / self.frames.hop_seconds / _BARS_IN_VIEW))

    def playable(self, start: float, end: float) -> Audio:
        """What the recognizer heard between two times, turned down if the noise took it past full scale."""
        return self.heard[self.clip.samples(start, end)] / max(1, np.abs(self.heard).max())


def dimming(weights: Array) -> Array:
    """How much of the spectrogram to hide at each frame. One of no weight can still just be seen."""
    return 0.78 * (1 - weights)


def analyse(recipe: Recipe, clip: Clip, noise: Noise) -> Analysis:
    heard = clip.audio
    estimate: NoiseEstimate = LeadingNoise() if noise.level == "leading" else TRACKED
    if noise.source is not None:
        added = noise_at_snr(_samples_of(noise.source, len(heard)), heard, noise.snr_db)
        heard = heard + added
        if noise.level == "known":
            estimate = KnownNoise(added)
    return Analysis(clip, noise, recipe, heard, recipe.analyse(heard, estimate), _shades(heard))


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
    loudest = max(levels.max(), -SPECTROGRAM_RANGE_DB)  # silence stays blank
    depth = np.clip(loudest - np.quantile(levels[::7], 0.04), 30, SPECTROGRAM_RANGE_DB)  # less in noise
    return np.maximum(1 + (levels - loudest) / depth, 0)
