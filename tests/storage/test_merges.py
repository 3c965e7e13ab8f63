import pytest

from spkid_gui.errors import SpkidError
from spkid_gui.storage.archive import export_speakers, import_speakers
from spkid_gui.storage.library import Library
from tests.storage.takes import bytes_in, contents, take

NAME, PICTURE = "Philippa Featherstone", b"a picture of her"


def everything(library):
    pictures = [library.picture(speaker.name) for speaker in library.speakers()]
    takes = {name: sorted(seeds) for name, seeds in contents(library).items()}
    return takes, library.groups(), pictures, library.merges()


def test_a_merge_is_undone_in_full_after_reopening(library):
    library.add_takes("Bo", [take(1)])
    library.save_group("Both", ["Ada", "Bo"])
    before = everything(library)
    library.merge("Ada", into="Bo")
    assert library.merges() == {"Bo": ["Ada"]}
    assert Library(library.folder).unmerge("Ada") == "Bo"
    assert everything(library) == before


def test_what_was_done_since_the_merge_stays_done(library):
    library.merge("Ada", into="Bo")
    library.remove_take(1)
    library.add_takes("Bo", [take(4)])
    library.rename("Bo", "Bob")
    library.remove_group("Room")
    library.unmerge("Ada")
    assert (contents(library), library.groups()) == ({"Ada": [2], "Bob": [3, 4]}, {})


def test_merges_of_merges_are_undone_from_the_outside_in(library):
    library.add_takes("Cy", [take(4)])
    before = everything(library)
    library.merge("Ada", into="Bo")
    library.merge("Bo", into="Cy")
    with pytest.raises(SpkidError, match="These can be: Bo"):
        library.unmerge("Ada")
    assert [library.unmerge("Bo"), library.unmerge("Ada")] == ["Cy", "Bo"]
    assert everything(library) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda library: library.add_takes("Ada", [take(4)]), "Somebody else is now enrolled"),
        (lambda library: library.remove_take(3), "Rename them instead"),
    ],
)
def test_an_undo_that_would_mix_up_or_lose_a_speaker_is_refused(library, change, cause):
    library.merge("Ada", into="Bo")
    change(library)
    before = everything(library)
    with pytest.raises(SpkidError, match=cause):
        library.unmerge("Ada")
    assert everything(library) == before


def test_neither_model_outlives_a_merge_or_its_undoing(library):
    for change in (lambda: library.merge("Ada", into="Bo"), lambda: library.unmerge("Ada")):
        library.models.save("key", dict.fromkeys(library.speakers(), b"model"))
        change()
        assert library.models.load("key") == {}


@pytest.mark.parametrize(
    "erase",
    [
        lambda library, _: library.remove_speaker("Bo"),
        lambda library, _: [library.remove_take(1), library.remove_take(2)],
        lambda library, export: import_speakers(library, export, "replace"),
    ],
)
def test_the_record_of_a_merge_is_erased_with_its_takes(library, tmp_path, erase):
    export_speakers(library, tmp_path / "bo.spkid", ["Bo"])
    library.rename("Ada", NAME)
    library.merge(NAME, into="Bo")
    assert PICTURE in bytes_in(library.folder)
    erase(library, tmp_path / "bo.spkid")
    assert NAME.encode() not in bytes_in(library.folder) and PICTURE not in bytes_in(library.folder)


def test_undoing_a_removal_brings_back_the_record(library):
    before = everything(library)
    library.merge("Ada", into="Bo")
    library.restore(library.remove_speaker("Bo"))
    library.unmerge("Ada")
    assert everything(library) == before
