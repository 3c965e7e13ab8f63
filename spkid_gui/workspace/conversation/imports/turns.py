"""Turns from RTTM, Praat's TextGrids, Audacity's labels and our own CSV."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from spkid_gui.formats import duration
from spkid_gui.recognition.turns import Stranger, Talker, Turn
from spkid_gui.storage.text import clean_name, plain_cell, rttm_field, stranger_number
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.imports.text_files import Warn, check_fit, reading
from spkid_gui.workspace.conversation.imports.transcripts import cues_of
from spkid_gui.workspace.conversation.recording import Source
from spkid_gui.workspace.conversation.transcript import Transcript

TURN_SUFFIXES = ".rttm", ".textgrid", ".csv", ".tsv", ".txt", ".eaf"
"""ELAN's is among them so that it is refused as turns, and not as a recording."""


_COLUMNS = "start", "end", "speaker"
_TIER_OF_NAMES = re.compile(r"speakers?|talkers?|turns?|who|diari[sz]ation", re.IGNORECASE)


class _Entry(NamedTuple):
    start: float
    end: float
    label: str
    words: str = ""
    confidence: float | None = None


def read_turns(path: Path, source: Source, warn: Warn) -> Conversation:
    """With their words, if the file has any."""
    with reading(path, warn) as text:
        if re.match(r'\s*File type\s*=\s*"ooTextFile', text):
            entries = _textgrid(text)
        elif re.search(r"^\s*SPEAKER\s+\S+\s+\S+\s+[\d.,-]", text, re.MULTILINE):
            entries = _rttm(text, source.stem)
        elif "<ANNOTATION_DOCUMENT" in text:
            raise ValueError("it is ELAN's own format. Export a Praat TextGrid from ELAN, and open that")
        else:
            entries = _table(text)
        if not (entries := [entry for entry in entries if entry.end > entry.start]):
            raise ValueError("it holds no turns. Choose RTTM, a TextGrid, Audacity's labels or spkid's CSV")
        check_fit(max(entry.start for entry in entries), source)
        talkers = {label: _talker(label) for label in {entry.label for entry in entries}}
    last = source.seconds or math.inf
    given = [Turn(one.start, min(one.end, last), talkers[one.label], one.confidence) for one in entries]
    turns = _one_at_a_time(given := [turn for turn in given if turn.seconds > 0])
    if (lost := sum(turn.seconds for turn in given) - sum(turn.seconds for turn in turns)) > 0.05:
        warn(f"Turns in {path.name} overlap for {duration(lost)}. There, whoever began last has the turn.")
    words = Transcript(cues_of((one.start, one.end, one.words) for one in entries))
    return Conversation(transcript=words).with_turns(turns)


def _number(text: str, line: int) -> float:
    """With a decimal point or comma, or as on a clock."""
    if not re.fullmatch(r"(\d+:){0,2}(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)?", text.strip(), re.IGNORECASE):
        raise ValueError(f"line {line} has {text[:40]!r} in place of a number, such as 12.5")
    parts = reversed(text.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))


def _talker(label: str) -> Talker:
    number = stranger_number(label.strip() or "unknown")
    return clean_name(label) if number is None else Stranger(number)


def _one_at_a_time(turns: Sequence[Turn]) -> list[Turn]:
    """A turn that begins within another interrupts it, and the other goes on afterwards."""
    parts: list[Turn] = []
    begun: list[Turn] = []
    now = 0.0
    for turn in [*sorted(turns, key=lambda turn: (turn.start, -turn.end)), Turn(math.inf, math.inf, "")]:
        while begun and now < turn.start:
            if (end := min(begun[-1].end, turn.start)) - now > 1e-6:
                parts.append(replace(begun[-1], start=now, end=end))
            now = max(now, end)
            if begun[-1].end <= now:
                begun.pop()
        begun.append(turn)
        now = turn.start
    return parts


def _rttm(text: str, recording: str) -> list[_Entry]:
    files: dict[str, list[_Entry]] = {}
    for line, fields in enumerate(map(str.split, text.split("\n")), 1):
        if fields[:1] == ["SPEAKER"]:
            if len(fields) < 8:
                raise ValueError(f"line {line} names no speaker")
            start, label = _number(fields[3], line), " ".join(fields[7 : max(8, len(fields) - 2)])
            entry = _Entry(start, round(start + _number(fields[4], line), 6), label)
            files.setdefault(fields[1], []).append(entry)
    if len(files) > 1 and rttm_field(recording) not in files:
        raise ValueError(f'it describes {len(files)} recordings, and none is called "{recording}"')
    return files.get(rttm_field(recording)) or next(iter(files.values()))


def _table(text: str) -> list[_Entry]:
    """Our CSV, also as a spreadsheet saves it again; or Audacity's labels, a table with no header."""
    lines, header, delimiter, first = text.split("\n"), list(_COLUMNS), "\t", 0
    for number, line in enumerate(lines[:50], 1):
        cells = [cell.strip(' "').lower() for cell in re.split("[,;\t|]", line)]
        if set(_COLUMNS) <= set(cells):
            header, delimiter, first = cells, max(",;\t|", key=line.count), number
            break
        if {"start", "end"} <= set(cells):
            raise ValueError('it has no column called "speaker". For words alone, choose SRT, WebVTT or JSON')
    if first:
        rows: Iterable[list[str]] = csv.reader(
            io.StringIO("\n".join(lines[first:])), delimiter=delimiter, skipinitialspace=True
        )
    elif "\t" in text:  # a line that starts with a backslash holds a label's frequencies
        labels = ("" if line.startswith("\\") else line for line in lines)
        rows = csv.reader(labels, delimiter="\t", quotechar='"' if text.startswith('"') else None)
    else:
        return []
    entries = []
    for number, row in enumerate(rows, first + 1):
        if not any(cells := [cell.strip() for cell in row]) or [cell.lower() for cell in cells] == header:
            continue
        if first and any(cells[len(header) :]):
            raise ValueError(f"line {number} has more cells than the header. Put its text in quotes")
        fields = dict.fromkeys((*_COLUMNS, "text", "confidence"), "") | dict(zip(header, cells, strict=False))
        start, end, sure = (
            _number(fields["start"], number),
            _number(fields["end"], number),
            fields["confidence"],
        )
        if end < start:
            raise ValueError(f"the turn on line {number} ends before it starts")
        confidence = _number(sure.rstrip("% "), number) / (100 if "%" in sure else 1) if sure else None
        entries.append(
            _Entry(start, end, plain_cell(fields["speaker"]), plain_cell(fields["text"]), confidence)
        )
    return entries


def _textgrid(text: str) -> list[_Entry]:
    from praatio.utilities import errors, textgrid_io

    try:
        tiers = textgrid_io.parseTextgridStr(re.sub(r"[ \t]+\n", "\n", text).lstrip())["tiers"]
    except (errors.PraatioException, IndexError, ValueError) as error:
        raise ValueError("it is not a whole TextGrid. Save it from Praat as a text file") from error
    intervals = [
        (tier["name"], [_Entry(float(start), float(end), label) for start, end, label in tier["entries"]])
        for tier in tiers
        if tier["class"] == "IntervalTier"
    ]
    for name, entries in intervals:
        repeats = len(intervals) == 1 and 2 * len({entry.label for entry in entries}) <= len(entries)
        if repeats or _TIER_OF_NAMES.fullmatch(name):
            return entries
    return [
        one._replace(label=name, words="" if one.label == name else one.label)
        for name, entries in intervals
        for one in entries
    ]
