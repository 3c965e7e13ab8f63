import numpy as np
import pytest
import soxr

from spkid_gui.audio.conversion import Converter, array_blocks, joined
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from tests.audio.signals import tone


def converted(channels, rate=RATE, block=320):
    channels = np.array(channels, np.float32)
    converter = Converter(rate, len(channels))
    parts = [
        converter.push(channels[:, start : start + block]) for start in range(0, channels.shape[1], block)
    ]
    return np.concatenate([*parts, converter.flush()])


@pytest.mark.parametrize("block", [441, 1000, 100_000])
def test_resampling_in_blocks_equals_resampling_at_once(block):
    sound = tone(1000, 1, rate=44_100)
    expected = soxr.resample(sound, 44_100, RATE)
    np.testing.assert_allclose(converted([sound], 44_100, block), expected, atol=1e-5)


def test_opposite_phase_that_starts_after_silence_is_not_cancelled():
    sound = np.pad(tone(400, 1), (RATE, 0))
    settled = slice(RATE + 320, None)
    np.testing.assert_allclose(np.abs(converted([sound, -sound]))[settled], np.abs(sound)[settled], atol=1e-4)


def test_an_interview_with_a_side_for_each_keeps_the_quiet_one():
    loud, quiet = np.pad(tone(400, 5), (0, RATE)), np.pad(tone(800, 1) / 20, (5 * RATE, 0))
    np.testing.assert_allclose(converted([loud, quiet]), loud + quiet, atol=1e-3)


def test_an_offset_is_removed_from_a_stream():
    sound = tone(400, 1)
    np.testing.assert_allclose(converted([sound + 0.3]), sound, atol=1e-3)


def test_digital_silence_stays_silent():
    assert not converted(np.zeros((2, RATE)), 48_000).any()


@pytest.mark.parametrize(
    "written",
    [
        lambda pcm: pcm,
        lambda pcm: pcm.tolist(),
        lambda pcm: pcm.astype(np.int32),
        lambda pcm: pcm.astype(np.int64),
        lambda pcm: pcm.astype(np.int32) << 8,
        lambda pcm: pcm.astype(np.int32) << 16,
        lambda pcm: (pcm.astype(np.int32) + 2**15).astype(np.uint16),
        lambda pcm: np.column_stack([pcm, pcm]).tolist(),
        lambda pcm: np.array([pcm, pcm]) / 2**15,
    ],
)
def test_samples_come_out_at_their_level_however_they_are_typed(written):
    sound = tone(440, 5)
    pcm = np.rint(sound * 2**15).astype(np.int16)
    np.testing.assert_allclose(joined(array_blocks(written(pcm), RATE)), sound, atol=1e-4)


@pytest.mark.parametrize("shape", [(0,), (0, 2), (2, 0), (0, 0)])
def test_an_empty_array_is_no_sound(shape):
    assert not len(joined(array_blocks(np.zeros(shape, np.int16), 44_100)))


@pytest.mark.parametrize("samples", [[[1, 2], [3]], "a.wav", [0, np.nan], [-np.inf], np.zeros((2, 2, 2))])
def test_what_is_not_samples_is_refused(samples):
    with pytest.raises(SpkidError, match="array of finite samples"):
        array_blocks(samples, RATE)
