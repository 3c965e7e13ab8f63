"""What scripts rely on: `docs/command-line.md`."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile

from spkid_gui.audio.files import read_audio
from spkid_gui.cli import COMMANDS
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import log_path
from spkid_gui.storage.library import Library
from tests.cli.running import run_spkid
from tests.libraries import enrolled_library

SPKID = [sys.executable, "-m", "spkid_gui"]


@pytest.fixture(autouse=True)
def library():
    """The default one, with Ada and Bo."""
    return enrolled_library(Path(os.environ["SPKID_LIBRARY"]))


def names(*options):
    return [row["speaker"] for row in run_spkid("list", "--json", *options).rows]


def test_identify_answers_once_a_file_in_order_past_a_bad_one(demo, tmp_path):
    files = [demo.clips(demo.bo)[0], f"{tmp_path}/./gone.wav", demo.clips(demo.stranger)[0]]
    run = run_spkid("identify", files[0], "--json", *files[1:])
    known, error, unknown = run.rows
    assert run.status == 1
    assert [row["file"] for row in run.rows] == list(map(str, files))
    assert [row["verdict"] for row in run.rows] == ["known", "error", "unknown"]
    assert [row["speaker"] for row in run.rows] == [demo.bo, None, None]
    assert [one["speaker"] for one in known["candidates"]] == [demo.bo, demo.ada]
    assert known["candidates"][0]["score"] > unknown["candidates"][0]["score"]
    assert error["candidates"] == [] and "gone.wav" in error["message"]
    assert known.keys() <= error.keys()


def test_identify_is_readable_by_default(demo):
    run = run_spkid("identify", demo.clips(demo.ada)[0])
    assert (run.status, run.err) == (0, "")
    assert f"1.opus: {demo.ada} (" in run.out


@pytest.mark.parametrize("recipe", ["rpca-gmm", "snr-gmm"])
def test_any_recipe_works_on_what_another_enrolled(demo, recipe):
    (row,) = run_spkid("identify", demo.clips(demo.bo)[0], "--json", "--recipe", recipe).rows
    assert row["candidates"][0]["speaker"] == demo.bo


def test_identify_among_a_group(demo, library):
    Library(library).save_group("room", [demo.bo])
    (row,) = run_spkid("identify", demo.clips(demo.ada)[0], "--json", "--group", "room").rows
    assert [one["speaker"] for one in row["candidates"]] == [demo.bo]
    mistyped = run_spkid("identify", "a.wav", "--group", "rom")
    assert mistyped.status == 1 and "room" in mistyped.err


def test_identify_imports_nothing_heavy(demo):
    code = "import sys; from spkid_gui.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code, "identify", demo.clips(demo.ada)[0]])
    assert demo.ada in printed.decode()
    assert not {"scipy", "PySide6", "sounddevice", "tqdm", "matplotlib"} & set(printed.decode().split())


def test_a_file_whose_name_is_not_text_or_starts_with_a_dash(demo, tmp_path):
    name = b"-caf\xe9.opus"
    (tmp_path / os.fsdecode(name)).write_bytes(demo.clips(demo.ada)[0].read_bytes())
    assert demo.ada.encode() in subprocess.check_output([*SPKID, "identify", "--", name], cwd=tmp_path)


def test_enroll_list_and_remove(demo):
    first, second = demo.clips(demo.stranger)[:2]
    assert run_spkid("enroll", "=Ann Lee", first).status == 0
    assert "1 take added" in run_spkid("enroll", "=Ann Lee", first, second).out
    assert run_spkid("list", "--json").rows[0].items() >= {"speaker": "=Ann Lee", "takes": 2}.items()
    assert "=Ann Lee" in run_spkid("list").out
    assert run_spkid("remove", "=Ann Lee", "Nobody").status == 1
    assert run_spkid("remove", "=Ann Lee").status == 0
    assert names() == list(demo.names)


def test_enroll_keeps_the_good_files_and_fails_for_the_bad(demo):
    run = run_spkid("enroll", "Cy", "gone.wav", demo.clips(demo.stranger)[0])
    assert run.status == 1 and "gone.wav" in run.err and "Cy" in names()


def test_enroll_points_out_a_speaker_who_is_there_already(demo):
    run = run_spkid("enroll", "Twin", *demo.clips(demo.ada)[:5])
    assert run.status == 0 and f"sounds like {demo.ada}" in run.err


def test_folders_of_files_as_short_as_a_digit(demo, tmp_path):
    for name in demo.names:
        (folder := tmp_path / "set" / name[0]).mkdir(parents=True)
        audio = read_audio(demo.takes(name)[0])
        for start in range(0, len(audio), 6000):
            soundfile.write(folder / f"{start}.wav", audio[start : start + 6000], RATE)
    (folder / ".DS_Store").touch()
    options = "--library", tmp_path / "new"
    run = run_spkid("enroll", "--folders", tmp_path / "set", *options)
    assert run.status == 0 and ".DS_Store" in run.err
    (row,) = run_spkid(*options, "identify", "--json", demo.clips(demo.bo)[0]).rows
    assert row["candidates"][0]["speaker"] == "B"


def test_one_folder_that_fails_does_not_stop_the_others(demo, tmp_path):
    for name, contents in (("A", b""), ("Cy", demo.clips(demo.stranger)[0].read_bytes())):
        (tmp_path / name).mkdir()
        (tmp_path / name / "take.opus").write_bytes(contents)
    assert run_spkid("enroll", "--folders", tmp_path).status == 1
    assert names() == [*demo.names, "Cy"]


def test_merge_and_unmerge(demo):
    assert run_spkid("merge", demo.bo, demo.ada).status == 0
    assert [(row["speaker"], row["takes"]) for row in run_spkid("list", "--json").rows] == [(demo.ada, 6)]
    mistyped = run_spkid("unmerge", "Nobody")
    assert mistyped.status == 1 and demo.bo in mistyped.err
    assert run_spkid("unmerge", demo.bo).status == 0
    assert [row["takes"] for row in run_spkid("list", "--json").rows] == [3, 3]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["list", "identify", "timeline"])
def test_a_full_disk_under_standard_output_is_named(demo, command):
    files = [] if command == "list" else demo.clips(demo.ada)[:1]
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*SPKID, command, *files], stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 1
    assert ["The disk is full" in line for line in run.stderr.splitlines()] == [True]


@pytest.mark.parametrize("command", [["identify"], ["enroll", "Cy"], ["timeline"]])
def test_running_out_of_memory_is_not_called_a_bug(demo, monkeypatch, command):
    monkeypatch.setattr("spkid_gui.recipes.stream.FrameStream.push", lambda *_, **__: bytearray(2**62))
    run = run_spkid(*command, demo.clips(demo.ada)[0])
    assert run.status == 1 and "ran out of memory" in run.out + run.err and not log_path().exists()


def test_timeline_needs_nobody_enrolled(demo, tmp_path):
    run = run_spkid("timeline", demo.clips(demo.ada)[0], "--library", tmp_path / "empty")
    assert (run.status, run.err) == (0, "") and "unknown" in run.out


def test_export_overwrites_nothing_and_import_shows_clashes_first(demo, tmp_path):
    file = tmp_path / "bo.spkid"
    assert run_spkid("export", file, demo.bo).status == 0
    assert run_spkid("export", file).status == 1
    assert run_spkid("import", file, "--preview").out == f"{demo.bo}  (already enrolled)\n"
    refused = run_spkid("import", file)
    assert refused.status == 1 and demo.bo in refused.err and names() == list(demo.names)
    assert run_spkid("import", file, "--on-clash", "rename").status == 0
    assert names() == [*demo.names, f"{demo.bo} (2)"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["frobnicate"],
        ["identify"],
        ["identify", "a.wav", "--recipe", "best"],
        ["identify", "a.wav", "--caution", "nan"],
        ["enroll", "Ada"],
        ["enroll", "Ada", "--folders", "."],
        ["listen", "--seconds", "-1"],
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    run = run_spkid(*arguments)
    assert (run.status, run.out) == (2, "") and "usage" in run.err


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_takes_a_library(command):
    run = run_spkid(command, "--help")
    assert run.status == 0 and "--library" in run.out


def test_listen_names_who_speaks_as_it_goes_and_ends_on_ctrl_c(demo, virtual_microphone):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*SPKID, "listen", "--json", "--seconds", "60"], **pipes) as listening:
        assert "Listening" in listening.stderr.readline()
        virtual_microphone.play(*demo.clips(demo.bo))
        assert any(f'"known", "speaker": "{demo.bo}"' in line for line in listening.stdout)
        listening.send_signal(signal.SIGINT)
        assert listening.wait() == 0


def test_listen_stops_on_time_and_tells_of_a_mute_microphone(virtual_microphone):
    run = run_spkid("listen", "--json", "--seconds", "2")
    assert run.status == 0 and run.err.count("only zeros") == 1
    assert 1.4 < run.rows[-1]["time"] <= 2.1
    assert {row["verdict"] for row in run.rows} == {"no-speech"}


def test_listen_without_a_microphone_says_what_to_do(no_devices):
    run = run_spkid("listen")
    assert run.status == 1 and "Plug one in" in run.err


def test_doctor_names_no_speaker_and_gets_past_a_damaged_library(library, virtual_microphone, demo):
    report = run_spkid("doctor").out
    assert (
        "2 speakers" in report and "input: " in report and str(library) in report and demo.ada not in report
    )
    (library / "library.sqlite").write_bytes(b"not a library" * 100)
    run = run_spkid("doctor")
    assert run.status == 0 and "damaged" in run.out and "robust/" in run.out
