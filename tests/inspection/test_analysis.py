import numpy as np
import pytest

from spkid_gui.dsp.degradations import mean_power
from spkid_gui.dsp.units import RATE, decibels
from spkid_gui.errors import SpkidError
from spkid_gui.inspection.analysis import Clip, Noise, analyse
from spkid_gui.recipes.registry import RECIPES, load_recipe

HUM = Clip("hum", np.sin(np.arange(RATE // 2, dtype=np.float32) * np.pi / 80))


@pytest.mark.parametrize("source", ["white", "pink", "babble", HUM])
def test_noise_is_added_at_the_snr_asked_for(clip, source):
    analysis = analyse(load_recipe(), clip, Noise(source, 7))
    added = analysis.heard - clip.audio
    assert decibels(mean_power(clip.audio) / mean_power(added)) == pytest.approx(7, abs=0.01)
    assert mean_power(added[-RATE // 2 :]) > 0.2 * mean_power(added)


def test_known_noise_gives_the_true_snr_of_each_frame(clip):
    recipe = load_recipe("snr-gmm")
    clean = recipe.analyse(clip.audio)
    known = {db: analyse(recipe, clip, Noise("white", db, "known")).frames.snr_db for db in (10, 20)}
    audible = known[10] > -5
    np.testing.assert_allclose((known[20] - known[10])[audible], 10, atol=0.05)
    assert np.ptp((known[10] - clean.level_db)[audible]) < 0.5


def test_leading_frames_mislead_when_they_hold_speech(clip):
    recipe = load_recipe()
    loudest = np.abs(clip.audio[: 2 * RATE]).argmax()
    sudden = Clip("sudden", clip.audio[loudest:])
    gentle = Clip("gentle", np.concatenate([np.zeros(RATE // 2, np.float32), sudden.audio]))
    snr_db = [
        analyse(recipe, each, Noise("white", 30, "leading")).frames.snr_db.max() for each in (sudden, gentle)
    ]
    assert snr_db[0] < snr_db[1] - 5


@pytest.mark.parametrize("name", RECIPES)
def test_frames_and_spectra_are_drawn_where_the_sound_is(name):
    audio = 1e-4 * np.random.default_rng(0).standard_normal(2 * RATE, np.float32)
    audio[RATE - 20 : RATE + 20] += 0.5 * np.sin(np.arange(40) / 2)
    analysis = analyse(load_recipe(name), Clip("click", audio, start=60), Noise())
    hop = analysis.frames.hop_seconds
    assert analysis.times[analysis.frames.level_db.argmax()] == pytest.approx(61, abs=hop)
    assert abs(analysis.frame_at(61) - analysis.frames.level_db.argmax()) <= 1
    start, end = analysis.spectrogram_span
    peak = (analysis.spectrogram.max(axis=1).argmax() + 0.5) / len(analysis.spectrogram)
    assert start + peak * (end - start) == pytest.approx(61, abs=0.006)


def test_loud_noise_is_played_within_full_scale(clip):
    analysis = analyse(
        load_recipe(), Clip("loud", clip.audio / np.abs(clip.audio).max()), Noise("white", -10)
    )
    assert np.abs(analysis.heard).max() > 1
    assert np.abs(analysis.playable(0, clip.end)).max() == pytest.approx(1)


def test_noise_that_cannot_be_is_refused(clip):
    with pytest.raises(SpkidError, match="Only added noise is known"):
        Noise(level="known")
    with pytest.raises(SpkidError, match="quiet starts with silence"):
        analyse(load_recipe(), clip, Noise(Clip("quiet", np.zeros(RATE, np.float32))))
