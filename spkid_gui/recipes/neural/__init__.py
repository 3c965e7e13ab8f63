"""The recipe `neural`: `robust`, fused with CAM++ wherever it is in doubt."""

from dataclasses import replace

import numpy as np

from spkid_gui.recipes import campplus, robust
from spkid_gui.recipes.background import Background
from spkid_gui.recipes.neural.campplus_encoder import CamPlusPlusEncoder
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recipes.registry import Definition

_FITTED = np.concatenate(
    [
        [-1.947, -0.064, -0.05, -0.002, 0.033, 0.026, 0.049, -0.191, -0.122],
        [-4.632, -0.911, 0.917, 0.184, 1.282, -0.383, -0.212, -0.481, 0.07],
        [-2.975, 0.756, 0.056, 1.006, 0.991],
    ]
)
"""The slopes, the offsets and the rest, as `python -m benchmarks.neural_calibration` prints them."""

_STRICTER = np.r_[np.zeros(9), -0.5, 0.25, np.zeros(12)]
"""Lowers the offset for short clips. As fitted, up to 3% of strangers in a shared place get a name."""

_SPLIT_BIAS = -1.9  # the network sets voices further apart, so it takes a wider gap to mean two


def _build(background: Background) -> Recipe:
    quick = robust.DEFINITION.build(background)
    encoders = {**quick.encoders, "CAM++": CamPlusPlusEncoder(campplus.load())}
    key = f"neural/1/{quick.key}"
    return replace(
        quick,
        name="neural",
        key=key,
        encoders=encoders,
        calibration=_FITTED + _STRICTER,
        split_bias=_SPLIT_BIAS,
        quick=quick,
    )


DEFINITION = Definition(
    _build,
    background="robust",
    title="Neural",
    description="The bundled engine with the pretrained network CAM++: the most accurate.",
    why_missing=campplus.why_missing,
)
