import numpy as np
import pytest
import soundfile
import soxr

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.training import background, calibration, published, robust
from tests.cli.running import run_spkid


def write_speakers(folder, demo, count, rate=RATE):
    """Synthetic speakers of over 30 s each: the demo voices at other speeds."""
    voices = [np.concatenate([*map(read_audio, demo.takes(name))]) for name in demo.names]
    for number, speed in enumerate(np.geomspace(0.75, 1.3, count)):
        (folder / str(number)).mkdir(parents=True)
        audio = np.resize(soxr.resample(voices[number % 2], RATE * speed, rate), 31 * rate)
        soundfile.write(folder / str(number) / "take.wav", audio, rate)
    return folder


@pytest.mark.parametrize(("recipe", "rate"), [("robust", RATE), ("robust", 8000), ("snr-gmm", RATE)])
def test_a_trained_model_can_be_selected_and_names_people(tmp_path, demo, monkeypatch, recipe, rate):
    for module, size, value in (
        (robust, "_MOST_CLIPS", 60),
        (published, "_CLIPS", 100),
        (background, "_MOST_PLACES", 1),
        (calibration, "_MOST_CLIPS", 200),
    ):
        monkeypatch.setattr(module, size, value)
    folder, out = write_speakers(tmp_path / "people", demo, 20, rate), tmp_path / "models"
    (folder / "3" / "notes.txt").write_text("not audio")

    trained = run_spkid("train-background", folder, "--out", out, "--recipe", recipe)
    assert trained.status == 0, trained.err
    assert "notes.txt" in trained.err

    chosen = "--background", out, "--recipe", recipe
    assert run_spkid("enroll", "--folders", demo.folder / "enroll", *chosen).status == 0
    rows = run_spkid("identify", "--json", *(demo.clips(name)[0] for name in demo.names), *chosen).rows
    assert tuple(row["candidates"][0]["speaker"] for row in rows) == demo.names


def test_too_little_speech_is_refused_with_what_is_needed(tmp_path, demo):
    refused = run_spkid(
        "train-background", write_speakers(tmp_path / "few", demo, 3), "--out", tmp_path / "out"
    )
    assert refused.status == 1
    assert "needs 20 speakers" in refused.err
    assert "have 3 such speakers" in refused.err
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(("content", "cause"), [(None, "has no background model"), (b"junk", "is damaged")])
def test_a_missing_or_damaged_model_is_named(tmp_path, demo, content, cause):
    if content:
        (tmp_path / "robust.npz").write_bytes(content)
    result = run_spkid("identify", demo.clips(demo.ada)[0], "--background", tmp_path)
    assert result.status == 1
    assert cause in result.err
