"""Training a `Network` by gradient descent, with batch normalisation and orthogonalised steps."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from spkid_gui.dsp.units import Array
from spkid_gui.recipes.robust.network import STRIDE, Network, stacked

_LEARNING_RATE = 1.6e-3
_WEIGHT_DECAY = 0.6
_MOMENTUM = 0.92
_WARM_UP = 0.03
_RUNNING_SHARE = 0.02


def pace(step: int, steps: int) -> float:
    """The share of the full learning rate at `step`: a quick rise, then a straight fall to nothing."""
    done = (step + 0.5) / steps
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))


def orthogonalised(matrix: Array) -> Array:
    """`matrix` with its singular values brought near 1, by the Newton-Schulz iteration of Muon."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


class Layer:
    """A linear map whose outputs are standardised over the batch."""

    def __init__(self, inputs: int, outputs: int, rng: Generator) -> None:
        self.weight = rng.standard_normal((inputs, outputs), np.float32) / np.float32(np.sqrt(inputs))
        self.gradient = np.zeros_like(self.weight)
        self._velocity = np.zeros_like(self.weight)
        self._mean, self._spread = np.zeros(outputs, np.float32), np.ones(outputs, np.float32)

    def forward(self, inputs: Array) -> Array:
        """(N, inputs) to (N, outputs)."""
        outputs = inputs @ self.weight
        mean = outputs.mean(axis=0)
        outputs -= mean
        spread = np.sqrt(np.einsum("nd,nd->d", outputs, outputs) / len(outputs) + 1e-6)
        outputs /= spread
        self._mean += _RUNNING_SHARE * (mean - self._mean)
        self._spread += _RUNNING_SHARE * (spread - self._spread)
        self._last = inputs, outputs, spread
        return outputs

    def backward(self, slope: Array) -> Array:
        """From the loss's slope at the last outputs, set `gradient`. Returns the slope before the map."""
        inputs, outputs, spread = self._last
        slope = slope - outputs * (np.einsum("nd,nd->d", slope, outputs) / len(slope))
        slope -= slope.mean(axis=0)
        slope /= spread
        self.gradient = inputs.T @ slope
        return slope

    def step(self, pace: float) -> None:
        rate = _LEARNING_RATE * pace
        self._velocity = _MOMENTUM * self._velocity + self.gradient
        direction = orthogonalised(self.gradient + _MOMENTUM * self._velocity)
        self.weight *= 1 - rate * _WEIGHT_DECAY
        self.weight -= rate * max(self.weight.shape) ** 0.5 / 2 * direction

    def folded(self) -> tuple[Array, Array]:
        """The weight and bias that include the standardisation."""
        return self.weight / self._spread, -self._mean / self._spread


class Trunk:
    """A `Network` in training. `shape` is each layer's taps and width."""

    def __init__(self, inputs: int, shape: Sequence[tuple[int, int]], rng: Generator) -> None:
        self.taps = [taps for taps, _ in shape]
        widths = [inputs, *(width for _, width in shape)]
        self.layers = [Layer(taps * widths[depth], width, rng) for depth, (taps, width) in enumerate(shape)]
        self._hidden: list[Array] = []

    def forward(self, batch: Array) -> Array:
        """(N, T, inputs) to (N, T', width)."""
        self._hidden = []
        for depth, (taps, layer) in enumerate(zip(self.taps, self.layers, strict=True)):
            rows = stacked(batch, taps, 1 if depth else STRIDE)
            batch = np.maximum(layer.forward(rows.reshape(-1, rows.shape[2])), 0).reshape(*rows.shape[:2], -1)
            self._hidden.append(batch)
        return batch

    def backward(self, slope: Array) -> None:
        """Set every layer's gradient, from the loss's slope at the last outputs."""
        for depth in reversed(range(len(self.layers))):
            layer, hidden = self.layers[depth], self._hidden[depth]
            linear = layer.backward((slope * (hidden > 0)).reshape(-1, hidden.shape[2]))
            if depth:
                parts = (linear @ layer.weight.T).reshape(*hidden.shape[:2], self.taps[depth], -1)
                slope = np.zeros_like(self._hidden[depth - 1])
                for tap in range(self.taps[depth]):
                    slope[:, tap : tap + hidden.shape[1]] += parts[:, :, tap]

    def step(self, pace: float) -> None:
        for layer in self.layers:
            layer.step(pace)

    def network(self) -> Network:
        weights, biases = zip(*(layer.folded() for layer in self.layers), strict=True)
        return Network(self.taps, weights, biases)
