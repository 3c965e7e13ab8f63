"""What reading turns and reading transcripts have in common."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from spkid_gui.errors import SpkidError
from spkid_gui.formats import clock
from spkid_gui.workspace.conversation.recording import Source

MAX_MEGABYTES = 100
OVERRUN_SECONDS = 2.0  # decoders disagree a little on a recording's length
_GUESSWORK = 0.03  # chardet's confidence; a sentence of real text gives more

Warn: TypeAlias = Callable[[str], object]


@contextmanager
def reading(path: Path, warn: Warn) -> Iterator[str]:
    """The text, in whatever encoding it was saved. A `ValueError` in the block gives the cause of failure."""
    import chardet  # here, to spare commands that read no text

    try:
        with path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 10**6 + 1)
        if len(content) > MAX_MEGABYTES * 10**6:
            raise ValueError(f"it is over the limit of {MAX_MEGABYTES} MB")
        guess = chardet.detect(content, max_bytes=len(content) + 1)
        if (encoding := guess["encoding"]) is None:
            raise ValueError("it is not text")
        yield re.sub(r"\r*\n|\r", "\n", content.decode(encoding).replace("\0", "")).lstrip(
            "\N{BYTE ORDER MARK}"
        )
        if guess["confidence"] < _GUESSWORK:
            warn(
                f"{path.name} has too little text to tell its encoding, and was read as {encoding}. "
                "If letters are wrong, save it as UTF-8."
            )
    except (ValueError, OSError, csv.Error, RecursionError, SpkidError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
        raise SpkidError(f"Cannot read {path}: {cause}.") from error


def check_fit(time: float, source: Source) -> None:
    if source.seconds and time > source.seconds + OVERRUN_SECONDS:
        raise ValueError(
            f"it has speech from {clock(time)}, but {source.title} ends at {clock(source.seconds)}. "
            "Check that it is of this recording, and that its times are in seconds"
        )
