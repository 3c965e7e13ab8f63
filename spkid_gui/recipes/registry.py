"""The recipes by name."""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spkid_gui.errors import SpkidError
from spkid_gui.paths import resource_path
from spkid_gui.recipes import campplus
from spkid_gui.recipes.background import Background, load_background
from spkid_gui.recipes.recipe import Recipe

RECIPES = {
    "robust": "spkid_gui.recipes.robust",
    "neural": "spkid_gui.recipes.neural",
    "rpca-gmm": "spkid_gui.recipes.rpca_gmm",
    "snr-gmm": "spkid_gui.recipes.snr_gmm",
}
"""Each module has a `DEFINITION`. It is imported on demand, so one recipe does not pay for the others."""

DEFAULT_RECIPE = "robust"
"""Always there. `default_recipe` prefers `NEURAL` once its network has been added."""
NEURAL = "neural"


@dataclass(frozen=True)
class Definition:
    build: Callable[[Background], Recipe]
    background: str | None
    """The name of the background model that it is built from, if it needs one."""
    title: str
    description: str
    why_missing: Callable[[], str | None] = lambda: None
    """For a recipe that has to be installed: what to do about it, or None once it is there."""


def definition(name: str) -> Definition:
    if name not in RECIPES:
        raise SpkidError(f"There is no recipe called {name!r}. Choose from {', '.join(RECIPES)}.")
    return importlib.import_module(RECIPES[name]).DEFINITION


def installed_recipes() -> list[str]:
    return [name for name in RECIPES if not definition(name).why_missing()]


def titles_of(names: Iterable[str]) -> dict[str, str]:
    return {name: definition(name).title for name in names}


def default_recipe(folder: Path | None, warn: Callable[[str], object]) -> str:
    """The recipe for a user who names none. With their own background `folder`, it is the bundled engine."""
    if folder is None and campplus.file_stamp():
        try:
            campplus.load()  # the recipe may have been built from an earlier file
            return load_recipe(NEURAL).name
        except SpkidError as error:
            warn(f"{error} Meanwhile the recipe is {DEFAULT_RECIPE}.")
    return DEFAULT_RECIPE


def load_recipe(name: str = DEFAULT_RECIPE, folder: Path | None = None) -> Recipe:
    """The recipe with its bundled background model, or with the one that was saved in `folder`."""
    recipe = definition(name)
    if reason := recipe.why_missing():
        raise SpkidError(reason)
    return _bundled(recipe) if folder is None else _built(recipe, folder)


@cache
def _bundled(recipe: Definition) -> Recipe:
    return _built(recipe, resource_path("background"))


def _built(recipe: Definition, folder: Path) -> Recipe:
    if recipe.background is None:
        return recipe.build({})
    return load_background(folder / f"{recipe.background}.npz", recipe.build)
