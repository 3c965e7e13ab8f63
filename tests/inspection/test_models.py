import numpy as np
import pytest

from spkid_gui.inspection import atlas as atlas_module
from spkid_gui.inspection.atlas import MOST_IN_MATRIX, chart_voices, layout, ranked_mixtures
from spkid_gui.inspection.axes import Ellipse, compare_axes, sample_features
from spkid_gui.recipes.encoder import MixtureModel
from spkid_gui.recipes.registry import RECIPES, load_recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library
from tests.libraries import enrolled_library


@pytest.mark.parametrize("name", ["robust", "rpca-gmm"])
def test_outliers_swell_the_classical_axes_more_than_the_robust(name):
    features = sample_features(load_recipe(name))
    comparison = compare_axes(features, 0.03)
    clean, classical, robust = (
        abs(np.linalg.det(ellipse.half_axes))
        for ellipse in (comparison.clean, comparison.classical, comparison.robust)
    )
    assert comparison.changed.mean() == pytest.approx(0.03, abs=0.001)
    assert abs(robust - clean) < (classical - clean) / 2


def test_an_ellipse_knows_its_turn_and_growth():
    points = np.random.default_rng(0).standard_normal((500, 2)) * [3, 1]
    angle = np.radians(170)
    turned = 2 * points @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    assert Ellipse.around(turned).distortion(Ellipse.around(points)) == "turned 10.0°, area +300%"


@pytest.mark.parametrize("name", RECIPES)
def test_pieces_of_takes_lie_nearest_their_own_speaker(tmp_path, recognizer_for, name):
    atlas = chart_voices(recognizer_for(name), Library(enrolled_library(tmp_path)))
    nearest = np.linalg.norm(atlas.piece_positions[:, None] - atlas.positions, axis=2).argmin(axis=1)
    assert len(nearest) >= 12 and np.mean(nearest == atlas.piece_owners) >= 0.9


def test_a_crowd_shows_the_chosen_speakers_neighbours(tmp_path, demo, recognizer_for, monkeypatch):
    monkeypatch.setattr(atlas_module, "_VOICES_AT_ONCE", 7)
    recipe, voices = recognizer_for().recipe, recognizer_for().voices
    crowd = {f"{name[0]}{number}": voices[name] for number in range(15) for name in demo.names}
    atlas = chart_voices(Recognizer(recipe, crowd), Library(tmp_path))
    vectors = recipe.embeddings(list(crowd.values()))
    np.testing.assert_allclose(atlas.similarity, vectors @ vectors.T, atol=1e-4)
    names, matrix = atlas.matrix("B9")
    assert names[0] == "B9" and {name[0] for name in names} == {"B"}
    assert matrix.shape == (MOST_IN_MATRIX, MOST_IN_MATRIX)


def test_one_guest_has_a_place_and_no_neighbour(tmp_path, demo, recognizer_for):
    atlas = chart_voices(recognizer_for().among([demo.ada]), Library(tmp_path))
    assert atlas.positions.tolist() == [[0, 0]] and atlas.closest(demo.ada) is None


@pytest.mark.parametrize("count", [2, 3, 5])
def test_voices_that_are_equally_unlike_are_apart(count):
    points = layout(np.eye(count, dtype=np.float32))
    distances = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(count, 1)]
    assert distances.min() > 0.3 * distances.max() > 0


def test_mixtures_are_ranked_with_the_pruned_last():
    voice = MixtureModel(np.array([0.1, 0.5, 0.0, 0.4]), np.array([True, True, False, True]), b"")
    weights, kept = ranked_mixtures(voice)
    assert weights.tolist() == [2, 1.6, 0.4, 0] and kept.tolist() == [True, True, True, False]
