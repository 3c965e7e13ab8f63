import shutil
import tempfile

import numpy as np
import pytest

from spkid_gui.audio.tracks import Multitrack
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.recognition.turns import Turn
from spkid_gui.workspace.conversation.recording import PEAKS_A_SECOND, TAKE_SECONDS, Recording
from tests.talking import DEMO, demo_conversation


@pytest.fixture(scope="module")
def recording():
    return Recording(Multitrack(DEMO.conversation))


def test_any_stretch_of_a_recording_is_at_hand(recording):
    audio = demo_conversation()[0]
    assert np.allclose(
        np.concatenate(list(recording.blocks(10, 19.5))), audio[10 * RATE : 39 * RATE // 2], atol=5e-4
    )
    assert np.allclose(np.concatenate(list(recording.blocks())), audio, atol=5e-4)
    assert len(recording.between(-5, 1000)) == len(audio)
    peak = np.abs(audio[2 * RATE :][: RATE // PEAKS_A_SECOND]).max()
    assert recording.peaks[100] == pytest.approx(peak, 1e-3)


def test_a_recording_leaves_no_file_and_outlives_its_source(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    recording = Recording(Multitrack(shutil.copy(DEMO.conversation, tmp_path / "talk.opus")))
    (tmp_path / "talk.opus").unlink()
    assert not list(tmp_path.iterdir())
    assert recording.between(1, 2).any()


def test_a_temporary_folder_that_cannot_be_used_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(SpkidError, match="working copy"):
        Recording(Multitrack(DEMO.conversation))


def test_a_take_is_limited_in_length_and_starts_with_what_was_checked(recording):
    take = recording.take_of([*[Turn(0, 45, "Ada")] * 3, Turn(10, 11, "Ada", checked=True)])
    assert len(take) == TAKE_SECONDS * RATE
    np.testing.assert_array_equal(take[:RATE], recording.between(10, 11))
