import numpy as np

from spkid_gui.dsp.augmentation import Place, in_a_room
from spkid_gui.dsp.degradations import pink_noise
from spkid_gui.dsp.units import RATE
from spkid_gui.recognition.consistency import Doubt, check_takes
from spkid_gui.recognition.recognizer import Recognizer
from tests.talking import ADA, BO, CY, clips, demo_recognizer, silence, takes


def warnings(speaker, added, earlier=()):
    labelled = [(audio, f"take {number}") for number, audio in enumerate(added)]
    return check_takes(demo_recognizer(), speaker, labelled, earlier)


def doubts(*arguments):
    return [(warning.kind, warning.take, warning.resembles) for warning in warnings(*arguments)]


def test_one_voice_raises_no_doubt():
    assert not doubts(ADA, takes(ADA))
    assert not doubts(BO, clips(BO), takes(BO))
    assert not doubts("Cy", [np.concatenate(clips(CY))])


def test_the_odd_one_of_three_takes_is_named_with_whom_it_sounds_like():
    (warning,) = warnings(ADA, [takes(ADA)[0], np.concatenate(clips(BO)[:3]), takes(ADA)[1]])
    assert (warning.kind, warning.take, warning.resembles) == (Doubt.OTHER_VOICE, 1, BO)
    assert warning.message.startswith(f"take 1 sounds like {BO}")


def test_a_strangers_take_added_later_is_pointed_out():
    assert doubts(ADA, [np.concatenate(clips(CY)[:3])], takes(ADA)) == [(Doubt.OTHER_VOICE, 0, None)]


def test_an_enrolled_speakers_take_is_pointed_out_with_their_name():
    assert doubts(ADA, takes(BO)[:1], takes(ADA)) == [(Doubt.OTHER_VOICE, 0, BO)]
    assert doubts(BO, takes(ADA)[:1], takes(BO)) == [(Doubt.OTHER_VOICE, 0, ADA)]


def test_two_voices_in_one_take():
    mixed = np.concatenate([*clips(ADA)[:2], *clips(CY)[:2], clips(ADA)[2]])
    assert doubts(ADA, [mixed], takes(ADA)) == [(Doubt.TWO_VOICES, 0, None)]


def test_a_second_voice_is_found_after_the_first_minute():
    late = np.concatenate([*takes(ADA) * 2, *clips(ADA)[:2], *takes(BO) * 2])
    assert doubts(ADA, [late]) == [(Doubt.TWO_VOICES, 0, None)]


def test_two_short_voices_are_mostly_found():
    pairs = zip(takes(ADA), takes(BO), strict=True)
    found = [doubts("Ada", [np.concatenate([one[: 4 * RATE], other[: 4 * RATE]])]) for one, other in pairs]
    assert found.count([(Doubt.TWO_VOICES, 0, None)]) >= 2


def test_a_new_name_for_an_enrolled_voice():
    assert doubts("Robert", clips(BO)) == [(Doubt.ALREADY_ENROLLED, None, BO)]
    assert not doubts("Robert", clips(BO)[:4], clips(BO)[4:]), "it is said once, when the speaker is new"


def test_two_people_in_one_room_are_not_taken_for_one():
    rng, recipe = np.random.default_rng(0), demo_recognizer().recipe
    room = Place([in_a_room(np.eye(1, RATE // 2)[0], rng)], pink_noise(RATE, rng), 15, 1, None)
    for enrolled in ADA, BO:
        recognizer = Recognizer(
            recipe, {enrolled: recipe.enrol([room(take, rng) for take in takes(enrolled)])}
        )
        newcomer = room(np.concatenate(clips(CY)), rng)
        assert not check_takes(recognizer, "Cy", [(newcomer, "take")])
        assert recognizer.decide(recipe.analyse(newcomer)).speaker is None
        assert recognizer.decide(recipe.analyse(room(clips(enrolled)[0], rng))).speaker == enrolled


def test_takes_too_short_to_judge_pass():
    assert not doubts(ADA, [clips(BO)[0][:RATE], silence(5), silence(0.001)], takes(ADA))


def test_only_as_many_earlier_takes_are_read_as_are_needed():
    earlier = iter(takes(ADA) * 10)
    doubts(ADA, clips(ADA)[:1], earlier)
    assert len(list(earlier)) > 25
