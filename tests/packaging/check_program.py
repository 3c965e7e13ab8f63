"""An installed spkid, from the outside. `packaging/check-install` names it in SPKID_PROGRAM."""

import json
import os
import re
import subprocess
from contextlib import contextmanager

import pytest

from spkid_gui.recipes.registry import RECIPES

PROGRAM = os.environ["SPKID_PROGRAM"]


def spkid(*arguments, stream="stdout", **options):
    finished = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, timeout=300, **options)
    assert finished.returncode == 0, finished.stderr
    assert "Warning" not in finished.stderr
    return getattr(finished, stream)


@contextmanager
def running(*arguments):
    with subprocess.Popen(
        [PROGRAM, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as child:
        try:
            yield child
        finally:
            child.kill()


@pytest.fixture(scope="module")
def library(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    spkid("enroll", "--folders", demo.folder / "enroll", "--library", folder)
    return folder


@pytest.fixture(autouse=True)
def _outside_the_checkout(_away_from_the_users_data, library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPKID_LIBRARY", str(library))


def test_it_brings_its_own_resources(pytestconfig):
    report = spkid("doctor")
    assert "_resources" in report
    assert str(pytestconfig.rootpath) not in report


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_recipe_identifies(demo, recipe):
    if recipe == "neural" and "needs ONNX Runtime" in spkid("model", "list", stream="stderr"):
        pytest.skip("ONNX Runtime is not made for this Python")
    result = json.loads(spkid("identify", demo.clips(demo.bo)[0], "--json", "--recipe", recipe))
    assert result["candidates"][0]["speaker"] == demo.bo


def test_a_recording_is_read_from_standard_input(demo):
    with demo.clips(demo.bo)[0].open("rb") as recording:
        assert json.loads(spkid("identify", "-", "--json", stdin=recording))["speaker"] == demo.bo


def test_timelines_plots_and_reports_are_written(demo, tmp_path):
    assert demo.ada in spkid("timeline", demo.conversation, "--format", "csv")
    spkid("inspect", demo.clips(demo.ada)[0], "--out", "plots")
    assert {".png", ".svg", ".csv"} <= {path.suffix for path in (tmp_path / "plots").iterdir()}
    spkid("lab", "evaluate", demo.folder, "--out", "lab", "--format", "pdf")
    assert (tmp_path / "lab" / "report.html").stat().st_size
    assert (tmp_path / "lab" / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_other_tools_files_are_read_and_written(demo, tmp_path):
    (tmp_path / "words.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\n<i>Déjà</i> vu.\n", "utf-16")
    grid = spkid("timeline", demo.conversation, "--transcript", "words.srt", "--format", "textgrid")
    (tmp_path / "turns.TextGrid").write_text(grid, "utf-8")
    text = spkid("timeline", demo.conversation, "--turns", "turns.TextGrid", "--format", "text")
    assert f"{demo.ada}: Déjà vu." in text


def test_the_window_plays_the_demo_and_the_microphone_names_its_voices(demo, virtual_microphone):
    unheard = set(demo.names)
    with running("listen", "--json", "--seconds", "120") as listener, running("--demo") as window:
        for line in listener.stdout:
            unheard.discard(json.loads(line)["speaker"])
            if not unheard or window.poll() is not None:
                break
        window.terminate()
        _, complaints = window.communicate(timeout=60)
    assert (window.returncode, unheard) == (0, set()), complaints
    assert not re.search("Traceback|Warning|nanobind", complaints), complaints
    assert "no errors so far" in spkid("doctor")
