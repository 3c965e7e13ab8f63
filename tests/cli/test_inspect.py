import csv
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import soundfile

from spkid_gui.dsp.units import RATE
from spkid_gui.storage.library import Library
from tests import toy_recipe
from tests.cli.running import run_spkid
from tests.libraries import enrolled_library


@pytest.fixture
def library(tmp_path):
    return enrolled_library(tmp_path / "library")


@pytest.fixture
def inspect(demo, library):
    return lambda *options: run_spkid("inspect", demo.clips(demo.ada)[0], "--library", library, *options)


def test_it_agrees_with_identify(inspect, demo, library):
    identified = run_spkid("identify", demo.clips(demo.ada)[0], "--library", library, "--json").rows[0]
    run = inspect()
    assert run.status == 0 and f"Weighted: {demo.ada}" in run.out
    assert f"{identified['candidates'][0]['score']:.2f}" in run.out


def test_it_writes_every_figure_and_the_frames_that_were_asked_for(inspect, demo, library, tmp_path):
    name, out = "<b>$x_1$</b> & Co", tmp_path / "new" / "folder"
    Library(library).rename(demo.ada, name)
    noise = "--noise", "babble", "--snr", 15, "--noise-level", "known"
    run = inspect("--out", out, "--models", "--speaker", name, "--curve", "step", "--limits", 8, 8, *noise)

    assert run.status == 0 and "babble noise added at 15 dB SNR" in run.out
    for plot in "frames", "decision", "eigenvalues", "axes", "mixtures", "similarity", "map":
        assert (out / f"{plot}.png").read_bytes().startswith(b"\x89PNG")
        text = "".join(ElementTree.parse(out / f"{plot}.svg").getroot().itertext())
        assert ("<b>$x_1$</b>" in text) == (plot not in ("eigenvalues", "axes"))
    with (out / "frames.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert {(float(row["snr_db"]) >= 8, row["weight"]) for row in rows} == {(True, "1"), (False, "0")}
    assert {"sdr", "sdr_unweighted", f"evidence:{name}"} <= set(rows[0])


def test_it_needs_no_screen_and_nobody_enrolled(tmp_path):
    soundfile.write(tmp_path / "silence.wav", np.zeros(RATE), RATE)
    script = (
        "import sys; from spkid_gui.cli import main;"
        "main(['inspect', 'silence.wav', '--out', '.', '--models', '--recipe', 'snr-gmm']);"
        "sys.exit(bool({'PySide6', 'sounddevice'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-W", "error", "-c", script], cwd=tmp_path, check=True)
    assert {path.stem for path in tmp_path.glob("*.png")} == {"frames", "decision"}


def test_limits_turn_weighting_on_for_a_recipe_without_it(demo):
    run = run_spkid("inspect", demo.clips(demo.ada)[0], "--recipe", "rpca-gmm", "--limits", 5, 20)
    assert "a linear curve from 5 to 20 dB" in run.out


def test_a_long_file_says_how_to_see_the_rest(tmp_path):
    soundfile.write(path := tmp_path / "long.wav", np.zeros(125 * 8000), 8000)
    assert "add --start 120" in run_spkid("inspect", path, "--recipe", "snr-gmm").err
    rest = run_spkid("inspect", path, "--recipe", "snr-gmm", "--start", 120)
    assert "120 to 125.0 s" in rest.out and "--start" not in rest.err


@pytest.mark.parametrize(
    "options",
    [
        ("--limits", 9, 3),
        ("--snr", 3),
        ("--noise-level", "known"),
        ("--noise", "purple"),
        ("--noise", "white", "--snr", "nan"),
        ("--seconds", 500),
        ("--models",),
    ],
)
def test_wrong_usage(inspect, options):
    run = inspect(*options)
    assert run.status == 2 and not run.out


def test_what_cannot_be_read_or_written_gets_a_sentence(inspect, tmp_path):
    (notes := tmp_path / "notes.wav").write_text("not sound")
    for run, cause in (
        (run_spkid("inspect", notes), "notes.wav"),
        (inspect("--noise", notes), "notes.wav"),
        (inspect("--out", notes), "Cannot make the folder"),
        (inspect("--speaker", "Zed"), "Zed is not among"),
    ):
        assert run.status == 1 and cause in run.err


def test_what_a_recipe_does_not_have_is_left_out_with_a_sentence(inspect, demo, tmp_path, monkeypatch):
    toy_recipe.register(monkeypatch)
    run = inspect("--recipe", "toy", "--speaker", demo.ada, "--models", "--out", tmp_path)
    assert run.status == 0 and "toy uses no PCA" in run.err and "toy uses no mixtures" in run.err
    assert {path.stem for path in tmp_path.glob("*.svg")} == {"frames", "decision", "similarity", "map"}
    assert "outlier" not in (tmp_path / "frames.svg").read_text(encoding="utf-8")


def test_identify_takes_the_same_curves(inspect, demo, library):
    def score(*options):
        run = run_spkid("identify", demo.clips(demo.ada)[0], "--library", library, "--json", *options)
        return f"{run.rows[0]['candidates'][0]['score']:.2f}"

    shown = inspect("--weighting", "step:30").out
    assert score("--weighting", "step:30") in shown and score("--weighting", "none") in shown
    assert score("--weighting", "step:30") != score()


def test_two_recipes_and_chosen_panels_go_into_one_figure(inspect, tmp_path):
    options = "--panels", "totals", "compared", "--format", "svg", "--size", 5, 3, "--out", tmp_path / "out"
    run = inspect("--compare", "snr-gmm", *options)
    assert "snr-gmm: " in run.out and "robust: " in run.out
    svg = ElementTree.parse(tmp_path / "out" / "frames.svg").getroot()
    text = "".join(svg.itertext())
    assert "Total: snr-gmm" in text and "Total: robust" in text and "Waveform" not in text
    assert svg.get("width") == "360pt" and not list((tmp_path / "out").glob("*.png"))
