"""A recipe: a front end and its encoders, which turn audio into frames and frames into voices."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from spkid_gui.dsp import fbank
from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.noise import LEARNT, LearntNoise, NoiseEstimate
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.methods.robust_pca import RobustPca
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Weighting
from spkid_gui.progress import Progress, silent, tracked
from spkid_gui.recipes.encoder import Encoder, MixtureModel, SpeakerModel, unit
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.front_end import FrontEnd
from spkid_gui.recipes.networks import SpeakerNetwork, bundled
from spkid_gui.recipes.places import PlaceModel
from spkid_gui.recipes.stream import CLIP_PACE, LIVE_PACE, FrameStream

_PIECE_SECONDS = 4  # takes are augmented a piece at a time, each under other conditions
_TAKE_WEIGHT, _COPY_WEIGHT = 0.6, 0.4


class Splitting(NamedTuple):
    """Diarisation's log-odds that two clusters are two people. Fitted to real and staged meetings."""

    intercept: float
    unlikeness: float  # a slope, as are the rest
    smallness: float
    harshness: float
    lead: float  # of one cluster over the other, in matching an enrolled speaker


_BUNDLED_NETWORK_ALONE = Splitting(-4.4, 15.0, -4.5, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Voice:
    """A speaker's model for each of a recipe's encoders. Valid only under that recipe's key."""

    models: tuple[SpeakerModel, ...]
    seconds: float  # of the speech that it was made from
    place: Array  # (P,) where that speech was recorded, on average

    def to_bytes(self) -> bytes:
        parts = np.append([self.seconds], self.place).astype("<f4").tobytes(), *self.models
        return b"".join(piece for part in parts for piece in (len(part).to_bytes(4, "little"), part))

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Voice":
        """A view of `data`, with nothing copied."""
        parts, rest = [], memoryview(data)
        while rest:
            end = 4 + int.from_bytes(rest[:4], "little")
            parts.append(rest[4:end])
            rest = rest[end:]
        figures = np.frombuffer(parts[0], "<f4")
        return cls(tuple(parts[1:]), float(figures[0]), figures[1:])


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
    places: PlaceModel | None = None
    augmentation: Callable[[Audio, Generator], Iterable[Audio]] | None = None
    """Makes degraded copies of a take, which are enrolled with it."""
    scores_are_ratios: bool = False
    """Whether a score is a log-likelihood ratio against the UBM, so that one under 0 names nobody."""
    splitting: Splitting = _BUNDLED_NETWORK_ALONE
    quick: "Recipe | None" = None
    """A recipe of just the first encoders. The others are slow, and are asked only where it is in doubt."""

    @property
    def framing(self) -> Framing:
        return self.front_end.framing

    @property
    def weighting_to_compare(self) -> Weighting:
        """What is set against no weighting: the recipe's own, or a plain ramp if it has none."""
        return Weighting() if self.default_weighting == UNWEIGHTED else self.default_weighting

    @cached_property
    def slow(self) -> "Recipe":
        """A recipe of just the encoders that `quick` lacks."""
        others = list(self.encoders.items())[len(self.quick.encoders) if self.quick else 0 :]
        return replace(self, encoders=dict(others), quick=None)

    def stream(self, live: bool = True, anchor: int = 0) -> FrameStream:
        """A live stream lags by 0.2 s. The other kind lags by seconds, and gives what `analyse` gives."""
        pace = LIVE_PACE if live else CLIP_PACE
        return FrameStream(self.framing, self.encode, self.no_frames, pace, anchor)

    def analyse(self, audio: Audio, noise: NoiseEstimate = LEARNT) -> Frames:
        """The frames of a whole clip. `noise` changes their SNR and nothing else."""
        frames = self.stream(live=False).push(audio, last=True)
        if isinstance(noise, LearntNoise) or not len(frames):
            return frames
        return replace(frames, band_snr_db=self.front_end.snr_db_over(audio, noise))

    def frames_of(self, blocks: Iterable[Audio], anchor: int = 0) -> Iterator[Frames]:
        """What `analyse` gives for consecutive blocks, a few seconds at a time. See `FrameStream`."""
        stream, held = self.stream(live=False, anchor=anchor), np.empty(0, np.float32)
        for block in blocks:
            if len(held):
                yield stream.push(held)
            held = block  # so that the last block, often the only one, is pushed as the last
        yield stream.push(held, last=True)

    def encode(self, samples: Audio, rows: slice) -> Frames:
        """`rows` of the frames in `samples`. The other frames are their context."""
        heard = self.front_end.analyse(samples, rows)
        encodings = {name: encoder.encode(heard) for name, encoder in self.encoders.items()}
        columns = heard.level_db[rows], heard.band_snr_db[rows], heard.speech[rows], heard.filter_bank[rows]
        return Frames(self.framing.hop_seconds, *columns, encodings)

    @cached_property
    def no_frames(self) -> Frames:
        """An empty run of frames, with this recipe's encodings."""
        return self._silence[:0]

    @cached_property
    def _silence(self) -> Frames:
        return self.encode(np.zeros(RATE // 10, np.float32), slice(0, 1))

    def enrol(self, takes: Sequence[Audio], progress: Progress = silent) -> Voice:
        """The best voice that these takes give. The same takes always give the same voice."""
        return self._voice(self._augmented(takes, progress))

    def voice_of(self, frames: Frames) -> Voice:
        """A voice from one or more frames as they are, with no augmentation."""
        return self._voice([(frames, False)])

    def embeddings(self, voices: Sequence[Voice]) -> Array:
        """Unit vectors (S, D) whose dot products say how alike the voices are."""
        by_encoder = zip(self.encoders.values(), zip(*(v.models for v in voices), strict=True), strict=True)
        return np.hstack([one.embeddings(models) for one, models in by_encoder]) / len(self.encoders) ** 0.5

    def window_embeddings(self, windows: Frames, weights: Array) -> Array:
        """Unit vectors (N, D) for N short windows of one recording, whose arrays are all (N, L, ...).

        If no encoder gives any, they are the bundled speaker network's.
        """
        found = (
            one.window_embeddings(windows.encodings[name], weights) for name, one in self.encoders.items()
        )
        if parts := [vectors for vectors in found if vectors is not None]:
            return unit(np.hstack(parts))
        rows = np.arange(0, weights.shape[1] - 0.01, fbank.FRAMING.hop_seconds / windows.hop_seconds).astype(
            int
        )
        network, weights = bundled(SpeakerNetwork, "speaker"), weights[..., 0] * windows.speech
        return unit(network.embeddings(*network.steps(windows.filter_bank[:, rows], weights[:, rows])))

    def place_of(self, frames: Frames) -> Array:
        """(P,) where one or more frames were recorded. P is 0 for a recipe that cannot tell."""
        return self.places(frames.filter_bank, frames.speech) if self.places else np.empty(0, np.float32)

    def mixtures(self, voice: Voice) -> MixtureModel | None:
        """The voice's mixtures, if the recipe has any."""
        found = (one.mixtures(model) for one, model in zip(self.encoders.values(), voice.models, strict=True))
        return next(filter(None, found), None)

    @property
    def pca(self) -> RobustPca | None:
        return next((encoder.pca for encoder in self.encoders.values() if encoder.pca), None)

    def pca_features(self, frames: Frames) -> Array:
        """The features (T, p) that `pca` projects. Only for a recipe that has one."""
        return next(frames.encodings[name]["features"] for name, one in self.encoders.items() if one.pca)

    def inlier_weights(self, frames: Frames) -> Array:
        """(T,) the Huber weights, under 1 for robust PCA's outliers. Without PCA there are no outliers."""
        return self.pca.inlier_weights(self.pca_features(frames)) if self.pca else np.ones_like(frames.speech)

    def _augmented(self, takes: Sequence[Audio], progress: Progress) -> Iterator[tuple[Frames, bool]]:
        """The frames of the takes and of their copies, and whether each is a copy."""
        rng = np.random.default_rng(0)
        if self.augmentation:
            length = _PIECE_SECONDS * RATE
            takes = [piece for take in takes for piece in np.array_split(take, 1 + len(take) // length)]
        for take in tracked(takes, progress, "Learning the voice"):
            frames = self.analyse(take)
            yield frames, False
            if self.augmentation and frames.speech.any():  # noise added to a pause would only teach the noise
                yield from ((self.analyse(copy), True) for copy in self.augmentation(take, rng))

    def _voice(self, examples: Iterable[tuple[Frames, bool]]) -> Voice:
        totals, seconds, places = dict.fromkeys(self.encoders), 1e-6, []
        for frames, is_copy in examples:
            frames = frames or self._silence  # for a take that is shorter than one frame
            weights = self.default_weighting(frames.band_snr_db) * (_COPY_WEIGHT if is_copy else _TAKE_WEIGHT)
            for name, encoder in self.encoders.items():
                if encoder.learns_from_copies or not is_copy:
                    totals[name] = encoder.accumulate(totals[name], frames.encodings[name], weights)
            if not is_copy:
                seconds += frames.speech_seconds
                places.append(frames.speech_seconds * self.place_of(frames))
        models = tuple(encoder.model(totals[name]) for name, encoder in self.encoders.items())
        return Voice(models, seconds, np.sum(places, axis=0) / seconds)
