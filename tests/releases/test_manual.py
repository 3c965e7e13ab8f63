"""The commands, options, formats and Python that the manual of release 1 shows still work."""

import csv
import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
import soundfile

from spkid_gui import Speakers, SpkidError
from spkid_gui.audio.files import read_audio
from tests.audio.real_files import encode, save
from tests.cli.running import run_spkid

RELEASE = Path(__file__).parent / "1"

RECOGNITION = "--recipe --background --caution --group"
OPTIONS = {
    "": "--demo",
    "enroll": "--folders --recipe --background",
    "identify": f"--json {RECOGNITION}",
    "listen": f"--json --seconds --device {RECOGNITION}",
    "timeline": f"--format {RECOGNITION}",
    "inspect": "--out --models --speaker --start --seconds --curve --limits --noise --snr --noise-level "
    + RECOGNITION,
    "list": "--json",
    "remove": "",
    "merge": "",
    "export": "--overwrite",
    "import": "--preview --on-clash",
    "lab": "--out --seed --noise-level --recipe --background",
    "train-background": "--out --noise --calibrate-on --recipe --seed",
    "doctor": "",
}
LAB_COLUMNS = {
    "outliers": "method outlier_percent accuracy accuracy_corrupted_tests dimensions mixtures parameters "
    "training_seconds",
    "noise-sweep": "gain unweighted weighted",
    "ramp-grid": "lower_db upper_db accuracy",
    "sdr": "speaker correlation sdr_unweighted sdr_weighted",
    "fit-weights": "gain unweighted ramp learnt",
    "evaluate": "measure value low high",
}


def spkid(line, status=0):
    result = run_spkid(*shlex.split(line))
    assert result.status == status, result.err
    return result


def names():
    return [row["speaker"] for row in spkid("list --json").rows]


@pytest.fixture(scope="module")
def prepared(demo, tmp_path_factory):
    """The files that the manual speaks of, and a library with Ada and Bo."""
    folder = tmp_path_factory.mktemp("manual")
    first, second, _ = map(read_audio, demo.takes(demo.ada))
    save(folder / "ada.wav", first)
    save(folder / "clip.wav", read_audio(demo.clips(demo.ada)[0]))
    encode(folder / "ada-2.m4a", second, "ipod", "aac")
    encode(folder / "meeting.m4a", read_audio(demo.conversation), "ipod", "aac")
    shutil.copytree(demo.takes(demo.bo)[0].parent, folder / "people" / "Bo")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        spkid("enroll Ada ada.wav ada-2.m4a --library library")
        spkid("enroll --library library --folders people")
    return folder


@pytest.fixture(autouse=True)
def _among_those_files(_away_from_the_users_data, prepared, tmp_path, monkeypatch):
    shutil.copytree(prepared, tmp_path, dirs_exist_ok=True)
    shutil.move(tmp_path / "library", os.environ["SPKID_LIBRARY"])
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", OPTIONS)
def test_every_option_is_still_taken(command):
    offered = re.findall(r"--[a-z-]+", spkid(f"{command} --help").out)
    assert {"--library", *OPTIONS[command].split()} <= set(offered)


@pytest.mark.parametrize(
    "options", ["", "--recipe robust --caution 0", "--recipe rpca-gmm", "--recipe snr-gmm"]
)
def test_identify_gives_a_line_of_json_a_file(options):
    known, error = spkid(f"identify clip.wav --json gone.wav {options}", status=1).rows
    fields = {"file", "verdict", "speaker", "confidence", "snr_db", "speech_seconds", "candidates"}
    assert fields <= known.keys() and fields | {"message"} <= error.keys()
    assert (known["file"], [one["speaker"] for one in known["candidates"]]) == ("clip.wav", ["Ada", "Bo"])
    assert (error["verdict"], error["confidence"], error["candidates"]) == ("error", None, [])


def test_the_other_commands_that_only_read():
    assert "Ada" in spkid("identify clip.wav").out
    assert "Bo" in spkid("timeline meeting.m4a").out
    assert "Bo" in spkid("list").out
    assert {"speaker", "takes", "speech_seconds", "snr_db", "groups"} <= spkid("list --json").rows[0].keys()
    assert os.environ["SPKID_LIBRARY"] in spkid("doctor").out
    spkid("identify", status=2)


def test_a_group_narrows_the_candidates(demo):
    spkid(f"import {shlex.quote(str(RELEASE / 'voices.spkid'))}")
    (row,) = spkid("identify clip.wav --json --group Room").rows
    assert [one["speaker"] for one in row["candidates"]] == [demo.ada]


@pytest.mark.parametrize(
    ("name", "turn"),
    [
        ("rttm", r"^SPEAKER meeting 1 \d+\.\d{3} \d+\.\d{3} <NA> <NA> Ada <NA> <NA>$"),
        ("csv", r"\Astart,end,speaker,confidence\s[\s\S]*^\d+\.\d{3},\d+\.\d{3},Ada,[01]\.\d+\s"),
        ("audacity", r"^\d+\.\d+\t\d+\.\d+\tAda$"),
        ("srt", r"^\d+\n\d\d:\d\d:\d\d,\d{3} --> \d\d:\d\d:\d\d,\d{3}\nAda$"),
    ],
)
def test_the_formats_of_a_timeline(name, turn):
    text = spkid(f"timeline meeting.m4a --format {name}").out
    assert re.search(turn, text, re.MULTILINE) and "unknown" in text


def test_a_timeline_as_json():
    turns = json.loads(spkid("timeline meeting.m4a --format json").out)
    assert {"start", "end", "speaker", "confidence"} <= turns[0].keys()
    assert {"Ada", "Bo"} <= {turn["speaker"] for turn in turns}


def test_inspect_writes_its_plots_and_frames():
    spkid("inspect clip.wav --speaker Ada --noise babble --snr 5 --limits 5 20 --out figures")
    assert {".png", ".svg"} <= {path.suffix for path in Path("figures").iterdir()}
    assert len(Path("figures/frames.csv").read_text().splitlines()) > 50


def test_merge_and_remove():
    spkid("merge Bo Ada")
    assert [(row["speaker"], row["takes"]) for row in spkid("list --json").rows] == [("Ada", 5)]
    spkid("remove Ada")
    spkid("remove Ada", status=1)
    assert names() == []


@pytest.mark.parametrize("how", ["rename", "merge", "replace", "skip"])
def test_export_and_import(how):
    spkid("export ada.spkid")
    spkid("export ada.spkid Ada", status=1)
    spkid("export ada.spkid Ada --overwrite")
    assert "Ada" in spkid("import ada.spkid --preview").out
    spkid("import ada.spkid", status=1)
    spkid(f"import ada.spkid --on-clash {how}")
    assert names() == (["Ada", "Ada (2)", "Bo"] if how == "rename" else ["Ada", "Bo"])


@pytest.mark.parametrize("experiment", LAB_COLUMNS)
def test_each_experiment_writes_its_report_and_columns(experiment):
    spkid(f"lab {experiment} demo --out results")
    assert "<html" in Path("results/report.html").read_text()
    with Path("results/results.csv").open(newline="") as file:
        assert next(csv.reader(file)) == LAB_COLUMNS[experiment].split()


def test_listen_gives_results_with_their_time(virtual_microphone):
    rows = spkid("listen --json --seconds 1").rows
    assert rows and all(
        {"time", "verdict", "speaker", "confidence", "candidates"} <= row.keys() for row in rows
    )


def test_python():
    speakers = Speakers("my-library")
    enrolment = speakers.enroll("Ada", "ada.wav", "gone.wav")
    assert (len(enrolment.added), len(enrolment.failures), list(enrolment.notes)) == (1, 1, [])
    samples, rate = soundfile.read("clip.wav", dtype="int16")
    for result in speakers.identify("clip.wav"), speakers.identify(samples, rate, 0.4):
        assert (result.verdict, result.speaker, result.reason) == ("known", "Ada", None)
        assert result.confidence > 0.5 and result.snr_db > 10 and result.speech_seconds > 1
        assert (result.candidates[0].speaker, result.candidates[0].score > 0) == ("Ada", True)
    speakers.enroll("Bo", "people/Bo")
    speakers.remove("Ada")
    assert speakers.names == ["Bo"]
    with pytest.raises(SpkidError, match=r"gone\.wav"):
        speakers.identify("gone.wav")
    other = Speakers(library=None, recipe="rpca-gmm", background=RELEASE / "background")
    assert other.identify(recording="clip.wav", caution=0).candidates[0].speaker == "Ada"
