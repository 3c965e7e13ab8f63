"""Background models: named arrays in a `.npz` file, and the frozen dataclasses that they stand for."""

import zipfile
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from spkid_gui.errors import SpkidError
from spkid_gui.paths import resource_path
from spkid_gui.recipes.migration import from_format_1

Background: TypeAlias = Mapping[str, NDArray[Any]]
Part = TypeVar("Part")

FORMAT = 2


def to_arrays(part: Any, name: str) -> dict[str, NDArray[Any]]:
    """The arrays in nested dataclasses and tuples, named as in `name.field.field`."""
    if isinstance(part, tuple):
        inner = [to_arrays(item, f"{name}.{index}") for index, item in enumerate(part)]
    elif is_dataclass(part):
        inner = [to_arrays(getattr(part, field.name), f"{name}.{field.name}") for field in fields(part)]
    else:
        return {name: part}
    return {name: array for arrays in inner for name, array in arrays.items()}


def from_arrays(kind: type[Part], arrays: Background, name: str) -> Part:
    """The inverse of `to_arrays`."""
    if get_origin(kind) is tuple:
        count = len({key.removeprefix(name).split(".")[1] for key in arrays if key.startswith(f"{name}.")})
        return tuple(from_arrays(get_args(kind)[0], arrays, f"{name}.{index}") for index in range(count))  # type: ignore[return-value]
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
        arrays = _arrays_in(path)
        if arrays["format"] > FORMAT:
            raise SpkidError(f"The background model {path} needs a newer version of spkid.")
        if arrays["format"] == 1:
            arrays = from_format_1(arrays, _arrays_in(resource_path("background") / path.name))
        return use(arrays)
    except FileNotFoundError:
        raise SpkidError(
            f"{path.parent} has no background model for {path.stem}. Make one with `spkid train-background`."
        ) from None
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise SpkidError(
            f"The background model {path} is damaged. Make it again with `spkid train-background`."
        ) from error


def _arrays_in(path: Path) -> dict[str, NDArray[Any]]:
    with np.load(path, allow_pickle=False) as archive:
        return dict(archive)
