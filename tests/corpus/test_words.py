import numpy as np
import pytest
import soundfile

from spkid_gui.corpus.speakers import folder_set
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.lab.sets import read_excerpt


def lay_out(folder, paths, seconds=0.2):
    rng = np.random.default_rng(0)
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(folder / f"{path}.wav", rng.uniform(-0.1, 0.1, int(seconds * RATE)), RATE)
    return folder


def titles(sources):
    return [source.title.removesuffix(".wav") for source in sources]


def test_a_speaker_is_tested_only_on_words_that_they_enrolled(tmp_path):
    files = "enroll/{}/yes_1", "enroll/{}/no-1", "test/{}/Yes 2", "test/{}/no.2", "test/{}/stop_1"
    lay_out(tmp_path, [path.format(name) for name in "ab" for path in files])
    assert titles(folder_set(tmp_path, words=[]).test_sources) == 2 * ["Yes 2", "no.2"]
    one_word = folder_set(tmp_path, words=["YES"])
    assert titles([*one_word.enrolment_sources["a"], *one_word.test_sources]) == ["yes_1", "Yes 2", "Yes 2"]
    with pytest.raises(SpkidError, match="name starts with what is said"):
        folder_set(tmp_path, words=["stop"])


def test_in_a_folder_a_speaker_the_takes_of_each_word_alternate(tmp_path):
    lay_out(tmp_path, [f"{name}/{word}_{take}" for name in "ab" for word in "12" for take in "xyz"])
    speakers = folder_set(tmp_path, words=[])
    assert titles(speakers.enrolment_sources["b"]) == ["1_x", "1_z", "2_x", "2_z"]
    assert titles(speakers.test_sources) == 2 * ["1_y", "2_y"]


def test_clips_cut_from_a_long_recording_know_where_they_lie(tmp_path):
    speakers = folder_set(lay_out(tmp_path, ["a/talk", "b/talk"], seconds=16))
    assert titles(speakers.test_sources[:2]) == ["talk.wav at 0:08", "talk.wav at 0:12"]
    for source, (_, clip) in zip(speakers.test_sources, speakers.tests, strict=True):
        np.testing.assert_array_equal(read_excerpt(source, None), clip)
