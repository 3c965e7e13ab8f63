from functools import cache

import pytest

from spkid_gui.audio.files import AudioFile, read_audio
from spkid_gui.inspection.analysis import read_clip
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recognition.recognizer import Recognizer


@pytest.fixture(scope="session")
def recognizer_for(demo):
    """Ada and Bo, from one take each, under the named recipe."""

    @cache
    def make(recipe_name="robust"):
        recipe = load_recipe(recipe_name)
        return Recognizer(
            recipe, {name: recipe.enrol([read_audio(demo.takes(name)[0])]) for name in demo.names}
        )

    return make


@pytest.fixture(scope="session")
def clip(demo):
    """Three seconds of Ada."""
    return read_clip(AudioFile(demo.clips(demo.ada)[0]))
