"""Random listening conditions, so that models meet rooms, lines and noises before they are used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import soxr
from numpy.random import Generator

from spkid_gui.dsp.degradations import (
    band_limited,
    coded,
    coloured,
    convolved,
    equalised,
    looped,
    noise_at_snr,
    reverberated,
    white_noise,
)
from spkid_gui.dsp.units import RATE, Audio

_LONGEST_ECHO = int(0.7 * RATE)
_MURMUR_HZ = np.array([0, 100, 250, 600, 1000, 2000, 4000, 8000])
_MURMUR_DB = np.array([-15, -3, 0, 0, -6, -12, -20, -32])


class Surroundings(NamedTuple):
    """Recordings to degrade speech with."""

    noises: Sequence[Audio] = ()  # steady
    sounds: Sequence[Audio] = ()  # that come and go, as music and barks do
    rooms: Sequence[Audio] = ()  # impulse responses


@dataclass(frozen=True, eq=False)
class Place:
    """A room, a noise, a microphone and a line, any of which may be missing. Call it to hear audio there."""

    seats: Sequence[Audio]  # impulse responses
    noise: Audio
    snr_db: float
    microphone: int | None  # the seed of its response
    line_hz: tuple[float, float] | None

    @classmethod
    def at_random(cls, rng: Generator, surroundings: Surroundings) -> "Place":
        """Its room and noise are generated, or drawn from `surroundings` where those have any."""
        noises, _, rooms = surroundings
        seats = []
        if rng.random() < 0.4:
            recorded = rooms and rng.random() < 0.8
            response = _drawn(rooms, rng) if recorded else in_a_room(np.eye(1, _LONGEST_ECHO)[0], rng)
            seats = [another_room(response, size) for size in rng.uniform(0.85, 1.2, 3)]
        noise = _drawn(noises, rng) if noises and rng.random() < 0.6 else generated_noise(2 * RATE, rng)
        snr_db = rng.uniform(2, 18) if rng.random() < (0.3 if seats else 0.55) else rng.uniform(18, 45)
        microphone = int(rng.integers(1 << 32)) if rng.random() < 0.6 else None
        line_hz = (rng.uniform(100, 350), rng.uniform(3200, 3800)) if rng.random() < 0.18 else None
        return cls(seats, noise, snr_db, microphone, line_hz)

    def __call__(self, audio: Audio, rng: Generator) -> Audio:
        if self.seats:
            audio = convolved(audio, _drawn(self.seats, rng))[: len(audio)]
        audio = audio + noise_at_snr(
            looped(self.noise, len(audio), rng), audio, self.snr_db + rng.uniform(-2, 2)
        )
        if self.microphone is not None:
            audio = coloured(audio, np.random.default_rng(self.microphone))
        return coded(band_limited(audio, *self.line_hz), rng) if self.line_hz else audio


def degraded(audio: Audio, rng: Generator, surroundings: Surroundings) -> Audio:
    return Place.at_random(rng, surroundings)(audio, rng)


def at_speed(audio: Audio, speed: float) -> Audio:
    return audio if speed == 1 else soxr.resample(audio, RATE * speed, RATE, "LQ")


def another_room(response: Audio, speed: float) -> Audio:
    """An impulse response from its direct sound on, in a room that is smaller by the factor `speed`."""
    start = max(int(np.abs(response).argmax()) - 16, 0)
    return at_speed(response[start : start + _LONGEST_ECHO].astype(np.float32), speed)


def _drawn(recordings: Sequence[Audio], rng: Generator) -> Audio:
    return recordings[int(rng.integers(len(recordings)))]


def in_a_room(audio: Audio, rng: Generator) -> Audio:
    return reverberated(audio, rng, rng.uniform(0.2, 0.8), rng.uniform(-2, 10))


def generated_noise(length: int, rng: Generator) -> Audio:
    """Steady noise of any slope from white to brown, with a few humps."""
    hz = np.geomspace(60, RATE / 2, 8)
    gains_db = -rng.uniform(0, 6) * np.log2(hz) + rng.uniform(-4, 4, len(hz))
    return equalised(white_noise(length, rng), hz, gains_db)


def degraded_copies(take: Audio, rng: Generator) -> Iterator[Audio]:
    """Copies to enrol as well, so that a voice is also known in noise, in a room and down a line."""
    length = len(take)

    def noisy(audio: Audio, noise: Audio, lowest_db: float, highest_db: float) -> Audio:
        return audio + noise_at_snr(noise, audio, rng.uniform(lowest_db, highest_db))

    hiss = white_noise(length, rng)
    yield noisy(take, hiss, 6, 24)
    yield noisy(take, generated_noise(length, rng), 2, 16)
    yield noisy(take, equalised(hiss[::-1], _MURMUR_HZ, _MURMUR_DB + rng.uniform(-4, 4, 8)), 2, 14)
    yield noisy(in_a_room(take, rng), generated_noise(length, rng), 15, 25)
    yield band_limited(noisy(take, hiss, 30, 45), rng.uniform(200, 350), rng.uniform(3300, 3700))
    yield coloured(take, rng)
