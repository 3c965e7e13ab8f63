import numpy as np
import pytest

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp import degradations
from spkid_gui.dsp.music import music
from spkid_gui.dsp.sounds import non_speech
from spkid_gui.dsp.units import RATE
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Shape, Weighting
from spkid_gui.paths import resource_path
from spkid_gui.recipes.recipe import Voice
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recipes.robust.bands import BANDS
from spkid_gui.recognition.decision import Verdict
from spkid_gui.recognition.recognizer import Recognizer

recipe = load_recipe()


@pytest.fixture(scope="module")
def recognizer(demo):
    return Recognizer(
        recipe, {name: recipe.enrol([*map(read_audio, demo.takes(name))]) for name in demo.names}
    )


@pytest.fixture(scope="module")
def clip(demo):
    return read_audio(demo.clips(demo.ada)[0])


def in_noise(audio, rng):
    return audio + degradations.noise_at_snr(degradations.pink_noise(len(audio), rng), audio, 8)


@pytest.mark.parametrize(
    "condition",
    [
        lambda audio, rng: audio,
        lambda audio, rng: audio / 1000,
        lambda audio, rng: np.pad(audio, (20 * RATE, 0)),
        lambda audio, rng: degradations.band_limited(audio),
        lambda audio, rng: degradations.reverberated(audio, rng, 0.4, 3),
        degradations.coloured,
        in_noise,
    ],
)
def test_the_enrolled_are_named_and_the_stranger_is_not(recognizer, demo, condition):
    rng = np.random.default_rng(0)
    for name in *demo.names, demo.stranger:
        clips = [condition(read_audio(path), rng) for path in demo.clips(name)[:4]]
        named = [recognizer.decide(recipe.analyse(audio)).speaker for audio in clips]
        right = name if name in demo.names else None
        assert set(named) <= {right, None}
        assert named.count(right) >= (3 if condition is in_noise else 4)


@pytest.mark.parametrize("weighting", [None, UNWEIGHTED, Weighting(Shape.SIGMOID, 10, 30)])
def test_the_frames_terms_sum_to_the_scores(recognizer, clip, weighting):
    frames = recipe.analyse(in_noise(clip, np.random.default_rng(0)))
    scores = recognizer.scores(frames, weighting)
    assert recognizer.terms(frames, weighting).sum(axis=0) == pytest.approx(scores, abs=2e-3)


def test_frames_of_no_weight_change_nothing(recognizer, clip):
    frames = recipe.analyse(np.pad(clip, RATE))
    weighed = recipe.default_weighting(frames.band_snr_db).any(axis=1)
    assert 0 < weighed.mean() < 0.7
    assert not recognizer.terms(frames)[~weighed].any()
    near = np.convolve(weighed, np.ones(17), "same") > 0  # the network hears eight frames more on either side
    assert recognizer.scores(frames[near]) == pytest.approx(recognizer.scores(frames), abs=1e-3)


def test_a_score_does_not_depend_on_who_else_is_enrolled(recognizer, clip, demo):
    frames = recipe.analyse(clip)
    assert recognizer.among([demo.bo]).scores(frames)[0] == pytest.approx(
        recognizer.scores(frames)[1], abs=1e-4
    )


def test_bands_that_a_telephone_lacks_get_no_weight(clip):
    weights = recipe.default_weighting(recipe.analyse(degradations.band_limited(clip)).band_snr_db)
    assert [band.name for band, used in zip(BANDS, weights.any(axis=0)[1:], strict=True) if not used] == [
        "full",
        "high",
    ]


def test_enrolment_is_repeatable_and_prunes(clip):
    voice = recipe.enrol([clip])
    assert Voice.from_bytes(voice.to_bytes()).to_bytes() == recipe.enrol([clip]).to_bytes()
    assert 0.2 < recipe.mixtures(voice).kept.mean() < 0.95


def test_only_speech_gets_a_name(recognizer):
    rng, time = np.random.default_rng(5), np.arange(3 * RATE) / RATE
    sounds = [make(3 * RATE, rng) for make in (music, non_speech, degradations.pink_noise) for _ in range(10)]
    sounds += [np.sin(2 * np.pi * hz * time).astype(np.float32) for hz in (50, 220, 1000)]
    verdicts = [recognizer.decide(recipe.analyse(0.1 * sound)).verdict for sound in sounds]
    assert set(verdicts) <= {Verdict.NO_SPEECH, Verdict.UNKNOWN}
    assert verdicts.count(Verdict.NO_SPEECH) >= 30


def test_a_scrap_of_speech_is_too_short_but_has_candidates(recognizer, clip):
    frames = recipe.analyse(clip)
    decision = recognizer.decide(frames[np.flatnonzero(frames.speech == 1)[:8]])
    assert (decision.verdict, len(decision.candidates)) == (Verdict.TOO_SHORT, 2)


def test_the_bundled_models_stay_small():
    assert (
        sum(
            path.stat().st_size
            for folder in ("background", "networks")
            for path in resource_path(folder).iterdir()
        )
        < 25e6
    )
