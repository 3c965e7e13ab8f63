import numpy as np
import pytest

from spkid_gui.audio.files import AudioFile
from spkid_gui.audio.tracks import Multitrack
from spkid_gui.dsp.units import RATE
from tests.audio.real_files import mux, save
from tests.audio.signals import pitch, tone


def loud_seconds(blocks):
    return (np.count_nonzero(np.abs(block) > 0.01) / RATE for block in blocks)


@pytest.fixture
def call(tmp_path):
    mux(tmp_path / "a.mkv", "matroska", "flac", {0: tone(300, 3)}, {0: tone(0, 2)}, {6: tone(500, 4)})
    return tmp_path / "a.mkv"


def test_each_spoken_track_is_a_row_on_one_clock(call):
    first, last = np.hstack(list(Multitrack(call, None, loud_seconds).channel_blocks()))
    assert len(first) == pytest.approx(10 * RATE, abs=200)
    assert (pitch(first[: 3 * RATE]), pitch(last[6 * RATE :])) == pytest.approx((300, 500), abs=1)
    assert not first[4 * RATE :].any() and not last[: 5 * RATE].any()


def test_so_is_each_channel(tmp_path):
    save(tmp_path / "a.wav", np.column_stack([tone(300, 5), tone(500, 5)]), 44_100)
    rows = np.hstack(list(Multitrack(tmp_path / "a.wav").channel_blocks()))
    assert (rows.shape, [round(pitch(row)) for row in rows]) == ((2, 5 * RATE), [300, 500])


def test_the_mix_holds_every_spoken_track_unless_one_is_chosen(call):
    mix = Multitrack(call, None, loud_seconds).read()
    assert (pitch(mix[: 3 * RATE]), pitch(mix[6 * RATE :])) == pytest.approx((300, 500), abs=1)
    np.testing.assert_array_equal(Multitrack(call, 3).read(), AudioFile(call, 3).read())
