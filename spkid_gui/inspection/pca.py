"""A recipe's PCA: its eigenvalues, and classical against robust axes when some frames are outliers."""

from dataclasses import dataclass

import numpy as np

from spkid_gui.audio.files import read_audio
from spkid_gui.charts.chart import Axis, Bars, Chart, Line, Mark, Points, Rule, number
from spkid_gui.charts.palette import Ink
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
    def with_axes(self) -> Array:
        """The outline and the two axes, with a gap of NaN before each."""
        axes = [[np.full(2, np.nan), self.centre - half, self.centre + half] for half in self.half_axes]
        return np.concatenate([self.outline, *axes])

    def distortion(self, reference: "Ellipse") -> str:
        """How far it has turned from `reference`, and how its area compares."""
        (x, y), (reference_x, reference_y) = self.half_axes[0], reference.half_axes[0]
        turn = abs((np.degrees(np.arctan2(y, x) - np.arctan2(reference_y, reference_x)) + 90) % 180 - 90)
        growth = abs(np.linalg.det(self.half_axes) / np.linalg.det(reference.half_axes)) - 1
        return f"turned {turn:.1f}°, area {number(100 * growth, '+.0f')}%"


def pca_charts(
    recipe: Recipe, features: Array | None, outlier_share: float = DEFAULT_OUTLIER_SHARE
) -> dict[str, Chart | str]:
    """`features` are from `sample_features`. A sentence stands for a chart that cannot be drawn."""
    if recipe.pca is None or features is None:
        reason = f"{recipe.name} uses no PCA. Choose another recipe to see this."
        return {"eigenvalues": reason, "axes": reason}
    return {"eigenvalues": eigenvalue_chart(recipe.pca), "axes": axes_chart(features, outlier_share)}


def sample_features(recipe: Recipe) -> Array | None:
    """Features (T, p) of speech frames from the synthetic demo conversation, if the recipe has a PCA."""
    if recipe.pca is None:
        return None
    frames = recipe.analyse(read_audio(conversation_path()))
    features = recipe.pca_features(frames)[frames.speech > 0.5]
    return np.random.default_rng(0).permutation(features)[:_SAMPLE_FRAMES]


def axes_chart(features: Array, outlier_share: float) -> Chart:
    """Corrupt a share of `features` (T, p) and fit again. Huber's weights come from all p features.

    It is seen in the plane of the two most correlated features of a similar spread.
    """
    likeness = np.abs(np.triu(np.corrcoef(features, rowvar=False), 1))
    spreads = np.log(features.std(axis=0))
    likeness *= np.abs(spreads[:, None] - spreads) < np.log(2)  # or the cloud is a needle
    plane = list(np.unravel_index(likeness.argmax(), likeness.shape))
    noisy = corrupted(features, outlier_share, np.random.default_rng(0))
    points, changed = noisy[:, plane], (noisy != features).any(axis=1)
    clean = Ellipse.around(features[:, plane])

    marks: list[Mark] = [Points(points[~changed], 3, ink="faint", opacity=0.55)]
    marks.append(Points(points[changed], 7, "✕", ink="text"))
    for name, weights, ink in ("Classical", None, 1), ("Robust", fit_pca(noisy, 1).inlier_weights(noisy), 0):
        fit = Ellipse.around(points, weights)
        marks.append(Line(*fit.with_axes.T, ink=ink, label=f"{name}: {fit.distortion(clean)}"))
    outline = clean.outline.T
    marks.append(Line(outline[0], outline[1], 1, dashed=True, ink="text", label="Before the outliers"))
    reach = [3, 2] * np.abs(clean.outline - clean.centre).max(axis=0)  # far outliers stay out of view
    spans = zip((clean.centre - reach).tolist(), (clean.centre + reach).tolist(), strict=True)
    x, y = (Axis(f"Feature {feature + 1}", span) for feature, span in zip(plane, spans, strict=True))
    summary = f"With {changed.mean():.0%} of the frames changed at random"
    explanation = (
        "Frames of the synthetic demo voices, in the plane of two features. The crosses were changed at "
        "random. Classical PCA gives them full weight. Robust PCA turns down the furthest 5% of all "
        "frames, so it resists outliers until there are more than that."
    )
    return Chart("Classical and robust axes", x, y, marks, summary, explanation, equal_scales=True)


def eigenvalue_chart(pca: RobustPca) -> Chart:
    held = pca.eigenvalues[: pca.dimensions].sum() / pca.eigenvalues.sum()
    return Chart(
        "Eigenvalues",
        *cut_bars("Principal axis", "Eigenvalue", pca.eigenvalues, pca.dimensions, "cut at k", "accent"),
        f"k = {pca.dimensions} of {len(pca.eigenvalues)} axes hold {held:.0%} of the variance",
        "How much of the variance of the background's speech lies along each principal axis. "
        "Frames are projected onto the first k axes, and the rest are dropped.",
    )


def cut_bars(
    x_label: str, y_label: str, heights: Array, kept: int, cut_label: str, ink: Ink
) -> tuple[Axis, Axis, list[Mark]]:
    """The axes and marks of a bar chart whose first `kept` bars are kept, and the rest dropped."""
    count, top = len(heights), 1.08 * float(heights.max())
    numbers, width = 1 + np.arange(count), 0.75 if count <= 80 else 1
    marks: list[Mark] = [Bars(numbers[:kept], heights[:kept], width, ink=ink)]
    if kept < count:
        marks += [
            Bars([(kept + count + 1) / 2], [top], count - kept, ink="faint", opacity=0.14),
            Bars(numbers[kept:], heights[kept:], width, ink="faint"),
            Rule(kept + 0.5, cut_label, vertical=True, ink="text"),
        ]
    step = next(step for step in (1, 5, 10, 50, 100, 250, 1000, count) if count <= 10 * step)
    ticks: dict[float, str] = {place: f"{place:,}" for place in range(step, count + 1, step)}
    return Axis(x_label, (0.4, count + 0.6), ticks), Axis(y_label, (0, top)), marks
