"""A small time-delay network over log spectra: the forward pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array

STRIDE = 2
"""The first layer steps over this many frames: neighbours overlap too much to be worth a pass each."""


def stacked(rows: Array, taps: int, stride: int = 1) -> Array:
    """Each run of `taps` rows side by side: (..., T, D) to (..., T', taps * D)."""
    if taps == 1:
        return rows
    count = rows.shape[-2] - taps + 1
    return np.concatenate([rows[..., tap : tap + count : stride, :] for tap in range(taps)], axis=-1)


def reach(taps: Sequence[int]) -> int:
    """How many frames on either side of its own an output depends on."""
    return taps[0] // 2 + STRIDE * sum(count // 2 for count in taps[1:])


@dataclass(frozen=True, eq=False)
class Network:
    """Rectified layers, each of which sees `taps` neighbouring rows of the one before."""

    taps: Sequence[int]
    weights: Sequence[Array]
    biases: Sequence[Array]

    def __call__(self, inputs: Array, rows: slice) -> Array:
        """The last layer for every `STRIDE`th of `rows`. Past the ends of `inputs`, the edge is repeated."""
        margin = reach(self.taps)
        hidden = inputs.take(np.arange(rows.start - margin, rows.stop + margin), axis=0, mode="clip")
        for depth, (taps, weight, bias) in enumerate(zip(self.taps, self.weights, self.biases, strict=True)):
            hidden = stacked(hidden, taps, 1 if depth else STRIDE) @ weight
            hidden += bias
            np.maximum(hidden, 0, out=hidden)
        return hidden

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {f"{prefix}.taps": np.array(self.taps)}
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            arrays[f"{prefix}.{depth}"] = np.vstack([weight, bias])
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str) -> "Network":
        taps = arrays[f"{prefix}.taps"].tolist()
        layers = [arrays[f"{prefix}.{depth}"] for depth in range(len(taps))]
        return cls(taps, [layer[:-1] for layer in layers], [layer[-1] for layer in layers])


@dataclass(frozen=True, eq=False)
class SpeechDetector:
    network: Network
    readout: Array  # (width + 1,) logistic weights, then the bias

    def __call__(self, inputs: Array, rows: slice) -> Array:
        """The chance that each of the network's steps through `rows` is speech."""
        return chance(self.network(inputs, rows), self.readout)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return self.network.to_arrays("detector") | {"detector.readout": self.readout}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "SpeechDetector":
        return cls(Network.from_arrays(arrays, "detector"), arrays["detector.readout"])


def chance(hidden: Array, readout: Array) -> Array:
    return 0.5 + 0.5 * np.tanh((hidden @ readout[:-1] + readout[-1]) / 2)
