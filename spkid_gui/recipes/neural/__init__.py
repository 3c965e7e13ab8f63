"""The recipe `neural`: `robust`, fused with CAM++ wherever it is in doubt."""

from dataclasses import replace

import numpy as np

from spkid_gui.recipes import campplus, robust
from spkid_gui.recipes.background import Background
from spkid_gui.recipes.neural.campplus_encoder import CamPlusPlusEncoder
from spkid_gui.recipes.recipe import Recipe, Splitting
from spkid_gui.recipes.registry import Definition

_FITTED = np.concatenate(
    [
        [-1.93, -0.428, -0.038, 0.01, 0.038, 0.024, 0.05, 0.459, -0.181, -0.149],
        [-4.63, -1.013, 0.98, 0.227, 1.326, -0.322, -0.12, -0.469, -0.415, 0.129],
        [-3.262, 0.812, 0.017, 0.997, 1.01],
    ]
)
"""The slopes, the offsets and the rest, as `python -m benchmarks.neural_calibration` prints them."""

_STRICTER = np.r_[np.zeros(10), -0.15, 0, 0, 0, 1.1, np.zeros(10)]
"""Lowers the offset for short enrolments. As fitted, 5% of strangers among children get a name."""

_SPLITTING = Splitting(-6.47, 20.3, -6.0, 0.12, 1.5)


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
        splitting=_SPLITTING,
        quick=quick,
    )


DEFINITION = Definition(
    _build,
    background="robust",
    title="Neural",
    description="The bundled engine with the pretrained network CAM++: the most accurate.",
    why_missing=campplus.why_missing,
)
