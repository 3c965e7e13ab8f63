"""Classical against robust principal axes, on real frames of which some are made outliers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import Array
from spkid_gui.methods.robust_pca import RobustPca, corrupted, fit_pca
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.workspace.demo import conversation_path

DEFAULT_OUTLIER_SHARE = 0.03

_SAMPLE_FRAMES = 1200
_DEVIATIONS = 2


@dataclass(frozen=True, eq=False)
class Ellipse:
    """The principal axes of a cloud of points, two standard deviations long."""

    centre: Array  # (2,)
    half_axes: Array  # (2, 2) one a row, the longest first

    @classmethod
    def around(cls, points: Array, weights: Array | None = None) -> "Ellipse":
        variances, directions = np.linalg.eigh(np.cov(points, rowvar=False, aweights=weights, bias=True))
        half_axes = (directions * _DEVIATIONS * np.sqrt(variances)).T[::-1]
        return cls(np.average(points, axis=0, weights=weights), half_axes)

    @property
    def outline(self) -> Array:
        """Points (N, 2) round the ellipse."""
        turn = np.linspace(0, 2 * np.pi, 97)
        return self.centre + np.column_stack([np.cos(turn), np.sin(turn)]) @ self.half_axes

    @property
    def axis_ends(self) -> Array:
        """(4, 2) the ends of the long axis, then of the short."""
        return self.centre + np.repeat(self.half_axes, 2, axis=0) * np.array([[-1], [1], [-1], [1]])

    def distortion(self, reference: "Ellipse") -> str:
        """How far it has turned from `reference`, and how its area compares."""
        (x, y), (reference_x, reference_y) = self.half_axes[0], reference.half_axes[0]
        turn = abs((np.degrees(np.arctan2(y, x) - np.arctan2(reference_y, reference_x)) + 90) % 180 - 90)
        growth = abs(np.linalg.det(self.half_axes) / np.linalg.det(reference.half_axes)) - 1
        return f"turned {turn:.1f}°, area {growth:+.0%}".replace("-", "\N{MINUS SIGN}")


@dataclass(frozen=True, eq=False)
class AxesComparison:
    """Seen in the plane of the two most correlated features of a similar spread."""

    features: tuple[int, int]  # their numbers, from 1
    points: Array  # (T, 2)
    changed: NDArray[np.bool_]  # (T,) the frames that were made outliers
    clean: Ellipse  # before any was
    classical: Ellipse
    robust: Ellipse

    @property
    def corners(self) -> Array:
        """(2, 2) of a view that holds the ellipses and the nearer outliers."""
        reach = 2.1 * np.abs(self.clean.outline - self.clean.centre).max(axis=0)
        return np.array([self.clean.centre - reach, self.clean.centre + reach])


def sample_features(recipe: Recipe) -> Array:
    """Features (T, p) of speech frames from the synthetic demo conversation."""
    frames = recipe.analyse(read_audio(conversation_path()))
    return np.random.default_rng(0).permutation(recipe.pca_features(frames)[frames.speech > 0.5])[
        :_SAMPLE_FRAMES
    ]


def compare_axes(features: Array, outlier_share: float = DEFAULT_OUTLIER_SHARE) -> AxesComparison:
    """Corrupt a share of `features` (T, p) and fit again. Huber's weights come from all p features."""
    likeness = np.abs(np.triu(np.corrcoef(features, rowvar=False), 1))
    spreads = np.log(features.std(axis=0))
    likeness *= np.abs(spreads[:, None] - spreads) < np.log(2)  # or the cloud is a needle
    first, second = map(int, np.unravel_index(likeness.argmax(), likeness.shape))
    noisy = corrupted(features, outlier_share, np.random.default_rng(0))
    points = noisy[:, [first, second]]
    return AxesComparison(
        (first + 1, second + 1),
        points,
        changed=(noisy != features).any(axis=1),
        clean=Ellipse.around(features[:, [first, second]]),
        classical=Ellipse.around(points),
        robust=Ellipse.around(points, fit_pca(noisy, keep=1).inlier_weights(noisy)),
    )


def describe_cut(pca: RobustPca) -> str:
    held = pca.eigenvalues[: pca.dimensions].sum() / pca.eigenvalues.sum()
    return f"k = {pca.dimensions} of {len(pca.eigenvalues)} axes hold {held:.0%} of the variance"
