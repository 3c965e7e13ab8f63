import numpy as np
import pytest

from spkid_gui.audio.files import AudioFile, read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.inspection.analysis import LONGEST_SECONDS, cut_clip, read_clip


@pytest.mark.parametrize(
    ("start", "seconds", "continues"), [(0, 1.5, True), (7.25, 9, True), (3, 120, False)]
)
def test_a_part_of_a_file_is_that_part_of_its_audio(demo, start, seconds, continues):
    whole = read_audio(demo.conversation)
    for clip in (
        read_clip(AudioFile(demo.conversation), start, seconds),
        cut_clip(whole, "talk", start, seconds),
    ):
        assert np.array_equal(clip.audio, whole[round(start * RATE) : round((start + seconds) * RATE)])
        assert (clip.start, clip.continues) == (start, continues)


def test_long_audio_comes_a_part_at_a_time_and_no_part_is_too_short():
    assert cut_clip(np.zeros(300 * RATE, np.float32), "long").seconds == LONGEST_SECONDS
    assert not cut_clip(np.zeros(LONGEST_SECONDS * RATE + 100, np.float32), "just over").continues


def test_a_stretch_keeps_the_recordings_times(demo):
    stretch = read_clip(AudioFile(demo.conversation), start=2).between(3, 4.5)
    assert (stretch.start, stretch.end) == (3, 4.5)
    assert np.array_equal(stretch.audio, read_audio(demo.conversation)[3 * RATE : 9 * RATE // 2])


def test_a_start_past_the_end_is_explained(demo):
    with pytest.raises(SpkidError, match=r"conversation\.opus has under 0\.1 s of sound from 900 s on"):
        read_clip(AudioFile(demo.conversation), start=900)
