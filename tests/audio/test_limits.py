import os
import struct

import pytest

from tests.capped import refusal_under_caps


def silent_wav(path, seconds, rate, channels):
    """A sparse file, which takes no room on the disk."""
    size = seconds * rate * channels
    layout = struct.pack("<IHHIIHH", 16, 1, channels, rate, rate * channels, channels, 8)
    path.write_bytes(
        b"RIFF%bWAVEfmt %bdata%b" % (struct.pack("<I", size + 36), layout, struct.pack("<I", size))
    )
    os.truncate(path, 44 + size)


@pytest.mark.parametrize(
    ("reader", "seconds", "rate", "channels", "cause"),
    [
        ("read", 30 * 3600, 8000, 1, "limit of 1 h"),
        ("blocks", 30 * 3600, 8000, 1, "limit of 24 h"),
        ("read", 1000, 1, 1, "1 Hz"),
        ("read", 1000, 8000, 60, "60 channels"),
    ],
)
def test_a_file_past_a_limit_is_refused_in_little_memory_and_time(
    tmp_path, reader, seconds, rate, channels, cause
):
    path = tmp_path / "large.wav"
    silent_wav(path, seconds, rate, channels)
    assert cause in refusal_under_caps(
        f"from spkid_gui.audio.files import AudioFile; list(AudioFile({str(path)!r}).{reader}())"
    )
