import numpy as np
import pytest

from spkid_gui.recipes.robust.network import Network, reach
from spkid_gui.training.robust.descent import Trunk, orthogonalised

rng = np.random.default_rng(0)
SHAPE = (3, 6), (3, 5), (1, 4)


def test_gradients_match_finite_differences():
    trunk, batch = Trunk(3, SHAPE, rng), rng.standard_normal((4, 15, 3))
    for layer in trunk.layers:
        layer.weight = layer.weight.astype(np.float64)
    slope = rng.standard_normal(trunk.forward(batch).shape)
    trunk.backward(slope)
    before = np.sum(trunk.forward(batch) * slope)
    for layer in trunk.layers:
        nudge = 1e-7 * rng.standard_normal(layer.weight.shape)
        layer.weight += nudge
        assert np.sum(trunk.forward(batch) * slope) - before == pytest.approx(
            np.sum(layer.gradient * nudge), rel=1e-3
        )
        layer.weight -= nudge


def test_the_saved_network_gives_what_the_trunk_gave():
    trunk, batch = Trunk(3, SHAPE, rng), rng.standard_normal((4, 15, 3), np.float32)
    for _ in range(600):  # for the running means to settle
        hidden = trunk.forward(batch)
    network, margin = Network.from_arrays(trunk.network().to_arrays("net"), "net"), reach(trunk.taps)
    assert network(batch[1], slice(margin, 15 - margin)) == pytest.approx(hidden[1], abs=1e-3)


def test_a_step_has_about_even_singular_values():
    lengths = np.linalg.svd(orthogonalised(rng.standard_normal((30, 8)) * np.geomspace(1, 10, 8)))[1]
    assert lengths == pytest.approx(1, abs=0.4)
