from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from spkid_gui.audio import sources
from spkid_gui.audio.files import AudioFile, AudioFileError, read_audio
from spkid_gui.audio.sources import FileSource
from spkid_gui.dsp.units import RATE
from tests.audio.real_files import save
from tests.audio.signals import tone


def test_an_unpaced_file_gives_all_its_sound_and_then_ends(demo):
    parts = []
    with closing(FileSource(AudioFile(demo.conversation), paced=False)) as source:
        while not (block := source.read()).ended:
            parts.append(block.audio)
    np.testing.assert_array_equal(np.concatenate(parts), read_audio(demo.conversation))


def test_a_paced_source_follows_the_clock(tmp_path, monkeypatch):
    save(tmp_path / "a.wav", tone(440, 1))
    clock = iter([10, 10, 10.25, 10.25, 10.75, 99, 99])
    monkeypatch.setattr(sources, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    source = FileSource(AudioFile(tmp_path / "a.wav"))
    assert [len(source.read().audio) / RATE for _ in range(5)] == [0, 0.25, 0, 0.5, 0.25]
    assert source.read().ended


def test_an_unreadable_file_fails_when_opened(tmp_path):
    with pytest.raises(AudioFileError, match="no such file"):
        FileSource(AudioFile(tmp_path / "gone.wav"))
