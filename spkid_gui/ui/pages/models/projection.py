"""The recipe's projection: its eigenvalues, and what outliers do to its axes."""

from PySide6.QtWidgets import QWidget

from spkid_gui.dsp.units import Array
from spkid_gui.inspection.axes import (
    DEFAULT_OUTLIER_SHARE,
    AxesComparison,
    compare_axes,
    describe_cut,
    sample_features,
)
from spkid_gui.inspection.model_views import ModelPlot
from spkid_gui.methods.robust_pca import RobustPca
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.ui.bridge import Bridge, Job
from spkid_gui.ui.pages.models.axes_plot import CLASSICAL_INK, ROBUST_INK, AxesPlot
from spkid_gui.ui.pages.models.bars import CutBars
from spkid_gui.ui.pages.models.panel import Panel
from spkid_gui.ui.theme import Ink
from spkid_gui.ui.widgets.choices import Slider
from spkid_gui.ui.widgets.layout import STRETCH, boxed, column, row
from spkid_gui.ui.widgets.text import Glyph, Label

_EIGENVALUES = (
    "How much of the variance of the background's speech lies along each principal axis. "
    "Frames are projected onto the first k axes, and the rest are dropped."
)
_AXES = (
    "Frames of the synthetic demo voices, in the plane of two features. The crosses were changed at random. "
    "Classical PCA gives them full weight. Robust PCA turns down the furthest 5% of all frames, "
    "so it resists outliers until there are more than that."
)


class Projection(QWidget):
    def __init__(self, bridge: Bridge, eigenvalues: CutBars, axes: AxesPlot) -> None:
        super().__init__()
        self.pca: RobustPca | None = None
        self.comparison: AxesComparison | None = None
        self._bridge = bridge
        self._recipe: Recipe | None = None
        self._job: Job | None = None
        self._features: Array | None = None
        self.eigenvalues, self.axes = eigenvalues, axes
        self.outliers = Slider("Share of outliers", 0, 10, round(100 * DEFAULT_OUTLIER_SHARE))
        self._share = Label(role="strong", figures=True)
        self.classical, self.robust = (Label(role="caption", tone="muted", figures=True) for _ in range(2))
        key = boxed(
            column(
                self._share,
                self.outliers,
                8,
                _key("Classical", CLASSICAL_INK, self.classical),
                _key("Robust", ROBUST_INK, self.robust),
                Label("Dashed: before the outliers", "caption", "muted"),
                STRETCH,
                spacing=6,
            )
        )
        key.setFixedWidth(180)
        self.panels: dict[ModelPlot, Panel] = {
            "eigenvalues": Panel("Eigenvalues", _EIGENVALUES, self.eigenvalues),
            "axes": Panel("Classical and robust axes", _AXES, boxed(row((self.axes, 1), key, spacing=14))),
        }
        self.setLayout(row(*((panel, 1) for panel in self.panels.values()), spacing=12))
        self.outliers.valueChanged.connect(self._compare)

    def show_recipe(self, recipe: Recipe) -> None:
        if recipe is self._recipe:
            return
        self._recipe = recipe
        if self._job:
            self._job.cancel()
        self.pca, self.comparison, self._features = recipe.pca, None, None
        if self.pca is None:
            for panel in self.panels.values():
                panel.say_why_empty(f"{recipe.name} uses no PCA. Choose another recipe to see this.")
            return
        self.eigenvalues.show_bars(self.pca.eigenvalues, self.pca.dimensions, "accent")
        self.panels["eigenvalues"].sum_up(describe_cut(self.pca))
        self._job = self._bridge.run(lambda *_: sample_features(recipe), self._take_features)

    def _take_features(self, features: Array) -> None:
        self._features = features
        self._compare()

    def _compare(self) -> None:
        """A few milliseconds, so it needs no job."""
        if self._features is None:
            return
        self.comparison = comparison = compare_axes(self._features, self.outliers.value() / 100)
        self.axes.show_comparison(comparison)
        self._share.setText(f"{self.outliers.value()}% outliers")
        self.classical.setText(comparison.classical.distortion(comparison.clean))
        self.robust.setText(comparison.robust.distortion(comparison.clean))
        self.panels["axes"].sum_up(
            "Features {} and {}, with some frames changed at random".format(*comparison.features)
        )


def _key(name: str, ink: Ink, distortion: Label) -> QWidget:
    return boxed(
        column(
            row(Glyph("circle", ink, 12), Label(name, "strong"), STRETCH, spacing=6), distortion, spacing=1
        )
    )
