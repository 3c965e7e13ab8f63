"""A conversation in the formats that other programs read. `docs/conversations.md` describes each."""

import csv
import html
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from spkid_gui.formats import clock
from spkid_gui.recognition.turns import Talker, Turn, talk_times
from spkid_gui.storage.files import replacing
from spkid_gui.storage.text import clean_label, csv_cell, rttm_field
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.recording import Source

_COLUMNS = "start", "end", "speaker", "confidence", "text"
_EAF = {
    "AUTHOR": "",
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    render: Callable[[Conversation, Source], str]
    encoding: str = "utf-8"
    """Of a saved file."""

    def save(self, conversation: Conversation, source: Source, destination: Path) -> None:
        with replacing(destination) as file:
            file.write(self.render(conversation, source).encode(self.encoding))


def _rttm(conversation: Conversation, source: Source) -> str:
    fields: dict[Talker, str] = {}
    for talker in talk_times(conversation.turns):
        field = rttm_field(str(talker))
        while field in fields.values():  # "Ann Lee" and "Ann_Lee" are two people
            field += "_"
        fields[talker] = field
    file = rttm_field(clean_label(source.stem))
    return "".join(
        f"SPEAKER {file} 1 {turn.start:.3f} {turn.seconds:.3f} <NA> <NA> {fields[turn.talker]} <NA> <NA>\n"
        for turn in conversation.turns
    )


def _rows(conversation: Conversation) -> Iterable[dict[str, Any]]:
    for turn, words in conversation.transcript.by_turn(conversation.turns):
        confidence = round(turn.confidence, 4) if turn.speaker and turn.confidence is not None else None
        values = round(turn.start, 3), round(turn.end, 3), str(turn.talker), confidence, words
        yield dict(zip(_columns(conversation), values, strict=False))


def _columns(conversation: Conversation) -> tuple[str, ...]:
    return _COLUMNS if conversation.transcript else _COLUMNS[:-1]


def _csv(conversation: Conversation, source: Source) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_columns(conversation))
    for start, end, speaker, confidence, *words in map(dict.values, _rows(conversation)):
        writer.writerow([f"{start:.3f}", f"{end:.3f}", csv_cell(speaker), confidence, *map(csv_cell, words)])
    return text.getvalue()


def _json(conversation: Conversation, source: Source) -> str:
    return "[" + ",\n ".join(map(json.dumps, _rows(conversation))) + "]\n"


def _audacity(conversation: Conversation, source: Source) -> str:
    return "".join(f"{turn.start:.3f}\t{turn.end:.3f}\t{turn.talker}\n" for turn in conversation.turns)


def _text(conversation: Conversation, source: Source) -> str:
    """A paragraph for each change of talker."""
    spoken = conversation.transcript.by_turn(conversation.turns)
    paragraphs = []
    for talker, run in groupby((one for one in spoken if one[1] or not conversation.transcript), _talker_of):
        turns, words = zip(*run, strict=True)
        paragraphs.append(
            f"[{clock(turns[0].start)}] {talker}: {' '.join(words)}".rstrip(" ").removesuffix(":")
        )
    return "".join(f"{paragraph}\n\n" for paragraph in paragraphs)


def _talker_of(spoken: tuple[Turn, str]) -> Talker:
    return spoken[0].talker


def _subtitles(conversation: Conversation, point: str) -> Iterable[tuple[str, str, str]]:
    """The times, talker and words of each. Without a transcript, each turn is one."""
    transcript, turns = conversation.transcript, conversation.turns
    for turn, words in transcript.by_line(turns) if transcript else transcript.by_turn(turns):
        yield f"{_timestamp(turn.start, point)} --> {_timestamp(turn.end, point)}", str(turn.talker), words


def _timestamp(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(1000 * seconds), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


def _srt(conversation: Conversation, source: Source) -> str:
    """SRT has markup but no escapes, so an invisible character breaks up whatever looks like a tag."""
    cues = []
    for number, (times, talker, words) in enumerate(_subtitles(conversation, ","), 1):
        text = re.sub(r"[<{\\]|--(?=>)", "\\g<0>\N{WORD JOINER}", f"{talker}: {words}" if words else talker)
        cues.append(f"{number}\n{times}\n{text}\n\n")
    return "".join(cues)


def _vtt(conversation: Conversation, source: Source) -> str:
    """Players do not show the name in a voice tag, so it is in the text too."""
    cues = ["WEBVTT\n\n"]
    for times, talker, words in _subtitles(conversation, "."):
        name, text = (
            html.escape(one, quote=False) for one in (talker, f"{talker}: {words}" if words else talker)
        )
        cues.append(f"{times}\n<v {name}>{text}\n\n")
    return "".join(cues)


def _tiers(conversation: Conversation) -> dict[str, list[tuple[float, float, str]]]:
    """For each talker, their turns with the words, or else with their name: an empty label is a pause."""
    tiers = defaultdict(list)
    for turn, words in conversation.transcript.by_turn(conversation.turns):
        if (start := round(turn.start, 3)) < (end := round(turn.end, 3)):
            tiers[str(turn.talker)].append((start, end, words or str(turn.talker)))
    return tiers


def _textgrid(conversation: Conversation, source: Source) -> str:
    from praatio.utilities.textgrid_io import getTextgridAsStr

    tiers = _tiers(conversation) or {"unknown": []}  # Praat wants at least one
    ends = (end for intervals in tiers.values() for _, end, _ in intervals)
    span = {"xmin": 0, "xmax": max([round(source.seconds, 3), 0.001, *ends])}
    grid = [{"class": "IntervalTier", "name": name, **span, "entries": tiers[name]} for name in tiers]
    return getTextgridAsStr({**span, "tiers": grid}, "long_textgrid", includeBlankSpaces=True)


def _eaf(conversation: Conversation, source: Source) -> str:
    root = Element("ANNOTATION_DOCUMENT", _EAF, DATE=datetime.now().astimezone().isoformat("T", "seconds"))
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if source.path.is_absolute():  # not standard input
        kind = "audio/x-wav" if source.path.suffix.lower() == ".wav" else "audio/*"
        SubElement(header, "MEDIA_DESCRIPTOR", MEDIA_URL=source.path.as_uri(), MIME_TYPE=kind)
    tiers, order = _tiers(conversation), SubElement(root, "TIME_ORDER")
    edges = sorted((time, name, one) for name in tiers for one in tiers[name] for time in one[:2])
    slots = {edge: f"ts{number}" for number, edge in enumerate(edges, 1)}
    for (time, *_), slot in slots.items():
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(round(1000 * time)))
    for name, intervals in tiers.items():
        tier = SubElement(root, "TIER", TIER_ID=name, PARTICIPANT=name, LINGUISTIC_TYPE_REF="turn")
        for one in intervals:
            start, end = (slots[time, name, one] for time in one[:2])
            links = {"ANNOTATION_ID": f"a{start[2:]}", "TIME_SLOT_REF1": start, "TIME_SLOT_REF2": end}
            annotation = SubElement(SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", links)
            SubElement(annotation, "ANNOTATION_VALUE").text = one[2]
    SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="turn", TIME_ALIGNABLE="true")
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


FORMATS = {
    "rttm": Format("RTTM", "rttm", _rttm),
    "csv": Format("CSV", "csv", _csv, "utf-8-sig"),  # without the mark, Excel garbles names
    "json": Format("JSON", "json", _json),
    "audacity": Format("Audacity labels", "txt", _audacity),
    "textgrid": Format("Praat TextGrid", "TextGrid", _textgrid),
    "eaf": Format("ELAN", "eaf", _eaf),
    "srt": Format("SRT subtitles", "srt", _srt),
    "vtt": Format("WebVTT subtitles", "vtt", _vtt),
    "text": Format("Plain text", "txt", _text),
}
