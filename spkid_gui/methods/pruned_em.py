"""EM on weighted frames, which prunes the mixtures that a speaker does not need. After Lee and Lee."""

from dataclasses import fields, replace
from enum import StrEnum
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import Mixture, softmax

AnyMixture = TypeVar("AnyMixture", bound=Mixture)


class Pruning(StrEnum):
    """Ways to read equations 20 and 21. The paper says neither when they apply, nor how often."""

    ONCE = "once"
    """When EM has converged, and to one component at most: the equations as they stand."""
    CONVERGED = "converged"
    """Each time that EM has converged."""
    EAGER = "eager"
    """After any iteration."""
    DISCARDING = "discarding"
    """Each time that EM has converged; and the frames of the dropped component go with it."""


def too_light(weights: Array, threshold: float) -> NDArray[np.bool_]:
    """Equation 20: a weight under `threshold` times the even share, 1 / M."""
    return weights < threshold / weights.shape[-1]


def keeping(mixture: AnyMixture, components: NDArray[np.bool_]) -> AnyMixture:
    """Equation 21: only the marked components, with equal weights."""
    rows = {field.name: getattr(mixture, field.name)[components] for field in fields(mixture)}
    return replace(mixture, **rows | {"weights": np.full_like(rows["weights"], 1 / components.sum())})


def fit_mixture(
    start: AnyMixture,
    frames: Array,
    frame_weights: Array | None = None,
    *,
    iterations: int = 20,
    prune_below: float = 0.0,
    pruning: Pruning = Pruning.ONCE,
    tolerance: float = 1e-3,
) -> tuple[AnyMixture, NDArray[np.bool_]]:
    """EM from `start`. Returns the mixture, and which of the starting components it kept.

    When `pruning` allows and a weight is under `prune_below / M`, for the starting M, the lightest
    component is dropped, the weights are made equal, and EM goes on with its full number of iterations.
    """
    if frame_weights is None:
        frame_weights = np.ones(len(frames), frames.dtype)
    mixture, kept = start, np.ones(len(start.weights), bool)
    remaining, previous = iterations, -np.inf
    while remaining:
        posteriors, log_likelihoods = softmax(mixture.log_joint(frames))
        posteriors *= frame_weights[:, None]
        mixture = mixture.refitted(frames, posteriors)
        fit = float(np.average(log_likelihoods, weights=frame_weights))
        remaining, previous = 0 if fit - previous < tolerance else remaining - 1, fit

        due = pruning is Pruning.EAGER or (not remaining and (pruning is not Pruning.ONCE or kept.all()))
        if due and kept.sum() > 1 and mixture.weights.min() < prune_below / len(kept):
            survivors = np.arange(kept.sum()) != mixture.weights.argmin()
            if pruning is Pruning.DISCARDING:
                frame_weights = posteriors[:, survivors].sum(axis=1)
            mixture, kept[kept] = keeping(mixture, survivors), survivors
            remaining, previous = iterations, -np.inf
    return mixture, kept
