import numpy as np
import pytest
from scipy import stats

from spkid_gui.lab.statistics import (
    equal_error_rate,
    error_rates,
    margin_of_error,
    reliability,
    wilson_interval,
    wins,
)


@pytest.mark.parametrize(("right", "total"), [(0, 5), (7, 9), (16, 16), (700, 767)])
def test_the_interval_is_wilsons(right, total):
    expected = stats.binomtest(right, total).proportion_ci(method="wilson")
    assert tuple(wilson_interval(right / total, total)) == pytest.approx(tuple(expected), abs=1e-6)


def test_the_margin_is_two_standard_errors():
    differences = np.random.default_rng(0).choice([-1.0, 0, 1], 50)
    assert margin_of_error(differences) == pytest.approx(1.96 * stats.sem(differences), rel=1e-3)


def test_equal_error_rate_of_two_gaussians():
    rng = np.random.default_rng(0)
    errors = error_rates(rng.normal(2, 1, 20_000), rng.normal(0, 1, 20_000))
    assert equal_error_rate(*errors) == pytest.approx(stats.norm.cdf(-1), abs=0.005)


@pytest.mark.parametrize(
    ("targets", "impostors", "expected"), [([3, 4], [1, 2], 0), ([1, 2], [3, 4], 1), ([1, 1], [1, 1], 0.5)]
)
def test_equal_error_rate_at_the_extremes(targets, impostors, expected):
    errors = error_rates(np.array(targets, float), np.array(impostors, float))
    assert equal_error_rate(*errors) == pytest.approx(expected)


def test_reliability_groups_answers_by_confidence():
    found = reliability(np.array([0.1, 0.14, 0.92, 1.0]), np.array([False, True, True, True]))
    np.testing.assert_allclose(found, [[0.12, 0.96], [0.5, 1], [2, 2]])


def test_a_tie_is_no_win():
    assert wins(np.array([[2, 1, 0], [0, 0, 0], [1, 2, 0]]), 0).tolist() == [1, 0, 0]
