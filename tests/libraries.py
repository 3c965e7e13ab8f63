"""Libraries that are ready to use, without the wait for enrolment."""

import tempfile
from functools import cache

from spkid_gui.audio.files import read_audio
from spkid_gui.paths import resource_path
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.storage.database import FILE_NAME
from spkid_gui.storage.library import Library
from spkid_gui.storage.records import NewTake
from spkid_gui.workspace.demo import enrol_demo_voices
from spkid_gui.workspace.models import with_checksum
from spkid_gui.workspace.workspace import Workspace


def enrolled_library(folder):
    """With the two demo voices."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FILE_NAME).write_bytes(_demo_library())
    return folder


def crowded_library(folder, size):
    """With the two demo voices, and copies of the demo's stranger to make up `size`.

    For timing only: a model costs the same whoever it is of.
    """
    library, recipe = Library(enrolled_library(folder)), load_recipe()
    clips = [read_audio(path) for path in sorted(resource_path("demo", "strangers").glob("*/*"))]
    model = with_checksum(recipe.enrol(clips).to_bytes())
    for number in range(2, size):
        library.add_takes(f"Speaker {number:04}", [NewTake(clips[0], "clip", 3, 30)])
    copies = [speaker for speaker in library.speakers() if speaker.name.startswith("Speaker")]
    library.models.save(recipe.key, dict.fromkeys(copies, model))
    return folder


@cache
def _demo_library():
    with tempfile.TemporaryDirectory() as folder:
        enrol_demo_voices(Workspace(library := Library(folder)))
        return library.database.path.read_bytes()
