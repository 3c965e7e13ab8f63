from pathlib import Path

import pytest

from spkid_gui.engine.settings import AddedNoise, Settings
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Shape, Weighting
from spkid_gui.ui.preferences import load_appearance, load_settings, save_settings


def test_settings_come_back_as_they_were_saved(preferences):
    curve = Weighting(Shape.LEARNT, -5, 30, (0, 0.25, 1))
    settings = Settings("snr-gmm", Path("/a, b/ü"), curve, 0.85, input_device="USB, left (ALSA)")
    save_settings(preferences, settings, "robust")
    assert load_settings(preferences) == settings


def test_what_belongs_to_one_occasion_is_not_remembered(preferences):
    save_settings(
        preferences, Settings(weighting=UNWEIGHTED, noise=AddedNoise("pink", 0), group="Room"), "robust"
    )
    assert load_settings(preferences) == Settings(recipe="")


@pytest.mark.parametrize("damage", ["nan", "7", "{", "[]", '{"shape": "learnt"}', ["a", "b"]])
def test_damaged_values_give_the_defaults(preferences, damage):
    for key in ("appearance", "engine/recipe", "engine/caution", "engine/weighting"):
        preferences.setValue(key, damage)
    assert (load_settings(preferences), load_appearance(preferences)) == (Settings(recipe=""), "system")
