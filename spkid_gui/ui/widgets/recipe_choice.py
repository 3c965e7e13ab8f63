"""The drop-down list that sets the engine's recipe."""

from spkid_gui.engine import events
from spkid_gui.recipes.registry import installed_recipes
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.choices import Choice


class RecipeChoice(Choice):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__("Recipe", {name: name for name in installed_recipes()})
        self.setToolTip("The method of recognition. Settings describes each.")
        self._bridge = bridge
        self.chosen.connect(self._choose)
        bridge.on(events.Configured, self, lambda event: self.set_value(event.settings.recipe))

    def _choose(self, recipe: str) -> None:
        if recipe != self._bridge.settings.recipe:  # each has its own measure of SNR, and so its own limits
            self._bridge.configure(recipe=recipe, weighting=None)
