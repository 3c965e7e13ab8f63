"""Libraries, exports and background models of release 1 open whole. `1/make.py` made the small ones."""

import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest

from spkid_gui import Speakers
from spkid_gui.recipes.background import load_background
from tests.cli.running import run_spkid

RELEASE = Path(__file__).parent / "1"
COMMIT = "91a26c2"
RECIPES = "robust", "rpca-gmm", "snr-gmm"


def succeeding(*arguments):
    result = run_spkid(*arguments)
    assert result.status == 0, result.err
    return result


def contents(export):
    """All that an export holds. A take's digest stands for its samples, which exporting checks."""
    with zipfile.ZipFile(export) as archive:
        return [
            (
                speaker["name"],
                speaker["groups"],
                speaker["picture"] and archive.read(speaker["picture"]),
                [
                    [take[key] for key in ("label", "added", "speech_seconds", "snr_db", "digest")]
                    for take in speaker["takes"]
                ],
            )
            for speaker in json.loads(archive.read("manifest.json"))["speakers"]
        ]


def library_from(release, folder):
    folder.mkdir()
    shutil.copyfile(release / "library.sqlite", folder / "library.sqlite")
    return folder


@pytest.fixture(params=["synthetic", "real"])
def released(request, demo):
    """The folder with a library and its export, and another recording of each speaker in them."""
    if request.param == "synthetic":
        return RELEASE, {name: demo.clips(name)[0] for name in demo.names}
    corpus = request.getfixturevalue("corpus")
    if not (folder := corpus.parent / "release-1").is_dir():
        pytest.skip("needs release 1's library of real voices beside the corpus")
    takes = corpus / "sessions" / "enroll"
    return folder, {name: max((takes / name.split()[1]).iterdir()) for name in ("Reader 116", "화자 1255")}


@pytest.mark.parametrize("source", ["library", "export"])
def test_every_take_picture_and_group_is_there_and_the_speakers_are_known(released, tmp_path, source):
    (release, clips), library = released, tmp_path / "library"
    if source == "library":
        library_from(release, library)
    else:
        succeeding("import", release / "voices.spkid", "--library", library)

    succeeding("export", tmp_path / "again.spkid", "--library", library)
    assert contents(tmp_path / "again.spkid") == contents(release / "voices.spkid")
    speakers = Speakers(library)
    assert [speakers.identify(clip).speaker for clip in clips.values()] == list(clips)


def test_the_library_can_still_be_changed(tmp_path, demo):
    speakers = Speakers(library_from(RELEASE, tmp_path / "library"))
    assert len(speakers.enroll(demo.ada, demo.takes(demo.ada)[2]).added) == 1
    speakers.remove(demo.bo)
    (row,) = succeeding("list", "--json", "--library", tmp_path / "library").rows
    assert (row["speaker"], row["takes"], row["groups"]) == (demo.ada, 3, ["Room"])


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("kind", ["small", "bundled"])
def test_a_background_model_keeps_its_mixtures_and_ranks_as_it_did_then(tmp_path, demo, kind, recipe):
    models = RELEASE / "background"
    if kind == "bundled":
        command = ["git", "-C", RELEASE, "show", f"{COMMIT}:resources/background/{recipe}.npz"]
        if not shutil.which("git") or (shown := subprocess.run(command, capture_output=True)).returncode:
            pytest.skip("needs the project's history")
        ((models := tmp_path) / f"{recipe}.npz").write_bytes(shown.stdout)

    library = library_from(RELEASE, tmp_path / "library")
    clips = [demo.clips(name)[0] for name in demo.names]
    result = succeeding(
        "identify", "--json", *clips, "--library", library, "--background", models, "--recipe", recipe
    )
    answers = json.loads((RELEASE / "answers.json").read_text())[f"{kind} {recipe}"]
    for row, then in zip(result.rows, answers, strict=True):
        assert [one["speaker"] for one in row["candidates"]] == sorted(then, key=then.get, reverse=True)
    if (kind, recipe) == ("bundled", "robust"):  # the small one was made from these very voices
        assert tuple(row["speaker"] for row in result.rows) == demo.names

    with np.load(models / f"{recipe}.npz") as archive:
        stored = {array.tobytes() for array in archive.values()}
    converted = load_background(models / f"{recipe}.npz", dict)
    own = [
        name for name in converted if name.split(".")[0] in ("full", "low", "high", "pca", "ubm", "sample")
    ]
    assert own and all(converted[name].tobytes() in stored for name in own)
