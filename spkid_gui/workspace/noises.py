"""The noises that can be added to what is heard."""

from functools import cache
from typing import Literal, TypeAlias

import numpy as np
import soxr
from numpy.random import Generator

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp import degradations
from spkid_gui.dsp.noise import LEARNT, TRACKED, KnownNoise, LeadingNoise, NoiseEstimate
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.workspace.demo import conversation_path

NoiseKind: TypeAlias = Literal["white", "pink", "babble", "bursts"]
NoiseLevel: TypeAlias = Literal["learnt", "known", "tracked", "leading"]
"""How the level of added noise is found, for the frame SNR."""

NOISE_LEVELS: dict[NoiseLevel, str] = {
    "learnt": "estimated by the network",
    "known": "known exactly",
    "tracked": "tracked",
    "leading": "from the leading frames",
}

_BABBLE_SPEEDS = 0.72, 0.8, 1.25, 1.35
_BURST_SECONDS = 0.3, 0.6
_BURST_FADE = RATE // 50


def generated_noise(kind: NoiseKind, length: int) -> Audio:
    """`length` samples of unit-power noise, the same each time."""
    rng = np.random.default_rng(0)
    match kind:
        case "white":
            return degradations.white_noise(length, rng)
        case "pink":
            return degradations.pink_noise(length, rng)
        case "babble":
            return degradations.babble(length, _talkers(), rng)
        case "bursts":
            return _bursts(length, rng)


def noise_estimate(level: NoiseLevel, added: Audio) -> NoiseEstimate:
    estimates: dict[NoiseLevel, NoiseEstimate] = {
        "learnt": LEARNT,
        "known": KnownNoise(added),
        "tracked": TRACKED,
        "leading": LeadingNoise(),
    }
    return estimates[level]


def _bursts(length: int, rng: Generator) -> Audio:
    """Noise that comes and goes, half of the time each, with another colour in every burst."""
    noise, start = np.zeros(length + RATE, np.float32), 0
    while start < length:
        burst, pause = (rng.uniform(*_BURST_SECONDS, 2) * RATE).astype(int)
        fade = np.minimum(np.minimum(np.arange(burst), np.arange(burst)[::-1]) / _BURST_FADE, 1)
        sound = degradations.coloured(degradations.pink_noise(burst, rng), rng)
        noise[start : start + burst] = degradations.unit_power(sound) * fade
        start += burst + pause
    return degradations.unit_power(noise[:length])


@cache
def _talkers() -> list[Audio]:
    """The synthetic demo voices, slowed down and sped up until they are nobody in the demo."""
    conversation = read_audio(conversation_path())
    return [soxr.resample(conversation, RATE * speed, RATE) for speed in _BABBLE_SPEEDS]
