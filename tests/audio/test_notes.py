"""What reading finds out reaches the user of the command line and of Python."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from spkid_gui import Speakers
from spkid_gui.audio.files import read_audio
from tests.audio.real_files import cut_off, mux, two_tracks
from tests.cli.running import run_spkid
from tests.libraries import enrolled_library


@pytest.fixture(autouse=True)
def _enrolled(_away_from_the_users_data):
    enrolled_library(Path(os.environ["SPKID_LIBRARY"]))


@pytest.mark.parametrize("command", [["identify"], ["timeline"], ["inspect"], ["enroll", "New"]])
def test_each_command_warns_of_damage_and_says_which_track_it_used(tmp_path, demo, command):
    result = run_spkid(*command, cut_off(tmp_path, demo))
    assert (result.status, "is cut off" in result.err) == (0, True)
    result = run_spkid(*command, two_tracks(tmp_path, demo))
    assert (
        "heard together" if "timeline" in command else "Track 1 was used, as it is the default"
    ) in result.err
    assert "--track" in result.err
    result = run_spkid(*command, tmp_path / "two.mkv", "--track", 3)
    assert (result.status, "no sound track 3" in result.out + result.err) == (1, True)


def test_another_track_can_be_chosen(tmp_path, demo):
    path = two_tracks(tmp_path, demo)
    rows = [run_spkid("identify", "--json", path, *options).rows[0] for options in ([], ["--track", 2])]
    assert [(row["speaker"], row["track"]) for row in rows] == [(demo.ada, 1), (demo.bo, 2)]
    assert demo.bo in run_spkid("timeline", path, "--track", 2).out
    result = Speakers().identify(path, track=2)
    assert (result.speaker, result.track, result.tracks) == (demo.bo, 2, ("Track 1", "Track 2"))
    assert any(demo.bo in note for note in Speakers().enroll("New", path, track=2).notes)


def test_the_speech_is_found_behind_a_louder_track_of_noise(tmp_path, demo):
    speech = read_audio(demo.takes(demo.bo)[0])
    noise = np.random.default_rng(0).normal(0, 0.2, len(speech)).astype(np.float32)
    mux(tmp_path / "a.mkv", "matroska", "libopus", {0: noise}, {0: speech}, default=0)
    result = Speakers().identify(tmp_path / "a.mkv")
    assert (result.speaker, result.track) == (demo.bo, 2)
    assert "Track 2 was used" in result.notes[0]


def test_python_warns_of_damage(tmp_path, demo):
    path = cut_off(tmp_path, demo)
    with pytest.warns(UserWarning, match="is cut off"):
        assert Speakers().identify(path).speaker == demo.bo
    assert "is cut off" in Speakers().enroll(demo.bo, path).notes[0]


def test_python_takes_a_tilde_for_the_home_folder_and_an_empty_array_for_no_speech(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(enrolled_library(tmp_path / "home" / "voices").parent))
    speakers = Speakers("~/voices")
    assert len(speakers.names) == 2
    assert speakers.identify(np.zeros((0, 2)), rate=44_100).verdict in ("no-speech", "too-short")
    assert not Path("~").exists()


def test_the_commands_read_a_pipe(tmp_path, demo):
    def piped(*arguments):
        command = [sys.executable, "-m", "spkid_gui", *arguments]
        return subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode()

    content = two_tracks(tmp_path, demo).read_bytes()
    result = json.loads(piped("identify", "-", "--json"))
    assert (result["file"], result["speaker"]) == ("-", demo.ada)
    assert demo.bo in piped("timeline", "-", "--track", "2", "--format", "csv")
    assert "1 take added" in piped("enroll", "New", "-")
    assert demo.ada in piped("inspect", "-")
