from dataclasses import replace

import numpy as np
import pytest

from spkid_gui.audio.files import read_audio
from spkid_gui.errors import SpkidError
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.registry import installed_recipes, load_recipe
from spkid_gui.recognition.recognizer import Recognizer
from tests import toy_recipe
from tests.cli.running import run_spkid


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    toy_recipe.register(monkeypatch)


def test_a_new_recipe_works_from_the_command_line_once_it_is_listed(demo):
    assert run_spkid("enroll", "--folders", demo.folder / "enroll", "--recipe", "toy").status == 0
    rows = run_spkid("identify", "--json", "--recipe", "toy", *(demo.clips(n)[0] for n in demo.names)).rows
    assert tuple(row["candidates"][0]["speaker"] for row in rows) == demo.names
    timeline = run_spkid(
        "timeline", demo.conversation, "--recipe", "toy", "--format", "csv", "--only-enrolled"
    )
    assert all(name in timeline.out for name in demo.names)


def test_encoders_at_their_own_pace_can_be_cut_anywhere_and_are_fused(demo):
    recipe = load_recipe("toy")
    voices = {name: recipe.enrol([read_audio(demo.takes(name)[0])]) for name in demo.names}
    recognizer, frames = Recognizer(recipe, voices), recipe.analyse(read_audio(demo.clips(demo.ada)[0]))
    scores = recognizer.scores(frames)

    assert scores == pytest.approx(recognizer.encoder_scores(frames).sum(axis=0))
    assert recognizer.terms(frames).sum(axis=0) == pytest.approx(scores, rel=1e-4)
    shuffled = frames[np.random.default_rng(0).permutation(len(frames))]
    rejoined = Frames.join([frames[:7], frames[7:7], frames[7:123], frames[123:]])
    for same in shuffled, rejoined:
        assert recognizer.scores(same) == pytest.approx(scores, rel=1e-4)


def test_a_recipe_that_is_not_installed_is_not_offered_and_says_what_to_do(monkeypatch, demo):
    assert "toy" in installed_recipes()
    monkeypatch.setattr(
        toy_recipe, "DEFINITION", replace(toy_recipe.DEFINITION, why_missing=lambda: "Add it.")
    )
    assert "toy" not in installed_recipes()
    with pytest.raises(SpkidError, match="Add it"):
        load_recipe("toy")
    refused = run_spkid("identify", demo.clips(demo.ada)[0], "--recipe", "toy")
    assert (refused.status, "Add it." in refused.err) == (1, True)
