"""The Models page: the recipe's projection above, and the enrolled voices below."""

from functools import partial

from PySide6.QtGui import QShowEvent

from spkid_gui.engine import events
from spkid_gui.inspection import export
from spkid_gui.inspection.model_views import ModelPlot, ModelViews
from spkid_gui.ui.context import Context
from spkid_gui.ui.pages.base import Page
from spkid_gui.ui.pages.models.axes_plot import AxesPlot
from spkid_gui.ui.pages.models.bars import CutBars
from spkid_gui.ui.pages.models.projection import Projection
from spkid_gui.ui.pages.models.voices import Voices
from spkid_gui.ui.widgets.buttons import Menu, attach_menu
from spkid_gui.ui.widgets.layout import add
from spkid_gui.ui.widgets.recipe_choice import RecipeChoice
from spkid_gui.ui.widgets.saving import save_as


class ModelsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context, "Models", "What the recipe keeps of speech, and how the enrolled voices differ"
        )
        bridge = context.bridge
        eigenvalues = CutBars("Principal axis", "cut at k")
        mixtures = CutBars("Mixture, heaviest first", "kept")
        self.projection = Projection(bridge, eigenvalues, AxesPlot())
        self.voices = Voices(self.context, mixtures)
        add(self.tools, self.voices.picker, RecipeChoice(bridge))
        add(self.body, (self.projection, 1), (self.voices, 1), self.voices.progress)
        for plot, panel in (self.projection.panels | self.voices.panels).items():
            attach_menu(panel.export, partial(self._fill_export_menu, plot))
        bridge.on(events.ModelsReady, self, lambda _: self._refresh())

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        """Only while the page is in view: comparing thousands of voices takes seconds."""
        recognizer = self.context.bridge.recognizer
        if self.isVisible() and recognizer and not self.voices.stands_for(recognizer):
            self.projection.show_recipe(recognizer.recipe)
            self.voices.show_voices(recognizer)

    def _fill_export_menu(self, plot: ModelPlot, menu: Menu) -> None:
        projection, voices = self.projection, self.voices
        views = ModelViews(projection.pca, projection.comparison, voices.atlas, voices.speaker.value or "")
        write = partial(export.save_model_figure, views, plot)
        for suffix in export.PICTURE_FORMATS:
            menu.add(
                f"Export as {suffix.upper()}…",
                partial(save_as, self, self.context, plot, suffix, write),
                "image",
            )
