"""Turns in the formats that other programs read. `docs/conversations.md` describes each."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from spkid_gui.recognition.turns import Talker, Turn, talk_times
from spkid_gui.storage.files import replacing
from spkid_gui.storage.text import clean_label, csv_cell, rttm_field

_COLUMNS = "start", "end", "speaker", "confidence"


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    render: Callable[[Sequence[Turn], Path], str]
    """From the turns and the recording's path."""
    encoding: str = "utf-8"
    """Of a saved file."""

    def save(self, turns: Sequence[Turn], recording: Path, destination: Path) -> None:
        with replacing(destination) as file:
            file.write(self.render(turns, recording).encode(self.encoding))


def _rttm(turns: Sequence[Turn], recording: Path) -> str:
    fields: dict[Talker, str] = {}
    for talker in talk_times(turns):
        field = rttm_field(str(talker))
        while field in fields.values():  # "Ann Lee" and "Ann_Lee" are two people
            field += "_"
        fields[talker] = field
    file = rttm_field(clean_label(recording.stem))
    return "".join(
        f"SPEAKER {file} 1 {turn.start:.3f} {turn.seconds:.3f} <NA> <NA> {fields[turn.talker]} <NA> <NA>\n"
        for turn in turns
    )


def _csv(turns: Sequence[Turn], recording: Path) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for start, end, speaker, confidence in map(_fields, turns):
        writer.writerow([f"{start:.3f}", f"{end:.3f}", csv_cell(speaker), confidence])
    return text.getvalue()


def _audacity(turns: Sequence[Turn], recording: Path) -> str:
    return "".join(f"{turn.start:.3f}\t{turn.end:.3f}\t{turn.talker}\n" for turn in turns)


def _srt(turns: Sequence[Turn], recording: Path) -> str:
    return "".join(
        f"{number}\n{_srt_time(turn.start)} --> {_srt_time(turn.end)}\n{_srt_text(str(turn.talker))}\n\n"
        for number, turn in enumerate(turns, 1)
    )


def _srt_time(seconds: float) -> str:
    whole, milliseconds = divmod(round(1000 * seconds), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02},{milliseconds:03}"


def _srt_text(text: str) -> str:
    """SRT has markup but no escapes, so an invisible character breaks up whatever looks like a tag."""
    return re.sub(r"[<{\\]", "\\g<0>\N{WORD JOINER}", text)


def _json(turns: Sequence[Turn], recording: Path) -> str:
    objects = (dict(zip(_COLUMNS, _fields(turn), strict=True)) for turn in turns)
    return "[" + ",\n ".join(map(json.dumps, objects)) + "]\n"


def _fields(turn: Turn) -> tuple[float, float, str, float | None]:
    confidence = None if turn.confidence is None else round(turn.confidence, 4)
    return round(turn.start, 3), round(turn.end, 3), str(turn.talker), confidence


FORMATS = {
    "rttm": Format("RTTM", "rttm", _rttm),
    "csv": Format("CSV", "csv", _csv, "utf-8-sig"),  # without the mark, Excel garbles names
    "audacity": Format("Audacity labels", "txt", _audacity),
    "srt": Format("SRT subtitles", "srt", _srt),
    "json": Format("JSON", "json", _json),
}
