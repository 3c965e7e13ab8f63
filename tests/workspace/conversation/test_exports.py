import csv
import html
import io
import json
from pathlib import Path

import av
import pytest
import srt
import webvtt
from pyannote.database.util import load_rttm
from pympi import Eaf, TextGrid

from spkid_gui.errors import SpkidError
from spkid_gui.recognition.turns import Stranger, Turn
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.exports import FORMATS
from spkid_gui.workspace.conversation.recording import Source
from spkid_gui.workspace.conversation.transcript import Cue, Transcript

NAMES = ["Ann Lee", "Ann_Lee", "=1+1", "<b>x</b>", "{\\an8}", 'O"Neil, Jo', "민수"]
TURNS = [
    *(Turn(2.0 * number, 2.0 * number + 1.5, name, 0.97531) for number, name in enumerate(NAMES)),
    Turn(59.9996, 61.25, Stranger(2)),
    Turn(3723.5, 3724.0, Stranger()),
]
LABELS = [*NAMES, "unknown-2", "unknown"]
TIMES = [pytest.approx((turn.start, turn.end), abs=0.002) for turn in TURNS]
RECORDING = Source(Path("/calls/team meeting.m4a"), "team meeting", 4000)


@pytest.fixture
def saved(tmp_path):
    def save(name):
        path = tmp_path / f"turns.{FORMATS[name].suffix}"
        FORMATS[name].save(Conversation(TURNS), RECORDING, path)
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
    FORMATS["rttm"].save(Conversation(turns), Source(recording, recording.stem, 2), tmp_path / "turns.rttm")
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
    assert json.loads(FORMATS["json"].render(Conversation(), RECORDING)) == []


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(SpkidError, match=r"Cannot write .*missing"):
        FORMATS["csv"].save(Conversation(TURNS), RECORDING, tmp_path / "missing" / "turns.csv")


def test_webvtt_parsers_get_the_names_as_voices_and_as_text(saved):
    cues = webvtt.read(saved("vtt"))
    assert [html.unescape(cue.voice) for cue in cues] == [html.unescape(cue.text) for cue in cues] == LABELS
    with av.open(saved("vtt")) as container:
        packets = [packet for packet in container.demux() if packet.size]
        assert [(one.pts / 1000, (one.pts + one.duration) / 1000) for one in packets] == TIMES


def test_a_textgrid_has_a_tier_for_each_talker(saved):
    tiers = list(TextGrid(str(saved("textgrid"))).get_tiers())
    assert [tier.name.replace('""', '"') for tier in tiers] == LABELS
    assert [one[:2] for tier in tiers for one in tier.get_intervals() if one[2]] == TIMES


def test_so_has_an_eaf_which_is_linked_to_the_recording(saved):
    document = Eaf(str(saved("eaf")))
    assert list(document.get_tier_names()) == LABELS
    turns = [one for name in LABELS for one in document.get_annotation_data_for_tier(name)]
    assert [(start / 1000, end / 1000) for start, end, _ in turns] == TIMES
    assert document.media_descriptors[0]["MEDIA_URL"] == "file:///calls/team%20meeting.m4a"


class TestWithATranscript:
    CUES = (Cue(0, 1, " Shall", 0), Cue(1, 2, " we?", 0), Cue(2, 3, " Yes", 0), Cue(30, 31, " <Hm>", 1))
    SAID = Conversation((Turn(0, 2, "Ann"), Turn(2, 4, "Bo")), Transcript(CUES))

    def test_subtitles_are_split_where_the_talker_changes(self):
        cues = srt.parse(FORMATS["srt"].render(self.SAID, RECORDING).replace("\N{WORD JOINER}", ""))
        assert [(cue.start.seconds, cue.content) for cue in cues] == [
            (0, "Ann: Shall we?"),
            (2, "Bo: Yes"),
            (30, "unknown: <Hm>"),
        ]

    def test_plain_text_has_a_paragraph_for_each(self):
        text = FORMATS["text"].render(self.SAID, RECORDING)
        assert text == "[0:00] Ann: Shall we?\n\n[0:02] Bo: Yes\n\n[0:30] unknown: <Hm>\n\n"

    @pytest.mark.parametrize("name", ["csv", "json", "textgrid", "eaf", "vtt"])
    def test_no_word_is_lost_though_it_is_in_no_turn(self, name):
        text = html.unescape(FORMATS[name].render(self.SAID, RECORDING))
        assert all(words in text for words in ("Shall we?", "Yes", "<Hm>"))
