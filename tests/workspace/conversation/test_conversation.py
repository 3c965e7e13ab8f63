import shutil
import tempfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.progress import silent
from spkid_gui.recognition.turns import Stranger, Turn
from spkid_gui.workspace.conversation.conversation import TAKE_SECONDS, Conversation, overlaid
from spkid_gui.workspace.conversation.recording import PEAKS_A_SECOND, Recording
from tests.talking import DEMO, demo_conversation, in_order, talker_at


@pytest.fixture(scope="module")
def recording():
    return Recording(AudioFile(DEMO.conversation))


def turns_of(talker):
    """Turns on whole seconds, some of them touching."""
    steps = st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4)), max_size=6)
    times = steps.map(lambda pairs: np.cumsum(pairs).reshape(-1, 2).tolist())
    return times.map(lambda spans: [Turn(start, end, talker) for start, end in spans])


def test_any_stretch_of_a_recording_is_at_hand(recording):
    audio = demo_conversation()[0]
    assert recording.between(10, 12.5) == pytest.approx(audio[10 * RATE : int(12.5 * RATE)], abs=5e-4)
    assert np.concatenate(list(recording.blocks(silent))) == pytest.approx(audio, abs=5e-4)
    assert len(recording.between(-5, 1000)) == len(audio)
    assert recording.peaks[100] == pytest.approx(
        np.abs(audio[2 * RATE :][: RATE // PEAKS_A_SECOND]).max(), 1e-3
    )


def test_a_recording_leaves_no_file_and_outlives_its_source(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    recording = Recording(AudioFile(shutil.copy(DEMO.conversation, tmp_path / "talk.opus")))
    recording.path.unlink()
    assert not list(tmp_path.iterdir())
    assert recording.between(1, 2).any()


def test_a_temporary_folder_that_cannot_be_used_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(SpkidError, match="working copy"):
        Recording(AudioFile(DEMO.conversation))


@given(found=turns_of("Ada"), corrected=turns_of("Bo"))
def test_a_correction_covers_its_own_time_and_no_other(found, corrected):
    turns = overlaid(found, corrected)
    assert in_order(turns)
    for time in np.arange(0.5, 40):
        assert talker_at(turns, time) == (talker_at(corrected, time) or talker_at(found, time))


def test_corrections_outlast_new_turns_and_can_be_undone_in_any_order(recording):
    found = [Turn(0, 3, "Ada", 0.9), Turn(4, 7, Stranger())]
    first, second = [Turn(0, 3, "Bo")], [Turn(4, 7, "Cy")]
    conversation = Conversation(recording, found).with_correction(first).with_correction(second)
    assert replace(conversation, found=[Turn(0, 3.1, "Ada"), Turn(3.9, 7, "Bo")]).turns == [
        Turn(0, 3, "Bo"),
        Turn(4, 7, "Cy"),
    ]
    assert conversation.without_correction(first).turns == [found[0], Turn(4, 7, "Cy")]


def test_only_a_stranger_who_was_told_apart_has_several_turns(recording):
    turns = [Turn(n, n + 1, talker) for n, talker in enumerate([Stranger(), Stranger(1)] * 2)]
    conversation = Conversation(recording, turns)
    assert conversation.same_voice(turns[0]) == turns[:1]
    assert conversation.same_voice(turns[1]) == turns[1::2]


def test_a_take_is_limited_in_length(recording):
    assert len(Conversation(recording, []).take_of([Turn(0, 45, "Ada")] * 3)) == TAKE_SECONDS * RATE
