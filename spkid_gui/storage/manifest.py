"""An archive's table of contents, `manifest.json`. Nothing in it is trusted until `parse` has checked it."""

import json
import math
from typing import Any, TypeAlias

from spkid_gui.errors import SpkidError
from spkid_gui.storage.records import StoredTake
from spkid_gui.storage.text import clean_label, stored_name

FILE_NAME = "manifest.json"
FORMAT = "spkid-voices"
VERSION = 1
MAX_BYTES = 16 * 2**20

Entry: TypeAlias = dict[str, Any]
"""A speaker or a take, with the fields below."""

# A field holds text that passes a function, a number in a range, or a list of something.
_TAKE = {
    "file": str,
    "label": clean_label,
    "added": (0, 2**35),  # until the year 3058
    "speech_seconds": (0, math.inf),
    "snr_db": (-1000, 1000),
    "digest": str,
}
_SPEAKER = {"name": stored_name, "picture": str, "groups": [stored_name], "takes": [_TAKE]}


class NewerVersion(Exception):
    """The manifest is in a format that came after this release."""


def serialise(speakers: list[Entry]) -> bytes:
    return json.dumps(
        {"format": FORMAT, "version": VERSION, "speakers": speakers}, ensure_ascii=False
    ).encode()


def take_entry(file: str, take: StoredTake) -> Entry:
    return {field: file if field == "file" else getattr(take, field) for field in _TAKE}


def parse(text: bytes) -> list[Entry]:
    """The speakers, or a `ValueError` that says what is wrong, or `NewerVersion`."""
    try:
        manifest = json.loads(text)
        if _checked(manifest, {"format": str})["format"] != FORMAT:
            raise ValueError("it is another program's file")
        if _checked(manifest.get("version"), (-math.inf, math.inf), "version") > VERSION:
            raise NewerVersion
        speakers = _checked(manifest.get("speakers"), [_SPEAKER], "speakers")
    except (RecursionError, OverflowError, SpkidError) as error:
        raise ValueError("its list of speakers is not valid") from error
    if not all(speaker["takes"] for speaker in speakers):
        raise ValueError("a speaker has no takes")
    files = [take["file"] for speaker in speakers for take in speaker["takes"]]
    files += [speaker["picture"] for speaker in speakers if speaker["picture"]]
    if len({speaker["name"] for speaker in speakers}) < len(speakers) or len(set(files)) < len(files):
        raise ValueError("it lists a speaker or a file twice")
    return speakers


def _checked(value: Any, shape: Any, key: str = "format") -> Any:
    match value, shape:
        case None, _ if key == "picture":
            return None
        case dict(), dict():
            return {field: _checked(value.get(field), inner, field) for field, inner in shape.items()}
        case list(), list([inner]):
            return [_checked(item, inner, key) for item in value]
        case int() | float(), tuple([lowest, highest]) if lowest <= value < highest:
            return float(value)
        case str(), _ if callable(shape):
            return shape(value)
    raise ValueError(f'"{key}" is missing or wrong')
