"""Timed words from SRT, WebVTT and Whisper's JSON."""

import io
import json
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import av

from spkid_gui.formats import counted
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.imports.text_files import OVERRUN_SECONDS, Warn, check_fit, reading
from spkid_gui.workspace.conversation.recording import Source
from spkid_gui.workspace.conversation.transcript import Cue, Transcript

TRANSCRIPT_SUFFIXES = ".srt", ".vtt", ".json"


def read_transcript(path: Path, source: Source, warn: Warn) -> Conversation:
    with reading(path, warn) as text:
        if text.lstrip().startswith(("{", "[")):
            cues = list(_whisper(json.loads(text)))
        else:
            subtitles = list(_subtitles(text))
            if subtitles and (missed := len(re.findall(r"\d\s*--+>", text)) - len(subtitles)) > 0:
                warn(f"{counted(missed, 'subtitle')} in {path.name} had no words or no readable time.")
            cues = list(cues_of(subtitles))
        if not cues:
            raise ValueError("it holds no timed words. Choose SRT, WebVTT or Whisper's JSON")
        check_fit(min(cue.start for cue in cues), source)
    if source.seconds and max(cue.start for cue in cues) > source.seconds + OVERRUN_SECONDS:
        warn(f"{path.name} goes on after the end of {source.title}. Check that it is of this recording.")
    return Conversation(transcript=Transcript(cues))


def _subtitles(text: str) -> Iterator[tuple[float, float, str]]:
    kind = "webvtt" if text.lstrip().startswith("WEBVTT") else "srt"
    try:
        with av.open(io.BytesIO(text.lstrip().encode()), "r", kind) as container:
            for packet in container.demux():
                if packet.pts is not None and packet.time_base:
                    start, seconds = (float(n * packet.time_base) for n in (packet.pts, packet.duration or 0))
                    shown: list[Any] = list(packet.decode())
                    yield start, start + seconds, " ".join(_plain(one.ass.decode()) for one in shown)
    except av.FFmpegError as error:
        raise ValueError("its subtitles are damaged") from error


def _plain(event: str) -> str:
    """The words of an ASS event, which is what FFmpeg gives. PyAV 15's `dialogue` fails beyond ASCII."""
    text = re.sub(r"(?<!\\)\{(\\[^}]*)?\}", "", event.split(",", 8)[8])
    return re.sub(r"\\([{}])|\\[Nnh]", lambda escape: escape[1] or " ", text)


def _whisper(result: Any) -> Iterator[Cue]:
    """As Whisper, faster-whisper, WhisperX and whisper.cpp write it."""
    try:
        if isinstance(result, dict):
            result = result.get("segments", result.get("transcription", []))
        for line, segment in enumerate(result):
            if offsets := segment.get("offsets"):
                segment |= {"start": offsets["from"] / 1000, "end": offsets["to"] / 1000}
            words = segment.get("words")
            if not words or any(word.get("start") is None for word in words):
                words = [segment]
            texts = [word["word"] if "word" in word else word["text"] for word in words]
            stripped = " " in segment.get("text", " ").strip() and not any(" " in text for text in texts)
            for number, (word, text) in enumerate(zip(words, texts, strict=True)):
                yield from _cue(word["start"], word["end"], text, line, stripped or not number or " " in text)
    except (AttributeError, KeyError, TypeError, OverflowError) as error:
        raise ValueError("it is not Whisper's JSON, whose segments have a start, an end and text") from error


def cues_of(subtitles: Iterable[tuple[float, float, str]]) -> Iterator[Cue]:
    for line, (start, end, text) in enumerate(subtitles):
        yield from _cue(start, end, text, line)


def _cue(start: float, end: float, text: str, line: int, spaced: bool = True) -> Iterator[Cue]:
    """None, if there are no words."""
    if not (math.isfinite(start := float(start)) and math.isfinite(end := float(end))):
        raise ValueError("a time in it is not a number")
    if words := " ".join(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff\u2060]", " ", text).split()):
        yield Cue(max(start, 0), max(start, end, 0), " " * spaced + words, line)
