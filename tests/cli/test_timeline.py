import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
from pyannote.core import Annotation, Segment, Timeline
from pyannote.database.util import load_rttm
from pyannote.metrics.identification import IdentificationErrorRate

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.storage.library import Library
from spkid_gui.storage.text import rttm_field
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.exports import FORMATS
from spkid_gui.workspace.conversation.recording import Source
from tests.audio.real_files import mux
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
    assert len(turns.splitlines()) == 1 + len(DEMO.turns) and "[robust]" in turns.splitlines()[0]
    assert [line.split("%  ")[1] for line in times.splitlines()[1:]] == [ADA, BO, "unknown-1"]


def test_a_group_narrows_the_candidates(library):
    Library(library).save_group("Room", [BO])
    rows = json.loads(run_spkid("timeline", "--group", "Room", DEMO.conversation, "--format", "json").out)
    assert {row["speaker"].split("-")[0] for row in rows} == {BO, "unknown"}


@pytest.mark.parametrize("name", FORMATS)
def test_silence_gives_an_empty_timeline_and_says_why(tmp_path, name):
    soundfile.write(tmp_path / "quiet.wav", silence(2), RATE)
    run = run_spkid("timeline", tmp_path / "quiet.wav", "--format", name)
    empty = FORMATS[name].render(Conversation(), Source(tmp_path / "quiet.wav", "quiet", 2))
    assert (run.status, run.out.split("<HEADER")[-1]) == (0, empty.split("<HEADER")[-1])  # an EAF has a date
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


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_told_how_many_speak_it_finds_that_many(count):
    rows = json.loads(run_spkid("timeline", DEMO.conversation, "--speakers", count, "--format", "json").out)
    assert len(speakers := {row["speaker"] for row in rows}) == count
    assert count != 3 or speakers == {ADA, BO, "unknown-1"}


def test_people_on_separate_tracks_are_all_heard(tmp_path):
    ada, bo = (read_audio(DEMO.takes(name)[0]) for name in (ADA, BO))
    mux(tmp_path / "call.mkv", "matroska", "libopus", {0: ada}, {0: silence(3)}, {20: bo})
    run = run_spkid("timeline", tmp_path / "call.mkv", "--format", "json")
    assert {(row["speaker"], row["start"] > 19) for row in json.loads(run.out)} == {(ADA, False), (BO, True)}
    assert "Track 1 and Track 3 were heard together" in run.err


def test_like_voices_are_told_apart_by_their_channels(tmp_path):
    clips = [read_audio(path) for path in DEMO.clips(DEMO.stranger)[:6]]
    sides = [np.outer(clip, [(1, 0.05), (0.05, 1)][number % 2]) for number, clip in enumerate(clips)]
    soundfile.write(tmp_path / "call.wav", np.vstack(sides), RATE)
    rows = json.loads(run_spkid("timeline", tmp_path / "call.wav", "--speakers", 2, "--format", "json").out)
    middles = (np.cumsum([len(clip) for clip in clips]) - [len(clip) / 2 for clip in clips]) / RATE
    heard = [next(row["speaker"] for row in rows if row["end"] > middle) for middle in middles]
    assert heard == ["unknown-1", "unknown-2"] * 3


def test_a_transcript_gets_the_names_of_the_turns_found_or_given(tmp_path):
    words, turns = tmp_path / "words.json", tmp_path / "turns.txt"
    words.write_text(json.dumps({"segments": [{"start": 1, "end": 3, "text": " Hello."}]}))
    turns.write_text("0\t5\tCy\n")
    assert f"{ADA}: Hello." in run_spkid("timeline", DEMO.conversation, "--transcript", words).out
    run = run_spkid(
        "timeline", DEMO.conversation, "--transcript", words, "--turns", turns, "--format", "text"
    )
    assert run.out == "[0:00] Cy: Hello.\n\n"
    assert run_spkid("timeline", DEMO.conversation, "--turns", words).status == 1
    assert run_spkid("timeline", DEMO.conversation, "--speakers", 0).status == 2
