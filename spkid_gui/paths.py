"""Where the bundled resources are, and what a user means by a path."""

import os
from pathlib import Path


def resource_path(*parts: str) -> Path:
    """A file under `resources/`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    bundled = package / "_resources"
    return (bundled if bundled.is_dir() else package.parent / "resources").joinpath(*parts)


def expanded(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises on a file called "~draft.wav")
