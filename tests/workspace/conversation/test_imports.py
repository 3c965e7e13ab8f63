import json
from pathlib import Path

import pytest
from pympi.Praat import TextGrid

from spkid_gui.errors import SpkidError
from spkid_gui.recognition.turns import Stranger, Turn
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.exports import FORMATS
from spkid_gui.workspace.conversation.imports.transcripts import read_transcript
from spkid_gui.workspace.conversation.imports.turns import read_turns
from spkid_gui.workspace.conversation.recording import Source

SOURCE = Source(Path("talk.wav"), "talk", 100)
TURNS = (
    Turn(0.5, 3, "Ann Lee"),
    Turn(3, 6.25, Stranger(2)),
    Turn(7, 9, '=민수, "Min"'),
    Turn(61, 70, "Ann Lee"),
)
SRT = (
    "1\n00:00:00,600 --> 00:00:03,200\n<i>Hello</i>\nthere.\n\n2\n00:00:03,200 --> 00:00:06,000\nR&D, café.\n"
)
VTT = (
    "WEBVTT\n\nNOTE a remark\n\nintro-1\n00:00.600 --> 00:03.200 align:start\n<v Al>Hello\nthere.</v>\n\n"
    "intro-2\n00:03.200 --> 00:06.000\nR&amp;D,<00:00:04.000><c> café.</c>\n"
)
SEGMENTS = [
    {"start": 0.6, "end": 3.2, "text": " Hello there."},
    {"start": 3.2, "end": 6, "text": " R&D, café."},
]
WHISPER_CPP = [
    {"offsets": {"from": 1000 * s["start"], "to": 1000 * s["end"]}, "text": s["text"]} for s in SEGMENTS
]


@pytest.fixture
def read(tmp_path):
    def run(content, reader=read_turns):
        (tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return reader(tmp_path / "file", SOURCE, run.warnings.append)

    run.warnings = []
    return run


def words(transcript):
    return [transcript.words_of(TURNS, index) for index in range(2)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["rttm", "csv", "audacity", "textgrid"])
def test_our_own_exports_come_back_however_they_are_saved(read, name, encoding):
    text = FORMATS[name].render(Conversation(TURNS), SOURCE).replace("\n", "\r\n")
    conversation = Conversation().taking(read(text.encode(encoding)), [TURNS[0].talker, TURNS[2].talker])
    assert (conversation.turns, conversation.last_stranger, read.warnings) == (TURNS, 2, [])
    assert not conversation.transcript


@pytest.mark.parametrize("name", ["csv", "textgrid"])
def test_so_do_their_words(read, name):
    text = FORMATS[name].render(Conversation(TURNS, read(SRT, read_transcript).transcript), SOURCE)
    assert words(read(text).transcript) == ["Hello there.", "R&D, café."]


@pytest.mark.parametrize(
    "text",
    [
        "Monday's meeting;;\n;;\nSpeaker;Start;End\nAnn Lee;0,5;3\n;;\nUnknown 2;3;6,25\n",
        '"start", "end", "speaker"\n"0:00.5", "0:03", "Ann Lee"\n3,6.25,unknown-2,,\n',
        '"0.5"\t"3"\t"Ann Lee"\n"3"\t"6.25"\t"unknown-2"\n',
        "0,500000\t3,000000\tAnn Lee\n\\\t100\t4000\n2\t2\ta point\n3\t6.25\tunknown-2\n",
    ],
)
def test_tables_as_people_save_them(read, text):
    assert read(text).turns == TURNS[:2]


@pytest.mark.parametrize("mode", ["normal", "short"])
def test_a_textgrid_may_have_the_names_in_one_tier(read, tmp_path, mode):
    grid = TextGrid(xmax=100)
    grid.add_tier("words").add_interval(0, 1, "hello")
    tier = grid.add_tier("Speaker")
    for turn in TURNS[:2]:
        tier.add_interval(turn.start, turn.end, str(turn.talker))
    grid.to_file(str(tmp_path / "grid"), mode=mode)
    assert read((tmp_path / "grid").read_bytes()).turns == TURNS[:2]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Duë Dügî-Luçtîbä", "utf-8"), ("慧炊炊拔", "utf-8"), ("José Müller", "cp1252"), ("김민수", "cp949")],
)
def test_a_name_keeps_its_letters(read, name, encoding):
    assert (
        read(f"start,end,speaker\r1,2,{name}\r2,3,Ann\r4,5,{name}\r".encode(encoding)).turns[0].talker == name
    )


@pytest.mark.parametrize("header", ["1", "WEBVTT\n"])
def test_markup_goes_and_braces_stay(read, header):
    text = f"{header}\n00:00:01.000 --> 00:00:02.000\n<b>Yes,</b> {{laughs}} no.\n"
    assert words(read(text, read_transcript).transcript)[0] == "Yes, {laughs} no."


def test_of_an_rttm_this_recording_is_taken_and_an_interruption_cuts_a_turn(read):
    lines = [
        "talk 1 0 10 <NA> <NA> A",
        "other 1 0 50 <NA> <NA> C",
        "talk 1 4 1 <NA> <NA> B",
        "talk 1 9 3 <NA> <NA> B",
    ]
    turns = read(";; a comment\n" + "".join(f"SPEAKER {line} <NA> <NA>\n" for line in lines)).turns
    assert turns == (Turn(0, 4, "A"), Turn(4, 5, "B"), Turn(5, 9, "A"), Turn(9, 12, "B"))
    assert "overlap for 2.0 s" in read.warnings[0]


@pytest.mark.parametrize(
    "text",
    [SRT, VTT, *map(json.dumps, [{"segments": SEGMENTS}, SEGMENTS, {"transcription": WHISPER_CPP}])],
    ids=["srt", "vtt", "whisper", "list", "whisper.cpp"],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_kind_of_transcript_gives_the_same_words(read, text, encoding):
    transcript = read(text.replace("\n", "\r\n").encode(encoding), read_transcript).transcript
    assert (words(transcript), read.warnings) == (["Hello there.", "R&D, café."], [])


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ([" So", " then.", " No!"], ["So then.", "No!"]),
        (["So", "then.", "No!"], ["So then.", "No!"]),
        (["你", "好", "不"], ["你好", "不"]),
    ],
)
def test_timed_words_go_each_to_its_own_turn(read, said, expected):
    timed = [{"word": word, "start": at, "end": at + 0.5} for word, at in zip(said, (1, 2, 4), strict=True)]
    text = ("" if said[0] == "你" else " ").join(said)
    segment = {"start": 1, "end": 4.5, "text": text, "words": timed}
    assert words(read(json.dumps([segment]), read_transcript).transcript) == expected


@pytest.mark.parametrize(
    ("reader", "content", "cause"),
    [
        (read_turns, "", "holds no turns"),
        (read_turns, bytes(range(256)) * 9, "not text|no turns|in place of"),
        (read_turns, "start,end,speaker\n1,soon,Ada\n", "line 2 has 'soon'"),
        (read_turns, "start,end,speaker\n5,1,Ada\n", "ends before it starts"),
        (read_turns, "start,end,speaker\n1500,3000,Ada\n", "times are in seconds"),
        (read_turns, 'File type = "ooTextFile"\nObject class', "not a whole TextGrid"),
        (read_transcript, "Just words.", "no timed words"),
        (read_transcript, '{"segments": [{"text": "no times"}]}', "not Whisper's JSON"),
        (read_transcript, '[{"start": NaN, "end": 1, "text": "a"}]', "not a number"),
    ],
)
def test_a_file_of_no_use_is_refused_with_the_cause(read, reader, content, cause):
    with pytest.raises(SpkidError, match=f"Cannot read .*({cause})"):
        read(content, reader)


def test_an_encoding_that_is_only_a_guess_is_said_to_be(tmp_path):
    for words, count in ("Zoë.", 1), ("Zoë said that the café was open, and that is what I told them.", 0):
        (path := tmp_path / "talk.srt").write_bytes(
            f"1\n00:00:01,000 --> 00:00:03,000\n{words}\n".encode("cp1252")
        )
        read_transcript(path, SOURCE, (warnings := []).append)
        assert sum("save it as UTF-8" in warning for warning in warnings) == count
