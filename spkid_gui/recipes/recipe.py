"""A recipe: a front end and its encoders, which turn audio into frames and frames into voices."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import soxr
from numpy.random import Generator

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.noise import TRACKED, NoiseEstimate, TrackedNoise
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.methods.robust_pca import RobustPca
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.progress import Progress, silent, tracked
from spkid_gui.recipes.encoder import Encoder, MixtureModel, SpeakerModel
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.front_end import FrontEnd

# Seconds encoded at a time, and the seconds before and after them that serve as context.
_LIVE_PACE = 0.1, 3.0, 0.1
_CLIP_PACE = 4.0, 1.0, 1.0

_PIECE_SECONDS = 4  # takes are augmented a piece at a time, each under other conditions
_TAKE_WEIGHT, _COPY_WEIGHT = 0.6, 0.4


@dataclass(frozen=True, eq=False)
class Voice:
    """A speaker's model for each of a recipe's encoders. Valid only under that recipe's key."""

    models: tuple[SpeakerModel, ...]

    def to_bytes(self) -> bytes:
        return b"".join(part for model in self.models for part in (len(model).to_bytes(4, "little"), model))

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Voice":
        """A view of `data`, with nothing copied."""
        models, rest = [], memoryview(data)
        while rest:
            end = 4 + int.from_bytes(rest[:4], "little")
            models.append(rest[4:end])
            rest = rest[end:]
        return cls(tuple(models))


@dataclass(frozen=True, eq=False)
class Recipe:
    name: str
    key: str
    """Changes with the code's revision and with the background model, so that voices are made again."""
    front_end: FrontEnd
    encoders: Mapping[str, Encoder[Any]]
    default_weighting: Weighting
    calibration: Array
    """The coefficients of `recognition.calibration.Calibration`."""
    augmentation: Callable[[Audio, Generator], Iterable[Audio]] | None = None
    """Makes degraded copies of a take, which are enrolled with it."""
    scores_are_ratios: bool = False
    """Whether a score is a log-likelihood ratio against the UBM, so that one under 0 names nobody."""

    @property
    def framing(self) -> Framing:
        return self.front_end.framing

    def stream(self, live: bool = True) -> "FrameStream":
        """A live stream lags by 0.2 s. The other kind lags by seconds, and gives what `analyse` gives."""
        return FrameStream(self, *(_LIVE_PACE if live else _CLIP_PACE))

    def analyse(self, audio: Audio, noise: NoiseEstimate = TRACKED) -> Frames:
        """The frames of a whole clip. `noise` changes their SNR and nothing else."""
        frames = self.stream(live=False).push(audio, last=True)
        if isinstance(noise, TrackedNoise) or not len(frames):
            return frames
        return replace(frames, band_snr_db=self.front_end.snr_over(audio, noise))

    def encode(self, windows: Array, rows: slice) -> Frames:
        """The frames for `rows` of `windows` (T, length). The other rows are their context."""
        heard = self.front_end.analyse(windows, rows)
        encodings = {name: encoder.encode(heard) for name, encoder in self.encoders.items()}
        columns = heard.level_db[rows], heard.band_snr_db[rows], heard.speech[rows]
        return Frames(self.framing.hop_seconds, *columns, encodings)

    @cached_property
    def no_frames(self) -> Frames:
        """An empty run of frames, with this recipe's encodings."""
        return self.encode(np.zeros((1, self.framing.length), np.float32), slice(0, 1))[:0]

    def enrol(self, takes: Sequence[Audio], progress: Progress = silent) -> Voice:
        """The best voice that these takes give. The same takes always give the same voice."""
        return self._voice(self._augmented(takes, progress))

    def voice_of(self, frames: Frames) -> Voice:
        """A voice from one or more frames as they are, with no augmentation."""
        return self._voice([(frames, 1.0)])

    def embeddings(self, voices: Sequence[Voice]) -> Array:
        """Unit vectors (S, D) whose dot products say how alike the voices are."""
        by_encoder = zip(self.encoders.values(), zip(*(v.models for v in voices), strict=True), strict=True)
        return np.hstack([one.embeddings(models) for one, models in by_encoder]) / len(self.encoders) ** 0.5

    def change_features(self, frames: Frames) -> Array:
        """A few features (T, p) whose mean shifts when another person speaks."""
        return np.hstack([one.change_features(frames.encodings[name]) for name, one in self.encoders.items()])

    def mixtures(self, voice: Voice) -> MixtureModel | None:
        """The voice's mixtures, if the recipe has any."""
        found = (one.mixtures(model) for one, model in zip(self.encoders.values(), voice.models, strict=True))
        return next(filter(None, found), None)

    @property
    def pca(self) -> RobustPca | None:
        return next((encoder.pca for encoder in self.encoders.values() if encoder.pca), None)

    def pca_features(self, frames: Frames) -> Array:
        """The features (T, p) that `pca` projects. Only for a recipe that has one."""
        encoding = next(frames.encodings[name] for name, encoder in self.encoders.items() if encoder.pca)
        return encoding.by_frame(encoding.arrays["features"])

    def inlier_weights(self, frames: Frames) -> Array:
        """(T,) the Huber weights, under 1 for robust PCA's outliers. Without PCA there are no outliers."""
        return self.pca.inlier_weights(self.pca_features(frames)) if self.pca else np.ones_like(frames.speech)

    def _augmented(self, takes: Sequence[Audio], progress: Progress) -> Iterator[tuple[Frames, float]]:
        """The frames of the takes and of their copies, with the weight of each."""
        rng = np.random.default_rng(0)
        if self.augmentation:
            length = _PIECE_SECONDS * RATE
            takes = [piece for take in takes for piece in np.array_split(take, 1 + len(take) // length)]
        for take in tracked(takes, progress, "Learning the voice"):
            frames = self.analyse(take)
            yield frames, _TAKE_WEIGHT
            if self.augmentation and frames.speech.any():  # noise added to a pause would only teach the noise
                yield from ((self.analyse(copy), _COPY_WEIGHT) for copy in self.augmentation(take, rng))

    def _voice(self, examples: Iterable[tuple[Frames, float]]) -> Voice:
        totals = dict.fromkeys(self.encoders)
        for frames, weight in examples:
            weights = self.default_weighting(frames.band_snr_db) * weight
            for name, encoder in self.encoders.items():
                totals[name] = encoder.accumulate(totals[name], frames.encodings[name], weights)
        return Voice(tuple(encoder.model(totals[name]) for name, encoder in self.encoders.items()))


class FrameStream:
    """Works in fixed steps, so that the result is the same however the audio is cut into blocks."""

    def __init__(self, recipe: Recipe, step: float, before: float, after: float) -> None:
        self._recipe = recipe
        self._framing = framing = recipe.framing
        self._step, self._before, self._after = map(framing.count, (step, before, after))
        self._resampler = None if framing.rate == RATE else soxr.ResampleStream(RATE, framing.rate, 1)
        self._samples = np.empty(0, np.float32)
        self._context = 0  # the leading frames of `_samples`, which are already encoded

    def push(self, block: Audio, last: bool = False) -> Frames:
        """The frames that `block` completes: often none. With `last`, all that remain."""
        if self._resampler:
            block = self._resampler.resample_chunk(block, last)
        self._samples = np.concatenate([self._samples, block])
        parts = []
        while len(windows := self._framing.cut(self._samples)) >= self._context + self._step + self._after:
            parts.append(self._advance(windows, self._context + self._step))
        if last and len(windows) > self._context:
            parts.append(self._advance(windows, len(windows)))
        return Frames.join(parts) if parts else self._recipe.no_frames

    def flush(self) -> Frames:
        """The frames still held back. This ends the stream."""
        return self.push(np.empty(0, np.float32), last=True)

    def _advance(self, windows: Array, end: int) -> Frames:
        frames = self._recipe.encode(windows[: end + self._after], slice(self._context, end))
        self._context = min(end, self._before)
        self._samples = self._samples[(end - self._context) * self._framing.hop :]
        return frames
