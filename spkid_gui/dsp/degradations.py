"""Generated noises and channels, for training, enrolment and experiments."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from spkid_gui.dsp.units import POWER_FLOOR, RATE, Array, Audio, power_ratio

_RESPONSE_KNOTS_HZ = np.array([0, 100, 200, 400, 800, 1500, 2500, 4000, 6000, 8000])


def white_noise(length: int, rng: Generator) -> Audio:
    return rng.standard_normal(length, np.float32)


def pink_noise(length: int, rng: Generator) -> Audio:
    """Unit-power noise that falls by 3 dB an octave above 50 Hz."""
    hz = np.geomspace(50, RATE / 2, 30)
    return unit_power(equalised(white_noise(length, rng), hz, -10 * np.log10(hz)))


def babble(length: int, voices: Sequence[Audio], rng: Generator, talkers: int = 8) -> Audio:
    """Unit-power murmur of `talkers` stretches of `voices`, all at once."""
    stretches = (looped(voices[int(rng.integers(len(voices)))], length, rng) for _ in range(talkers))
    return unit_power(np.sum([unit_power(stretch) for stretch in stretches], axis=0))


def looped(recording: Audio, length: int, rng: Generator) -> Audio:
    """`length` samples of `recording` from a random place, wrapping round at its end."""
    start = int(rng.integers(len(recording)))
    head = recording[start : start + length]
    return np.concatenate([head, np.resize(recording, length - len(head))])


def mean_power(audio: Audio) -> float:
    return float(audio @ audio) / max(len(audio), 1)


def unit_power(audio: Audio) -> Audio:
    return audio / np.float32(np.sqrt(mean_power(audio) + POWER_FLOOR))


def noise_at_snr(noise: Audio, speech: Audio, snr_db: float) -> Audio:
    """`noise` scaled to lie `snr_db` under the mean power of `speech`. Add it to degrade."""
    return unit_power(noise) * np.float32(np.sqrt(mean_power(speech) / power_ratio(snr_db)))


def equalised(audio: Audio, knots_hz: Array, gains_db: Array) -> Audio:
    """`audio` through a zero-phase filter whose gain runs straight from knot to knot."""
    taps = 512
    gains = 10 ** (np.interp(np.fft.rfftfreq(taps, 1 / RATE), knots_hz, gains_db) / 20)
    response = np.fft.fftshift(np.fft.irfft(gains)) * np.hanning(taps + 1)[:-1]
    return convolved(audio, response)[taps // 2 : taps // 2 + len(audio)]


def coloured(audio: Audio, rng: Generator, spread_db: float = 8) -> Audio:
    """`audio` through a smooth random response, as of another microphone."""
    return equalised(audio, _RESPONSE_KNOTS_HZ, rng.uniform(-spread_db, spread_db, len(_RESPONSE_KNOTS_HZ)))


def band_limited(audio: Audio, low_hz: float = 300, high_hz: float = 3400) -> Audio:
    """`audio` through a telephone line, or a headset in call mode."""
    knots = np.array([low_hz / 4, low_hz / 2, low_hz * 1.2, high_hz * 0.95, high_hz * 1.1, high_hz * 1.2])
    return equalised(audio, knots, np.array([-50.0, -25, 0, 0, -25, -70]))


def coded(audio: Audio, rng: Generator) -> Audio:
    """As through a telephone's codec, by ITU-T P.810's stand-in for one: noise that follows the signal."""
    return audio + band_limited(audio * white_noise(len(audio), rng), 200, 3600) * np.float32(0.15)


def reverberated(audio: Audio, rng: Generator, decay_seconds: float, direct_db: float) -> Audio:
    """`audio` in a room whose echo dies by 60 dB in `decay_seconds`, `direct_db` under the direct sound."""
    time = np.arange(int(decay_seconds * RATE)) / RATE
    tail = rng.standard_normal(len(time)) * 10 ** (-3 * time / decay_seconds) * (time > 0.003)
    response = tail / np.sqrt(np.sum(tail**2) * power_ratio(direct_db))
    response[0] = 1
    return convolved(audio, response)[: len(audio)]


def convolved(audio: Audio, response: Array) -> Audio:
    """Overlap-add. Importing scipy.signal for it would take longer than a whole enrolment."""
    block = 1 << (len(response) - 1).bit_length()
    blocks = np.pad(audio, (0, -len(audio) % block + block)).reshape(-1, block)
    gains = np.fft.rfft(response, 2 * block).astype(np.complex64)
    wet = np.fft.irfft(np.fft.rfft(np.pad(blocks, ((0, 0), (0, block))), norm="ortho") * gains, norm="ortho")
    wet[1:, :block] += wet[:-1, block:]
    return np.asarray(wet[:, :block], np.float32).ravel()
