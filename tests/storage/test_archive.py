import json
import os
import signal
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spkid_gui.errors import SpkidError
from spkid_gui.progress import Cancelled
from spkid_gui.storage.archive import MAX_BYTES, Preview, export_speakers, import_speakers, preview_import
from tests.capped import refusal_under_caps
from tests.storage.takes import bytes_in, contents, damage, take

ENROLLED = {"Ada": [1, 2], "Bo": [3]}
fuzzing = settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def exported(library, tmp_path):
    export_speakers(library, tmp_path / "voices.spkid")
    return tmp_path / "voices.spkid"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(path, parts, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def edited(parts, place, value):
    """The parts, with the value at `place` in the manifest replaced."""
    manifest = node = json.loads(parts["manifest.json"])
    for key in place[:-1]:
        node = node[key]
    node[place[-1]] = value
    return parts | {"manifest.json": json.dumps(manifest)}


def places(node, above=()):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield (*above, key)
            yield from places(node[key], (*above, key))


def imports_or_changes_nothing(library, path):
    """The message, if it was refused."""
    before = bytes_in(library.folder)
    try:
        names = import_speakers(library, path)
    except SpkidError as error:
        assert str(path) in str(error)
        assert bytes_in(library.folder) == before
        return str(error)
    for name in names:
        assert all(len(library.audio(one.id)) for one in library.takes(name))
        library.remove_speaker(name)
    return None


def test_everything_arrives(library, other, exported):
    assert import_speakers(other, exported) == ["Ada", "Bo"]
    assert (contents(other), other.takes("Ada")) == (ENROLLED, library.takes("Ada"))
    assert (other.picture("Ada"), other.groups()) == (library.picture("Ada"), {"Room": ["Ada"]})
    assert stat.S_IMODE(exported.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("released/*.spkid")), ids=lambda path: path.stem
)
def test_the_exports_of_all_released_formats_import(other, path):
    import_speakers(other, path)
    assert contents(other) == ENROLLED


def test_only_the_chosen_speakers_leave_and_names_are_not_paths(library, other, tmp_path):
    library.rename("Bo", "../a")
    export_speakers(library, tmp_path / "one.spkid", ["../a", "../a"])
    assert list(members(tmp_path / "one.spkid")) == ["speakers/1/1.flac", "manifest.json"]
    import_speakers(other, tmp_path / "one.spkid")
    assert contents(other) == {"../a": [3]}


@pytest.mark.parametrize(
    ("on_clash", "expected"),
    [
        ("rename", {"Ada": [2, 9], "Ada (2)": [1, 2]}),
        ("merge", {"Ada": [2, 9, 1]}),
        ("replace", {"Ada": [1, 2]}),
        ("skip", {"Ada": [2, 9]}),
    ],
)
def test_clashes_are_shown_first_and_settled_as_asked(other, exported, on_clash, expected):
    other.add_takes("Ada", [take(2), take(9)])
    before = bytes_in(other.folder)
    assert preview_import(other, exported) == Preview(["Ada", "Bo"], clashes=["Ada"])
    assert bytes_in(other.folder) == before
    import_speakers(other, exported, on_clash)
    assert contents(other) == {**expected, "Bo": [3]}


def cancel_from(threshold):
    def progress(fraction, activity):
        if fraction >= threshold:
            raise Cancelled

    return progress


def test_a_cancelled_import_changes_nothing(other, exported):
    before = bytes_in(other.folder)
    with pytest.raises(Cancelled):
        import_speakers(other, exported, progress=cancel_from(0.8))
    assert bytes_in(other.folder) == before


def test_a_failed_export_leaves_the_earlier_file_and_nothing_else(library, exported):
    before = exported.read_bytes(), sorted(exported.parent.iterdir())
    with pytest.raises(Cancelled):
        export_speakers(library, exported, progress=cancel_from(0.5))
    with pytest.raises(SpkidError, match="Cannot write"):
        export_speakers(library, exported.parent / "missing" / "a.spkid")
    with pytest.raises(SpkidError, match="the library itself"):
        export_speakers(library, library.database.path)
    assert (exported.read_bytes(), sorted(exported.parent.iterdir())) == before


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (["version"], 2, "newer version"),
        (["format"], "another", "another program"),
        (["speakers", 1, "name"], "Ada", "twice"),
        (["speakers", 1, "name"], "x" * 101, "not valid"),
        (["speakers", 1, "takes"], [], "no takes"),
        (["speakers", 1, "picture"], "../library/library.sqlite", "missing"),
        (["speakers", 1, "takes", 0, "digest"], "0" * 64, "not what it should be"),
        (["speakers", 1, "takes", 0, "snr_db"], float("nan"), "snr_db"),
    ],
)
def test_a_wrong_manifest_is_refused_with_the_cause(other, exported, place, value, cause):
    pack(exported, edited(members(exported), place, value))
    assert cause in imports_or_changes_nothing(other, exported)


def test_fuzzing_the_bytes(other, exported):
    whole = exported.read_bytes()
    offsets = st.integers(-400, 60) | st.integers(0, len(whole) - 1)  # mostly the ZIP's own structures

    @fuzzing
    @given(st.dictionaries(offsets, st.integers(0, 255), max_size=4), st.none() | offsets)
    def check(changes, end):
        content = bytearray(whole)
        for offset, value in changes.items():
            content[offset] = value
        exported.write_bytes(content[:end])
        imports_or_changes_nothing(other, exported)

    check()


def test_fuzzing_the_manifest(other, exported):
    parts = members(exported)
    texts = st.text(st.characters(categories=["L", "Cs", "Cc", "Z", "P"])) | st.sampled_from(list(parts))
    atoms = st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | texts
    values = st.recursive(atoms, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=3)

    @fuzzing
    @given(st.sampled_from(list(places(json.loads(parts["manifest.json"])))), values)
    def check(place, value):
        pack(exported, edited(parts, place, value))
        imports_or_changes_nothing(other, exported)

    check()


def test_fuzzing_a_recording(other, exported):
    parts, name = members(exported), "speakers/2/1.flac"

    @fuzzing
    @given(st.dictionaries(st.integers(0, 150), st.integers(0, 255), min_size=1, max_size=4))
    def check(changes):
        content = bytes(changes.get(offset, value) for offset, value in enumerate(parts[name]))
        pack(exported, parts | {name: content})
        imports_or_changes_nothing(other, exported)

    check()


def swollen(name, content, compression=zipfile.ZIP_DEFLATED):
    return lambda path: pack(path, members(path) | {name: content()}, compression)


@pytest.mark.parametrize(
    ("swell", "cause"),
    [
        (lambda path: os.truncate(path, MAX_BYTES + 1), "over the limit of 8 GB"),
        (swollen("manifest.json", lambda: bytes(40 * 2**20)), "over the limit"),
        (swollen("manifest.json", lambda: "[" * 100_000), "not valid"),
        (swollen("manifest.json", lambda: "[" + "{}," * 5_000_000 + "0]"), "damaged"),
        (swollen("speakers/1/picture", lambda: bytes(11 * 2**20)), "over the limit"),
        (swollen("speakers/1/picture", bytes, zipfile.ZIP_BZIP2), "unusual way"),
    ],
)
def test_an_archive_past_a_limit_is_refused_in_little_memory_and_time(other, exported, swell, cause):
    swell(exported)
    code = f"""
from spkid_gui.storage.archive import import_speakers
from spkid_gui.storage.library import Library
import_speakers(Library({str(other.folder)!r}), {str(exported)!r})
"""
    assert cause in refusal_under_caps(code)
    assert other.speakers() == []


def test_a_damaged_take_is_left_out_of_an_export_and_the_rest_imports(library, other, tmp_path):
    damage(library, 1)
    names, left_out = export_speakers(library, tmp_path / "voices.spkid")
    assert names == ["Ada", "Bo"] and ['"1" of Ada' in sentence for sentence in left_out] == [True]
    import_speakers(other, tmp_path / "voices.spkid")
    assert contents(other) == {"Ada": [2], "Bo": [3]}


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_killed_export_leaves_no_copy_of_a_voice(library, tmp_path, platform):
    (folder := tmp_path / "out").mkdir()
    code = f"""
import os, pathlib, sys
from spkid_gui.storage.archive import export_speakers
from spkid_gui.storage.library import Library
library, sys.platform = Library({str(library.folder)!r}), {platform!r}
export_speakers(library, pathlib.Path("whole.spkid"))
export_speakers(library, pathlib.Path("cut.spkid"), None, lambda done, _: done and os.kill(os.getpid(), 9))
"""
    environment = os.environ | {"TMPDIR": str(folder), "PYTHONPATH": os.pathsep.join(sys.path)}
    killed = subprocess.run([sys.executable, "-c", code], cwd=folder, env=environment)
    assert killed.returncode == -signal.SIGKILL
    assert [path.name for path in folder.iterdir()] == ["whole.spkid"]
    assert "speakers/2/1.flac" in members(folder / "whole.spkid")
    assert stat.S_IMODE((folder / "whole.spkid").stat().st_mode) == 0o600


def test_an_export_of_release_1_with_invisible_twins_imports_whole(other, exported):
    twin = "Ada\N{ZERO WIDTH SPACE}"
    pack(exported, edited(members(exported), ["speakers", 1, "name"], twin))
    import_speakers(other, exported, "replace")
    other.add_takes(twin, [take(4)])
    other.rename(twin, "Twin")
    assert contents(other) == {"Ada": [1, 2], "Twin": [3, 4]}
