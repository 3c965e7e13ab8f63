"""Random listening conditions, so that models meet rooms, lines and noises before they are used."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from spkid_gui.dsp.degradations import (
    band_limited,
    coloured,
    equalised,
    looped,
    noise_at_snr,
    reverberated,
    white_noise,
)
from spkid_gui.dsp.units import RATE, Audio

_MURMUR_HZ = np.array([0, 100, 250, 600, 1000, 2000, 4000, 8000])
_MURMUR_DB = np.array([-15, -3, 0, 0, -6, -12, -20, -32])


def degraded(audio: Audio, rng: Generator, noises: Sequence[Audio] = ()) -> Audio:
    """`audio` under a random condition. Noise is generated, or drawn from `noises` if there are any."""
    if rng.random() < 0.3:
        audio = in_a_room(audio, rng)
    if rng.random() < 0.75:
        if noises and rng.random() < 0.5:
            noise = looped(noises[int(rng.integers(len(noises)))], len(audio), rng)
        else:
            noise = generated_noise(len(audio), rng)
        audio = audio + noise_at_snr(noise, audio, rng.uniform(0, 20))
    if rng.random() < 0.15:
        return band_limited(audio, rng.uniform(100, 350), rng.uniform(3200, 3800))
    return coloured(audio, rng) if rng.random() < 0.4 else audio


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
