import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import toy_recipe
from tests.cli.running import run_spkid
from tests.libraries import enrolled_library


def test_noise_sweep_writes_both_files_without_qt(demo, tmp_path):
    script = "import sys; from spkid_gui.cli import main; sys.modules['PySide6'] = None; sys.exit(main())"
    command = [sys.executable, "-c", script, "lab", "noise-sweep", demo.folder, "--out", tmp_path / "out"]
    subprocess.run(command, check=True, capture_output=True)
    assert (tmp_path / "out" / "report.html").stat().st_size
    with (tmp_path / "out" / "results.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["gain", "unweighted", "weighted"]
    assert [row["gain"] for row in rows] == ["0.005", "0.01", "0.015", "0.02", "0.025"]
    assert float(rows[0]["weighted"]) > 90


@pytest.mark.parametrize(
    ("word", "title"), [("demo", "the synthetic demo voices"), ("library", "your library")]
)
def test_the_demo_and_the_library_are_named_by_a_word(tmp_path, monkeypatch, word, title):
    monkeypatch.chdir(tmp_path)
    enrolled_library(Path(os.environ["SPKID_LIBRARY"]))
    run = run_spkid("lab", "ramp-grid", word, "--out", "out")
    assert run.status == 0
    assert title in run.out


def test_a_folder_that_cannot_be_split_writes_nothing(tmp_path):
    (tmp_path / "enroll").mkdir()
    run = run_spkid("lab", "sdr", tmp_path, "--out", tmp_path / "out")
    assert (run.status, run.out) == (1, "")
    assert "no test/ folder" in run.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "arguments", [("outliers", "--recipe", "robust"), ("sdr", "--seed", "-1"), ("sweep",)]
)
def test_wrong_usage(tmp_path, arguments):
    assert run_spkid("lab", *arguments, "demo", "--out", tmp_path).status == 2


@pytest.mark.parametrize("experiment", ["noise-sweep", "sdr", "evaluate"])
def test_a_new_recipe_is_measured_once_it_is_listed(experiment, tmp_path, monkeypatch):
    toy_recipe.register(monkeypatch)
    run = run_spkid("lab", experiment, "demo", "--recipe", "toy", "--out", tmp_path)
    assert run.status == 0 and "Recipe toy" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_recipes_are_swept_side_by_side_in_a_noise_of_choice(tmp_path):
    options = (
        "--recipe",
        "snr-gmm",
        "--recipe",
        "rpca-gmm",
        "--noise",
        "pink",
        "--snr",
        -5,
        0,
        "--format",
        "pdf",
    )
    assert run_spkid("lab", "noise-sweep", "demo", *options, "--out", tmp_path).status == 0
    with (tmp_path / "results.csv").open(newline="") as file:
        rows = [(row["run"], float(row["snr_db"])) for row in csv.DictReader(file)]
    assert rows == [("snr-gmm", 0), ("snr-gmm", -5), ("rpca-gmm", 0), ("rpca-gmm", -5)]
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
