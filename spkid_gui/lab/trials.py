"""What the experiments share: their options, enrolling a set, and hearing its clips in noise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from spkid_gui.audio.files import read_audio
from spkid_gui.charts.chart import Axis
from spkid_gui.corpus.speakers import Corpus
from spkid_gui.dsp.degradations import looped, mean_power, noise_at_snr, white_noise
from spkid_gui.dsp.units import POWER_FLOOR, RATE, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.lab.graphs import marked_axis
from spkid_gui.methods.robust_pca import OUTLIER_SPREAD
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.workspace.noises import NOISE_LEVELS, NoiseKind, NoiseLevel, generated_noise, noise_estimate

GAINS = 0.005, 0.01, 0.015, 0.02, 0.025
MIDDLE_GAIN = 0.01
"""The one that Choi keeps to wherever he varies something else."""

SNR_RANGE_DB = -20, 60
OUTLIER_SIZES = 0.1, 20
_SWEEP_STEP_DB = 5
_PAPERS_RATE = 8000
_NOISE_SECONDS = 60

NoisyClip: TypeAlias = tuple[Recognizer, int, list[Frames]]
"""Everybody enrolled, the true speaker's place among them, and the frames at each strength of noise."""


@dataclass(frozen=True)
class Options:
    """Each experiment says which of these it uses."""

    seed: int = 0
    noise_level: NoiseLevel = "known"
    noise: NoiseKind | Path | None = None
    """Added at SNRs in `snr_db`. Without it, the noise is Choi's: Gaussian, at his gains."""
    snr_db: tuple[float, float] = 0, 20
    weighting: Weighting | None = None
    outlier_size: float = OUTLIER_SPREAD

    def __post_init__(self) -> None:
        if not SNR_RANGE_DB[0] <= self.snr_db[0] <= self.snr_db[1] <= SNR_RANGE_DB[1]:
            raise SpkidError(
                "Give the lower SNR first, and keep both from {} to {} dB.".format(*SNR_RANGE_DB)
            )
        if self.noise is None and self.snr_db != Options.snr_db:
            raise SpkidError(
                "A range of SNRs needs a kind of noise. Without one, the noise has Choi's gains."
            )
        if not OUTLIER_SIZES[0] <= self.outlier_size <= OUTLIER_SIZES[1]:
            raise SpkidError("An outlier's size runs from {} to {} deviations.".format(*OUTLIER_SIZES))

    @property
    def noise_name(self) -> str:
        return self.noise.name if isinstance(self.noise, Path) else f"{self.noise or 'Gaussian'} noise"

    @property
    def strengths(self) -> tuple[float, ...]:
        """Of the noise in a sweep, weakest first: Choi's gains, or SNRs no more than 5 dB apart."""
        low, high = self.snr_db
        snrs_db = np.linspace(high, low, 1 + int(np.ceil((high - low) / _SWEEP_STEP_DB)))
        return tuple(snrs_db.round(1).tolist()) if self.noise else GAINS

    @property
    def strength_axis(self) -> Axis:
        return marked_axis("SNR (dB)" if self.noise else "Noise gain", self.strengths)

    def words(self) -> dict[str, str]:
        """Each option, as a few words."""
        return {
            "noise": self.noise_name,
            "snr_db": "{:g} to {:g} dB".format(*self.snr_db) if self.noise else "",
            "noise_level": f"noise {NOISE_LEVELS[self.noise_level]}",
            "weighting": str(self.weighting or ""),
            "outlier_size": f"outliers of size {self.outlier_size:g}",
            "seed": f"seed {self.seed}",
        }


@dataclass(frozen=True)
class Setup:
    speakers: Corpus
    recipe: Recipe
    options: Options = Options()

    @property
    def ramp(self) -> Weighting:
        return self.options.weighting or self.recipe.weighting_to_compare

    def enrolled(self, progress: Progress) -> Recognizer:
        names = tracked(self.speakers.names, progress, "Enrolling")
        voices = {name: self.recipe.enrol(self.speakers.recordings[name]) for name in names}
        return Recognizer(self.recipe, voices)

    def in_noise(self, strengths: Sequence[float], progress: Progress) -> Iterator[NoisyClip]:
        """Each test clip, with the same stretch of noise at each of `strengths`."""
        source, rng = self._noise_source(), np.random.default_rng(self.options.seed)
        recognizer = self.enrolled(part_of(progress, 0, 0.2))
        for speaker, clip in tracked(self.speakers.tests, part_of(progress, 0.2, 1), "Identifying in noise"):
            speech = clip / max(float(np.abs(clip).max()), 1e-9)
            if source is None:
                noise = white_noise(len(clip), rng) * (RATE / _PAPERS_RATE) ** 0.5  # unit power below 4 kHz
                noises = [gain * noise for gain in strengths]
            else:
                noise = looped(source, len(clip), rng)
                noises = [noise_at_snr(noise, speech, snr_db) for snr_db in strengths]
            yield recognizer, speaker, [self._analyse(speech, each) for each in noises]

    def describe_noise(self, strengths: Sequence[float]) -> str:
        amount = " to ".join(dict.fromkeys(f"{each:g}" for each in (strengths[0], strengths[-1])))
        amount = f"at an SNR of {amount} dB, pauses included" if self.options.noise else f"of gain {amount}"
        return (
            "Speakers are enrolled without added noise. Each test clip is scaled to a peak of 1 and gets "
            f"{self.options.noise_name} {amount}. For the frame SNR, the noise level is "
            f"{NOISE_LEVELS[self.options.noise_level]}."
        )

    def _noise_source(self) -> Audio | None:
        noise = self.options.noise
        if not isinstance(noise, Path):
            return generated_noise(noise, _NOISE_SECONDS * RATE) if noise else None
        if mean_power(audio := read_audio(noise)) < 100 * POWER_FLOOR:
            raise SpkidError(f"{noise.name} is silent, so it adds no noise. Choose another file.")
        return audio

    def _analyse(self, speech: Audio, noise: Audio) -> Frames:
        return self.recipe.analyse(speech + noise, noise_estimate(self.options.noise_level, noise))
