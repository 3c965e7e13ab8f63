"""Endless degraded speech for the networks, mixed as filter energies: far quicker than as audio."""

from collections.abc import Sequence

import numpy as np
import soxr
from numpy.random import Generator
from numpy.typing import NDArray

from spkid_gui.dsp import degradations
from spkid_gui.dsp.augmentation import generated_noise, in_a_room
from spkid_gui.dsp.fbank import (
    FINE_BANK,
    FINE_FILTERS,
    FINE_HZ,
    FRAMING,
    network_input,
    spectra,
)
from spkid_gui.dsp.units import RATE, Array, Audio

SEGMENT_FRAMES = 55


def at_speed(audio: Audio, speed: float) -> Audio:
    return audio if speed == 1 else soxr.resample(audio, RATE * speed, RATE)


class Shelf:
    """The fine spectra of many recordings, each at unit power, from which segments are drawn."""

    SCALE = 100  # puts the amplitudes where float16 is precise

    def __init__(self) -> None:
        self._amplitudes: list[Array] = []

    def __len__(self) -> int:
        return len(self._amplitudes)

    def add(self, audio: Audio) -> None:
        audio = np.resize(audio, max(len(audio), FRAMING.length + SEGMENT_FRAMES * FRAMING.hop))
        energies = spectra(FRAMING.cut(degradations.unit_power(audio))) @ FINE_BANK
        self._amplitudes.append((self.SCALE * np.sqrt(energies)).astype(np.float16))

    def lengths(self) -> NDArray[np.intp]:
        return np.array([len(amplitudes) for amplitudes in self._amplitudes])

    def segments(self, recordings: NDArray[np.intp], rng: Generator, below_db: Array | None = None) -> Array:
        """Amplitudes (N, SEGMENT_FRAMES, F), from a random place in each of `recordings`."""
        chosen = [self._amplitudes[index] for index in recordings]
        starts = rng.integers([len(amplitudes) - SEGMENT_FRAMES + 1 for amplitudes in chosen])
        cut = np.array([a[s : s + SEGMENT_FRAMES] for a, s in zip(chosen, starts, strict=True)], np.float32)
        return cut if below_db is None else cut * (10 ** (-below_db / 20)).astype(np.float32)[:, None, None]


def shelve_voices(voices: Sequence[Audio], shelf: Shelf, rng: Generator) -> None:
    """Add each voice twice: as it is, then in a room."""
    for voice in voices:
        shelf.add(voice)
        shelf.add(in_a_room(voice, rng))


def noise_shelf(noises: Sequence[Audio], rng: Generator) -> Shelf:
    """The recordings at several speeds, and as many generated noises again, a quarter of them white."""
    shelf = Shelf()
    for noise in noises:
        for speed in 0.7, 0.85, 1.0, 1.25:
            shelf.add(at_speed(noise[: 60 * RATE], speed))
    for index in range(max(len(shelf), 40)):
        shelf.add((generated_noise if index % 4 else degradations.white_noise)(5 * RATE, rng))
    return shelf


class Mixer:
    """Adds noise to segments, and passes them through random microphones and lines."""

    def __init__(self, noises: Shelf, rng: Generator) -> None:
        self._noises, self._rng = noises, rng
        # Two sounds add with random phases: twice the cosine between them, averaged over a filter's bins.
        self._phases = np.clip(0.8 * rng.standard_normal((4096, FINE_FILTERS), np.float32), -1.9, 1.9)

    def noise(self, snr_db: Array) -> Array:
        """Amplitudes of one noise segment for each of `snr_db`."""
        return self._noises.segments(
            self._rng.integers(len(self._noises), size=len(snr_db)), self._rng, snr_db
        )

    def heard(self, sound: Array, noise: Array) -> Array:
        """The network's input for `sound` with `noise`, both amplitudes (N, T, F)."""
        rng, count = self._rng, len(sound)
        starts = rng.integers(len(self._phases) - SEGMENT_FRAMES, size=(count, 1))
        energies = sound**2 + noise * (noise + sound * self._phases[starts + np.arange(SEGMENT_FRAMES)])
        inputs = network_input(energies * self._responses(count)[:, None])
        return inputs + rng.uniform(-0.3, 0.3, (count, 1, 1)).astype(
            np.float32
        )  # a louder or softer neighbour

    def _responses(self, count: int) -> Array:
        """Power gains (count, F): a broad colour, a fine ripple, and sometimes no bass or no treble."""
        rng = self._rng
        gains_db = self._curves(count, 9, depth_db=11) + self._curves(count, 33, depth_db=5)
        bass = (rng.uniform(80, 350, (count, 1)) / FINE_HZ) ** rng.uniform(3, 8, (count, 1))
        treble = (FINE_HZ / rng.uniform(3200, 4000, (count, 1))) ** 24
        losses = 1 + bass * (rng.random((count, 1)) < 0.3) + treble * (rng.random((count, 1)) < 0.15)
        return (10 ** (gains_db / 10) / losses).astype(np.float32)

    def _curves(self, count: int, knots: int, depth_db: float) -> Array:
        places = np.linspace(0, knots - 1, FINE_FILTERS)
        hats = np.maximum(1 - np.abs(places - np.arange(knots)[:, None]), 0)
        return (self._rng.uniform(-1, 1, (count, knots)) * self._rng.uniform(0, depth_db, (count, 1))) @ hats
