"""Choi's weighting: a frame counts for more the higher its SNR.

His equation 1 names the speaker with the largest sum of log p(frame | speaker). He weights each term of that
sum by a linear ramp over the frame's SNR. The other shapes are there to compare it with.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from spkid_gui.dsp.units import Array
from spkid_gui.errors import SpkidError

WEIGHTING_FORMS = "none, linear:LOW:HIGH, sigmoid:LOW:HIGH, step:DB, wiener:DB or learnt:LOW:HIGH:W1,W2,..."


class Shape(StrEnum):
    LINEAR = "linear"
    STEP = "step"
    SIGMOID = "sigmoid"
    WIENER = "wiener"
    LEARNT = "learnt"
    FLAT = "flat"
    CUSTOM = "custom"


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

    @classmethod
    def parse(cls, text: str) -> "Weighting":
        """From "none", "linear:5:20", "step:10", or "learnt:0:30:0,0.2,1" with its heights."""
        shape, *parts = text.strip().lower().replace("\N{MINUS SIGN}", "-").split(":")
        if shape == "none" and not parts:
            return UNWEIGHTED
        try:
            heights = tuple(map(float, parts.pop().split(","))) if shape == Shape.LEARNT else ()
            limits = list(map(float, parts))
            lower, upper = 2 * limits if shape in (Shape.STEP, Shape.WIENER) and len(limits) == 1 else limits
            if shape in (Shape.FLAT, Shape.CUSTOM):
                raise ValueError(shape)
            return cls(Shape(shape), lower, upper, heights)
        except (ValueError, IndexError):
            raise SpkidError(f"{text!r} is not a weighting. Write {WEIGHTING_FORMS}.") from None

    def __post_init__(self) -> None:
        if not -100 <= self.lower_db <= self.upper_db <= 100:
            raise SpkidError("Give a weighting's lower limit first, and keep both from -100 to 100 dB.")
        heights_fit = len(self.heights) > 1 and all(0 <= height <= 1 for height in self.heights)
        if self.shape is Shape.LEARNT and not heights_fit:
            raise SpkidError("A learnt curve needs two or more heights, each from 0 to 1.")

    @property
    def text(self) -> str:
        """What `parse` takes."""
        heights = ":" + ",".join(f"{height:g}" for height in self.heights) if self.heights else ""
        return (
            "none"
            if self.shape is Shape.FLAT
            else f"{self.shape}:{self.lower_db:g}:{self.upper_db:g}{heights}"
        )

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


@dataclass(frozen=True, kw_only=True)
class CustomWeighting(Weighting):
    """Any function from an array of SNRs in dB to weights from 0 to 1."""

    function: Callable[[Array], ArrayLike]
    shape: Shape = Shape.CUSTOM

    def __str__(self) -> str:
        return "a curve of your own"

    def __call__(self, snr_db: Array) -> Array:
        weights = np.asarray(self.function(snr_db.copy()), np.float32)
        if weights.shape != snr_db.shape or not np.all((weights >= 0) & (weights <= 1)):
            raise SpkidError("A weighting must return one weight from 0 to 1 for each SNR in its array.")
        return weights


UNWEIGHTED = Weighting(Shape.FLAT)
