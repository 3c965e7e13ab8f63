import numpy as np
import pytest

from spkid_gui.dsp.degradations import noise_at_snr, pink_noise
from spkid_gui.dsp.units import RATE
from spkid_gui.recipes.registry import RECIPES
from spkid_gui.recognition.diarisation import diarise
from spkid_gui.recognition.turns import Stranger
from spkid_gui.workspace.clips import blocks_of
from tests.talking import (
    ADA,
    BO,
    clips,
    demo_conversation,
    demo_recognizer,
    in_order,
    middle,
    silence,
    talker_at,
)


def test_the_demo_conversation_comes_out_turn_for_turn():
    audio, truth = demo_conversation()
    turns = diarise(demo_recognizer(), [audio])
    assert [turn.talker for turn in turns] == [turn.talker for turn in truth]
    for turn, true in zip(turns, truth, strict=True):
        assert (turn.start, turn.end) == pytest.approx((true.start, true.end), abs=0.3)
        assert turn.confidence > 0.8


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_recipe_follows_the_conversation(recipe):
    audio, truth = demo_conversation()
    turns = diarise(demo_recognizer(recipe).with_closed_set(True), blocks_of(audio))
    assert in_order(turns)
    assert [talker_at(turns, middle(turn)) for turn in truth[:3]] == [ADA, BO, ADA]


def test_noise_does_not_change_who_spoke():
    audio, truth = demo_conversation()
    noisy = audio + noise_at_snr(pink_noise(len(audio), np.random.default_rng(0)), audio, 10)
    turns = diarise(demo_recognizer(), [noisy])
    assert [talker_at(turns, middle(turn)) for turn in truth] == [turn.talker for turn in truth]


def test_with_nobody_enrolled_three_voices_are_told_apart():
    audio, truth = demo_conversation()
    turns = diarise(demo_recognizer().among([]), [audio])
    assert [talker_at(turns, middle(turn)).number for turn in truth] == [1, 2, 1, 2, 3, 1, 3, 2]


def test_a_change_of_voice_is_found_without_a_pause():
    audio = np.concatenate([clips(ADA)[0][: int(2.2 * RATE)], clips(BO)[0][RATE // 2 :]])
    first, second = diarise(demo_recognizer(), [audio])
    assert (first.talker, second.talker) == (ADA, BO)
    assert second.start == pytest.approx(2.2, abs=0.3)


def test_one_voice_is_one_turn_until_a_long_pause():
    audio = np.concatenate([*clips(ADA), silence(30), clips(ADA)[0]])
    first, second = diarise(demo_recognizer(), blocks_of(audio))
    assert first.talker == second.talker == ADA
    assert (first.end, second.start) == pytest.approx((24, 54), abs=0.5)


def test_a_stranger_who_says_little_gets_no_number():
    assert [turn.talker for turn in diarise(demo_recognizer().among([BO]), clips(ADA)[:1])] == [Stranger()]


def test_a_lone_syllable_is_a_turn_only_if_it_stands_clear_of_the_noise():
    clip = clips(ADA)[0]
    syllable = clip[np.abs(clip).argmax() - RATE // 5 :][: RATE // 2]
    audio, rng = np.concatenate([silence(3), syllable, silence(3)]), np.random.default_rng(0)
    clear, faint = (audio + noise_at_snr(pink_noise(len(audio), rng), syllable, snr_db) for snr_db in (30, 5))
    assert demo_recognizer().recipe.analyse(faint).speech_seconds > 0.2
    assert [len(diarise(demo_recognizer(), [one])) for one in (clear, faint)] == [1, 0]


def test_the_result_is_the_same_however_the_audio_is_cut():
    audio = demo_conversation()[0]
    assert diarise(demo_recognizer(), np.array_split(audio, 131)) == diarise(demo_recognizer(), [audio])


@pytest.mark.parametrize("samples", [1, 800, 7999])
def test_trimming_the_start_moves_the_later_turns_and_changes_nothing_in_them(samples):
    audio = demo_conversation()[0]
    whole, trimmed = (diarise(demo_recognizer(), [audio[cut:]])[-3:] for cut in (0, samples))
    assert [turn.talker for turn in trimmed] == [turn.talker for turn in whole]
    assert [turn.start + samples / RATE for turn in trimmed] == pytest.approx([turn.start for turn in whole])


@pytest.mark.parametrize("blocks", [[], [silence(0.001)], [silence(25)]])
def test_no_speech_has_no_turns(blocks):
    assert diarise(demo_recognizer(), blocks) == []
