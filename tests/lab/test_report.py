import base64
import csv
import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from spkid_gui.corpus.speakers import demo_set
from spkid_gui.errors import SpkidError
from spkid_gui.lab.catalogue import EXPERIMENTS
from spkid_gui.lab.history import forget_run, keep_run, kept_runs
from spkid_gui.lab.overlay import overlay
from spkid_gui.lab.sets import read_excerpt
from spkid_gui.storage.files import make_folder

NOON = datetime(2020, 1, 1, 12)
NAMES = "<b>x</b> $a_{$ 홍", "=1+1"


@pytest.fixture(scope="module")
def speakers():
    voices = demo_set()
    enrolment = {name: takes[:1] for name, takes in zip(NAMES, voices.recordings.values(), strict=True)}
    return replace(
        voices,
        title=NAMES[0],
        recordings=enrolment,
        tests=voices.tests[::4],
        test_sources=voices.test_sources[::4],
        warnings=NAMES,
    )


def pictures(html):
    return [ElementTree.fromstring(base64.b64decode(data)) for data in re.findall(r'base64,([^"]+)', html)]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_report_holds_its_plots_and_refers_to_nothing_outside(speakers, tmp_path, name):
    (report,) = EXPERIMENTS[name].run(speakers, ["snr-gmm"] if name == "evaluate" else [])
    html = report.save(tmp_path / "new" / "folder").read_text(encoding="utf-8")
    assert not re.search(r'https?:|href=|<script|<b>|src="(?!data:)', html)
    for picture, chart in zip(pictures(html), report.findings.charts, strict=True):
        assert chart.title in picture.itertext()

    keep_run(tmp_path, NOON, report)
    assert kept_runs(tmp_path)[0][NOON].save(tmp_path / "again").read_text(encoding="utf-8") == html


def test_names_stay_text_in_the_plots_and_the_csv(speakers, tmp_path):
    html = EXPERIMENTS["sdr"].run(speakers)[0].save(tmp_path).read_text(encoding="utf-8")
    assert set(NAMES) <= set(pictures(html)[0].itertext())
    with (tmp_path / "results.csv").open(encoding="utf-8", newline="") as file:
        assert [row["speaker"] for row in csv.DictReader(file)] == [NAMES[0], "'=1+1"]


def test_a_folder_that_cannot_be_made_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SpkidError, match="Cannot make the folder"):
        make_folder(tmp_path / "file" / "report")


@pytest.fixture(scope="module")
def evaluations(speakers):
    return EXPERIMENTS["evaluate"].run(speakers, ["snr-gmm", "rpca-gmm"])


def test_overlaid_runs_share_their_graphs_and_keep_their_own_matrices(evaluations):
    both = overlay(evaluations)
    charts = {chart.title: chart for chart in both.findings.charts}
    assert [mark.label for mark in charts["DET curve"].marks] == ["snr-gmm", "rpca-gmm", "equal errors"]
    assert {"snr-gmm: Confusion matrix (clips)", "rpca-gmm: Confusion matrix (clips)"} < set(charts)
    assert both.results == [{"run": each.recipe, **row} for each in evaluations for row in each.results]
    assert {row["run"] for row in overlay(2 * evaluations[:1]).results} == {"snr-gmm (1)", "snr-gmm (2)"}
    with pytest.raises(SpkidError, match="the same experiment"):
        overlay([evaluations[0], replace(evaluations[1], title="Outliers")])


def test_a_kept_run_finds_its_clips_again_and_damaged_ones_are_skipped(evaluations, speakers, tmp_path):
    keep_run(tmp_path, NOON, evaluations[0])
    for number, text in enumerate(["{", "[]", '{"format": 2}', '{"format": 1, "report": {"type": "Path"}}']):
        (tmp_path / f"2020-01-02 00.00.0{number}.000000.json").write_text(text)
    runs, problems = kept_runs(tmp_path)
    assert list(runs) == [NOON] and len(problems) == 4
    for clip, (_, audio) in zip(runs[NOON].findings.clips, speakers.tests, strict=True):
        np.testing.assert_array_equal(read_excerpt(clip.source, None), audio)
    forget_run(tmp_path, NOON)
    assert not kept_runs(tmp_path)[0]


def test_runs_kept_in_format_1_still_open():
    runs, problems = kept_runs(Path(__file__).parent / "runs-1")
    evaluation, grid, sdr = runs.values()
    assert not problems and evaluation.results[0]["measure"] == "accuracy"
    assert evaluation.findings.clips[0].source.title == "1.opus"
    assert grid.findings.offer in grid.findings.charts[0].marks[0].choices.values()
    assert sdr.findings.charts[1].marks[0].interval.shape == (2, 2)
