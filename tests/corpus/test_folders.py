import shutil

import pytest

from spkid_gui.corpus.folders import find_audio, find_speaker_folders
from spkid_gui.errors import SpkidError


@pytest.fixture
def people(tmp_path, demo):
    audio = ["Ada/b.WAV", "Ada/day 2/a.opus", "Ada/memo", "Bo/1.m4a", "loose.wav", ".trash/1.wav"]
    clutter = ["Ada/.DS_Store", "Ada/._b.WAV", "Ada/notes.txt", "Empty/notes.txt", "__MACOSX/Ada/._b.WAV"]
    for name in audio + clutter:
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(demo.clips(demo.ada)[0] if name in audio else __file__, path)
    return tmp_path


def relative(paths, folder):
    return [path.relative_to(folder).as_posix() for path in paths]


def test_recordings_are_found_in_nested_folders_and_the_rest_is_accounted_for(people):
    (people / "Ada/day 2/loop").symlink_to(people / "Ada")
    found = find_audio(people / "Ada")
    assert relative(found.files, people) == ["Ada/b.WAV", "Ada/day 2/a.opus", "Ada/memo"]
    assert {skipped.path.name: skipped.reason for skipped in found.skipped} == {
        ".DS_Store": "hidden",
        "._b.WAV": "hidden",
        "notes.txt": "not audio",
        "loop": "a link to a folder that was already searched",
    }


def test_a_broken_recording_is_found_so_that_reading_it_can_say_why(tmp_path):
    (tmp_path / "broken.wav").touch()
    assert find_audio(tmp_path).files == [tmp_path / "broken.wav"]


def test_each_sub_folder_with_recordings_is_a_speaker(people):
    speakers, skipped = find_speaker_folders(people)
    assert {name: len(found.files) for name, found in speakers.items()} == {"Ada": 3, "Bo": 1}
    left_out = relative((entry.path for entry in skipped), people)
    assert left_out == [".trash", "Empty/notes.txt", "Empty", "__MACOSX", "loose.wav"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(SpkidError, match="nowhere"):
        find_speaker_folders(tmp_path / "nowhere")
