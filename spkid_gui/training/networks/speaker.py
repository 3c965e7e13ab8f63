"""The speaker network: a residual TDNN with SNR-weighted statistics pooling."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from spkid_gui.dsp import fbank
from spkid_gui.dsp.augmentation import at_speed
from spkid_gui.dsp.fbank import FILTERS
from spkid_gui.dsp.units import RATE, Array, Audio, decibels
from spkid_gui.progress import part_of
from spkid_gui.recipes import networks
from spkid_gui.recipes.networks import VARIANCE_FLOOR, WEIGHT_FLOOR
from spkid_gui.training.networks.descent import Run, descend
from spkid_gui.training.networks.layers import PRECISION, Convolution, Residual, all_folded, unfold
from spkid_gui.training.networks.mixing import Mixer, Tape, pitch_shift, true_snr

_NARROW, _WIDE, _POOLED, _EMBEDDING = 160, 288, 768, 192
_MARGIN, _SCALE = 0.2, 30
_ATTENTION_GAIN = 0.2  # slows its learning

_BATCH = 128
_ON_LINES, _IN_ROOMS, _ECHOING = 14, 32, 24  # of a batch
_SPEEDS = 0.9, 1.0, 1.1  # at another speed, a voice counts as another speaker's
_PITCH_SHIFTS = np.exp(np.linspace(-0.13, 0.13, 8))
_SHORTEST_SECONDS, _LONGEST_SECONDS = 5, 90
_PIECE_SECONDS = 5  # a voice moves to another room or line this often
_CENTRING_BATCHES = 250


@dataclass(frozen=True)
class Round:
    share: float  # of the steps
    rate: float
    frames: int  # of each stretch
    lower_db: tuple[float, float]  # between which the lower limit of a stretch's weighting is drawn
    leak: tuple[float, float]  # the same for the least weight of its frames


FIRST = Round(0.6, 0.004, 104, lower_db=(-8, 2), leak=(-0.6, 0.3))
SECOND = Round(0.4, 0.003, 128, lower_db=(-16, -2), leak=(-0.3, 0.7))
"""Longer stretches with more of their noise let in, from which the attention learns what to pass over."""


class Stage(nn.Module):
    """Halves the rate."""

    def __init__(self, inputs: int, width: int, taps: int, dilations: Sequence[int]) -> None:
        super().__init__()
        self.entry = Convolution(inputs, width, taps, stride=2)
        self.blocks = nn.ModuleList(Residual(width, dilation, excite=True) for dilation in dilations)

    def folded(self) -> networks.Stage:
        return networks.Stage(self.entry.folded(), all_folded(self.blocks))


class SpeakerNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stages = nn.ModuleList([Stage(FILTERS, _NARROW, 5, [1]), Stage(_NARROW, _WIDE, 3, [1, 1, 2])])
        self.join = Convolution(2 * _WIDE, _POOLED)
        self.attention = nn.Parameter(torch.zeros(_POOLED))
        self.norm = nn.BatchNorm1d(2 * _POOLED)
        self.embed = Convolution(2 * _POOLED, _EMBEDDING)

    def forward(self, inputs: Tensor, weights: Tensor) -> Tensor:
        """Embeddings (N, D) from inputs (N, T, F) and the frames' weights (N, T)."""
        hidden, weights = inputs.to(PRECISION), weights[:, None] + WEIGHT_FLOOR
        for stage in self.stages:
            hidden, weights = stage.entry(hidden).relu_(), functional.avg_pool1d(weights, 3, 2, 1)
            shares, outputs = (weights / weights.sum(dim=2, keepdim=True)).to(PRECISION), []
            for block in stage.blocks:
                outputs.append(hidden := block(hidden, shares))
        hidden = self.join(torch.cat(outputs[-2:], dim=2)).relu_()
        shares = (
            shares.float().log() + _ATTENTION_GAIN * (hidden.float() @ self.attention)[:, None]
        ).softmax(dim=2)
        shares = shares.to(PRECISION)
        mean, square = (shares @ hidden).float(), (shares @ (hidden * hidden)).float()
        pooled = torch.cat([mean, ((square - mean**2).relu() + VARIANCE_FLOOR).sqrt()], dim=2)
        return self.embed(self.norm(pooled[:, 0])[:, None])[:, 0]

    def folded(self) -> networks.SpeakerNetwork:
        stages, embed = all_folded(self.stages), self.embed.folded(before=self.norm)
        attention = _ATTENTION_GAIN * self.attention.detach().numpy()
        return networks.SpeakerNetwork(stages, self.join.folded(), attention, embed)


class MarginLoss(nn.Module):
    """Additive-margin softmax over cosines. The margin grows over the first quarter of the run."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.centres = nn.Parameter(0.05 * torch.randn(classes, _EMBEDDING))

    def forward(self, embeddings: Tensor, labels: Tensor, done: float) -> Tensor:
        products = functional.normalize(embeddings).to(PRECISION) @ self.centres.to(PRECISION).T
        cosines = products.float() / self.centres.norm(dim=1)
        margins = torch.full((len(labels), 1), -_MARGIN * min(1, 4 * done))
        return functional.cross_entropy(_SCALE * cosines.scatter_add(1, labels[:, None], margins), labels)


class SpeakerTapes:
    """Every voice at every speed, as recorded and in rooms; and at one speed on a line."""

    def __init__(self, voices: Sequence[Audio], mixer: Mixer) -> None:
        def rendered(voice: Audio, speed: float, rooms: float, line: bool = False) -> Array:
            pieces = np.array_split(at_speed(voice, speed), 1 + len(voice) // (_PIECE_SECONDS * RATE))
            return np.concatenate(
                [mixer.heard(one, speed, mixer.rng.random() < rooms, line) for one in pieces]
            )

        self.seconds = np.array([len(voice) / RATE for voice in voices])
        self.line_speeds = mixer.rng.integers(len(_SPEEDS), size=len(voices))
        self.dry = Tape(rendered(voice, speed, rooms=0) for voice in voices for speed in _SPEEDS)
        self.rooms = Tape(rendered(voice, speed, rooms=1) for voice in voices for speed in _SPEEDS)
        on_lines = zip(voices, self.line_speeds, strict=True)
        self.lines = Tape(rendered(voice, _SPEEDS[speed], rooms=0.2, line=True) for voice, speed in on_lines)


def train_speaker_network(voices: Sequence[Audio], mixer: Mixer, run: Run) -> networks.SpeakerNetwork:
    voices = [voice[: _LONGEST_SECONDS * RATE] for voice in voices if len(voice) >= _SHORTEST_SECONDS * RATE]
    return train_in_rounds(SpeakerTapes(voices, mixer), mixer, run)


def train_in_rounds(tapes: SpeakerTapes, mixer: Mixer, run: Run) -> networks.SpeakerNetwork:
    """Between the rounds, the network is saved as it would be shipped. A stopped run goes on from there."""
    halfway = run.checkpoint.with_suffix(".first")
    if not (halfway / "speaker.npz").exists():
        halfway.mkdir(exist_ok=True)
        first = replace(
            run, checkpoint=halfway / "checkpoint", progress=part_of(run.progress, 0, FIRST.share)
        )
        networks.save_network(_train(tapes, mixer, FIRST, first), "speaker", halfway)
    run.rng.bit_generator.state = run.rng.spawn(1)[0].bit_generator.state  # however this point was reached
    torch.manual_seed(run.rng.integers(1 << 32))
    start = networks.load_network(networks.SpeakerNetwork, "speaker", halfway)
    network = _train(
        tapes, mixer, SECOND, replace(run, progress=part_of(run.progress, FIRST.share, 1)), start
    )
    shutil.rmtree(halfway)
    return network


def _train(
    tapes: SpeakerTapes, mixer: Mixer, plan: Round, run: Run, start: networks.SpeakerNetwork | None = None
) -> networks.SpeakerNetwork:
    batches = (tuple(map(torch.from_numpy, batch)) for batch in speaker_batches(tapes, mixer, plan))
    network, loss = SpeakerNetwork(), MarginLoss(len(tapes.seconds) * len(_SPEEDS))
    run = replace(run, steps=max(1, round(plan.share * run.steps)))
    network.attention.requires_grad_(start is not None)
    if start:
        inputs, weights, _ = map(torch.cat, zip(*islice(batches, 4), strict=True))
        unfold(network, start, inputs, weights)
        with torch.no_grad():  # each class starts at the mean of its embeddings
            for inputs, weights, classes in islice(batches, min(_CENTRING_BATCHES, run.steps)):
                loss.centres.index_add_(0, classes, 3 * functional.normalize(network(inputs, weights)))
            loss.centres.copy_(functional.normalize(loss.centres))

    def loss_at(done: float) -> Tensor:
        inputs, weights, classes = next(batches)
        return loss(network(inputs, weights), classes, 1 if start else done)

    descend(nn.ModuleList([network, loss]), loss_at, run, plan.rate, decay=0.05)
    return network.folded()


def speaker_batches(
    tapes: SpeakerTapes, mixer: Mixer, plan: Round
) -> Iterator[tuple[Array, Array, NDArray[np.int64]]]:
    """Inputs (N, T, F), frame weights (N, T) and classes (N,)."""
    rng, chances = mixer.rng, tapes.seconds**0.7
    shifts = [pitch_shift(factor) for factor in _PITCH_SHIFTS]
    while True:
        drawn = rng.choice(len(chances), _BATCH, p=chances / chances.sum())
        speeds = rng.integers(len(_SPEEDS), size=_BATCH)
        speeds[:_ON_LINES] = tapes.line_speeds[drawn[:_ON_LINES]]
        classes = drawn * len(_SPEEDS) + speeds
        _, in_rooms, dry = np.split(classes, [_ON_LINES, _ON_LINES + _IN_ROOMS])
        cuts = (tapes.lines, drawn[:_ON_LINES]), (tapes.rooms, in_rooms), (tapes.dry, dry)
        speech = np.concatenate([tape.cuts(chosen, plan.frames, rng) for tape, chosen in cuts])
        own_noise = np.concatenate([tape.floors[chosen] for tape, chosen in cuts])

        for rows, shift in zip(np.split(rng.permutation(_BATCH)[::2], len(shifts)), shifts, strict=True):
            speech[rows] = np.exp(np.log(speech[rows]) @ shift)
        speech[-_ECHOING:] = mixer.echoing(speech[-_ECHOING:])
        narrow = (np.arange(_BATCH) < _ON_LINES) | (rng.random(_BATCH) < 0.05)
        noise = _noise(mixer, plan.frames)
        heard = mixer.added(speech, noise) * mixer.microphones(narrow)
        weights = _frame_weights(true_snr(speech, own_noise, noise, speech), plan, rng)
        yield fbank.speaker_network_input(heard, weights), weights, classes


def _frame_weights(snr: Array, plan: Round, rng: Generator) -> Array:
    """From the true SNR (N, T, G), under many ramps, and with some noise let in, as by an estimate."""
    lower_db, leak = rng.uniform(*plan.lower_db, (_BATCH, 1)), rng.uniform(*plan.leak, (_BATCH, 1))
    return np.clip((decibels(snr.mean(axis=2)) - lower_db) / 10, np.maximum(leak, 0), 1).astype(np.float32)


def _noise(mixer: Mixer, frames: int) -> Array:
    """A steady noise, loud more often than not. An eighth get a sound as well, and an eighth loud bursts."""
    rng, count = mixer.rng, _BATCH // 8
    steady_db = np.where(rng.random(_BATCH) < 0.55, rng.uniform(-1, 20, _BATCH), rng.uniform(20, 50, _BATCH))
    noise = mixer.noise(steady_db, frames)
    throughout, bursts = np.split(rng.permutation(_BATCH)[: 2 * count], 2)
    noise[throughout] += mixer.sound(rng.uniform(3, 20, count), frames)
    noise[bursts] += mixer.sound(rng.uniform(-12, 8, count), frames) * mixer.switching(count, frames, 15, 45)
    return noise
