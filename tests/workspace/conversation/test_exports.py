import csv
import io
import json
from pathlib import Path

import av
import pytest
import srt
from pyannote.database.util import load_rttm

from spkid_gui.errors import SpkidError
from spkid_gui.recognition.turns import Stranger, Turn
from spkid_gui.workspace.conversation.exports import FORMATS

NAMES = ["Ann Lee", "Ann_Lee", "=1+1", "<b>x</b>", "{\\an8}", 'O"Neil, Jo', "민수"]
TURNS = [
    *(Turn(2.0 * number, 2.0 * number + 1.5, name, 0.97531) for number, name in enumerate(NAMES)),
    Turn(59.9996, 61.25, Stranger(2)),
    Turn(3723.5, 3724.0, Stranger()),
]
LABELS = [*NAMES, "unknown-2", "unknown"]
TIMES = [pytest.approx((turn.start, turn.end), abs=0.002) for turn in TURNS]
RECORDING = Path("team meeting.m4a")


@pytest.fixture
def saved(tmp_path):
    def save(name):
        path = tmp_path / f"turns.{FORMATS[name].suffix}"
        FORMATS[name].save(TURNS, RECORDING, path)
        return path

    return save


def test_pyannote_reads_the_rttm(saved):
    tracks = list(load_rttm(saved("rttm"))["team_meeting"].itertracks(yield_label=True))
    assert [(segment.start, segment.end) for segment, _, _ in tracks] == TIMES
    labels = [label for _, _, label in tracks]
    assert labels[:4] == ["Ann_Lee", "Ann_Lee_", "=1+1", "<b>x</b>"]
    assert labels[-3:] == LABELS[-3:]


@pytest.mark.parametrize("name", ["NA", "N/A", "<NA>", "None", "null", "nan", "#N/A", '"Al" Lee', '"', "007"])
def test_pyannote_reads_any_name_of_a_speaker_or_file(name, tmp_path):
    turns, recording = [Turn(0, 1, name), Turn(1, 2, "Bo")], Path(f"{name.replace('/', '')}.wav")
    FORMATS["rttm"].save(turns, recording, tmp_path / "turns.rttm")
    (annotation,) = load_rttm(tmp_path / "turns.rttm").values()
    labels = [label.lstrip("_") for _, _, label in annotation.itertracks(yield_label=True)]
    assert labels == [name.replace(" ", "_"), "Bo"]


def test_a_subtitle_parser_reads_the_srt(saved):
    cues = list(srt.parse(saved("srt").read_text(encoding="utf-8")))
    assert [cue.index for cue in cues] == list(range(1, len(TURNS) + 1))
    assert [(cue.start.total_seconds(), cue.end.total_seconds()) for cue in cues] == TIMES
    assert [cue.content.replace("\N{WORD JOINER}", "") for cue in cues] == LABELS


def test_a_player_shows_names_in_the_srt_as_text(saved):
    with av.open(saved("srt")) as container:
        stream = container.streams.subtitles[0]
        lines = [cue.ass.decode() for packet in container.demux(stream) for cue in packet.decode()]
    shown = [line.split(",", 8)[8].replace("\N{WORD JOINER}", "") for line in lines]
    assert shown[3] == "<b>x</b>"


def test_a_spreadsheet_gets_text_and_no_formula(saved):
    path = saved("csv")
    assert path.read_bytes().startswith("\N{BYTE ORDER MARK}".encode())
    rows = list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))
    assert [(float(row["start"]), float(row["end"])) for row in rows] == TIMES
    assert [row["speaker"] for row in rows] == [label.replace("=", "'=") for label in LABELS]
    assert (rows[0]["confidence"], rows[-1]["confidence"]) == ("0.9753", "")


def test_audacity_labels_have_three_fields(saved):
    rows = [line.split("\t") for line in saved("audacity").read_text(encoding="utf-8").splitlines()]
    assert [(float(start), float(end)) for start, end, _ in rows] == TIMES
    assert [label for _, _, label in rows] == LABELS


def test_json_is_one_list(saved):
    rows = json.loads(saved("json").read_bytes())
    assert rows[0] == {"start": 0, "end": 1.5, "speaker": "Ann Lee", "confidence": 0.9753}
    assert [row["speaker"] for row in rows] == LABELS
    assert json.loads(FORMATS["json"].render([], RECORDING)) == []


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(SpkidError, match=r"Cannot write .*missing"):
        FORMATS["csv"].save(TURNS, RECORDING, tmp_path / "missing" / "turns.csv")
