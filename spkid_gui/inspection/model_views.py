"""All that the Models view shows, gathered for export."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from spkid_gui.inspection.atlas import Atlas
from spkid_gui.inspection.axes import AxesComparison
from spkid_gui.methods.robust_pca import RobustPca

ModelPlot: TypeAlias = Literal["eigenvalues", "axes", "mixtures", "similarity", "map"]


@dataclass(frozen=True, eq=False)
class ModelViews:
    """A recipe may have no PCA, and a library no speakers."""

    pca: RobustPca | None
    comparison: AxesComparison | None
    atlas: Atlas | None
    speaker: str  # whose mixtures and neighbours are shown

    @property
    def plots(self) -> list[ModelPlot]:
        of_recipe: list[ModelPlot] = ["eigenvalues", "axes"] if self.pca and self.comparison else []
        return [*of_recipe, "mixtures", "similarity", "map"] if self.atlas else of_recipe
