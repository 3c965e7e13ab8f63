"""Runs that are kept: one JSON file each, in a folder."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from spkid_gui.charts.chart import Axis, Bars, Cells, Chart, Line
from spkid_gui.charts.export import write_file
from spkid_gui.corpus.speakers import Excerpt
from spkid_gui.errors import SpkidError
from spkid_gui.lab.report import Findings, Headline, JudgedClip, Report, Table
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.storage.files import make_folder

FORMAT = 1
_TIME = "%Y-%m-%d %H.%M.%S.%f"
_RECORDS = Report, Findings, Headline, Table, JudgedClip, Excerpt, Chart, Axis, Line, Bars, Cells, Weighting
_BUILDERS: dict[str, Any] = {kind.__name__: kind for kind in _RECORDS} | {
    "mapping": lambda items: dict(items),
    "array": lambda items: np.array(items, float),
    "tuple": lambda items: tuple(items),
    "shape": lambda value: Shape(value),
}


def keep_run(folder: Path, when: datetime, report: Report) -> None:
    make_folder(folder)
    write_file(_path(folder, when), json.dumps({"format": FORMAT, "report": _plain(report)}).encode())


def kept_runs(folder: Path) -> tuple[dict[datetime, Report], list[str]]:
    """By the time at which they ended, oldest first; and a sentence for each file that cannot be read."""
    runs, problems = {}, []
    for path in sorted(folder.glob("*.json")):
        try:
            kept = json.loads(path.read_bytes(), object_hook=_built)
            if kept["format"] != FORMAT or not isinstance(kept["report"], Report):
                raise ValueError(kept["format"])
            runs[datetime.strptime(path.stem, _TIME)] = kept["report"]
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            problems.append(f"Skipped {path}: it is damaged, or is not a Lab run that this version can read.")
    return runs, problems


def forget_run(folder: Path, when: datetime) -> None:
    try:
        _path(folder, when).unlink(missing_ok=True)
    except OSError as error:
        raise SpkidError(f"Cannot delete the run from {folder}: {error.strerror}.") from error


def _path(folder: Path, when: datetime) -> Path:
    return folder / f"{when:{_TIME}}.json"


def _plain(value: Any) -> Any:
    """What JSON has no type for becomes an object with a "type", which `_built` turns back."""
    if isinstance(value, _RECORDS):
        parts = (
            {f.name: getattr(value, f.name) for f in fields(value)}
            if is_dataclass(value)
            else value._asdict()
        )
        return {"type": type(value).__name__} | {name: _plain(part) for name, part in parts.items()}
    match value:
        case Mapping():
            return {"type": "mapping", "items": [[_plain(key), _plain(each)] for key, each in value.items()]}
        case np.ndarray():
            return {"type": "array", "items": value.tolist()}
        case tuple():
            return {"type": "tuple", "items": list(map(_plain, value))}
        case Shape():
            return {"type": "shape", "value": str(value)}
        case list():
            return list(map(_plain, value))
        case _:
            return value.item() if isinstance(value, np.generic) else value


def _built(parts: dict[str, Any]) -> Any:
    return _BUILDERS[parts.pop("type")](**parts) if "type" in parts else parts
