"""Writes a file whole or not at all, and leaves no draft behind even if the program is killed."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from spkid_gui.errors import SpkidError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file, readable by its owner only, that has no name until it is complete and takes that of `path`."""
    try:
        target = Path(os.path.realpath(path))  # a link stays a link
        if target.exists() and not target.is_file():
            raise SpkidError(f"Cannot write {path}: it is a folder or a device. Give the name of a file.")
        with _nameless_file(target.parent) as draft:
            yield draft
            _sync(draft)
            _publish(draft, target)
    except OSError as error:
        raise SpkidError(
            f"Cannot write {path}: {error.strerror}. Choose a folder that you may write to and that has room."
        ) from error


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SpkidError(f"Cannot make the folder {path}: {error.strerror}. Choose another.") from error


def _nameless_file(folder: Path) -> IO[bytes]:
    if sys.platform == "linux":
        with suppress(OSError):  # not every file system has them
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o600), "w+b")
    return tempfile.TemporaryFile()


def _publish(draft: IO[bytes], target: Path) -> None:
    """Only Linux can name a nameless file. Elsewhere it is copied, under a name that is plain to see."""
    part = target.with_name(f"{target.name[:50]}.spkid-part")
    part.unlink(missing_ok=True)
    try:
        try:  # the descriptor is ignored, but without one Python would not follow the link in /proc
            os.link(f"/proc/self/fd/{draft.fileno()}", part, src_dir_fd=draft.fileno())
        except (OSError, NotImplementedError):
            with open(part, "xb", opener=partial(os.open, mode=0o600)) as copy:
                draft.seek(0)
                shutil.copyfileobj(draft, copy)
                _sync(copy)
        part.replace(target)
    finally:
        part.unlink(missing_ok=True)


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
