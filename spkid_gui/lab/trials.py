"""What the experiments share: enrolling a set, and hearing its clips in Choi's noise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spkid_gui.charts.chart import Axis
from spkid_gui.corpus.speakers import Corpus
from spkid_gui.dsp.degradations import white_noise
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Weighting
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.workspace.noises import NOISE_LEVELS, NoiseLevel, noise_estimate

GAINS = 0.005, 0.01, 0.015, 0.02, 0.025
GAIN_AXIS = Axis("Noise gain", ticks={gain: str(gain) for gain in GAINS})
MIDDLE_GAIN = 0.01
"""The one that the paper keeps to wherever it varies something else."""

_PAPERS_RATE = 8000

NoisyClip = tuple[Recognizer, int, list[Frames]]
"""Everybody enrolled, the true speaker's place among them, and the frames at each gain."""


@dataclass(frozen=True)
class Setup:
    speakers: Corpus
    recipe: Recipe
    seed: int = 0
    noise_level: NoiseLevel = "known"

    @property
    def ramp(self) -> Weighting:
        """The recipe's own weighting, or a plain ramp if it has none."""
        return Weighting() if self.recipe.default_weighting == UNWEIGHTED else self.recipe.default_weighting

    def enrolled(self, progress: Progress) -> Recognizer:
        names = tracked(self.speakers.names, progress, "Enrolling")
        return Recognizer(
            self.recipe, {name: self.recipe.enrol(self.speakers.recordings[name]) for name in names}
        )

    def in_noise(self, gains: Sequence[float], progress: Progress) -> Iterator[NoisyClip]:
        """Each test clip, with the same Gaussian noise at each of `gains`."""
        recognizer, rng = self.enrolled(part_of(progress, 0, 0.2)), np.random.default_rng(self.seed)
        for speaker, clip in tracked(self.speakers.tests, part_of(progress, 0.2, 1), "Identifying in noise"):
            speech = clip / max(float(np.abs(clip).max()), 1e-9)
            noise = white_noise(len(clip), rng) * (RATE / _PAPERS_RATE) ** 0.5  # unit power below 4 kHz
            yield recognizer, speaker, [self._analyse(speech, gain * noise) for gain in gains]

    def describe_noise(self, gains: Sequence[float]) -> str:
        gain = f"{gains[0]} to {gains[-1]}" if len(gains) > 1 else str(gains[0])
        return (
            f"Speakers are enrolled without added noise. Each test clip is scaled to a peak of 1 and gets "
            f"Gaussian noise of gain {gain}. For the frame SNR, the noise level is "
            f"{NOISE_LEVELS[self.noise_level]}."
        )

    def _analyse(self, speech: Audio, noise: Audio) -> Frames:
        return self.recipe.analyse(speech + noise, noise_estimate(self.noise_level, noise))
