"""Background models: named arrays in a `.npz` file, and the frozen dataclasses that they stand for."""

import re
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from spkid_gui.errors import SpkidError

Background: TypeAlias = Mapping[str, NDArray[Any]]
Part = TypeVar("Part")

FORMAT = 2
_FORMAT_1_NAMES = {
    r"(?<=\.)mixture(?=\.)": "ubm",
    r"^mixture(?=\.)": "ubm",
    r"(?<=\.)whitening$": "wccn",
    r"(?<=\.)nuisance$": "nap_axes",
    r"(?<=\.)damping$": "nap_strengths",
}


def to_arrays(part: Any, name: str) -> dict[str, NDArray[Any]]:
    """The arrays in a dataclass and in those that it holds, named as in `name.field.field`."""
    if not is_dataclass(part):
        return {name: part}
    inner = (to_arrays(getattr(part, field.name), f"{name}.{field.name}") for field in fields(part))
    return {name: array for arrays in inner for name, array in arrays.items()}


def from_arrays(kind: type[Part], arrays: Background, name: str) -> Part:
    """The inverse of `to_arrays`."""
    if not is_dataclass(kind):
        return arrays[name]  # type: ignore[return-value]
    return kind(*(from_arrays(field.type, arrays, f"{name}.{field.name}") for field in fields(kind)))  # type: ignore[arg-type]


def save_background(background: Background, path: Path) -> Path:
    """Replaces an older file only once the new one is whole."""
    partial = path.with_suffix(".partial.npz")
    arrays: dict[str, Any] = {**background, "format": FORMAT}
    np.savez(partial, **arrays)
    return partial.replace(path)


def load_background(path: Path, use: Callable[[Background], Part]) -> Part:
    """What `use` makes of the file's arrays. If it lacks one, the file is reported as damaged."""
    try:
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
        if arrays["format"] > FORMAT:
            raise SpkidError(f"The background model {path} needs a newer version of spkid.")
        if arrays["format"] == 1:
            for old, new in _FORMAT_1_NAMES.items():
                arrays = {re.sub(old, new, name): array for name, array in arrays.items()}
        return use(arrays)
    except FileNotFoundError:
        raise SpkidError(
            f"{path.parent} has no background model for {path.stem}. Make one with `spkid train-background`."
        ) from None
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise SpkidError(
            f"The background model {path} is damaged. Make it again with `spkid train-background`."
        ) from error
