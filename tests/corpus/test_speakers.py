import shutil
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from spkid_gui.corpus import speakers as reading
from spkid_gui.corpus.speakers import demo_set, folder_set, library_set
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.storage.library import Library
from spkid_gui.storage.records import NewTake


def sound(seconds, seed=0):
    return np.random.default_rng(seed).uniform(-0.5, 0.5, seconds * RATE).astype(np.float32)


def lay_out(folder, seconds_by_path):
    for seed, (path, seconds) in enumerate(seconds_by_path.items()):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(folder / path, sound(seconds, seed), RATE)
    return folder


def lengths(speakers):
    enrolment = {name: [len(audio) // RATE for audio in takes] for name, takes in speakers.recordings.items()}
    return enrolment, [(speakers.names[who], len(clip) // RATE) for who, clip in speakers.tests]


def test_the_demo_has_enrolment_tests_and_strangers(demo):
    speakers = demo_set()
    assert (speakers.names, len(speakers.tests), len(speakers.strangers)) == (list(demo.names), 16, 8)
    assert not speakers.warnings


def test_a_folder_a_speaker_is_split_by_recordings(tmp_path):
    files = {"a/1.wav": 1, "a/2.wav": 2, "a/3.wav": 4, "b/1.wav": 5, "b/deep/2.wav": 9, "c/1.wav": 2}
    speakers = folder_set(lay_out(tmp_path, files))
    assert lengths(speakers) == ({"a": [1, 2], "b": [5]}, [("a", 4), ("b", 3), ("b", 3), ("b", 3)])
    assert speakers.warnings == ["c has no second recording to test with."]


def test_a_single_take_is_halved_with_a_warning(tmp_path):
    library = Library(tmp_path)
    for seed, name in enumerate("ab"):
        library.add_takes(name, [NewTake(sound(16, seed), "take", 16, 30)])
    speakers = library_set(library)
    assert lengths(speakers) == ({"a": [8], "b": [8]}, [("a", 4), ("a", 4), ("b", 4), ("b", 4)])
    assert "flatters" in speakers.warnings[0]


def test_what_cannot_be_used_is_named_and_the_rest_goes_on(tmp_path):
    files = [f"{role}/{name}/1.wav" for role in ("Enrol", "TEST") for name in "ab"]
    lay_out(tmp_path, dict.fromkeys([*files, "Enrol/rival/1.wav", "TEST/late/1.wav"], 1))
    (tmp_path / "TEST/a/broken.wav").write_text("not a sound")
    (tmp_path / "TEST/a/.DS_Store").write_text("")
    soundfile.write(tmp_path / "TEST/b/zeros.wav", np.zeros(RATE), RATE)
    speakers = folder_set(tmp_path)
    assert lengths(speakers) == ({"a": [1], "b": [1], "rival": [1]}, [("a", 1), ("b", 1)])
    for subject, warning in zip(("broken.wav", "zeros.wav", "late", "rival"), speakers.warnings, strict=True):
        assert subject in warning


def test_a_test_clip_that_is_also_enrolled_is_left_out(tmp_path):
    lay_out(tmp_path, {f"{role}/{name}/1.wav": 1 for role in ("enroll", "test") for name in "ab"})
    shutil.copy(tmp_path / "enroll/a/1.wav", tmp_path / "test/a/copy.wav")
    speakers = folder_set(tmp_path)
    assert len(speakers.tests) == 2
    assert "also enrolled" in speakers.warnings[0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([], "no speaker has"),
        (["loose.wav"], "not in a speaker's folder"),
        (["enroll/a/1.wav", "enroll/b/1.wav"], "no test/ folder"),
        (["test/a/1.wav"], "no enroll/ folder"),
        (["enroll/a/1.wav", "test/b/1.wav"], "b has no recordings in enroll/"),
        (["a/1.wav", "b/1.wav"], "b has no second recording"),
        (["a/1.wav", "a/2.wav"], "only one speaker"),
    ],
)
def test_a_folder_that_cannot_be_split_says_what_is_missing(tmp_path, files, message):
    with pytest.raises(SpkidError, match=message):
        folder_set(lay_out(tmp_path, dict.fromkeys(files, 1)))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(SpkidError, match="nowhere"):
        folder_set(tmp_path / "nowhere")


def test_too_much_is_refused_before_any_of_it_is_decoded(demo, monkeypatch):
    monkeypatch.setattr(reading, "LAB_LIMITS", replace(reading.LAB_LIMITS, hours=0.01))
    monkeypatch.delattr(reading, "open_recording")
    with pytest.raises(SpkidError, match="at most"):
        folder_set(demo.folder)
