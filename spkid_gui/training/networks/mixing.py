"""Endless speech in rooms, on lines and in noise, as filter-bank energies (N, T, F) with the noise known.

Rooms and codecs are applied to the samples. The rest is done on the energies, which is far quicker.
"""

import io
from collections.abc import Iterable, Sequence

import numpy as np
import soundfile
import soxr
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft

from spkid_gui.dsp import degradations, fbank
from spkid_gui.dsp.augmentation import Surroundings, another_room, at_speed, generated_noise, in_a_room
from spkid_gui.dsp.degradations import looped, noise_at_snr, unit_power
from spkid_gui.dsp.fbank import CENTRES_HZ, FILTERS, FRAMING
from spkid_gui.dsp.music import music
from spkid_gui.dsp.sounds import non_speech
from spkid_gui.dsp.units import RATE, Array, Audio

_LINE_CODECS = "GSM610", "GSM610", "ULAW", "IMA_ADPCM"
_NOISE_SPEEDS = 0.55, 0.7, 0.85, 1.0, 1.15, 1.35, 1.6
_TO_POWER = (1 / fbank.pre_emphasis(CENTRES_HZ)).astype(np.float32)


def energies_of(audio: Audio) -> Array:
    return fbank.spectra(FRAMING.cut(audio)) @ fbank.BANK


def recorded_noise(energies: Array) -> Array:
    """(1, F) the steady noise that a stretch was recorded with."""
    smoothed = energies[:-3] + energies[1:-2] + energies[2:-1] + energies[3:]
    rank = len(smoothed) // 30
    return 1.5 / 4 * np.partition(smoothed, rank, axis=0)[rank, None]


def true_snr(speech: Array, own_noise: Array, noise: Array, heard: Array) -> Array:
    """(N, T, G) as a power ratio. A recording's own noise is noise too, as is all that is too faint."""
    signal = np.maximum(speech - own_noise, 0) @ fbank.GROUP_MEANS
    return signal / ((noise + own_noise) @ fbank.GROUP_MEANS + fbank.SNR_RANGE * fbank.loudness(heard))


def power_of(energies: Array) -> Array:
    """(..., T) each frame's power, with the pre-emphasis undone."""
    return energies @ _TO_POWER


class Tape:
    """The energies of many recordings, end to end."""

    def __init__(self, recordings: Iterable[Array]) -> None:
        parts, floors = [], []
        for energies in recordings:
            parts.append(np.log(energies + 1e-9).astype(np.float16))
            floors.append(recorded_noise(energies))
        self.floors = np.array(floors)
        self._logs, self._ends = np.concatenate(parts), np.cumsum([0, *map(len, parts)])

    @classmethod
    def of(cls, recordings: Iterable[Audio]) -> "Tape":
        """Each at unit power."""
        return cls(energies_of(unit_power(audio)) for audio in recordings)

    def cuts(self, chosen: NDArray[np.intp], frames: int, rng: Generator) -> Array:
        """(N, T, F) from a random place in each of the `chosen` recordings."""
        starts, lengths = self._ends[chosen, None], self._ends[chosen + 1, None] - self._ends[chosen, None]
        logs = self._logs.take(starts + (rng.integers(lengths) + np.arange(frames)) % lengths, axis=0)
        return np.exp(torch.from_numpy(logs).float().numpy())  # PyTorch widens halves far sooner than numpy

    def any_cuts(self, count: int, frames: int, rng: Generator) -> Array:
        return self.cuts(rng.integers(len(self.floors), size=count), frames, rng)


class Mixer:
    """Draws rooms, lines, microphones and noises."""

    def __init__(self, voices: Sequence[Audio], surroundings: Surroundings, rng: Generator) -> None:
        self.rng, (noises, sounds, self._rooms) = rng, surroundings

        def varied(recordings: Sequence[Audio]) -> list[Audio]:
            return [at_speed(audio, speed) for audio in recordings for speed in _NOISE_SPEEDS]

        generated = [generated_noise(5 * RATE, rng) for _ in range(30)]
        generated += [make(5 * RATE, rng) for make in (degradations.white_noise, degradations.pink_noise) * 8]
        recorded = varied(sounds)
        crowds = [self._crowd(voices, int(talkers), recorded) for talkers in np.geomspace(4, 24, 90)]
        self._noises = Tape.of([*varied(noises), *generated, *crowds])
        played = [music(6 * RATE, rng) for _ in range(300)] + [non_speech(4 * RATE, rng) for _ in range(200)]
        played += [_hum(2 * RATE, rng) for _ in range(40)]
        self._sounds = Tape.of([*recorded, *map(self.in_a_room, recorded[::2])])
        self._played = Tape.of([self.in_a_room(audio) if rng.random() < 0.4 else audio for audio in played])
        # Two sounds add with random phases: twice the cosine between them, averaged over a filter's bins.
        self._phases = np.clip(0.8 * rng.standard_normal((4096, FILTERS), np.float32), -1.9, 1.9)

    def _crowd(self, voices: Sequence[Audio], talkers: int, sounds: Sequence[Audio]) -> Audio:
        """Babble from across a room, with a hum and some clatter. Some talkers are nearer than others."""
        rng, length = self.rng, 12 * RATE
        sources = [voices[index] for index in rng.integers(len(voices), size=talkers).tolist()]
        parts = [unit_power(looped(source, length, rng)) * 10 ** rng.uniform(-0.4, 0) for source in sources]
        talk = unit_power(np.sum(parts, axis=0))
        talk = degradations.reverberated(talk, rng, rng.uniform(0.3, 1.2), rng.uniform(-10, talkers / 2 - 4))
        others = generated_noise(length, rng), looped(sounds[int(rng.integers(len(sounds)))], length, rng)
        return talk + np.sum([noise_at_snr(other, talk, rng.uniform(3, 25)) for other in others], axis=0)

    def in_a_room(self, audio: Audio) -> Audio:
        """Mostly a real room, stretched to another size and heard from another distance."""
        rng = self.rng
        if not self._rooms or rng.random() < 0.2:
            return in_a_room(audio, rng)
        response = another_room(self._rooms[int(rng.integers(len(self._rooms)))], rng.uniform(0.8, 1.3))
        response[56:] *= min(1, 10 ** rng.uniform(-0.7, 0.5))
        length = fft.next_fast_len(len(audio) + len(response), real=True)
        return fft.irfft(fft.rfft(audio, length) * fft.rfft(response, length), length)[: len(audio)]

    def on_a_line(self, audio: Audio) -> Audio:
        """Through 8 kHz and a telephone codec."""
        narrow = soxr.resample(audio, RATE, RATE // 2, "LQ")
        narrow = narrow[1:] - np.float32(self.rng.uniform(0.3, 0.97)) * narrow[:-1]  # lines carry little bass
        narrow *= 10 ** self.rng.uniform(-1.2, -0.1) / (np.abs(narrow).max() + 1e-9)
        coded = io.BytesIO()
        soundfile.write(coded, narrow, RATE // 2, str(self.rng.choice(_LINE_CODECS)), format="WAV")
        coded.seek(0)
        decoded = soundfile.read(coded, len(narrow), dtype="float32")[0]
        return np.resize(soxr.resample(decoded, RATE // 2, RATE, "LQ"), len(audio))

    def stretch(self, voice: Audio, frames: int, speed: float) -> Audio:
        """Enough of `voice`, played at `speed`, to give `frames` frames."""
        length = FRAMING.length + (frames - 1) * FRAMING.hop
        return at_speed(looped(voice, int(length * speed) + 8, self.rng), speed)[:length]

    def heard(self, audio: Audio, speed: float, room: bool, line: bool) -> Array:
        """The energies (T, F) of a stretch, at unit power."""
        audio = self.in_a_room(audio) if room else audio
        energies = energies_of(unit_power(self.on_a_line(audio) if line else audio))
        # Slowing down empties the top filters, which would give the speed away. Mirror those below.
        kept = int(np.searchsorted(CENTRES_HZ, 7700 * speed))
        energies[:, kept:] = energies[:, kept - 1 : 2 * kept - FILTERS - 1 : -1]
        return energies

    def echoing(self, energies: Array) -> Array:
        """Energies (N, T, F) with an echo that dies away, sooner in the treble. Each room is a new one."""
        rng, (count, frames, _) = self.rng, energies.shape
        lags = np.arange(frames)[:, None] - np.arange(frames)
        decay_frames = rng.uniform(0.15, 0.8, (count, 1)) / FRAMING.hop_seconds
        echo = np.empty_like(energies)
        for filters, share in (np.s_[:50], 1), (np.s_[50:], 0.7):
            tails = 10 ** (-6 * np.arange(frames) / (share * decay_frames))
            tails = np.pad(tails / tails.sum(axis=1, keepdims=True), ((0, 0), (0, frames))).astype(np.float32)
            echo[..., filters] = np.ascontiguousarray(tails[:, lags]) @ energies[..., filters]
        rows = rng.integers(len(self._phases) - frames, size=(count, 1)) + np.arange(frames)
        gains = _gains(np.asarray(rng.uniform(-10, 6, count)))
        return self.added(energies, echo * gains * np.exp(0.6 * self._phases[rows])) / (1 + gains)

    def noise(self, snr_db: Array, frames: int) -> Array:
        return self._noises.any_cuts(len(snr_db), frames, self.rng) * _gains(-snr_db)

    def sound(self, snr_db: Array, frames: int) -> Array:
        cuts = self._sounds.any_cuts(len(snr_db), frames, self.rng)
        played = self.rng.random(len(snr_db)) < 0.25
        cuts[played] = self._played.any_cuts(played.sum(), frames, self.rng)
        cuts[::4] += cuts[self.rng.permutation(len(cuts))[::4]]
        cuts *= 10 ** (self._curves(len(cuts), 7, depth_db=14)[:, None] / 10).astype(np.float32)
        return cuts * _gains(-snr_db) / (power_of(cuts).mean(axis=1)[:, None, None] + 0.05)

    def switching(self, count: int, frames: int, shortest: int, longest: int) -> Array:
        """(N, T, 1) gains that go on and off, for spells of `shortest` to `longest` frames."""
        spells = self.rng.uniform(shortest, longest, (count, 2 + (frames + 2 * longest) // shortest))
        edges = spells.cumsum(axis=1) - self.rng.uniform(0, 2 * longest, (count, 1))
        on = (np.arange(frames + 2)[:, None] > edges[:, None]).sum(axis=2) % 2
        return ((on[:, :-2] + 4 * on[:, 1:-1] + on[:, 2:]) / 6).astype(np.float32)[..., None]

    def added(self, speech: Array, noise: Array) -> Array:
        rows = self.rng.integers(len(self._phases) - speech.shape[1], size=(len(speech), 1))
        return speech + noise + np.sqrt(speech * noise) * self._phases[rows + np.arange(speech.shape[1])]

    def microphones(self, lines: NDArray[np.bool_]) -> Array:
        """Power gains (N, 1, F): a broad colour, a fine ripple, and sometimes no bass or no treble."""
        rng, count = self.rng, len(lines)
        line = lines[:, None]
        gains_db = self._curves(count, 9, depth_db=12) + self._curves(count, 33, depth_db=5)
        bass = (rng.uniform(60, 380, (count, 1)) / CENTRES_HZ) ** rng.uniform(3, 8, (count, 1))
        top_hz = np.where(
            line, rng.uniform(3200, 3900, (count, 1)), rng.triangular(3400, 8500, 8500, (count, 1))
        )
        treble = (CENTRES_HZ / top_hz) ** rng.uniform(16, 40, (count, 1))
        losses = 1 + bass * (rng.random((count, 1)) < 0.3 + 0.55 * line)
        losses += treble * (line | (rng.random((count, 1)) < 0.25))
        return (10 ** (gains_db / 10) / losses).astype(np.float32)[:, None]

    def _curves(self, count: int, knots: int, depth_db: float) -> Array:
        places = np.linspace(0, knots - 1, FILTERS)
        hats = np.maximum(1 - np.abs(places - np.arange(knots)[:, None]), 0)
        return (self.rng.uniform(-1, 1, (count, knots)) * self.rng.uniform(0, depth_db, (count, 1))) @ hats


def pitch_shift(factor: float) -> Array:
    """(F, F) log energies times this have their harmonics moved by `factor`, under the same envelope."""
    envelope = np.exp(-0.5 * ((CENTRES_HZ[:, None] - CENTRES_HZ) / 140) ** 2)
    envelope /= envelope.sum(axis=0)
    moved = np.array([np.interp(CENTRES_HZ / factor, CENTRES_HZ, row) for row in np.eye(FILTERS)])
    return (envelope + (np.eye(FILTERS) - envelope) @ moved).astype(np.float32)


def _gains(level_db: Array) -> Array:
    return (10 ** (level_db / 10)).astype(np.float32)[:, None, None]


def _hum(length: int, rng: Generator) -> Audio:
    """A pure tone, a mains hum or a motor's whine."""
    hz = rng.choice([50, 60, 100, 120]) if rng.random() < 0.3 else 50 * 80 ** rng.random()
    numbers = np.arange(1, min(rng.choice([2, 6, 40]), RATE / 2 / hz))
    waves = np.sin(2 * np.pi * hz / RATE * np.outer(np.arange(length), numbers))
    return (waves @ numbers ** -rng.uniform(0.5, 2)).astype(np.float32)
