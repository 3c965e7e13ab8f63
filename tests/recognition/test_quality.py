import numpy as np
import pytest

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.degradations import band_limited, noise_at_snr, pink_noise
from spkid_gui.dsp.units import RATE
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recognition.quality import Problem, assess


def hiss(audio, snr_db):
    return noise_at_snr(pink_noise(len(audio), np.random.default_rng(0)), audio, snr_db)


def tone(hz, length, level_db):
    return (10 ** (level_db / 20) * np.sin(2 * np.pi * hz / RATE * np.arange(length))).astype(np.float32)


def quality_of(audio):
    return assess(load_recipe().analyse(audio), audio)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda audio: audio, None),
        (lambda audio: audio / 1000, Problem.TOO_QUIET),
        (lambda audio: 0.5 * np.clip(20 * audio, -1, 1), Problem.CLIPPING),
        (lambda audio: audio + hiss(audio, 0), Problem.TOO_NOISY),
        (lambda audio: hiss(audio, 0), Problem.NO_VOICE),
        (lambda audio: tone(50, len(audio), -50), Problem.NO_VOICE),
        (lambda audio: audio + tone(50, len(audio), -50), None),
        (lambda audio: np.concatenate([tone(1000, RATE, -6), 0 * audio[:RATE], audio / 4]), None),
    ],
)
def test_the_problem_is_named(demo, change, problem):
    assert quality_of(change(read_audio(demo.clips(demo.bo)[0]))).problem == problem


def test_a_telephone_line_is_narrow(demo):
    audio = read_audio(demo.clips(demo.ada)[0])
    assert quality_of(band_limited(audio)).narrow_band
    assert not quality_of(audio).narrow_band
