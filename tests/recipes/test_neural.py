"""Needs a copy of CAM++."""

import numpy as np
import pytest

from spkid_gui.dsp.degradations import band_limited, noise_at_snr, white_noise
from spkid_gui.dsp.units import RATE
from spkid_gui.methods.snr_weighting import UNWEIGHTED
from spkid_gui.recipes.campplus import CamPlusPlus
from spkid_gui.recognition.decision import Verdict
from spkid_gui.recognition.tracking import LiveTracker
from tests.talking import ADA, BO, CY, clips, demo_conversation, demo_recognizer, middle, silence, talker_at


@pytest.fixture
def recognizer(neural):
    return demo_recognizer("neural")


@pytest.fixture
def heard(recognizer, monkeypatch):
    """The seconds of each stretch that the network is asked about."""
    seconds, embed = [], CamPlusPlus.embed

    def noted(network, samples):
        seconds.append(len(samples) / RATE)
        return embed(network, samples)

    monkeypatch.setattr(CamPlusPlus, "embed", noted)
    return seconds


def decided(recognizer, audio, **options):
    return recognizer.decide(recognizer.recipe.analyse(audio), **options)


def test_the_network_is_asked_only_where_the_bundled_engine_is_in_doubt(recognizer, heard):
    quick = decided(recognizer, clips(ADA)[0])
    assert quick.speaker == ADA and not heard
    assert quick.confidence == pytest.approx(decided(demo_recognizer(), clips(ADA)[0]).confidence)
    assert decided(recognizer, clips(CY)[0]).verdict is Verdict.UNKNOWN and len(heard) == 1
    thorough = decided(recognizer, clips(ADA)[0], thorough=True)
    assert thorough.speaker == ADA and len(heard) == 2
    assert quick.candidates[0].score == pytest.approx(thorough.candidates[0].score, rel=0.5)


def test_a_poor_match_is_in_doubt_in_a_closed_set_too(recognizer, heard):
    assert decided(recognizer.among([ADA]).with_closed_set(True), clips(CY)[0]).speaker == ADA and heard


def test_it_names_more_than_the_bundled_engine_in_loud_noise(recognizer):
    rng = np.random.default_rng(0)
    noisy = [
        (name, clip + noise_at_snr(white_noise(len(clip), rng), clip, -3))
        for name in (ADA, BO)
        for clip in clips(name)
    ]
    ours, bundled = (
        sum(decided(one, audio).speaker == name for name, audio in noisy)
        for one in (recognizer, demo_recognizer())
    )
    assert ours > bundled


def test_the_weights_choose_what_the_network_hears(recognizer, heard):
    frames = recognizer.recipe.analyse(np.concatenate([silence(2), clips(BO)[0], silence(2)]))
    recognizer.scores(frames)
    assert 2 < sum(heard) < 3.5
    heard.clear()
    recognizer.scores(frames, UNWEIGHTED)
    assert sum(heard) == pytest.approx(7, abs=0.1)


def test_its_evidence_follows_the_voice_and_sums_to_the_scores(recognizer):
    frames = recognizer.recipe.analyse(np.concatenate([clips(ADA)[0], clips(BO)[0]]))
    assert recognizer.terms(frames).sum(axis=0) == pytest.approx(recognizer.scores(frames), rel=1e-3)
    evidence = recognizer.encoder_evidence(frames, recognizer.recipe.default_weighting, [ADA, BO])[-1]
    first, second = np.array_split(evidence @ [1, -1], 2)
    assert first.sum() > 0 > second.sum()


def test_a_voice_is_known_on_a_telephone_line(recognizer):
    answers = [decided(recognizer, band_limited(clips(name)[1])).speaker for name in (ADA, BO, CY)]
    assert answers == [ADA, BO, None]


def test_live_it_names_each_turn_and_the_network_hears_little(recognizer, heard):
    audio, turns = demo_conversation()
    tracker = LiveTracker(recognizer)
    tracker.push(recognizer.recipe.analyse(audio))
    named = [turn for turn in turns if turn.speaker]
    assert [talker_at(tracker.turns, middle(turn)) for turn in named] == [turn.speaker for turn in named]
    assert 0 < sum(heard) < 5 * len(audio) / RATE
