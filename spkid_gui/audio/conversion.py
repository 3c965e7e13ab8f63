"""Turns sound with any channels and rate into the engine's mono, a block at a time."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
import soxr
from numpy.typing import ArrayLike, NDArray

from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.errors import SpkidError

Channels: TypeAlias = NDArray[np.float32]
"""Samples as recorded, (channels, samples), with full scale at 1."""

NO_AUDIO: Audio = np.zeros(0, np.float32)

MAX_CHANNELS = 32
MIN_RATE, MAX_RATE = 4_000, 384_000
BLOCK_SAMPLES = 1 << 16

_MEMORY_SECONDS = 2.0
_FADE_SAMPLES = 256
_OPPOSED = -0.3  # the correlation under which a channel counts as inverted
_NOTABLE_OFFSET = 0.01  # the share of the power from which a constant offset is taken out


class UnusableSound(Exception):
    """The cause alone, raised where the recording's name is not at hand."""


def check_shape(rate: int, channels: int) -> None:
    if channels > MAX_CHANNELS:
        raise UnusableSound(f"it has {channels} channels, and the limit is {MAX_CHANNELS}. Mix it down")
    if not MIN_RATE <= rate <= MAX_RATE:
        raise UnusableSound(f"its rate of {rate} Hz is outside {MIN_RATE} to {MAX_RATE} Hz. Resample it")


def full_scale(raw: NDArray[Any], bits: int) -> Channels:
    """Floats as they are, and integers of that many bits scaled to lie between -1 and 1."""
    with np.errstate(over="ignore", invalid="ignore"):
        samples = raw.astype(np.float32, order="C")
    if raw.dtype.kind != "f":
        samples *= 2.0 ** (1 - bits)
    if raw.dtype.kind == "u":
        samples -= 1
    return samples


def to_mono(blocks: Iterable[tuple[int, Channels]]) -> Iterator[Audio]:
    """From blocks that each come with their rate. None of the results is empty."""
    for (rate, channels), run in groupby(blocks, lambda entry: (entry[0], len(entry[1]))):
        converter = Converter(rate, channels)
        yield from filter(len, (converter.push(block) for _, block in run))
        yield from filter(len, [converter.flush()])


def joined(blocks: Iterable[Audio]) -> Audio:
    """The blocks end to end, in a buffer that grows in place: concatenating would hold them twice."""
    buffer = bytearray()
    for block in blocks:
        buffer += block.tobytes()
    return np.frombuffer(buffer, np.float32)


def array_blocks(samples: ArrayLike, rate: int) -> Iterator[Audio]:
    """From samples as soundfile, scipy and librosa give them: integers or floats, channels first or last.

    The type of an integer says little, as a list of 16-bit samples becomes int64. So integers count as 16,
    24, 32 or 64 bits wide, whichever is the least that holds them.
    """
    try:
        given = np.asarray(samples)
    except ValueError:  # rows of unequal length
        given = np.asarray(None)
    is_sound = given.dtype.kind in "fiu" and given.ndim in (1, 2)
    peak = max(given.max(initial=0).item(), -given.min(initial=0).item()) if is_sound else np.nan
    if not np.isfinite(float(peak)):
        raise SpkidError("With `rate=`, a recording is an array of finite samples. A file needs no rate.")
    channels = np.atleast_2d(given.T if given.ndim == 2 and len(given) > given.shape[1] else given)
    try:
        check_shape(rate, len(channels))
    except UnusableSound as cause:
        raise SpkidError(f"Cannot use the array: {cause}, or check that `rate` is in hertz.") from None
    span = peak if given.dtype.kind == "u" else 2 * peak
    bits = min(8 * given.itemsize, next((bits for bits in (16, 24, 32) if span <= 2**bits), 64))
    gain = 1 / max(peak, 1) if given.dtype.kind == "f" else 1
    starts = range(0, channels.shape[1] if given.size else 0, BLOCK_SAMPLES)
    return to_mono((rate, full_scale(gain * channels[:, at : at + BLOCK_SAMPLES], bits)) for at in starts)


class Converter:
    """Mixes down, removes a DC offset and resamples, with state from block to block.

    A plain average would halve speech that is on one side and cancel speech in opposite phase. Here
    the channels are added in phase, and the sum has the level of the loudest one.
    """

    def __init__(self, rate: int, channels: int) -> None:
        self._memory = _MEMORY_SECONDS * rate
        self._seen = 0
        self._covariance = np.zeros((channels, channels))
        self._signs = np.ones(channels)
        self._weights = np.full(channels, 1 / channels, np.float32)
        self._mean = 0.0
        self._power = 0.0
        self._offset = 0.0
        self._resampler = None if rate == RATE else soxr.ResampleStream(rate, RATE, 1)

    def push(self, block: Channels) -> Audio:
        length = block.shape[1]
        if not length:
            return NO_AUDIO
        self._seen += length
        share = min(1.0, length / min(self._seen, self._memory))
        fade = 0 if self._seen == length else min(length, _FADE_SAMPLES)
        mono = block[0] if len(block) == 1 else self._mix(block, share, fade)
        mono = self._centre(mono, share, fade)
        return self._resampler.resample_chunk(mono) if self._resampler else mono

    def flush(self) -> Audio:
        """What the resampler still holds. Nothing may be pushed afterwards."""
        return self._resampler.resample_chunk(NO_AUDIO, last=True) if self._resampler else NO_AUDIO

    def _mix(self, block: Channels, share: float, fade: int) -> Audio:
        centred = block - block.mean(axis=1, keepdims=True)
        self._covariance += share * (centred @ centred.T / block.shape[1] - self._covariance)
        powers = self._covariance.diagonal()
        loudest = powers.argmax()
        agreement = self._covariance[loudest] * self._signs * self._signs[loudest]
        self._signs[agreement < _OPPOSED * np.sqrt(powers * powers[loudest])] *= -1

        before = self._weights
        summed_power = self._signs @ self._covariance @ self._signs
        if summed_power > 0:
            gain = min(1.0, np.sqrt(powers[loudest] / summed_power))
            self._weights = (gain * self._signs).astype(np.float32)
        mono = self._weights @ block
        mono[:fade] += _falling(fade) * ((before - self._weights) @ block[:, :fade])
        return mono

    def _centre(self, mono: Audio, share: float, fade: int) -> Audio:
        self._mean += share * (float(mono.mean()) - self._mean)
        self._power += share * (float(mono @ mono) / len(mono) - self._power)
        before = self._offset
        notable = self._mean**2 > _NOTABLE_OFFSET * self._power and mono.any()
        self._offset = self._mean if notable else 0.0
        if not (before or self._offset):
            return mono
        centred = mono - self._offset
        centred[:fade] -= _falling(fade) * (before - self._offset)
        return centred


def _falling(length: int) -> Audio:
    """A ramp from 1 to 0, which spreads a change of gain or offset so that it makes no click."""
    return np.linspace(1, 0, length, dtype=np.float32)
