import numpy as np
import pytest

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.degradations import band_limited
from spkid_gui.recognition.decision import Verdict
from spkid_gui.storage.library import Library
from spkid_gui.workspace import clips
from spkid_gui.workspace.workspace import Workspace
from tests.engine.rig import hush


@pytest.fixture
def recognizer(library_folder):
    return Workspace(Library(library_folder)).recognizer()


@pytest.mark.parametrize("blocks", [1, 7])
def test_a_clip_in_blocks_is_judged_as_it_is_whole(recognizer, demo, blocks):
    audio = read_audio(demo.takes(demo.bo)[0])
    whole = recognizer.decide(recognizer.recipe.analyse(audio))
    decision = clips.identify(recognizer, np.array_split(audio, blocks))
    assert decision.candidates == whole.candidates
    assert decision.speech_seconds == pytest.approx(whole.speech_seconds)


def test_a_long_recording_is_sampled_evenly_in_bounded_memory(recognizer, demo, monkeypatch):
    monkeypatch.setattr(clips, "HELD_SECONDS", 20)
    first, second = (read_audio(demo.takes(name)[0]) for name in demo.names)
    audio = np.concatenate([*[first] * 4, *[second / 100] * 4])
    summary = clips.summarise(recognizer.recipe, clips.blocks_of(audio))
    assert 8 < summary.frames.seconds <= 20
    assert summary.speech_seconds == pytest.approx(recognizer.recipe.analyse(audio).speech_seconds)
    levels = summary.frames.level_db
    assert np.mean(levels < np.median(levels[: len(levels) // 4]) - 25) == pytest.approx(0.5, abs=0.15)


def test_brief_speech_after_a_long_silence_is_all_kept(recognizer, demo, monkeypatch):
    monkeypatch.setattr(clips, "HELD_SECONDS", 6)
    audio = np.concatenate([hush(30), read_audio(demo.clips(demo.ada)[0]), hush(10)])
    assert clips.identify(recognizer, clips.blocks_of(audio)).speaker == demo.ada


@pytest.mark.parametrize(
    ("spoil", "cause"), [(band_limited, "telephone"), (lambda audio: np.clip(20 * audio, -1, 1), "clipped")]
)
def test_unknown_names_a_fault_of_the_recording(recognizer, demo, spoil, cause):
    decision = clips.identify(recognizer, [spoil(read_audio(demo.clips(demo.stranger)[0]))], caution=1)
    assert decision.verdict is Verdict.UNKNOWN and cause in decision.reason
