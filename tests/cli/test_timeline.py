import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile
from pyannote.core import Annotation, Segment, Timeline
from pyannote.database.util import load_rttm
from pyannote.metrics.identification import IdentificationErrorRate

from spkid_gui.dsp.units import RATE
from spkid_gui.storage.library import Library
from spkid_gui.storage.text import rttm_field
from spkid_gui.workspace.conversation.exports import FORMATS
from tests.cli.running import run_spkid
from tests.libraries import enrolled_library
from tests.talking import ADA, BO, DEMO, demo_conversation, silence


@pytest.fixture(autouse=True)
def library():
    return enrolled_library(Path(os.environ["SPKID_LIBRARY"]))


def test_pyannote_scores_the_rttm_against_the_truth(tmp_path):
    run = run_spkid("timeline", DEMO.conversation, "--format", "rttm")
    assert (run.status, run.err) == (0, "")
    (tmp_path / "found.rttm").write_text(run.out)
    truth = Annotation()
    for turn in demo_conversation()[1]:
        truth[Segment(turn.start, turn.end)] = rttm_field(str(turn.talker))
    found = load_rttm(tmp_path / "found.rttm")["conversation"]
    assert IdentificationErrorRate(collar=0.5)(truth, found, uem=Timeline([Segment(0, 60)])) < 0.02


def test_the_default_is_a_table_with_talk_times():
    turns, times = run_spkid("timeline", DEMO.conversation).out.split("\n\n")
    assert len(turns.splitlines()) == 1 + len(DEMO.turns)
    assert [line.split("%  ")[1] for line in times.splitlines()[1:]] == [ADA, BO, "unknown-1"]


def test_a_group_narrows_the_candidates(library):
    Library(library).save_group("Room", [BO])
    rows = json.loads(run_spkid("timeline", "--group", "Room", DEMO.conversation, "--format", "json").out)
    assert {row["speaker"].split("-")[0] for row in rows} == {BO, "unknown"}


@pytest.mark.parametrize("name", FORMATS)
def test_silence_gives_an_empty_timeline_and_says_why(tmp_path, name):
    soundfile.write(tmp_path / "quiet.wav", silence(2), RATE)
    run = run_spkid("timeline", tmp_path / "quiet.wav", "--format", name)
    assert (run.status, run.out) == (0, FORMATS[name].render([], Path("quiet.wav")))
    assert "No voice" in run.err


def test_a_bad_file_is_status_1_and_a_bad_format_2(tmp_path):
    run = run_spkid("timeline", tmp_path / "missing.wav", "--format", "csv")
    assert (run.status, run.out) == (1, "")
    assert "missing.wav" in run.err
    assert run_spkid("timeline", DEMO.conversation, "--format", "xml").status == 2


def test_exports_are_utf8_in_any_locale(library):
    Library(library).rename(ADA, "민수")
    command = [sys.executable, "-m", "spkid_gui", "timeline", DEMO.clips(ADA)[0], "--format", "audacity"]
    run = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert run.stdout.decode().split()[-1] == "민수"
