import re

import numpy as np
import pytest

from spkid_gui.inspection import voices as voices_module
from spkid_gui.inspection.pca import Ellipse, axes_chart, sample_features
from spkid_gui.inspection.voices import MOST_IN_MATRIX, compare_voices, layout, mixtures_chart
from spkid_gui.recipes.registry import RECIPES, load_recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library
from tests.libraries import enrolled_library


@pytest.mark.parametrize("name", ["robust", "rpca-gmm"])
def test_outliers_swell_the_classical_axes_more_than_the_robust(name):
    chart = axes_chart(sample_features(load_recipe(name)), 0.03)
    classical, robust = (int(re.search(r"area \D(\d+)%", mark.label)[1]) for mark in chart.legend[:2])
    assert chart.summary.startswith("With 3% of the frames")
    assert robust < classical / 2


def test_an_ellipse_knows_its_turn_and_growth():
    points = np.random.default_rng(0).standard_normal((500, 2)) * [3, 1]
    angle = np.radians(170)
    turned = 2 * points @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    assert Ellipse.around(turned).distortion(Ellipse.around(points)) == "turned 10.0°, area +300%"


@pytest.mark.parametrize("name", RECIPES)
def test_pieces_of_takes_lie_nearest_their_own_speaker(tmp_path, recognizer_for, name):
    compared = compare_voices(recognizer_for(name), Library(enrolled_library(tmp_path)))
    nearest = np.linalg.norm(compared.piece_positions[:, None] - compared.positions, axis=2).argmin(axis=1)
    assert len(nearest) >= 12 and np.mean(nearest == compared.piece_owners) >= 0.9


def test_a_crowd_shows_the_chosen_speakers_neighbours(tmp_path, demo, recognizer_for, monkeypatch):
    monkeypatch.setattr(voices_module, "_VOICES_AT_ONCE", 7)
    recipe, voices = recognizer_for().recipe, recognizer_for().voices
    crowd = {f"{name[0]}{number}": voices[name] for number in range(15) for name in demo.names}
    compared = compare_voices(Recognizer(recipe, crowd), Library(tmp_path))
    vectors = recipe.embeddings(list(crowd.values()))
    np.testing.assert_allclose(compared.similarity, vectors @ vectors.T, atol=1e-4)
    (cells,) = compared.charts("B9", len)["similarity"].marks
    names, matrix = cells.rows, cells.values
    assert names[0] == "B9" and {name[0] for name in names} == {"B"}
    assert matrix.shape == (MOST_IN_MATRIX, MOST_IN_MATRIX)


def test_one_guest_has_a_place_and_no_neighbour(tmp_path, demo, recognizer_for):
    compared = compare_voices(recognizer_for().among([demo.ada]), Library(tmp_path))
    assert (
        compared.positions.tolist() == [[0, 0]]
        and "second speaker" in compared.charts(demo.ada, len)["similarity"]
    )


@pytest.mark.parametrize("count", [2, 3, 5])
def test_voices_that_are_equally_unlike_are_apart(count):
    points = layout(np.eye(count, dtype=np.float32))
    distances = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(count, 1)]
    assert distances.min() > 0.3 * distances.max() > 0


def test_mixtures_are_ranked_with_the_pruned_last(demo, recognizer_for):
    recognizer = recognizer_for()
    mixtures = recognizer.recipe.mixtures(recognizer.voices[demo.ada])
    kept, _, pruned, _ = mixtures_chart(recognizer, demo.ada, 0).marks
    for bars, which in (kept, mixtures.kept), (pruned, ~mixtures.kept):
        assert bars.lengths.tolist() == sorted(len(which) * mixtures.weights[which], reverse=True)
