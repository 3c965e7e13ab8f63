"""Both published recipes, with their bundled background models."""

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

from spkid_gui.audio.files import read_audio
from spkid_gui.corpus.speakers import Corpus
from spkid_gui.dsp.augmentation import Surroundings
from spkid_gui.dsp.degradations import pink_noise, white_noise
from spkid_gui.dsp.noise import KnownNoise
from spkid_gui.dsp.sounds import non_speech
from spkid_gui.dsp.units import RATE
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.progress import silent
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Voice
from spkid_gui.recipes.registry import definition, load_recipe
from spkid_gui.recognition.decision import Verdict
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.training import published
from spkid_gui.training.background import TRAINERS

TIME = np.arange(3 * RATE, dtype=np.float32) / RATE
SILENCE = np.zeros_like(TIME)


@pytest.fixture(scope="module", params=["rpca-gmm", "snr-gmm"])
def recipe(request):
    return load_recipe(request.param)


@pytest.fixture(scope="module")
def recognizer(recipe, demo):
    voices = {name: recipe.enrol([read_audio(path) for path in demo.takes(name)]) for name in demo.names}
    return Recognizer(recipe, {name: Voice.from_bytes(voice.to_bytes()) for name, voice in voices.items()})


@pytest.fixture(scope="module")
def clip(demo):
    return read_audio(demo.clips(demo.ada)[0])


def decide(recognizer, audio):
    return recognizer.decide(recognizer.recipe.analyse(audio))


def encoded(frames, name):
    return frames.encodings["gmm"][name]


def naive_log_likelihoods(voice, points):
    size, parts = points.shape[1], []
    rows = np.frombuffer(voice.parameters, "<f4").reshape(len(voice.kept), -1).astype(float)
    for weight, row in zip(voice.weights[voice.kept], rows[voice.kept], strict=True):
        covariance = row[size:] if len(row) == 2 * size else row[size:].reshape(size, size)
        parts.append(np.log(weight) + multivariate_normal(row[:size], covariance).logpdf(points))
    return logsumexp(parts, axis=0)


def test_frames_have_the_papers_features(recipe, clip):
    size, hop = {"rpca-gmm": (25, 90 / 11025), "snr-gmm": (13, 0.02)}[recipe.name]
    frames = recipe.analyse(clip)
    assert encoded(frames, "features").shape == (pytest.approx(len(clip) / RATE / hop, abs=2), size)


def test_enrolled_voices_are_named_and_a_stranger_seldom_is(recognizer, demo):
    def named(name, closed_set=False):
        judge = recognizer.with_closed_set(closed_set)
        return [decide(judge, read_audio(path)).speaker for path in demo.clips(name)]

    for name in demo.names:
        assert set(named(name)) <= {name, None}
        assert named(name, closed_set=True).count(name) >= 6  # the papers' own setting
    assert named(demo.stranger).count(None) >= 6


def test_scores_differ_as_the_papers_weighted_sums_do(recognizer, clip):
    frames, ramp = recognizer.recipe.analyse(clip), Weighting(Shape.LINEAR, 10, 30)
    points, in_utterance = encoded(frames, "points"), encoded(frames, "in_utterance")
    weights = ramp(frames.snr_db) * in_utterance
    first, second = (
        weights @ naive_log_likelihoods(recognizer.recipe.mixtures(voice), points)
        for voice in recognizer.voices.values()
    )
    scores = recognizer.scores(frames, ramp)
    assert (scores[0] - scores[1]) * weights.sum() == pytest.approx(first - second, rel=1e-3)
    np.testing.assert_allclose(recognizer.terms(frames, ramp).sum(axis=0), scores, rtol=1e-3)
    assert recognizer.terms(frames, ramp, recognizer.speakers[1:]).sum() == pytest.approx(scores[1], rel=1e-3)


def test_only_speech_gets_a_name(recognizer):
    rng = np.random.default_rng(0)
    steady = [
        SILENCE,
        np.sin(2 * np.pi * 50 * TIME),
        np.sign(np.sin(2 * np.pi * 120 * TIME)),
        np.sin(2 * np.pi * 440 * TIME),
        white_noise(len(TIME), rng),
        pink_noise(len(TIME), rng),
    ]
    assert {decide(recognizer, 0.1 * sound).verdict for sound in steady} == {Verdict.NO_SPEECH}
    changing = [sound * (TIME > 1) for sound in steady] + [non_speech(len(TIME), rng) for _ in range(12)]
    assert {decide(recognizer, 0.1 * sound).speaker for sound in changing} == {None}


def test_level_and_a_long_silence_do_not_change_the_answer(recognizer, clip, demo):
    score = decide(recognizer, clip).candidates[0].score
    assert decide(recognizer, clip / 100).candidates[0].score == pytest.approx(score, abs=0.02)
    assert decide(recognizer, np.concatenate([np.tile(SILENCE, 5), clip])).candidates[0].speaker == demo.ada


@pytest.mark.parametrize("samples", [0, 700, 2000, 8000])
@pytest.mark.parametrize("gain", [0, 1])
def test_a_voice_from_next_to_nothing_is_finite_and_takes_nobodys_name(recognizer, clip, demo, samples, gain):
    recipe = recognizer.recipe
    scrap = gain * clip[RATE : RATE + samples]
    voices = recognizer.voices | {"scrap": recipe.enrol([scrap])}
    with_scrap = Recognizer(recipe, voices)
    for audio in SILENCE, scrap, clip:
        assert np.isfinite(with_scrap.log_odds(recipe.analyse(audio))).all()
    assert np.isfinite(recipe.embeddings(list(voices.values()))).all()
    assert decide(with_scrap, clip).candidates[0].speaker == demo.ada


def test_a_stream_is_the_same_however_it_is_cut(recipe, clip):
    def streamed(blocks):
        stream = recipe.stream()
        return Frames.join([*map(stream.push, np.array_split(clip, blocks)), stream.flush()])

    whole, cut = streamed(1), streamed(97)
    np.testing.assert_allclose(encoded(cut, "features"), encoded(whole, "features"), atol=1e-3)
    np.testing.assert_array_equal(cut.speech, whole.speech)


def test_known_noise_gives_the_ratio_of_the_powers(recipe):
    noise = 0.01 * white_noise(len(TIME), np.random.default_rng(0))
    tone = 0.1 * np.sqrt(2) * np.sin(2 * np.pi * 1000 * TIME)
    in_band_db = 20 - 10 * np.log10(recipe.framing.rate / RATE)
    frames = recipe.analyse((tone + noise).astype(np.float32), KnownNoise(noise))
    assert np.median(frames.snr_db) == pytest.approx(in_band_db, abs=0.5)


def test_a_background_is_seeded_and_needs_no_recorded_noise(recipe, demo, clip, monkeypatch):
    monkeypatch.setattr(published, "_CLIPS", 20)
    corpus = Corpus(
        "", {name: [read_audio(demo.takes(name)[0]), SILENCE, SILENCE[:0]] for name in demo.names}
    )
    first, second = (
        TRAINERS[recipe.name](corpus.voices(), Surroundings(), np.random.default_rng(0), silent)
        for _ in range(2)
    )
    np.testing.assert_equal(first, second)
    assert (
        definition(recipe.name)
        .build(first | {"digest": "", "calibration": None})
        .analyse(clip)
        .speech_seconds
        > 1
    )


def test_a_voice_is_most_like_itself(recognizer, demo):
    recipe = recognizer.recipe
    again = recipe.enrol([read_audio(path) for path in demo.clips(demo.ada)])
    ada, bo, ada_again = recipe.embeddings([*recognizer.voices.values(), again])
    assert ada_again @ ada > ada_again @ bo + 0.2
