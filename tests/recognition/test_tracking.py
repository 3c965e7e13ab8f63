import gc
import tracemalloc
from functools import cache
from itertools import groupby

import numpy as np
import pytest

from spkid_gui.dsp.degradations import pink_noise
from spkid_gui.dsp.units import RATE
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.decision import Verdict
from spkid_gui.recognition.tracking import LiveTracker
from spkid_gui.recognition.turns import Stranger, talk_times
from tests.talking import ADA, BO, clips, demo_conversation, demo_recognizer, in_order, silence, talker_at


def frames_of(audio, recipe="robust"):
    return demo_recognizer(recipe).recipe.stream().push(audio, last=True)


@cache
def conversation_frames():
    return frames_of(demo_conversation()[0])


def shown(updates):
    """What was on show, without repeats or the waiting in between."""
    answers = [update.decision for update in updates]
    names = [answer.speaker for answer in answers if answer.verdict in (Verdict.KNOWN, Verdict.UNKNOWN)]
    return [name for name, _ in groupby(names)]


def test_each_turn_shows_one_answer_and_the_stranger_is_unknown():
    updates = LiveTracker(demo_recognizer()).push(conversation_frames())
    assert shown(updates) == [turn.speaker for turn in demo_conversation()[1]]


def test_turns_are_dated_back_to_the_change_of_voice():
    tracker, truth = LiveTracker(demo_recognizer()), demo_conversation()[1]
    tracker.push(conversation_frames())
    assert in_order(tracker.turns)
    assert [turn.speaker for turn in tracker.turns] == [turn.speaker for turn in truth]
    assert [turn.start for turn in tracker.turns] == pytest.approx([turn.start for turn in truth], abs=0.5)
    assert talk_times(tracker.turns)[ADA] == pytest.approx(talk_times(truth)[ADA], abs=1)


def test_the_updates_alone_rebuild_the_turns():
    tracker, turns = LiveTracker(demo_recognizer()), []
    for update in tracker.push(conversation_frames()):
        turns[update.first_turn :] = update.turns
    assert turns == tracker.turns


@pytest.mark.parametrize("length", [1, 7, 400])
def test_the_result_is_the_same_however_the_frames_are_cut(length):
    frames, tracker = conversation_frames()[:1200], LiveTracker(demo_recognizer())
    cut = [
        update for at in range(0, len(frames), length) for update in tracker.push(frames[at : at + length])
    ]
    assert cut == LiveTracker(demo_recognizer()).push(frames)


def test_a_settled_name_is_decided_less_often_but_follows_the_weighting_at_once():
    tracker, frames = LiveTracker(demo_recognizer()), frames_of(np.concatenate(clips(ADA)[:3]))
    named = [update.decision for update in tracker.push(frames[:-100]) if update.decision.speaker]
    assert 3 < len(set(named)) < len(named) / 2
    after = tracker.push(frames[-100:], Weighting(lower_db=20, upper_db=30))
    assert after[0].decision != named[-1]


def test_a_pause_clears_the_name_and_ends_the_turn():
    tracker = LiveTracker(demo_recognizer())
    updates = tracker.push(frames_of(np.concatenate([clips(ADA)[0], silence(3), clips(ADA)[1]])))
    assert {update.decision.verdict for update in updates if 4.6 < update.time < 6} == {Verdict.NO_SPEECH}
    assert [turn.talker for turn in tracker.turns] == [ADA, ADA]
    assert talker_at(tracker.turns, 4.5) is None


@pytest.mark.parametrize("level", [0, 0.05])
def test_silence_and_steady_noise_are_no_speech(level):
    tracker = LiveTracker(demo_recognizer())
    updates = tracker.push(frames_of(level * pink_noise(6 * RATE, np.random.default_rng(0))))
    assert {update.decision.verdict for update in updates} == {Verdict.NO_SPEECH}
    assert not tracker.turns


def test_with_nobody_enrolled_speech_is_unknown():
    tracker = LiveTracker(demo_recognizer().among([]))
    assert shown(tracker.push(frames_of(clips(ADA)[0]))) == [None]
    assert [turn.talker for turn in tracker.turns] == [Stranger()]


def test_a_speaker_who_is_taken_away_loses_the_name_at_once():
    tracker, frames = LiveTracker(demo_recognizer()), frames_of(np.concatenate(clips(ADA)[:3]))
    assert shown(tracker.push(frames[: len(frames) // 2])) == [ADA]
    tracker.use(demo_recognizer().among([BO]))
    assert shown(tracker.push(frames[len(frames) // 2 :])) == [None]
    assert [turn.talker for turn in tracker.turns] == [ADA, Stranger()]


def test_a_name_goes_once_no_frame_has_any_weight():
    tracker, frames = LiveTracker(demo_recognizer()), frames_of(np.concatenate(clips(ADA)[:3]))
    assert shown(tracker.push(frames[: len(frames) // 2])) == [ADA]
    last = tracker.push(frames[len(frames) // 2 :], Weighting(lower_db=90, upper_db=100))[-1].decision
    assert (last.verdict, last.speaker) == (Verdict.TOO_SHORT, None)
    assert "SNR limit" in last.reason


def test_time_and_turns_go_on_under_another_recipe():
    tracker = LiveTracker(demo_recognizer())
    tracker.push(frames_of(clips(ADA)[0]))
    tracker.use(demo_recognizer("snr-gmm"))
    updates = tracker.push(frames_of(np.concatenate(clips(BO)[:2]), "snr-gmm"))
    assert updates[-1].time == pytest.approx(9, abs=0.4)
    assert (talker_at(tracker.turns, 1.5), talker_at(tracker.turns, 7.5)) == (ADA, BO)


def test_memory_stays_flat():
    tracker, held = LiveTracker(demo_recognizer()), []
    tracemalloc.start()
    try:
        for _ in range(4):
            tracker.push(conversation_frames()[np.arange(len(conversation_frames()) // 2)])
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[-1] - held[1] < 50_000
