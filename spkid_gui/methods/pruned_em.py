"""EM on weighted frames, which prunes the mixtures that a speaker does not need. After Lee and Lee."""

from dataclasses import fields, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import Mixture, softmax

AnyMixture = TypeVar("AnyMixture", bound=Mixture)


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
    tolerance: float = 1e-3,
) -> tuple[AnyMixture, NDArray[np.bool_]]:
    """EM from `start`. Returns the mixture, and which of the starting components it kept.

    Whenever a weight falls under `prune_below / M`, for the starting M, the lightest component is
    dropped, the weights are made equal, and EM goes on with its full number of iterations.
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
        weights = np.full(len(kept), np.inf)
        weights[kept] = mixture.weights
        if kept.sum() > 1 and too_light(weights, prune_below).any():
            survivors = kept & (np.arange(len(kept)) != weights.argmin())
            mixture, kept = keeping(mixture, survivors[kept]), survivors
            remaining, previous = iterations, -np.inf
        elif fit - previous < tolerance:
            break
        else:
            remaining, previous = remaining - 1, fit
    return mixture, kept
