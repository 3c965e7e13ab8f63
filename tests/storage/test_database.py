"""Libraries that cannot be used get a clear message, and are left as they were."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from spkid_gui.storage import database
from spkid_gui.storage.database import LibraryError
from spkid_gui.storage.library import Library
from spkid_gui.storage.schema import MIGRATIONS, PAGE_SIZE
from tests.capped import refusal_under_caps
from tests.storage.takes import bytes_in, contents, take

RELEASED = Path(__file__).parent / "released"


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def overwrite(path, offset, content):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def wreck_table(path, table):
    [(page,)] = execute(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    overwrite(path, (page - 1) * PAGE_SIZE, b"\xff" * 100)


def become_another_database(path):
    path.unlink()
    execute(path, "CREATE TABLE addresses (street)")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("not a database at all\n" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[: 3 * PAGE_SIZE]), "damaged"),
        (lambda path: overwrite(path, 100, b"\xff" * 100), "damaged"),
        (lambda path: wreck_table(path, "takes"), "damaged"),
        (lambda path: wreck_table(path, "members"), "damaged"),
        (lambda path: execute(path, "DROP TABLE recordings"), "damaged"),
        (become_another_database, "not a spkid library"),
        (lambda path: execute(path, f"PRAGMA user_version = {len(MIGRATIONS) + 1}"), "newer version"),
    ],
)
def test_a_spoilt_library_is_refused_and_left_alone(library, spoil, cause):
    spoil(library.database.path)
    before = bytes_in(library.folder)
    with pytest.raises(LibraryError, match=cause) as caught:
        Library(library.folder).add_takes("Cy", [take(4)])
    assert str(library.folder) in str(caught.value)
    assert bytes_in(library.folder) == before


def test_a_damaged_take_is_noticed_and_can_be_deleted(library):
    execute(library.database.path, "UPDATE recordings SET flac = substr(flac, 1, 5000) WHERE take = 1")
    with pytest.raises(LibraryError, match=r'The take "1" of Ada is damaged'):
        library.audio(1)
    library.remove_take(1)
    assert contents(library) == {"Ada": [2], "Bo": [3]}


def adding_a_take(folder, after):
    return f"""
from spkid_gui.storage.library import Library
from tests.storage.takes import take
new = take(4, samples=500_000)
Library().add_takes("Cy", [new])  # so that all that this needs has been imported
{after}
library = Library({str(folder)!r})
print(len(library.speakers()), "speakers")
library.add_takes("Cy", [new])
"""


def test_a_full_disk_changes_nothing(library):
    before = bytes_in(library.folder)
    room = len(before) + 100_000
    limit = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    assert "is full" in refusal_under_caps(adding_a_take(library.folder, limit))
    assert bytes_in(library.folder) == before


def test_a_read_only_folder_can_be_read_but_not_changed(library):
    without_privileges = "import os; os.getuid() or os.setuid(65534)"  # root may write anywhere
    with tempfile.TemporaryDirectory() as folder:
        Path(shutil.copy(library.database.path, folder)).chmod(0o444)
        Path(folder).chmod(0o555)
        message = refusal_under_caps(adding_a_take(folder, without_privileges))
        assert "2 speakers" in message and "read-only" in message
        assert "read-only" in refusal_under_caps(adding_a_take(Path(folder, "new"), without_privileges))
        assert bytes_in(Path(folder)) == bytes_in(library.folder)


def test_a_file_in_place_of_the_folder_gets_a_message(library):
    with pytest.raises(LibraryError, match="Check that this is a folder"):
        Library(library.database.path)


def test_a_library_that_stays_locked_gets_a_message(library, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    with library.database.writing(), pytest.raises(LibraryError, match="Another program"):
        library.rename("Ada", "Eve")


def test_an_older_library_is_brought_up_to_date_or_not_touched(library, monkeypatch):
    before, step = bytes_in(library.folder), "ALTER TABLE speakers ADD COLUMN note TEXT"
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, (step, "a step that fails")))
    with pytest.raises(LibraryError):
        Library(library.folder).rename("Bo", "Bob")
    assert bytes_in(library.folder) == before

    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, (step,)))
    Library(library.folder).add_takes("Bo", [take(3)])
    assert contents(Library(library.folder)) == {"Ada": [1, 2], "Bo": [3]}
    assert execute(library.database.path, "SELECT count(note) FROM speakers") == [(0,)]
    assert execute(library.database.path, "PRAGMA user_version") == [(len(MIGRATIONS) + 1,)]


@pytest.mark.parametrize("packed", sorted(RELEASED.glob("library-*.zip")), ids=lambda path: path.stem)
def test_the_libraries_of_all_released_formats_open(tmp_path, packed):
    shutil.unpack_archive(packed, tmp_path)
    library = Library(tmp_path)
    assert (contents(library), library.groups()) == ({"Ada": [1, 2], "Bo": [3]}, {"Room": ["Ada"]})


def test_a_library_of_release_1_is_read_as_it_is_and_migrated_by_its_first_change(tmp_path):
    shutil.unpack_archive(RELEASED / "library-1.zip", tmp_path)
    before, library = bytes_in(tmp_path), Library(tmp_path)
    assert (len(contents(library)), library.merges(), bytes_in(tmp_path)) == (2, {}, before)
    library.merge("Bo", "Ada")
    Library(tmp_path).unmerge("Bo")
    assert contents(library) == {"Ada": [1, 2], "Bo": [3]}


def test_a_commit_syncs_the_folder_once_the_journal_is_deleted(library):
    extra = 3
    for transaction in (library.database.writing, library.database.erasing):
        with transaction() as connection:
            assert connection.execute("PRAGMA synchronous").fetchone() == (extra,)


@pytest.mark.parametrize("name", ["a?b#c", "100%41", "화자"])
def test_any_folder_can_hold_a_library_even_one_that_starts_like_a_network_path(tmp_path, name):
    assert Library(f"/{tmp_path / name}").speakers() == []
