import os
import random
import re
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spkid_gui.errors import SpkidError
from spkid_gui.storage import flac
from spkid_gui.storage.library import Library
from spkid_gui.storage.models import KEPT_KEYS
from spkid_gui.storage.records import StoredSpeaker, StoredTake
from tests.storage.takes import bytes_in, contents, take

ENROLLED = {"Ada": [1, 2], "Bo": [3]}


def test_takes_come_back_exactly_after_reopening(library):
    reopened = Library(library.folder)
    assert contents(reopened) == ENROLLED
    ada = reopened.speaker("Ada")
    assert (ada.take_count, ada.seconds, ada.speech_seconds, ada.snr_db) == (2, 0.5, 0.25, 15)


@given(st.integers(1, 150_000), st.floats(1e-4, 3))
def test_any_length_and_level_is_kept_to_24_bits(length, level):
    audio = (level * np.random.default_rng(length).uniform(-1, 1, length)).astype(np.float32)
    np.testing.assert_allclose(
        flac.decode(flac.encode(audio), flac.digest(audio)), audio.clip(-1, 1), atol=2**-22
    )


def test_the_same_sound_counts_once_whatever_it_is_called(library):
    added = library.add_takes("Ada", [replace(take(1), label="copy"), take(4), take(4)])
    assert [one.label for one in added] == ["4"]
    assert contents(library)["Ada"] == [1, 2, 4]


@pytest.mark.parametrize("audio", [[], [0, np.nan]])
def test_one_unusable_take_adds_nothing(library, audio):
    with pytest.raises(SpkidError, match="Record it again"):
        library.add_takes("Cy", [take(4), replace(take(5), audio=np.float32(audio))])
    assert contents(library) == ENROLLED


@pytest.mark.parametrize("name", ["<b>x</b>", "=1+1", "../a", "Ann Lee", "x'); DROP TABLE takes;--", "김 민"])
def test_a_name_stays_text(library, name):
    library.add_takes(name, [take(4)])
    assert contents(library) == {**ENROLLED, name: [4]}


def test_a_name_from_a_macos_folder_is_the_same_name_when_typed(library):
    library.add_takes("Zoe\u0308 ", [take(4)])
    library.add_takes("Zo\u00eb", [take(5)])
    assert contents(library)["Zo\u00eb"] == [4, 5]


def test_renaming_keeps_everything_and_refuses_a_name_in_use(library):
    library.models.save("key", {library.speaker("Ada"): b"model"})
    library.rename("Ada", "Eve")
    assert (library.models.load("key"), library.groups()) == ({"Eve": b"model"}, {"Room": ["Eve"]})
    with pytest.raises(SpkidError, match="already enrolled"):
        library.rename("Eve", "Bo")
    with pytest.raises(SpkidError, match='Nobody is enrolled as "Ada"'):
        library.rename("Ada", "Cy")


def test_merging_joins_takes_and_groups(library):
    library.add_takes("Bo", [take(1)])
    library.merge("Ada", into="Bo")
    assert sorted(contents(library).pop("Bo")) == [1, 2, 3]
    assert library.groups() == {"Room": ["Bo"]}
    with pytest.raises(SpkidError, match="themselves"):
        library.merge("Bo", into="Bo")
    assert len(library.speakers()) == 1


def test_groups_are_replaced_and_removed(library):
    library.save_group("Room", ["Bo"])
    library.save_group("Nobody yet", [])
    assert library.groups() == {"Nobody yet": [], "Room": ["Bo"]}
    library.remove_group("Room")
    assert (library.groups(), contents(library)) == ({"Nobody yet": []}, ENROLLED)


class TestRemoval:
    def test_of_a_speaker_is_undone_in_full(self, library):
        before = (library.speaker("Ada").id, library.takes("Ada"), library.picture("Ada"))
        removal = library.remove_speaker("Ada")
        assert (contents(library), library.groups()) == ({"Bo": [3]}, {"Room": []})
        library.restore(removal)
        assert (library.speaker("Ada").id, library.takes("Ada"), library.picture("Ada")) == before
        assert (contents(library), library.groups()) == (ENROLLED, {"Room": ["Ada"]})

    def test_of_a_take_is_undone_after_a_renaming(self, library):
        removal = library.remove_take(library.takes("Ada")[0].id)
        library.rename("Ada", "Eve")
        assert contents(library)["Eve"] == [2]
        library.restore(removal)
        assert contents(library)["Eve"] == [1, 2]

    def test_of_the_last_take_removes_the_speaker(self, library):
        removal = library.remove_take(library.takes("Bo")[0].id)
        assert contents(library) == {"Ada": [1, 2]}
        library.restore(removal)
        assert contents(library) == ENROLLED

    def test_is_not_undone_into_somebody_else_of_that_name(self, library):
        removal = library.remove_speaker("Bo")
        library.add_takes("Bo", [take(4)])
        with pytest.raises(SpkidError, match="Somebody else"):
            library.restore(removal)
        assert contents(library)["Bo"] == [4]

    def test_leaves_nothing_in_the_bytes(self, library):
        name, model, picture = "Philippa Featherstone", os.urandom(40_000), os.urandom(500)
        for seed in range(10, 20):  # interleaved, so that the pages are shared and moved about
            library.add_takes(name, [take(seed, samples=10 * seed**3)])
            library.add_takes("Bo", [take(seed + 10, samples=3000)])
        library.models.save("key", {library.speaker(name): model})
        library.set_picture(name, picture)
        library.save_group("Room", [name, "Bo"])
        before = bytes_in(library.folder)
        (removed,) = library.remove_speaker(name).speakers.values()
        takes = removed.takes

        traces = [name.encode(), *(one.digest.encode() for one in takes)]
        for blob in (model, picture, *(one.flac for one in takes)):
            traces += [blob[start : start + 24] for start in range(200, len(blob) - 24, 4000)]
        after = bytes_in(library.folder)
        assert np.mean([trace in before for trace in traces]) > 0.9  # a few straddle two pages
        assert not [trace for trace in traces if trace in after]

    @pytest.mark.parametrize("seed", range(3))
    def test_leaves_no_stray_copy_in_pages_that_were_rearranged(self, other, seed):
        """`secure_delete` alone fails this. Everything that belongs to speaker 7 is marked <7>."""
        chance, names = random.Random(seed), {}
        with other.database.writing() as connection:
            for number in range(300):
                mark = f"<{number}>"
                names[number] = f"{chance.random()}".ljust(chance.randint(20, 90), "x") + mark
                blob = mark.encode() * chance.randint(20, 800)
                stored = StoredTake(None, mark * chance.randint(1, 50), 0, 1, 1, 1, mark, blob)
                speaker = connection.create_speaker(names[number])
                connection.add_to_speaker(speaker, StoredSpeaker("", [stored], picture=blob))
        for number in chance.sample(sorted(names), 220):
            other.remove_speaker(names.pop(number))
        assert set(map(int, re.findall(rb"<(\d+)>", bytes_in(other.folder)))) == set(names)


class TestModelCache:
    def test_keeps_models_by_key_until_that_speakers_takes_change(self, library):
        library.models.save("key", {speaker: speaker.name.encode() for speaker in library.speakers()})
        assert library.models.load("key", ["Bo", "Cy"]) == {"Bo": b"Bo"}
        assert library.models.load("other") == {}
        library.add_takes("Ada", [take(4)])
        assert library.models.load("key") == {"Bo": b"Bo"}

    def test_many_models_of_different_sizes_come_back_intact(self, other):
        for number in range(70):
            other.add_takes(str(number), [take(number, samples=20)])
        models = {speaker: os.urandom(100 * speaker.id) for speaker in other.speakers()}
        other.models.save("key", models)
        assert other.models.load("key") == {speaker.name: model for speaker, model in models.items()}

    def test_ignores_a_model_that_went_stale_while_it_was_built(self, library):
        speakers = library.speakers()
        library.remove_take(library.takes("Ada")[0].id)
        library.remove_speaker("Bo")
        library.models.save("key", dict.fromkeys(speakers, b"model"))
        assert library.models.load("key") == {}

    def test_forgets_the_oldest_keys(self, library):
        keys = [str(number) for number in range(KEPT_KEYS + 1)]
        for key in keys:
            library.models.save(key, {library.speaker("Bo"): b"model"})
        assert [key for key in keys if library.models.load(key)] == keys[1:]


class TestSharing:
    def test_the_revision_follows_changes_but_not_the_cache(self, library):
        before = library.revision()
        library.models.save("key", {library.speaker("Bo"): b"model"})
        assert library.revision() == before
        Library(library.folder).rename("Bo", "Cy")
        assert library.revision() != before

    def test_the_revision_does_not_wait_for_a_writer(self, library):
        before = library.revision()
        with library.database.writing() as connection:
            connection.execute(
                "INSERT INTO pictures (speaker, image) VALUES (2, zeroblob(9000000))"
            )  # locks out readers
            assert library.revision() == before
        assert library.revision() != before

    def test_processes_and_threads_may_all_start_on_a_new_library_at_once(self, tmp_path):
        script = f"""
import sys
from spkid_gui.storage.library import Library
from tests.storage.takes import take
sys.stdin.read()
for seed in range(int(sys.argv[1]), 60, 3):
    Library({str(tmp_path)!r}).add_takes("Ada", [take(seed)])
"""
        writers = [
            subprocess.Popen([sys.executable, "-c", script, first], stdin=subprocess.PIPE) for first in "12"
        ]
        for writer in writers:
            writer.stdin.close()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda seed: Library(tmp_path).add_takes("Ada", [take(seed)]), range(0, 60, 3)))
        assert [writer.wait() for writer in writers] == [0, 0]
        assert sorted(contents(Library(tmp_path))["Ada"]) == list(range(60))


def test_only_the_owner_can_read_it_even_after_a_careless_copy(library):
    def modes():
        return [stat.S_IMODE(path.stat().st_mode) for path in (library.folder, *library.folder.iterdir())]

    with library.database.writing():
        assert modes() == [0o700, 0o600, 0o600]  # with the journal
    library.database.path.chmod(0o644)
    Library(library.folder)
    assert modes() == [0o700, 0o600]
