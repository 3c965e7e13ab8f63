import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import soxr

from spkid_gui import Speakers, SpkidError, run_lab
from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE
from tests.libraries import enrolled_library


@pytest.fixture(scope="module")
def speakers(tmp_path_factory):
    return Speakers(enrolled_library(tmp_path_factory.mktemp("library")))


def test_the_arrays_add_up_to_the_scores_that_identify_gives(speakers, demo):
    clip = demo.clips(demo.ada)[0]
    frames, result = (
        speakers.inspect(clip, weighting="linear:5:25"),
        speakers.identify(clip, weighting="linear:5:25"),
    )
    assert frames.evidence.shape == (len(frames.times), len(speakers.names))
    np.testing.assert_allclose(frames.weights, np.clip((frames.snr_db - 5) / 20, 0, 1), atol=1e-6)
    scores = {each.speaker: each.score for each in result.candidates}
    assert dict(zip(frames.speakers, frames.totals[-1], strict=True)) == pytest.approx(scores, abs=2e-3)


def test_any_function_is_a_weighting(speakers, demo, tmp_path):
    audio, noisy = (
        read_audio(demo.clips(demo.bo)[0]),
        {"noise": "pink", "noise_level": "known", "speaker": demo.bo},
    )
    own = speakers.inspect(audio, RATE, weighting=lambda snr_db: snr_db >= 8, **noisy)
    step = speakers.inspect(audio, RATE, weighting="step:8", **noisy)
    assert own.decision == step.decision != step.unweighted_decision
    np.testing.assert_array_equal(own.sdr, step.sdr)
    own.save_figure(tmp_path / "own.svg", ["weight"])
    assert "a curve of your own" in (text := (tmp_path / "own.svg").read_text(encoding="utf-8"))
    assert "Spectrogram" not in text


@pytest.mark.parametrize(
    "wrong",
    [
        {"weighting": lambda snr_db: snr_db},
        {"weighting": "steep"},
        {"noise": "purple"},
        {"noise_level": "guessed"},
        {"seconds": 500},
        {"speaker": "Zed"},
        {"snr_db": 0},
    ],
)
def test_bad_arguments_get_a_sentence(speakers, demo, wrong):
    with pytest.raises(SpkidError):
        speakers.inspect(demo.clips(demo.ada)[0], **{"seconds": 0.5} | wrong)


def test_a_stream_and_a_timeline_both_follow_a_change_of_speaker(speakers, demo):
    audio = np.concatenate([read_audio(path) for name in demo.names for path in demo.clips(name)[:2]])
    stereo = (32767 * soxr.resample(audio, RATE, 44_100)[:, None] * [0.5, 0.5]).astype(np.int16)
    stream = speakers.stream(44_100, channels=2)
    updates = [each for block in np.array_split(stereo, 37) for each in stream.push(block)] + stream.finish()
    assert updates[-1].time == pytest.approx(len(audio) / RATE, abs=0.3)
    for heard in [each.decision for each in updates], stream.turns, speakers.timeline(audio, RATE):
        assert list(dict.fromkeys(each.speaker for each in heard if each.speaker)) == list(demo.names)
    with pytest.raises(SpkidError, match="finished"):
        stream.push(stereo[:10])
    for wrong in stereo[:10, 0], stereo[:10].astype(np.int64), np.full((10, 2), np.nan):
        with pytest.raises(SpkidError):
            speakers.stream(44_100, channels=2).push(wrong)


def test_the_example_draws_chois_figure(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", "demo", str(tmp_path / "figure.pdf")])
    script = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "choi_figure_7.py"))
    weighted, _ = script["axes"].lines
    assert list(weighted.get_ydata()) == [row["weighted"] for row in script["report"].results]
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_a_lab_run_is_checked_before_anything_is_read(tmp_path):
    with pytest.raises(SpkidError, match="cannot use robust"):
        run_lab("outliers", tmp_path / "nowhere", recipe="robust")
    with pytest.raises(SpkidError, match="no experiment called"):
        run_lab("sweep", "demo")


def test_a_timeline_of_a_file_can_be_told_how_many_speak(speakers, demo):
    turns = speakers.timeline(demo.conversation, people=3)
    assert len({turn.talker for turn in turns}) == 3 and set(demo.names) < {turn.speaker for turn in turns}
