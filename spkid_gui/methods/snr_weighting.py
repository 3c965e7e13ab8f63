"""Choi's weighting: a frame counts for more the higher its SNR.

His equation 1 names the speaker with the largest sum of log p(frame | speaker). He weights each term of that
sum by a linear ramp over the frame's SNR. The other shapes are there to compare it with.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from spkid_gui.dsp.units import Array


class Shape(StrEnum):
    LINEAR = "linear"
    STEP = "step"
    SIGMOID = "sigmoid"
    WIENER = "wiener"
    LEARNT = "learnt"
    FLAT = "flat"


@dataclass(frozen=True)
class Weighting:
    """A curve that rises from 0 to 1 between two limits. Call it with SNRs in dB.

    The step, the sigmoid and the Wiener gain are all centred between the limits. A learnt curve
    runs straight through `heights`, which are spaced evenly from the lower limit to the upper.
    """

    shape: Shape = Shape.LINEAR
    lower_db: float = 0.0
    upper_db: float = 10.0
    heights: tuple[float, ...] = ()

    def __str__(self) -> str:
        if self.shape in (Shape.STEP, Shape.WIENER):
            middle = (self.lower_db + self.upper_db) / 2
            return f"{'a step' if self.shape is Shape.STEP else 'a Wiener gain'} at {middle:g} dB"
        curve = f"a {self.shape} curve from {self.lower_db:g} to {self.upper_db:g} dB"
        return "no weighting" if self.shape is Shape.FLAT else curve

    def __call__(self, snr_db: Array) -> Array:
        above_middle = snr_db - (self.lower_db + self.upper_db) / 2
        width = self.upper_db - self.lower_db
        match self.shape:
            case Shape.FLAT:
                weights = np.ones_like(snr_db)
            case Shape.WIENER:
                weights = 1 / (1 + 10 ** (-above_middle / 10))
            case Shape.LINEAR if width > 0:
                weights = np.clip(0.5 + above_middle / width, 0, 1)
            case Shape.SIGMOID if width > 0:
                weights = 0.5 + 0.5 * np.tanh(3 * above_middle / width)  # 5% and 95% at the limits
            case Shape.LEARNT:
                knots = np.linspace(self.lower_db, self.upper_db, len(self.heights))
                weights = np.interp(snr_db, knots, self.heights)
            case _:  # a step, which equal limits also make
                weights = np.heaviside(above_middle, 1)
        return weights.astype(np.float32, copy=False)


UNWEIGHTED = Weighting(Shape.FLAT)
