import base64
import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from spkid_gui.charts.export import make_folder
from spkid_gui.corpus.speakers import demo_set
from spkid_gui.errors import SpkidError
from spkid_gui.lab.catalogue import EXPERIMENTS
from spkid_gui.lab.report import write_report

NAMES = "<b>x</b> $a_{$ 홍", "=1+1"


@pytest.fixture(scope="module")
def speakers():
    voices = demo_set()
    enrolment = {name: takes[:1] for name, takes in zip(NAMES, voices.recordings.values(), strict=True)}
    return replace(voices, title=NAMES[0], recordings=enrolment, tests=voices.tests[::4], warnings=NAMES)


def pictures(html):
    return [ElementTree.fromstring(base64.b64decode(data)) for data in re.findall(r'base64,([^"]+)', html)]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_report_holds_its_plots_and_refers_to_nothing_outside(speakers, tmp_path, name):
    report = EXPERIMENTS[name].run(speakers, "snr-gmm" if name == "evaluate" else None)
    html = write_report(report, tmp_path / "new" / "folder").read_text(encoding="utf-8")
    assert not re.search(r'https?:|href=|<script|<b>|src="(?!data:)', html)
    for picture, chart in zip(pictures(html), report.findings.charts, strict=True):
        assert chart.title in picture.itertext()


def test_names_stay_text_in_the_plots_and_the_csv(speakers, tmp_path):
    html = write_report(EXPERIMENTS["sdr"].run(speakers), tmp_path).read_text(encoding="utf-8")
    assert set(NAMES) <= set(pictures(html)[0].itertext())
    with (tmp_path / "results.csv").open(encoding="utf-8", newline="") as file:
        assert [row["speaker"] for row in csv.DictReader(file)] == [NAMES[0], "'=1+1"]


def test_a_folder_that_cannot_be_made_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SpkidError, match="Cannot make the folder"):
        make_folder(tmp_path / "file" / "report")
