"""The choices that steer the engine. All of them can be changed while it runs."""

from dataclasses import dataclass
from pathlib import Path

from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.registry import DEFAULT_RECIPE
from spkid_gui.recognition.decision import DEFAULT_CAUTION
from spkid_gui.workspace.noises import NoiseKind


@dataclass(frozen=True)
class AddedNoise:
    """Noise mixed into what is listened to. It never reaches a take."""

    kind: NoiseKind
    snr_db: float


@dataclass(frozen=True)
class Settings:
    recipe: str = DEFAULT_RECIPE
    background: Path | None = None
    """A folder of the user's own background models, or None for the bundled ones."""
    weighting: Weighting | None = None
    """None is the recipe's own."""
    caution: float = DEFAULT_CAUTION
    group: str | None = None
    """Only this group's members, and guests, are candidates. None is everybody."""
    only_enrolled: bool = False
    """Whether the best candidate is always named, as no stranger is expected."""
    noise: AddedNoise | None = None
    compare: bool = False
    """Whether what is heard is also decided without weighting."""
    input_device: str | None = None
    """A device's `label`. None is the system's default."""
    output_device: str | None = None
