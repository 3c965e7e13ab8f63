"""The plots of the Models view, each on axes of its own."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from spkid_gui.dsp.units import Array
from spkid_gui.inspection.atlas import (
    MOST_WITH_PIECES,
    Atlas,
    describe_pruning,
    ranked_mixtures,
    similarity_range,
)
from spkid_gui.inspection.axes import AxesComparison, describe_cut
from spkid_gui.inspection.figures.shared import shortened
from spkid_gui.inspection.model_views import ModelPlot, ModelViews
from spkid_gui.lab.figures import COLOURS, INK, MUTED
from spkid_gui.methods.robust_pca import RobustPca
from spkid_gui.recipes.encoder import MixtureModel

SIZE = 5.5, 4.2
_MOST_WITH_VALUES = 8
_MOST_BARS = 64
_PRUNED = COLOURS[1]


def draw(axes: Axes, views: ModelViews, plot: ModelPlot) -> None:
    match plot:
        case "eigenvalues" if views.pca:
            draw_eigenvalues(axes, views.pca)
        case "axes" if views.comparison:
            draw_axes(axes, views.comparison)
        case "mixtures" if views.atlas:
            if mixtures := views.atlas.recognizer.recipe.mixtures(
                views.atlas.recognizer.voices[views.speaker]
            ):
                draw_mixtures(axes, views.speaker, mixtures)
        case "similarity" if views.atlas:
            draw_similarity(axes, views.atlas, views.speaker)
        case "map" if views.atlas:
            draw_map(axes, views.atlas, views.speaker)


def draw_eigenvalues(axes: Axes, pca: RobustPca) -> None:
    numbers = 1 + np.arange(len(pca.eigenvalues))
    axes.bar(numbers, pca.eigenvalues, color=np.where(numbers <= pca.dimensions, COLOURS[0], MUTED))
    axes.axvline(pca.dimensions + 0.5, color=INK, linewidth=0.9, linestyle="--")
    axes.set(title=describe_cut(pca), xlabel="Axis", ylabel="Eigenvalue")


def draw_axes(axes: Axes, comparison: AxesComparison) -> None:
    points, changed, clean = comparison.points, comparison.changed, comparison.clean
    _scatter(axes, points[~changed], s=4, c=MUTED, alpha=0.35, linewidths=0)
    _scatter(axes, points[changed], s=16, c=INK, marker="x", linewidths=0.8)
    axes.plot(*clean.outline.T, color=INK, linewidth=0.9, linestyle="--", label="before the outliers")
    fits = ("classical", comparison.classical, COLOURS[1]), ("robust", comparison.robust, COLOURS[0])
    for name, ellipse, colour in fits:
        axes.plot(*ellipse.outline.T, color=colour, label=f"{name}: {ellipse.distortion(clean)}")
        axes.plot(*ellipse.axis_ends.reshape(2, 2, 2).T, color=colour, linewidth=1.1)
    first, second = comparison.features
    title = f"Principal axes with {changed.mean():.0%} outliers"
    axes.set(title=title, xlabel=f"Feature {first}", ylabel=f"Feature {second}")
    axes.ignore_existing_data_limits = True  # the furthest outliers would shrink the rest to a dot
    axes.update_datalim(comparison.corners)
    axes.set_aspect("equal", "datalim")
    axes.legend(loc="lower right", frameon=True, edgecolor="none", fontsize="small")


def draw_mixtures(axes: Axes, speaker: str, voice: MixtureModel) -> None:
    weights, kept = ranked_mixtures(voice)
    numbers, count = 1 + np.arange(len(kept)), int(kept.sum())
    if len(kept) <= _MOST_BARS:
        axes.bar(numbers, weights, color=np.where(kept, COLOURS[0], _PRUNED))
    else:
        edges = np.arange(len(kept) + 1) + 0.5
        for part, colour in (kept, COLOURS[0]), (~kept, _PRUNED):
            axes.stairs(weights * part, edges, fill=True, color=colour)
    if not kept.all():
        axes.axvspan(count + 0.5, len(kept) + 0.5, color=_PRUNED, alpha=0.12, lw=0, label="pruned")
        axes.legend(loc="upper right")
    title = f"{shortened(speaker)}: {describe_pruning(voice).lower()}"
    axes.set(title=title, xlabel="Mixture, heaviest first", ylabel="Times the even share")


def draw_similarity(axes: Axes, atlas: Atlas, speaker: str) -> None:
    names, matrix = atlas.matrix(speaker)
    others = np.ma.masked_array(matrix, np.eye(len(names), dtype=bool))
    low, high = similarity_range(matrix)
    image = axes.imshow(others, "Blues", vmin=low, vmax=high)
    labels = [shortened(name, 16) for name in names]
    axes.set_xticks(range(len(names)), labels, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), labels)
    axes.set_title("Similarity of voices")
    axes.grid(False)
    if len(names) <= _MOST_WITH_VALUES:
        for (row, column), value in np.ndenumerate(matrix):
            dark = row != column and value > (low + high) / 2
            axes.text(column, row, f"{value:z.2f}", ha="center", va="center", color="white" if dark else INK)
    axes.figure.colorbar(image, label="Cosine")


def draw_map(axes: Axes, atlas: Atlas, speaker: str) -> None:
    if len(atlas.speakers) <= MOST_WITH_PIECES:
        colours, named = np.array(COLOURS[: len(atlas.speakers)]), list(atlas.speakers)
    else:
        colours, named = np.where(np.array(atlas.speakers) == speaker, COLOURS[1], COLOURS[0]), [speaker]
    _scatter(axes, atlas.piece_positions, s=12, c=colours[atlas.piece_owners], alpha=0.55, linewidths=0)
    _scatter(axes, atlas.positions, s=80 if len(colours) <= 50 else 14, c=colours, edgecolors="white", lw=0.5)
    for name in named:
        position = tuple(atlas.positions[atlas.speakers.index(name)])
        axes.annotate(shortened(name), position, (0, 8), textcoords="offset points", ha="center")
    axes.set(title="Map of voices", xticks=(), yticks=())
    axes.set_aspect("equal", "datalim")
    axes.margins(0.15)


def _scatter(axes: Axes, points: Array, **style: Any) -> None:
    axes.scatter(points[:, 0], points[:, 1], **style)
