import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError, explain
from spkid_gui.progress import Cancelled, silent
from spkid_gui.recognition.consistency import Doubt
from spkid_gui.storage.database import LibraryError
from spkid_gui.storage.library import Library
from spkid_gui.workspace import edits, models
from spkid_gui.workspace.models import fair_share
from spkid_gui.workspace.workspace import Workspace
from tests.engine.rig import hush
from tests.storage.takes import damage


@pytest.fixture
def workspace(library_folder):
    return Workspace(Library(library_folder))


@pytest.fixture
def enrolled(workspace, monkeypatch):
    """The takes of each model that is made from now on."""
    calls, enrol = [], workspace.recipe.enrol
    monkeypatch.setattr(
        type(workspace.recipe), "enrol", lambda _, takes, *__: calls.append(takes) or enrol(takes)
    )
    return calls


def labelled(files):
    return [(read_audio(file), file.name) for file in files]


def test_adding_renaming_and_removing_touch_nobody_else(workspace, enrolled, demo, monkeypatch):
    before = workspace.recognizer()
    assert workspace.recognizer() is before
    loaded, load = [], workspace.library.models.load
    monkeypatch.setattr(
        workspace.library.models, "load", lambda key, names: loaded.extend(names) or load(key, names)
    )
    workspace.add_files("Cy", demo.clips(demo.stranger)[:1])
    workspace.library.rename(demo.bo, "Bob")
    assert workspace.recognizer().voices["Bob"] is before.voices[demo.bo]
    workspace.library.remove_speaker("Bob")
    after = workspace.recognizer()
    assert after.speakers == (demo.ada, "Cy") and after.voices[demo.ada] is before.voices[demo.ada]
    assert (len(enrolled), loaded) == (1, ["Cy"])


def test_a_cancelled_rebuild_keeps_the_models_that_it_made(workspace, demo):
    def cancel_at_bo(fraction, activity):
        if demo.bo in activity:
            raise Cancelled

    other = workspace.with_recipe("rpca-gmm")
    with pytest.raises(Cancelled):
        other.recognizer(cancel_at_bo)
    assert list(workspace.library.models.load(other.recipe.key)) == [demo.ada]
    assert other.recognizer().speakers == demo.names


def test_a_speaker_who_is_removed_during_a_rebuild_is_left_out(workspace, demo):
    def remove_bo(fraction, activity):
        if len(workspace.library.speakers()) == 2:
            workspace.library.remove_speaker(demo.bo)

    assert workspace.with_recipe("rpca-gmm").recognizer(remove_bo).speakers == (demo.ada,)


def test_models_that_cannot_be_cached_are_used_all_the_same(workspace, demo, monkeypatch):
    def refuse(*_):
        raise LibraryError("The library is read-only.")

    monkeypatch.setattr(workspace.library.models, "save", refuse)
    assert workspace.with_recipe("rpca-gmm").recognizer().speakers == demo.names


def test_a_folder_is_enrolled_with_an_account_of_what_was_left_out(workspace, demo, tmp_path):
    (folder := tmp_path / "cy").mkdir()
    for name in ("a.opus", "copy of a.opus"):
        (folder / name).write_bytes(demo.clips(demo.stranger)[0].read_bytes())
    soundfile.write(folder / "silence.wav", np.zeros(RATE), RATE)
    (folder / "empty.wav").touch()
    (folder / "notes.txt").write_text("Monday")
    enrolment = workspace.add_files(" Cy ", [folder])
    assert (enrolment.speaker, [take.label for take in enrolment.added]) == ("Cy", ["a.opus"])
    assert ["empty.wav" in failure for failure in enrolment.failures] == [True]
    for words, note in zip(("notes.txt", "silence.wav", "already"), enrolment.notes, strict=True):
        assert words in note


def test_nobody_is_enrolled_from_silence(workspace, demo):
    with pytest.raises(SpkidError, match="no voice"):
        workspace.add_takes("Cy", [(hush(5), "take")])
    assert workspace.recognizer().speakers == demo.names


def test_guests_stay_off_the_disk_until_they_are_kept(workspace, demo):
    file, clips = workspace.library.database.path, labelled(demo.clips(demo.stranger)[:3])
    before = file.read_bytes()
    workspace.add_takes("Cy", clips[:1], guest=True)
    assert len(workspace.add_takes("Cy", clips[:2]).added) == 1
    workspace.undo(workspace.add_takes("Cy", clips[2:]))
    assert "Cy" in workspace.with_recipe("robust").recognizer().speakers
    assert file.read_bytes() == before
    edits.keep_guest(workspace, "Cy")
    assert (workspace.guest_names(), workspace.library.speaker("Cy").take_count) == ((), 2)


def test_undoing_a_take_of_a_guest_who_was_kept_meanwhile_does_not_pretend_to_work(workspace, demo):
    edits.add_guest(workspace, "Cy", read_audio(demo.clips(demo.stranger)[0]))
    edit = edits.add_speech(workspace, "Cy", read_audio(demo.clips(demo.stranger)[1]), "more")
    edits.keep_guest(workspace, "Cy")
    with pytest.raises(SpkidError, match="a guest no more"):
        edit.undo()
    assert [speaker.take_count for speaker in workspace.library.speakers()] == [3, 3, 2]


def test_a_library_in_memory_takes_every_edit_and_writes_no_file(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workspace = Workspace(Library(in_memory=True))
    for name in demo.names:
        workspace.add_files(name, demo.clips(name)[:2])
    for _ in range(2):
        edits.remove_speakers(workspace, [demo.ada]).undo()
        edits.merge(workspace, demo.ada, demo.bo).undo()
    with pytest.raises(SpkidError, match="already enrolled"):
        workspace.library.rename(demo.ada, demo.bo)
    edits.export_speakers(workspace, tmp_path / "both.spkid", None, silent)
    edits.import_speakers(workspace, tmp_path / "both.spkid", "replace", silent)
    assert workspace.recognizer().speakers == demo.names
    assert [path.name for path in tmp_path.iterdir()] == ["both.spkid"]


def test_a_forgotten_guest_is_gone_and_cannot_take_a_speakers_name(workspace, demo):
    clips = labelled(demo.clips(demo.stranger)[:1])
    with pytest.raises(SpkidError, match="already enrolled"):
        workspace.add_takes(demo.ada, clips, guest=True)
    workspace.add_takes("Cy", clips, guest=True)
    workspace.recognizer()
    workspace.guests.remove_speaker("Cy")
    assert workspace.recognizer().speakers == demo.names


@pytest.mark.parametrize("taken_by", ["renaming", "importing"])
def test_a_guest_gives_way_to_a_speaker_who_gets_their_name(workspace, demo, tmp_path, taken_by):
    clips, library = labelled(demo.clips(demo.stranger)[:2]), workspace.library
    if taken_by == "importing":
        library.rename(demo.bo, "Cy")
        edits.export_speakers(workspace, tmp_path / "cy.spkid", ["Cy"], silent)
        library.remove_speaker("Cy")
    workspace.add_takes("Cy", clips[:1], guest=True)
    if taken_by == "importing":
        edits.import_speakers(workspace, tmp_path / "cy.spkid", "rename", silent)
    else:
        library.rename(demo.bo, "Cy")
    with pytest.warns(UserWarning, match="the guest of that name"):
        workspace.add_takes("Cy", clips[1:])
    assert library.speaker("Cy").take_count == 4
    assert [guest.take_count for guest in workspace.guests.speakers()] == [1]
    assert workspace.recognizer().speakers == (demo.ada, "Cy", "Cy (2)")


def test_a_damaged_take_costs_only_that_take(workspace, demo):
    for take_id in [workspace.library.take_ids(demo.ada)[0], *workspace.library.take_ids(demo.bo)]:
        damage(workspace.library, take_id)
    with pytest.warns(UserWarning) as caught:
        assert workspace.with_recipe("snr-gmm").recognizer().speakers == (demo.ada,)
    assert f'"1.opus" of {demo.ada} is damaged' in str(caught[0].message)
    assert f"{demo.bo} has no take that can be read" in str(caught[-1].message)
    with pytest.warns(UserWarning, match="is damaged"):
        enrolment = workspace.add_files(demo.ada, demo.clips(demo.ada)[:1])
        assert workspace.take_warnings(enrolment) == []


def test_a_damaged_take_is_mended_by_its_recording_and_is_no_export(workspace, demo, tmp_path):
    for take_id in workspace.library.take_ids(demo.bo):
        damage(workspace.library, take_id)
    with pytest.raises(SpkidError, match="no take can be read"):
        edits.export_speakers(workspace, tmp_path / "bo.spkid", [demo.bo], silent)
    assert not (tmp_path / "bo.spkid").exists()
    assert len(workspace.add_files(demo.bo, demo.takes(demo.bo)).added) == 3
    assert len(list(workspace.library.readable(workspace.library.takes(demo.bo)))) == 3


def test_a_damaged_model_is_made_again(workspace, demo):
    library, recipe, before = workspace.library, workspace.recipe, workspace.recognizer().voices[demo.bo]
    stored = bytes(library.models.load(recipe.key, [demo.bo])[demo.bo])
    library.models.save(recipe.key, {library.speaker(demo.bo): stored[:-8] + b"\xff" * 8})
    again = Workspace(library).recognizer().voices[demo.bo]
    assert again.to_bytes() == before.to_bytes()


def test_a_take_that_is_given_again_is_checked_again(workspace, demo):
    workspace.add_files("Cy", [demo.conversation])
    warnings = workspace.take_warnings(workspace.add_files("Cy", [demo.conversation]))
    assert ["two voices" in warning.message for warning in warnings] == [True]


@pytest.mark.parametrize("trouble", [LibraryError("The disk is full."), KeyboardInterrupt(), Cancelled()])
def test_an_enrolment_that_is_stopped_says_how_much_was_stored(workspace, demo, monkeypatch, trouble):
    add_takes = workspace.library.add_takes

    def store_until_trouble(name, takes):
        if len(workspace.library.take_ids(name)) == 2:
            if isinstance(trouble, KeyboardInterrupt):  # which strikes as the commit returns
                add_takes(name, takes)
            raise trouble
        return add_takes(name, takes)

    monkeypatch.setattr("spkid_gui.workspace.enrolment._BATCH_SAMPLES", 0)
    monkeypatch.setattr(workspace.library, "add_takes", store_until_trouble)
    with pytest.raises(type(trouble)) as caught:
        workspace.add_files("Cy", demo.clips(demo.stranger))
    assert f'"Cy" had gained {workspace.library.speaker("Cy").take_count} takes' in explain(caught.value)


def test_a_take_of_somebody_else_is_pointed_out_by_its_place(workspace, demo, monkeypatch):
    monkeypatch.setattr("spkid_gui.workspace.workspace._CHECKED_AT_ONCE", 1)
    own, other = (np.concatenate([*map(read_audio, demo.clips(name)[:3])]) for name in demo.names)
    (warning,) = workspace.take_warnings(workspace.add_takes(demo.ada, [(own, "own"), (other, "other")]))
    assert (warning.kind, warning.take, warning.resembles) == (Doubt.OTHER_VOICE, 1, demo.bo)


def test_a_long_take_is_learnt_from_excerpts_of_its_speech(workspace, enrolled, demo, monkeypatch):
    monkeypatch.setattr(models, "MODEL_SECONDS", 9)
    (speech, _), short = labelled([demo.takes(demo.ada)[0], demo.clips(demo.ada)[0]])
    workspace.add_takes("Long", [(np.concatenate([hush(40), speech]), "long"), short])
    workspace.recognizer()
    ((excerpt, whole),) = enrolled
    assert len(whole) == len(short[0]) and len(excerpt) + len(whole) <= 9 * RATE
    assert workspace.recipe.analyse(excerpt).speech_seconds > 1.5


@given(st.lists(st.floats(0.1, 500), max_size=30), st.floats(1, 1000))
def test_a_fair_share_uses_all_of_the_total_and_no_more(lengths, total):
    limit = fair_share(lengths, total)
    assert sum(min(length, limit) for length in lengths) == pytest.approx(min(total, sum(lengths)))
