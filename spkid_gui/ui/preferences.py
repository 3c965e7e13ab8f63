"""The settings that are remembered between runs. One that cannot be read falls back to its default."""

import json
import math
from dataclasses import asdict
from pathlib import Path
from typing import cast, get_args

from PySide6.QtCore import QSettings

from spkid_gui.engine.settings import Settings
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.recipes.registry import RECIPES
from spkid_gui.ui.theme import Appearance


def load_appearance(preferences: QSettings) -> Appearance:
    appearance = _text(preferences, "appearance")
    return cast(Appearance, appearance if appearance in get_args(Appearance) else "system")


def load_settings(preferences: QSettings) -> Settings:
    """A recipe that was just the default comes back empty, so that it follows the default of today."""
    default = Settings()
    recipe, background = _text(preferences, "engine/recipe"), _text(preferences, "engine/background")
    was_default = recipe == (_text(preferences, "engine/default_recipe") or default.recipe) and not background
    return Settings(
        recipe=recipe if recipe in RECIPES and not was_default else default.recipe if background else "",
        background=Path(background) if background else None,
        weighting=_weighting(_text(preferences, "engine/weighting")),
        caution=_fraction(_text(preferences, "engine/caution"), default.caution),
        input_device=_text(preferences, "devices/input") or None,
        output_device=_text(preferences, "devices/output") or None,
    )


def save_settings(preferences: QSettings, settings: Settings, default_recipe: str) -> None:
    """What belongs to one occasion is left out: noise, weighting switched off, the group, `only_enrolled`."""
    preferences.setValue("engine/recipe", settings.recipe)
    preferences.setValue("engine/default_recipe", default_recipe)
    preferences.setValue("engine/background", str(settings.background or ""))
    preferences.setValue("engine/caution", str(settings.caution))
    preferences.setValue("devices/input", settings.input_device or "")
    preferences.setValue("devices/output", settings.output_device or "")
    if settings.weighting is None:
        preferences.remove("engine/weighting")
    elif settings.weighting.shape != Shape.FLAT:
        preferences.setValue("engine/weighting", json.dumps(asdict(settings.weighting)))


def _text(preferences: QSettings, key: str) -> str:
    value = preferences.value(key)
    return value if isinstance(value, str) else ""


def _fraction(text: str, default: float) -> float:
    try:
        return float(text) if 0 <= float(text) <= 1 else default
    except ValueError:
        return default


def _weighting(text: str) -> Weighting | None:
    try:
        fields = json.loads(text)
        shape, heights = Shape(fields["shape"]), tuple(map(float, fields["heights"]))
        lower_db, upper_db = float(fields["lower_db"]), float(fields["upper_db"])
    except (ValueError, KeyError, TypeError):
        return None
    usable = math.isfinite(lower_db + upper_db + sum(heights)) and (shape != Shape.LEARNT or heights)
    return Weighting(shape, lower_db, upper_db, heights) if usable else None
