"""What is fitted to one vector a clip: the back end of the speaker network, and the model of places."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array
from spkid_gui.recipes.encoder import unit
from spkid_gui.recipes.places import PlaceModel
from spkid_gui.recipes.robust.network_encoder import Backend

_SHRINKAGE = 3.0  # of the covariance, towards a sphere
_COHORT = 2000
_PLACE_AXES = 24


def fit_backend(
    embeddings: Array, speakers: NDArray[np.intp], real: NDArray[np.bool_], rng: Generator
) -> Backend:
    """From clips' embeddings (N, D). Those that are `real` were heard at their own speed."""
    mean = embeddings[real].mean(axis=0)
    wccn = _whitening(embeddings[real] - _class_means(embeddings[real], speakers[real]), _SHRINKAGE)
    return Backend(mean, wccn, unit((rng.permutation(embeddings[real])[:_COHORT] - mean) @ wccn))


def fit_places(features: Array, places: NDArray[np.intp], as_recorded: NDArray[np.bool_]) -> PlaceModel:
    """Linear discriminant analysis of clips' features (N, F)."""
    origin = np.median(features[as_recorded], axis=0)
    features, places = features[~as_recorded], places[~as_recorded]
    means = _class_means(features, places)
    whitening = _whitening(features - means, 1e-2)
    axes = np.linalg.eigh(np.cov(means @ whitening, rowvar=False))[1][:, ::-1]
    return PlaceModel(origin, whitening @ axes[:, :_PLACE_AXES])


def _class_means(rows: Array, classes: NDArray[np.intp]) -> Array:
    """For each row, the mean of the rows of its class."""
    sums = np.zeros((classes.max() + 1, rows.shape[1]))
    np.add.at(sums, classes, rows)
    return sums[classes] / np.bincount(classes)[classes, None]


def _whitening(offsets: Array, shrinkage: float) -> Array:
    variances, axes = np.linalg.eigh(np.cov(offsets, rowvar=False))
    return axes / np.sqrt(variances + shrinkage * variances.mean()) @ axes.T
