import json
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.recognition.turns import Stranger, Turn
from spkid_gui.storage.conversations import ConversationStore
from spkid_gui.workspace.conversation import saved
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.document import Document
from spkid_gui.workspace.conversation.transcript import Cue, Transcript
from tests.audio.real_files import save
from tests.audio.signals import tone

EDITED = (
    Conversation(transcript=Transcript([Cue(0.5, 1, " 안녕", 0)]), people=2)
    .with_turns([Turn(0, 1, "Ada", 0.8), Turn(1, 2, Stranger(1)), Turn(2, 3, Stranger(2))])
    .rename(Stranger(1), "7")
    .give([2])
)


@pytest.fixture
def store(tmp_path):
    (tmp_path / "library").mkdir()
    return ConversationStore(tmp_path / "library")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "home" / "calls").mkdir(parents=True)
    save(path := tmp_path / "home" / "calls" / "talk.wav", tone(440, 3))
    return path


@pytest.fixture
def document(store, path):
    document = Document.of_recording(store, path)
    document.change(EDITED)
    document.save()
    return document


def test_everything_comes_back_by_its_key_or_its_recording(store, path, document):
    assert Document.reopen(store, document.key).conversation == EDITED
    assert Document.of_recording(store, path).conversation == EDITED
    assert Document.of_recording(store, path, track=1).is_new
    assert store.path_of(document.key).stat().st_mode & 0o077 == 0


def test_a_file_of_format_1_opens(store):
    shutil.copytree(Path(__file__).parent / "format-1", store.folder)
    assert Document.reopen(store, "talk").conversation == replace(EDITED, named=())


def test_undo_and_redo_have_no_limit(document):
    for number in range(2000):
        document.change(document.conversation.give([0], f"Name {number}"))
    for _ in range(2000):
        document.undo()
    assert document.conversation == EDITED
    document.redo()
    assert document.conversation.turns[0].talker == "Name 0"
    document.change(EDITED)
    assert not document.redoable


def test_a_recording_that_has_moved_nearby_is_found_under_any_name(store, path, document):
    (path.parents[1] / "old").mkdir()
    moved = path.rename(path.parents[1] / "old" / "renamed.wav")
    save(path, tone(300, 3))  # another recording of the same size has its place
    again = Document.reopen(store, document.key)
    again.hear()
    assert (again.source.path, again.unsaved) == (moved, True)


def test_one_that_has_moved_far_is_known_when_it_is_opened_or_pointed_out(store, path, document, tmp_path):
    moved = path.rename(tmp_path / "elsewhere.wav")
    again = Document.reopen(store, document.key)
    with pytest.raises(SpkidError, match="no longer at"):
        again.hear()
    assert Document.of_recording(store, moved).key == document.key
    save(tmp_path / "other.wav", tone(440, 9))
    with pytest.raises(SpkidError, match="lasts 0:09"):
        again.hear(path=tmp_path / "other.wav")
    save(tmp_path / "converted.flac", tone(440, 3), container="FLAC")
    assert again.hear(path=tmp_path / "converted.flac").seconds == 3


def test_two_windows_lose_none_of_each_others_edits(store, document):
    other = Document.reopen(store, document.key)
    for one, name in (document, "Bo"), (other, "Cy"):
        one.change(EDITED.give([0], name))
        one.save()
    found = {(one.source.title, one.talkers[0]) for one in saved.listed(store)}
    assert found == {("talk.wav", "Bo"), ("talk.wav (copy)", "Cy")}


def test_deleting_leaves_nothing_but_the_users_own_recording(store, path, document):
    document.change(replace(EDITED, people=3))
    document.delete()
    document.save()
    tape = saved.start_tape(store)
    tape.write(tone(440, 1))
    tape.close()
    saved.delete(store, tape.key)
    assert (list(store.folder.iterdir()), path.exists()) == ([], True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer version"),
        ({"format": "other"}, "damaged"),
        ({"turns": [[2, 1, "Ada", None, False]]}, "damaged"),
        ({"turns": [[0, float("nan"), "Ada", None, False]]}, "damaged"),
        ({"recording": None}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_is_listed_and_explained(store, document, change, cause):
    file = store.path_of(document.key)
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    assert [one.source for one in saved.listed(store)] == [None]
    with pytest.raises(SpkidError, match=cause):
        Document.reopen(store, document.key)


def test_a_kill_costs_neither_the_edits_nor_what_live_has_recorded(store, document):
    script = f"""
import os, pathlib, numpy
from spkid_gui.storage.conversations import ConversationStore
from spkid_gui.workspace.conversation import document, saved
store = ConversationStore(pathlib.Path({str(store.folder.parent)!r}))
tape = saved.start_tape(store)
tape.write(numpy.full(32000, 0.5, "f4"))
opened = document.Document.reopen(store, {document.key!r})
for name in "Bo", "Cy":
    opened.change(opened.conversation.give([0], name))
    opened.save()
    os.fsync = lambda _: os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    edited, live = sorted(saved.listed(store), key=lambda one: one.key != document.key)
    assert edited.talkers[0] == "Bo"
    assert len(read_audio(live.source.path)) == 2 * RATE
    assert len(list(store.folder.iterdir())) == 3
