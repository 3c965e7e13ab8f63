import numpy as np
import pytest

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.degradations import coloured
from spkid_gui.recognition.decision import Verdict
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.workspace.clips import blocks_of, identify
from tests.talking import ADA, BO, CY, clips, demo_recognizer


def judged(parts, recognizer=None):
    return identify(recognizer or demo_recognizer(), blocks_of(np.concatenate(parts)))


@pytest.mark.parametrize(("second", "label", "words"), [(BO, BO, BO), (CY, "unknown-1", "an unknown voice")])
def test_a_fifth_of_another_voice_takes_the_name_away(second, label, words):
    decision = judged([*clips(ADA)[:4], *clips(second)[:2], *clips(ADA)[4:]])
    assert (decision.verdict, decision.speaker, decision.heard) == (Verdict.UNKNOWN, None, (ADA, label))
    assert f"{ADA} and {words}" in decision.reason and "timeline" in decision.reason


def test_a_word_from_somebody_else_does_not():
    assert judged([*clips(ADA), clips(BO)[0][:20_000], *clips(ADA)]).speaker == ADA


def test_a_second_voice_is_heard_however_late_it_comes():
    assert judged([*clips(ADA) * 4, *clips(BO) * 2]).heard == (ADA, BO)


def test_one_person_on_two_microphones_is_one_voice():
    rng = np.random.default_rng(0)
    assert judged([*clips(BO)[:4], coloured(np.concatenate(clips(BO)[4:]), rng)]).speaker == BO


def test_in_a_closed_set_the_name_stays_and_the_others_are_mentioned():
    decision = judged([*clips(ADA), *clips(BO)[:3]], demo_recognizer().with_closed_set(True))
    assert (decision.speaker, decision.heard) == (ADA, (ADA, BO))


def test_the_real_case(corpus):
    recipe = demo_recognizer().recipe
    takes = {
        name: [*map(read_audio, (corpus / "sessions/enroll" / name).iterdir())] for name in ("116", "1255")
    }
    recognizer = Recognizer(recipe, {name: recipe.enrol(own) for name, own in takes.items()})
    assert set(judged([read_audio(corpus.parent / "cases/two-people.opus")], recognizer).heard) == set(takes)
    on_other_days = [*map(read_audio, sorted((corpus / "sessions/test/116").iterdir()))]
    assert judged([*takes["116"], *on_other_days], recognizer).speaker == "116"
