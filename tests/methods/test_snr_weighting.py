import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spkid_gui.errors import SpkidError
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Shape, Weighting


def test_chois_ramp():
    assert Weighting(Shape.LINEAR, 5, 20)(np.array([0, 5, 8, 20, 40.0])) == pytest.approx([0, 0, 0.2, 1, 1])


def test_equal_limits_make_a_step():
    assert Weighting(Shape.LINEAR, 5, 5)(np.array([4.9, 5.1])).tolist() == [0, 1]


def test_wiener_is_the_speech_share_of_the_power():
    assert Weighting(Shape.WIENER, 0, 0)(np.array([0, 10.0])) == pytest.approx([1 / 2, 10 / 11])


def test_unweighted_frames_all_count():
    assert UNWEIGHTED(np.array([-10, 30.0])).tolist() == [1, 1]


@given(st.sampled_from(Shape), st.integers(-10, 40), st.integers(0, 40))
def test_every_curve_rises_within_zero_and_one(shape, lower, width):
    weights = Weighting(shape, lower, lower + width, heights=(0, 0.3, 1))(np.linspace(-10, 90, 200))
    assert (np.diff(weights) >= 0).all()
    assert 0 <= weights[0] <= weights[-1] <= 1


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("none", [1, 1, 1]),
        ("Linear:-5:15", [0.25, 0.75, 1]),
        ("step:10", [0, 1, 1]),
        ("wiener:10", [1 / 11, 0.5, 10 / 11]),
        ("learnt:0:20:1,0.2,0", [1, 0.2, 0]),
    ],
)
def test_a_curve_is_read_from_text_and_written_back(text, weights):
    curve = Weighting.parse(text)
    assert curve(np.array([0.0, 10, 20])) == pytest.approx(weights)
    assert Weighting.parse(curve.text) == curve


@pytest.mark.parametrize(
    "text", ["", "linear", "linear:5", "linear:9:3", "linear:nan:3", "custom:0:1", "learnt:0:9:2,3", "learnt"]
)
def test_text_that_is_no_curve_is_refused(text):
    with pytest.raises(SpkidError):
        Weighting.parse(text)
