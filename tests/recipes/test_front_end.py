import numpy as np
import pytest

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.degradations import noise_at_snr, pink_noise, white_noise
from spkid_gui.dsp.noise import TRACKED, KnownNoise, LeadingNoise
from spkid_gui.dsp.units import RATE
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.registry import RECIPES, load_recipe


@pytest.fixture(scope="module")
def speech(demo):
    return read_audio(demo.takes(demo.ada)[0])[: 7 * RATE]


def columns(frames):
    encoded = [array for encoding in frames.encodings.values() for array in encoding.values()]
    return frames.level_db, frames.band_snr_db, frames.speech, *encoded


def streamed(recipe, blocks, live=True):
    stream = recipe.stream(live)
    return Frames.join([*map(stream.push, blocks), stream.flush()])


@pytest.mark.parametrize("live", [True, False])
@pytest.mark.parametrize("name", RECIPES)
def test_a_stream_is_the_same_however_it_is_cut(speech, name, live):
    recipe = load_recipe(name)
    cuts = np.sort(np.random.default_rng(0).integers(len(speech), size=200))
    whole = streamed(recipe, [speech]) if live else recipe.analyse(speech)
    pieces = streamed(recipe, np.split(speech, cuts), live)
    assert whole.seconds == pytest.approx(7, abs=0.06)
    for one, other in zip(columns(whole), columns(pieces), strict=True):
        np.testing.assert_array_equal(one, other)


@pytest.mark.parametrize("length", [0, 1, 700, RATE])
def test_digital_silence_is_finite_and_is_not_speech(length):
    frames = load_recipe().analyse(np.zeros(length, np.float32))
    assert all(np.isfinite(column).all() for column in columns(frames))
    assert frames.speech_seconds == 0


def test_the_noise_estimate_follows_a_fan_that_is_switched_on():
    rng = np.random.default_rng(0)
    audio = np.concatenate([1e-3 * pink_noise(3 * RATE, rng), 3e-2 * pink_noise(6 * RATE, rng)])
    recipe = load_recipe()
    frames = streamed(recipe, [audio])
    assert recipe.default_weighting(frames[recipe.framing.count(6.5) :].snr_db).mean() < 0.02


def test_every_noise_estimate_gives_about_the_exact_snr(speech):
    padded = np.pad(speech, (RATE // 2, 0))
    noise = noise_at_snr(white_noise(len(padded), np.random.default_rng(0)), padded, 10)
    exact, *estimates = (
        load_recipe().analyse(padded + noise, way).snr_db
        for way in (KnownNoise(noise), LeadingNoise(), TRACKED)
    )
    spoken = exact > 10
    assert spoken.mean() > 0.3
    for snr_db in estimates:
        assert np.median(np.abs(snr_db - exact)[spoken]) < 4
