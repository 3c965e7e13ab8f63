"""Keeps users' text as text: in names, spreadsheet cells, RTTM fields and file names."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

from spkid_gui.errors import SpkidError

MAX_NAME_LENGTH = 100
MAX_LABEL_LENGTH = 255

_MAX_FILE_NAME_BYTES = 150
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b\u200e\u200f\u2060-\u206f\u2800\u3164\ufeff\uffa0"
    "\ufff0-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e00ff]"
)
# Joiners and selectors shape Arabic, Indic scripts and emoji. After Latin or Cyrillic they only hide.
_IDLE_JOINER = re.compile("(?<![^\x00-\u052f])[\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]+")
_STRANGER = re.compile(r"unknown(?:[ _-]?(\d+))?", re.IGNORECASE)
_MISSING_VALUE = re.compile(r"#?N/?A|<NA>|NULL|null|None|n/a|-?(NaN|nan|1\.#IND|1\.#QNAN)")  # to pandas
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def clean_name(name: str, known: Container[str] = ()) -> str:
    """A name as it would be stored, without invisible characters unless it is one of those `known`."""
    if name not in known:
        name = _IDLE_JOINER.sub("", " ".join(_INVISIBLE.sub("", name).split()))
    return stored_name(name)


def stored_name(name: str) -> str:
    """The spelling under which a name is looked up. Release 0.1 stored invisible characters, so they stay."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not name:
        raise SpkidError("The name is empty. Type a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise SpkidError(f"A name can have at most {MAX_NAME_LENGTH} characters. Choose a shorter one.")
    if _CONTROL.search(name):
        raise SpkidError(f"The name {name!r} has characters that cannot be shown. Type it again.")
    if _STRANGER.fullmatch(name):
        raise SpkidError(f'"{name}" is what spkid calls a stranger. Choose another name.')
    return name


def numbered_name(name: str, taken: Container[str]) -> str:
    """The first of "Ada (2)", "Ada (3)" and so on that is not `taken`."""
    numbered = (f"{name[: MAX_NAME_LENGTH - 8].rstrip()} ({number})" for number in count(2))
    return next(free for free in numbered if free not in taken)


def clean_label(label: str) -> str:
    """A take's label, which may come from any file name, as text that can be stored and shown."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", label[:MAX_LABEL_LENGTH])


def csv_cell(text: str) -> str:
    """`text` with an apostrophe in front if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r", "\n")) else text


def plain_cell(cell: str) -> str:
    """The reverse of `csv_cell`."""
    return cell[1:] if cell == csv_cell(cell[1:]) and cell else cell


def stranger_number(label: str) -> int | None:
    """2 for "unknown-2" or "Unknown 2", 0 for "unknown", and None for a name."""
    match = _STRANGER.fullmatch(label)
    return int(match[1] or 0) if match else None


def rttm_field(text: str) -> str:
    """`text` as one field of a line, which no reader takes for a quotation or a missing value."""
    field = "_".join(text.split())
    return f"_{field}" if field[:1] in ("", '"') or _MISSING_VALUE.fullmatch(field) else field


def file_name(text: str) -> str:
    """`text` as a visible file's name on any system, which cannot lead out of its folder."""
    name = re.sub(r'[<>:"/\\|?*]', "_", _CONTROL.sub("_", text))
    name = name.encode()[:_MAX_FILE_NAME_BYTES].decode(errors="ignore").strip(". ")
    return f"_{name}" if not name or _WINDOWS_DEVICE.fullmatch(name) else name
