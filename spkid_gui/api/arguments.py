"""Checking what a program passes in, and turning it into the engine's own types."""

import os
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import TypeAlias, cast, get_args

from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from spkid_gui.audio.files import AnyPath
from spkid_gui.dsp.units import Array
from spkid_gui.errors import SpkidError
from spkid_gui.methods.snr_weighting import CustomWeighting, Weighting
from spkid_gui.paths import expanded
from spkid_gui.workspace.noises import NoiseKind

Curve: TypeAlias = str | Callable[[Array], ArrayLike] | None
"""As `--weighting` takes it; or a function from SNRs in dB to weights; or None for the recipe's own."""

_blas = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """For BLAS, while we work. The caller's choice holds otherwise."""
    return _blas().limit(limits=1)


def weighting_of(curve: Curve) -> Weighting | None:
    if curve is None:
        return None
    return CustomWeighting(function=curve) if callable(curve) else Weighting.parse(str(curve))


def noise_of(noise: AnyPath | None) -> NoiseKind | Path | None:
    kinds = get_args(NoiseKind)
    if noise is None or noise in kinds:
        return cast(NoiseKind | None, noise)
    if not (path := expanded(noise)).exists():
        raise SpkidError(f"The noise is one of {', '.join(kinds)}, or a file that exists, and {path} is not.")
    return path


def require_one_of(what: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise SpkidError(f"There is no {what} called {value!r}. Choose from {', '.join(choices)}.")


def require_between(what: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise SpkidError(f"{what} runs from {lowest:g} to {highest:g}, so {value} is out of range.")


def path_of(recording: object) -> Path:
    if not isinstance(recording, str | os.PathLike):
        raise SpkidError("A recording is a path, or an array of samples together with `rate=`.")
    return expanded(recording)
