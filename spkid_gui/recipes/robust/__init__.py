"""The default recipe: SNR-weighted GMM supervectors with WCCN, NAP and cohort normalisation."""

from spkid_gui.dsp.augmentation import degraded_copies
from spkid_gui.recipes.background import Background
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recipes.registry import Definition
from spkid_gui.recipes.robust.encoder import SupervectorEncoder
from spkid_gui.recipes.robust.features import RAMP, BandFrontEnd
from spkid_gui.recipes.robust.network import SpeechDetector


def _build(background: Background) -> Recipe:
    front_end = BandFrontEnd(SpeechDetector.from_arrays(background))
    key, encoders = f"robust/2/{background['digest']}", {"supervectors": SupervectorEncoder(background)}
    return Recipe("robust", key, front_end, encoders, RAMP, background["calibration"], degraded_copies)


DEFINITION = Definition(
    _build, background="robust", description="The default, and the most accurate, above all in noise."
)
