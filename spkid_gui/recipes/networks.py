"""The two bundled networks, run with numpy. Both are residual TDNNs, trained by `training.networks`.

Shapes: T frames, F filters, G groups of filters, C channels. Any leading axes are a batch.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp import fbank
from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import softmax
from spkid_gui.paths import resource_path
from spkid_gui.recipes.background import from_arrays, to_arrays

Network = TypeVar("Network")

VARIANCE_FLOOR = 1e-3
WEIGHT_FLOOR = 1e-4


def sigmoid(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def rectified(rows: Array) -> Array:
    return np.maximum(rows, 0, out=rows)


@dataclass(frozen=True, eq=False)
class Layer:
    """A convolution over time, with its batch normalisation folded in. Past either end it sees zeros."""

    weight: Array  # (taps * C, C')
    bias: Array  # (C',)
    shape: NDArray[np.intp]  # taps, stride, dilation

    def __call__(self, rows: Array) -> Array:
        taps, stride, dilation = self.shape.tolist()
        if taps > 1:
            length, reach = rows.shape[-2], dilation * (taps // 2)
            padded = np.zeros((*rows.shape[:-2], length + 2 * reach, rows.shape[-1]), np.float32)
            padded[..., reach:-reach, :] = rows
            starts = range(0, 2 * reach + 1, dilation)
            rows = np.concatenate([padded[..., at : at + length : stride, :] for at in starts], axis=-1)
        outputs = rows.reshape(-1, len(self.weight)) @ self.weight
        outputs += self.bias
        return outputs.reshape(*rows.shape[:-1], -1)


@dataclass(frozen=True, eq=False)
class Residual:
    narrow: Layer
    widen: Layer
    excitation: tuple[Layer, ...]  # two layers of squeeze-and-excitation, or none

    def __call__(self, rows: Array, shares: Array | None = None) -> Array:
        """`shares` (..., 1, T) say how much each row counts in the squeeze."""
        change = self.widen(rectified(self.narrow(rows)))
        if self.excitation and shares is not None:
            squeeze, excite = self.excitation
            change *= 2 * sigmoid(excite(rectified(squeeze(shares @ change))))
        change += rows
        return rectified(change)


@dataclass(frozen=True, eq=False)
class SnrNetwork:
    stem: Layer
    blocks: tuple[Residual, ...]
    head: Layer

    def __call__(self, energies: Array) -> tuple[Array, Array]:
        """From energies (T, F), the SNRs (T, G) as power ratios, and the chance (T,) that each is speech."""
        hidden = rectified(self.stem(fbank.snr_network_input(energies)))
        for block in self.blocks:
            hidden = block(hidden)
        outputs = self.head(hidden).reshape(-1, fbank.GROUPS + 1)[: len(energies)]  # two frames a step
        return np.exp(np.log(np.float32(10)) * np.clip(outputs[:, 1:], -3, 5)), sigmoid(outputs[:, 0])


@dataclass(frozen=True, eq=False)
class Stage:
    entry: Layer  # halves the rate
    blocks: tuple[Residual, ...]


@dataclass(frozen=True, eq=False)
class SpeakerNetwork:
    stages: tuple[Stage, ...]
    join: Layer
    attention: Array  # (C,) a step's product with this is the log of a gain to its share
    embed: Layer

    def steps(self, energies: Array, weights: Array) -> tuple[Array, Array]:
        """The last layer (N, steps, C) for energies (N, T, F), and each step's share (N, 1, steps) of it."""
        hidden, weights = fbank.speaker_network_input(energies, weights), weights[:, None] + WEIGHT_FLOOR
        for stage in self.stages:
            hidden, weights = rectified(stage.entry(hidden)), halved(weights)
            shares, outputs = weights / weights.sum(axis=-1, keepdims=True), []
            for block in stage.blocks:
                outputs.append(hidden := block(hidden, shares))
        hidden = rectified(self.join(np.concatenate(outputs[-2:], axis=-1)))
        return hidden, softmax(np.log(shares) + (hidden @ self.attention)[:, None])[0]

    def embeddings(self, hidden: Array, shares: Array) -> Array:
        """(N, D) from the weighted mean and deviation of the last layer."""
        return self.embed(np.concatenate(pooled(hidden, shares), axis=-1))[:, 0]

    def step_terms(self, hidden: Array, shares: Array, vectors: Array) -> Array:
        """(N, steps, S) whose means under `shares` are the embeddings' products with `vectors` (S, D)."""
        mean, deviation = pooled(hidden, shares)
        of_mean, of_deviation = np.split(self.embed.weight @ vectors.T, 2)
        spreads = ((hidden - mean) ** 2 + VARIANCE_FLOOR) / deviation
        return hidden @ of_mean + spreads @ of_deviation + vectors @ self.embed.bias


def halved(weights: Array) -> Array:
    """Weights (..., T) at half the rate: each step takes its own frame's and its two neighbours'."""
    sums, between = weights[..., ::2].copy(), weights[..., 1::2]
    sums[..., : between.shape[-1]] += between
    sums[..., 1:] += between[..., : sums.shape[-1] - 1]
    return sums


def doubled(steps: Array) -> Array:
    """The transpose of `halved`: each frame (..., 2 T) gets the sum of its steps (..., T)."""
    frames = steps.repeat(2, axis=-1)
    frames[..., 1:-1:2] += steps[..., 1:]
    return frames


def pooled(hidden: Array, shares: Array) -> tuple[Array, Array]:
    mean = shares @ hidden
    return mean, np.sqrt(rectified(shares @ hidden**2 - mean**2) + VARIANCE_FLOOR)


def save_network(network: SnrNetwork | SpeakerNetwork, name: str, folder: Path) -> Path:
    """At half precision, which costs no accuracy."""
    arrays: dict[str, Any] = {
        key: array.astype(np.float16) if array.dtype == np.float32 else array
        for key, array in to_arrays(network, name).items()
    }
    np.savez(path := folder / f"{name}.npz", **arrays)
    return path


@cache
def bundled(kind: type[Network], name: str) -> Network:
    return load_network(kind, name, resource_path("networks"))


def load_network(kind: type[Network], name: str, folder: Path) -> Network:
    with np.load(folder / f"{name}.npz") as archive:
        arrays: dict[str, Any] = {
            key: array.astype(np.float32) if array.dtype == np.float16 else array
            for key, array in archive.items()
        }
    return from_arrays(kind, arrays, name)
