"""Learning to tell speech from noise, hum, tones, typing and music."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from spkid_gui.dsp.degradations import unit_power
from spkid_gui.dsp.fbank import FINE_FILTERS, FINE_HZ, tilt
from spkid_gui.dsp.music import music
from spkid_gui.dsp.sounds import non_speech
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes.robust.network import STRIDE, SpeechDetector, chance, reach
from spkid_gui.training.robust.batches import Mixer, Shelf, at_speed, noise_shelf, shelve_voices
from spkid_gui.training.robust.descent import Trunk, pace

_SHAPE = (3, 48), (3, 48), (3, 48), (3, 48)
_BATCH = 96
_FALSE_ALARM_COST = 3  # where nobody speaks at all
_SPOKEN_POWER = 10 ** (-20 / 10)  # of the recording's mean power: quieter frames are pauses


def learn_detector(
    voices: Sequence[Audio], noises: Sequence[Audio], steps: int, rng: Generator, progress: Progress
) -> SpeechDetector:
    speech, sounds = Shelf(), Shelf()
    for voice in tracked(voices, part_of(progress, 0, 0.2), "Making sounds that are not speech"):
        shelve_voices([at_speed(voice[: 20 * RATE], rng.uniform(0.85, 1.2))], speech, rng)
        shelve_voices([music(3 * RATE, rng), non_speech(2 * RATE, rng), _steady_tone(RATE, rng)], sounds, rng)
    mixer = Mixer(noise_shelf(noises, rng), rng)

    trunk = Trunk(FINE_FILTERS, _SHAPE, rng)
    readout = np.zeros(_SHAPE[-1][1] + 1, np.float32)
    for step in tracked(range(steps), part_of(progress, 0.2, 1), "Learning what speech is"):
        inputs, spoken = _batch(speech, sounds, mixer, rng)
        hidden = trunk.forward(inputs)
        margin = reach(trunk.taps)
        errors = (chance(hidden, readout) - spoken[:, margin:-margin:STRIDE]) / hidden[..., 0].size
        errors[~spoken.any(axis=1)] *= _FALSE_ALARM_COST
        trunk.backward(errors[..., None] * readout[:-1])
        trunk.step(4 * pace(step, steps))  # so small a network bears larger steps
        readout -= 0.5 * pace(step, steps) * np.append(np.tensordot(errors, hidden), errors.sum())
    return SpeechDetector(trunk.network(), readout)


def _batch(speech: Shelf, sounds: Shelf, mixer: Mixer, rng: Generator) -> tuple[Array, Array]:
    """Inputs (N, T, F), and which frames (N, T) are speech. Many segments have none."""
    voiced, with_sound = rng.random((2, _BATCH)) < [[0.45], [0.5]]
    voice = speech.segments(rng.integers(len(speech), size=_BATCH), rng) * voiced[:, None, None]
    sound_db = np.where(voiced, rng.uniform(8, 70, _BATCH), np.where(with_sound, 0, 200))
    sound = sounds.segments(rng.integers(len(sounds), size=_BATCH), rng, below_db=sound_db)
    noise_db = np.where(rng.random(_BATCH) < 0.5, rng.uniform(-3, 20, _BATCH), rng.uniform(20, 70, _BATCH))
    power = (voice / Shelf.SCALE) ** 2 @ (1 / tilt(FINE_HZ))
    inputs = mixer.heard(voice, np.sqrt(sound**2 + mixer.noise(noise_db) ** 2))
    return inputs, (power > _SPOKEN_POWER).astype(np.float32)


def _steady_tone(length: int, rng: Generator) -> Audio:
    """A pure tone, a mains hum or a motor's whine."""
    hz = (
        rng.choice([50, 60, 100, 120])
        if rng.random() < 0.3
        else np.exp(rng.uniform(np.log(50), np.log(4000)))
    )
    numbers = np.arange(1, min(rng.choice([2, 6, 40]), RATE / 2 / hz))
    waves = np.sin(2 * np.pi * hz / RATE * np.outer(np.arange(length), numbers))
    return unit_power((waves @ numbers ** -rng.uniform(0.5, 2)).astype(np.float32))
