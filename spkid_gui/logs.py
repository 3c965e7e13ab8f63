"""The log of unexpected errors, and what the user is told of them."""

import logging
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

from spkid_gui.errors import SpkidError

_MAX_BYTES = 1 << 20


def log_path() -> Path:
    return platformdirs.user_log_path("spkid", appauthor=False) / "spkid.log"


def explain(error: BaseException) -> str:
    """A sentence for the user. An error that was not meant for them is logged, with its traceback."""
    if isinstance(error, SpkidError):
        return str(error)
    with suppress(OSError):  # a full disk must not hide the first error
        _log(error)
    return (
        f"Something went wrong inside spkid ({type(error).__name__}: {error}). "
        f"Please report it, with the log {log_path()}."
    )


def _log(error: BaseException) -> None:
    path = log_path()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(RotatingFileHandler(path, "a", _MAX_BYTES, 1, "utf-8", errors="backslashreplace")) as file:
        file.setFormatter(logging.Formatter("%(asctime)s %(threadName)s"))
        file.handle(logging.makeLogRecord({"exc_info": (type(error), error, error.__traceback__)}))
