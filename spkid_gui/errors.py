"""The errors that users are meant to read, and what they are told of any other."""

import errno
from contextlib import closing, suppress
from pathlib import Path

from spkid_gui.progress import Cancelled

_MAX_BYTES = 1 << 20


class SpkidError(Exception):
    """A failure whose message is a full sentence that names the cause and what to do."""


def log_path() -> Path:
    import platformdirs  # here and in `_log`, so that only a run that fails pays for the import

    return platformdirs.user_log_path("spkid", appauthor=False) / "spkid.log"


def explain(error: BaseException) -> str:
    """Sentences for the user: the cause, and any notes on what had been done by then."""
    return " ".join([_cause(error), *getattr(error, "__notes__", ())])


def _cause(error: BaseException) -> str:
    """An error that is a bug in spkid is logged, with its traceback."""
    match error:
        case SpkidError():
            return str(error)
        case Cancelled() | KeyboardInterrupt():
            return "Cancelled."
        case MemoryError() | OSError(errno=errno.ENOMEM):
            return "The computer ran out of memory. Close other programs, or use a shorter recording."
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            return "The disk is full, so the output is incomplete. Free some space and try again."
    with suppress(OSError):  # a full disk must not hide the first error
        _log(error)
    return (
        f"Something went wrong inside spkid ({type(error).__name__}: {error}). "
        f"Please report it, with the log {log_path()}."
    )


def _log(error: BaseException) -> None:
    import logging
    from logging.handlers import RotatingFileHandler

    path = log_path()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(RotatingFileHandler(path, "a", _MAX_BYTES, 1, "utf-8", errors="backslashreplace")) as file:
        file.setFormatter(logging.Formatter("%(asctime)s %(threadName)s"))
        file.handle(logging.makeLogRecord({"exc_info": (type(error), error, error.__traceback__)}))
