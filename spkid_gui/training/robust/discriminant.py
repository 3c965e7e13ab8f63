"""Learning features that tell speakers apart, whatever the noise and the microphone."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from spkid_gui.dsp.fbank import FINE_FILTERS
from spkid_gui.dsp.units import Array, Audio
from spkid_gui.methods.gmm import softmax
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes.robust.network import Network
from spkid_gui.training.robust.batches import (
    SEGMENT_FRAMES,
    Mixer,
    Shelf,
    at_speed,
    noise_shelf,
    shelve_voices,
)
from spkid_gui.training.robust.descent import Layer, Trunk, pace

SPEEDS = 0.84, 0.92, 1.0, 1.08, 1.17
"""A voice at another speed has another pitch and other formants, so it serves as another speaker."""

_SHAPE = (3, 224), (3, 192), (1, 256), (1, 512)
_BATCH = 128
_EMBEDDING = 128
_SHARPNESS, _MARGIN = 24.0, 0.1


class SpeakerHead:
    """Names the speaker of a segment by the cosine to each class's centre. Used only to train."""

    def __init__(self, inputs: int, classes: int, rng: Generator) -> None:
        self.layer = Layer(inputs, _EMBEDDING, rng)
        self._centres = _unit(rng.standard_normal((classes, _EMBEDDING), np.float32))

    def learn(self, pooled: Array, truth: NDArray[np.intp], pace: float) -> tuple[float, Array]:
        """Take a step on segments (N, inputs). Returns the loss, and its slope at `pooled`."""
        rows = np.arange(len(truth))
        embedded = self.layer.forward(pooled)
        directions = _unit(embedded)
        cosines = directions @ self._centres.T
        cosines[rows, truth] -= _MARGIN
        errors, totals = softmax(_SHARPNESS * cosines)
        loss = float(np.mean(totals - _SHARPNESS * cosines[rows, truth]))
        errors[rows, truth] -= 1
        errors *= _SHARPNESS / len(truth)
        slope = errors @ self._centres
        slope -= directions * np.sum(slope * directions, axis=1, keepdims=True)
        slope = (
            self.layer.backward(slope / np.linalg.norm(embedded, axis=1, keepdims=True)) @ self.layer.weight.T
        )
        self._centres = _unit(self._centres - 1.5 * pace * errors.T @ directions)
        self.layer.step(pace)
        return loss, slope


def learn_discriminant(
    voices: Sequence[Audio], noises: Sequence[Audio], epochs: float, rng: Generator, progress: Progress
) -> Network:
    """A network trained to name `voices`, one a speaker, from under a second of degraded speech."""
    shelf, mixer = Shelf(), Mixer(noise_shelf(noises, rng), rng)
    for voice in tracked(voices, part_of(progress, 0, 0.1), "Changing speeds and rooms"):
        shelve_voices([at_speed(voice, speed) for speed in SPEEDS], shelf, rng)
    lengths = shelf.lengths()[::2]
    chances = np.sqrt(np.minimum(lengths, 3000))  # talkative speakers count for more, but not in proportion
    steps = 1 + int(epochs * lengths.sum() / (len(SPEEDS) * _BATCH * SEGMENT_FRAMES))

    trunk, head = Trunk(FINE_FILTERS, _SHAPE, rng), SpeakerHead(_SHAPE[-1][1], len(lengths), rng)
    for step in tracked(range(steps), part_of(progress, 0.1, 1), "Learning what tells speakers apart"):
        truth = rng.choice(len(lengths), _BATCH, p=chances / chances.sum())
        speech = shelf.segments(2 * truth + (rng.random(_BATCH) < 0.3), rng)
        snr_db = np.where(rng.random(_BATCH) < 0.7, rng.uniform(-2, 22, _BATCH), rng.uniform(25, 60, _BATCH))
        hidden = trunk.forward(mixer.heard(speech, mixer.noise(snr_db)))
        _, slope = head.learn(hidden.mean(axis=1), truth, pace(step, steps))
        trunk.backward(slope[:, None] / hidden.shape[1])
        trunk.step(pace(step, steps))
    return trunk.network()


def _unit(rows: Array) -> Array:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
