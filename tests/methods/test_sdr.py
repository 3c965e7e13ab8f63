import numpy as np
import pytest

from spkid_gui.audio.files import read_audio
from spkid_gui.methods.sdr import (
    discrimination_rates,
    snr_correlation,
    snr_profile,
)
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Weighting
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recognition.recognizer import Recognizer


@pytest.mark.parametrize("weighting", [UNWEIGHTED, Weighting(lower_db=5, upper_db=40)])
def test_sdr_is_chois_formula_even_after_a_long_pause(demo, weighting):
    recipe = load_recipe("snr-gmm")
    voices = {name: recipe.enrol([read_audio(demo.takes(name)[0])]) for name in demo.names}
    frames = recipe.analyse(
        np.concatenate([np.zeros(32_000, np.float32), read_audio(demo.clips(demo.bo)[0])])
    )
    points, in_utterance = (frames.encodings["gmm"][name] for name in ("points", "in_utterance"))
    log_likelihoods = (
        recipe.encoders["gmm"]
        .scorer([voice.models[0] for voice in voices.values()])
        .log_likelihoods(points)
        .astype(np.longdouble)
    )
    votes = np.exp(weighting(frames.snr_db)[:, None] * (log_likelihoods - log_likelihoods.max(1)[:, None]))

    rates = discrimination_rates(Recognizer(recipe, voices).evidence(frames, weighting), 1)

    heard = in_utterance > 0
    assert 0.3 < heard.mean() < 0.7
    np.testing.assert_allclose(rates[heard], (votes[:, 1] / votes.sum(axis=1))[heard], atol=1e-3)
    np.testing.assert_allclose(rates[~heard], 0.5)


def test_the_profile_averages_each_bin_that_has_enough_frames():
    snr_db = np.array([-1.0, -4, 1, 12, 13, 14])
    middles, means = snr_profile(np.array([0.1, 0.3, 0.9, 0.5, 0.6, 0.7]), snr_db, fewest_frames=2)
    assert middles.tolist() == [-2.5, 12.5]
    assert means.tolist() == pytest.approx([0.2, 0.6])


def test_a_rate_that_never_changes_has_no_correlation():
    assert snr_correlation(np.full(4, 0.5), np.arange(4.0)) == 0
    assert snr_correlation(np.arange(4.0) / 4, np.arange(4.0)) == pytest.approx(1)
