"""Converting a background model of format 1. Its mixtures stay, and the rest comes from the bundled model."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]

_RENAMED = {
    r"\bmixture(?=\.)": "ubm",
    r"(?<=\.)whitening$": "wccn",
    r"(?<=\.)nuisance$": "nap_axes",
    r"(?<=\.)damping$": "nap_strengths",
}
_SHARES = {"learnt": 0.22, "full": 0.2, "low": 0.2, "high": 0.2, "middle": 0.12, "harmonics": 0.06}
"""The bands of `robust` in format 1, in order, each with its share of the score."""


def from_format_1(old: Arrays, bundled: Arrays) -> Arrays:
    for pattern, name in _RENAMED.items():
        old = {re.sub(pattern, name, key): array for key, array in old.items()}
    borrowed = {name for name in bundled if name.startswith(("calibration", "network.", "places."))}
    arrays = {name: (bundled if name in borrowed else old)[name] for name in bundled}
    arrays["digest"] = np.array(f"{old['digest']}+{bundled['digest']}")
    if "cohort.voices" in arrays:
        arrays |= _narrowed_cohort(old, [band for band in _SHARES if f"{band}.means" in bundled])
    return arrays


def _narrowed_cohort(old: Arrays, bands: list[str]) -> Arrays:
    """With the coordinates of the bands that remain, whose shares grow to make up the whole."""
    kept = np.concatenate([np.full(len(old[f"{band}.nap_axes"]), band in bands) for band in _SHARES])
    growth = 1 / sum(_SHARES[band] for band in bands)
    # A band adds to the variance of a cosine by its share squared, over its size.
    variances = {band: share**2 / old[f"{band}.means"].size for band, share in _SHARES.items()}
    widening = growth**2 * sum(variances[band] for band in bands) / sum(variances.values())
    return {
        "cohort.voices": old["cohort.voices"][:, kept] * (growth / widening) ** 0.5,
        "cohort.covariance": old["cohort.covariance"][np.ix_(kept, kept)] * growth,
        "cohort.residual": old["cohort.residual"] * widening,
    }
