"""The default recipe: SNR-weighted GMM supervectors with WCCN, NAP and cohort normalisation, fused with
the embeddings of a speaker network.
"""

from typing import Any

from spkid_gui.dsp.augmentation import degraded_copies
from spkid_gui.recipes.background import Background, from_arrays
from spkid_gui.recipes.encoder import Encoder
from spkid_gui.recipes.places import PlaceModel
from spkid_gui.recipes.recipe import Recipe, Splitting
from spkid_gui.recipes.registry import Definition
from spkid_gui.recipes.robust.bands import FRONT_END, RAMP
from spkid_gui.recipes.robust.gmm_encoder import SupervectorEncoder
from spkid_gui.recipes.robust.network_encoder import Backend, NetworkEncoder

_SPLITTING = Splitting(-5.16, 20.6, -11.9, 0.1, 1.25)


def _build(background: Background) -> Recipe:
    encoders: dict[str, Encoder[Any]] = {
        "mixtures": SupervectorEncoder(background),
        "TDNN": NetworkEncoder(from_arrays(Backend, background, "network")),
    }
    key, places = f"robust/4/{background['digest']}", from_arrays(PlaceModel, background, "places")
    return Recipe(
        "robust",
        key,
        FRONT_END,
        encoders,
        RAMP,
        background["calibration"],
        places,
        degraded_copies,
        splitting=_SPLITTING,
    )


DEFINITION = Definition(
    _build,
    background="robust",
    title="Robust",
    description="The bundled engine, made for noise and for real rooms.",
)
