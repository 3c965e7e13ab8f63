import io
import os
import socket
import struct
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate

from spkid_gui.audio import files
from spkid_gui.audio.files import AudioFile, AudioFileError, duration_of, read_audio
from spkid_gui.dsp.units import RATE
from tests.audio.real_files import FAITHFUL, LOSSY, encode, mux, save
from tests.audio.signals import pitch, tone

WRITERS = FAITHFUL | LOSSY


@pytest.fixture(scope="module")
def speech(demo):
    return read_audio(demo.clips(demo.bo)[0])


def written(folder, name, audio):
    WRITERS[name](folder / name, audio)
    return folder / name


def intact(path, **options):
    file = AudioFile(path, **options)
    audio = file.read()
    assert file.warnings == []
    return audio


def warned(path):
    file = AudioFile(path)
    return file.read(), " ".join(file.warnings)


def refusal(path):
    with pytest.raises(AudioFileError) as caught:
        read_audio(path)
    assert str(path) in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("name", FAITHFUL)
def test_a_faithful_copy_gives_the_same_samples(tmp_path, speech, name):
    audio = intact(written(tmp_path, name, speech))
    assert audio.dtype == np.float32
    assert audio.shape == speech.shape
    error = min(np.linalg.norm(audio - sign * speech) for sign in (1, -1))
    assert error < 0.03 * np.linalg.norm(speech)


@pytest.mark.parametrize("name", LOSSY)
def test_a_lossy_copy_gives_the_same_sound(tmp_path, speech, name):
    audio = intact(written(tmp_path, name, speech))
    assert len(audio) == pytest.approx(len(speech), abs=0.05 * RATE)
    assert correlate(audio, speech).max() / (speech @ speech) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("container", "codec", "options"),
    [
        ("mp3", "libmp3lame", {"write_xing": "0"}),
        ("mp3", "libmp3lame", None),
        ("adts", "aac", None),
        ("ogg", "libopus", None),
        ("ogg", "flac", None),
        ("OGG", "VORBIS", None),
    ],
)
def test_files_joined_end_to_end_may_change_rate_and_layout(tmp_path, container, codec, options):
    part, whole = tmp_path / "part", b""
    for rate, layout in [(48_000, "stereo"), (16_000, "mono"), (48_000, "mono")] * 2:
        if codec == "VORBIS":
            save(part, tone(440, 2), rate, codec, container)
        else:
            encode(part, tone(440, 2), container, codec, rate, layout, options=options)
        whole += part.read_bytes()
    part.write_bytes(whole)
    audio = intact(part)
    assert len(audio) == pytest.approx(12 * RATE, rel=0.06)
    middles = [piece[RATE // 2 :][:RATE] for piece in np.array_split(audio, 6)]
    assert [*map(pitch, middles)] == pytest.approx([440] * 6, abs=2)


class TestTheClock:
    @staticmethod
    def onsets(path, **options):
        """The seconds at which sound starts."""
        audio = intact(path, **options)
        loud = np.abs(audio[: len(audio) // 160 * 160].reshape(-1, 160)).max(axis=1) > 0.1
        return (np.flatnonzero(loud & ~np.r_[False, loud[:-1]]) / 100).tolist()

    @pytest.mark.parametrize(
        ("container", "codec"), [("mp4", "aac"), ("matroska", "libopus"), ("mpegts", "mp2")]
    )
    def test_sound_that_starts_late_is_timed_by_the_video(self, tmp_path, container, codec):
        mux(tmp_path / "film", container, codec, {5: tone(440, 2)}, video_seconds=8)
        assert self.onsets(tmp_path / "film") == pytest.approx([5], abs=0.1)

    @pytest.mark.parametrize(("container", "codec"), [("webm", "libopus"), ("flv", "aac"), ("mp4", "aac")])
    def test_a_gap_keeps_its_length(self, tmp_path, container, codec):
        mux(tmp_path / "call", container, codec, {0: tone(440, 2), 22: tone(440, 2)})
        assert self.onsets(tmp_path / "call") == pytest.approx([0, 22], abs=0.1)

    def test_a_broadcast_whose_clock_is_reset_runs_on(self, tmp_path):
        mux(tmp_path / "a.ts", "mpegts", "mp2", {0: tone(440, 2), 7200: tone(440, 2)})
        assert len(intact(tmp_path / "a.ts")) == pytest.approx(4 * RATE, rel=0.05)

    def test_sound_that_outruns_the_clock_is_held_to_it(self, tmp_path):
        parts = {0.09 * step: tone(440, 0.1) * (step >= 90) for step in range(100)}
        mux(tmp_path / "a.mkv", "matroska", "pcm_s16le", parts)
        assert self.onsets(tmp_path / "a.mkv") == pytest.approx([8.1], abs=0.11)


class TestTracks:
    @staticmethod
    def loud_seconds(blocks):
        return (np.count_nonzero(np.abs(block) > 0.01) / RATE for block in blocks)

    def read(self, tmp_path, hertz, default=None, track=None):
        mux(tmp_path / "a.mkv", "matroska", "flac", *({0: tone(one, 3)} for one in hertz), default=default)
        file = AudioFile(tmp_path / "a.mkv", track, self.loud_seconds)
        return round(pitch(file.read())), file

    def test_of_several_with_speech_the_default_is_used_and_named(self, tmp_path):
        heard, file = self.read(tmp_path, [300, 400, 500], default=1)
        assert (heard, file.track, len(file.tracks)) == (400, 2, 3)
        assert "3 sound tracks. Track 2 was used, as it is the default" in file.track_note

    def test_speech_on_another_is_found(self, tmp_path):
        heard, file = self.read(tmp_path, [0, 0, 500], default=0)
        assert (heard, file.track) == (500, 3)
        assert "Track 3 was used, as the default holds little or no speech" in file.track_note

    def test_one_can_be_chosen(self, tmp_path):
        heard, file = self.read(tmp_path, [300, 400], track=2)
        assert (heard, file.track_note) == (400, None)

    @pytest.mark.parametrize("track", [-1, 0, 3])
    def test_one_that_is_not_there_is_refused(self, tmp_path, track):
        with pytest.raises(AudioFileError, match=f"no sound track {track}. Choose from: Track 1, Track 2"):
            self.read(tmp_path, [300, 400], track=track)


class TestPipes:
    @pytest.mark.parametrize("name", ["16-bit.wav", "memo.m4a", "clip.opus", "camcorder.mts"])
    def test_standard_input_gives_what_the_file_gives_as_often_as_asked(
        self, tmp_path, monkeypatch, speech, name
    ):
        path = written(tmp_path, name, speech)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
        piped = AudioFile("-")
        for _ in range(2):
            np.testing.assert_array_equal(piped.read(), read_audio(path))

    def test_a_pipe_with_a_path_is_read(self, tmp_path, speech):
        content, (outlet, inlet) = written(tmp_path, "memo.m4a", speech).read_bytes(), os.pipe()
        with os.fdopen(outlet, "rb"), os.fdopen(inlet, "wb") as pipe:
            threading.Thread(target=lambda: (pipe.write(content), pipe.close())).start()
            np.testing.assert_array_equal(intact(f"/dev/fd/{outlet}"), read_audio(tmp_path / "memo.m4a"))

    def test_an_endless_one_is_stopped(self, monkeypatch):
        monkeypatch.setattr(files, "MAX_PIPED_GB", 0.002)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(bytes(5_000_000))))
        with pytest.raises(AudioFileError, match="standard input: a pipe may bring at most"):
            read_audio("-")


def test_a_tag_after_a_wav_is_not_sound(tmp_path, speech):
    path = written(tmp_path, "16-bit.wav", speech)
    path.write_bytes(path.read_bytes() + b"ID3" + b"title " * 500)
    assert len(intact(path)) == len(speech)


def test_sound_beyond_a_stale_header_is_pointed_out(tmp_path, speech):
    path = written(tmp_path, "clip.aiff", speech[:RATE])
    path.write_bytes(path.read_bytes() + bytes(4 * RATE))
    assert "Only the first 1.0 s were read" in warned(path)[1]


def test_samples_without_a_header_are_refused_since_their_rate_is_unknown(tmp_path, speech):
    save(tmp_path / "call.ul", speech, 8000, "ULAW", "RAW")
    assert "not audio" in refusal(tmp_path / "call.ul")


@pytest.mark.parametrize("size", [0, 32_000, 0x7FFF_FFFF, 0xFFFF_FFFF])
def test_a_wav_whose_header_was_never_finished_is_read_whole(tmp_path, speech, size):
    path = written(tmp_path, "16-bit.wav", speech)
    content = bytearray(path.read_bytes())
    content[4:8] = content[40:44] = struct.pack("<I", size)
    path.write_bytes(content)
    assert len(intact(path)) == len(speech)


def test_tags_in_an_old_encoding_do_no_harm(tmp_path, speech):
    path = tmp_path / "tagged.wav"
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        file.title = "Cafe!"
        file.write(speech)
    path.write_bytes(path.read_bytes().replace(b"Cafe!", "Café!".encode("latin-1")))
    assert len(intact(path)) == len(speech)


@pytest.mark.parametrize(
    "name",
    [
        *("16-bit.wav", "rf64.wav", "clip.aiff", "clip.flac", "clip.mp3"),
        *("vorbis.ogg", "clip.opus", "streamable.m4a", "clip.flv", "clip.mxf", "clip.webm", "video.mkv"),
    ],
)
def test_a_file_that_is_cut_off_gives_its_start_and_a_warning(tmp_path, speech, name):
    path = written(tmp_path, name, np.tile(speech, 3))
    whole = read_audio(path)
    os.truncate(path, int(0.6 * path.stat().st_size))
    audio, warning = warned(path)
    assert 0.4 < len(audio) / len(whole) < 0.7
    np.testing.assert_allclose(audio[: 3 * RATE], whole[: 3 * RATE], atol=1e-4)
    assert f"{path} is cut off" in warning
    assert f"The first {len(audio) / RATE:.1f} s were used" in warning


def test_an_mp4_that_has_lost_its_index_is_refused(tmp_path, speech):
    path = written(tmp_path, "memo.m4a", speech)
    os.truncate(path, int(0.6 * path.stat().st_size))
    assert "too damaged to open" in refusal(path)


@pytest.mark.parametrize("name", ["memo.m4a", "clip.flac", "clip.opus", "camcorder.mts"])
def test_damage_in_the_middle_costs_only_that_stretch(tmp_path, speech, name):
    path = written(tmp_path, name, np.tile(speech, 3))
    whole, content = read_audio(path), bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 9000] = np.random.default_rng(0).bytes(9000)
    path.write_bytes(content)
    audio, warning = warned(path)
    assert len(audio) == pytest.approx(len(whole), abs=0.1 * RATE)
    assert np.std(audio[-2 * RATE :]) == pytest.approx(np.std(whole[-2 * RATE :]), rel=0.1)
    assert f"{path} is damaged" in warning


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.mkdir(), "folder"),
        (lambda path: os.mkfifo(path), "empty"),
        (lambda path: path.symlink_to(os.devnull), "not a file"),
        (lambda path: path.touch(), "empty"),
        (lambda path: path.write_text("Notes from the meeting.\n" * 200), "not audio"),
        (lambda path: path.write_bytes(np.random.default_rng(0).bytes(50_000)), "not audio"),
        (lambda path: soundfile.write(path, np.zeros(0), RATE), "no sound"),
        (lambda path: soundfile.write(path, [0, np.nan, 0], RATE, "FLOAT"), "NaN"),
        (lambda path: soundfile.write(path, [0, -np.inf, 0], RATE, "FLOAT"), "infinite"),
        (lambda path: soundfile.write(path, np.zeros((100, 33)), RATE), "33 channels"),
        (lambda path: soundfile.write(path, np.zeros(100), 100), "100 Hz"),
        (lambda path: soundfile.write(path, np.zeros(100), 2_000_000), "2000000 Hz"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(tmp_path, write, cause):
    write(tmp_path / "a.wav")
    assert cause in refusal(tmp_path / "a.wav")


def test_a_file_that_does_not_state_its_length_is_stopped_at_the_limit(tmp_path, speech):
    path = written(tmp_path, "browser.webm", speech)
    with pytest.raises(AudioFileError, match="longer than the limit"):
        list(AudioFile(path).blocks(max_hours=1 / 3600))


def test_blocks_need_no_more_memory_for_a_longer_file(tmp_path):
    def peak(seconds):
        save(tmp_path / "long.wav", tone(440, seconds))
        assert duration_of(tmp_path / "long.wav") == seconds
        tracemalloc.start()
        try:
            assert sum(map(len, AudioFile(tmp_path / "long.wav").blocks())) == seconds * RATE
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(300) < 1.2 * peak(30)


def test_a_whole_file_is_held_only_once(tmp_path):
    save(tmp_path / "long.wav", tone(440, 300))
    tracemalloc.start()
    try:
        assert 1.3 * read_audio(tmp_path / "long.wav").nbytes > tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "name", ["16-bit.wav", "float.wav", "clip.flac", "clip.mp3", "memo.m4a", "clip.webm"]
)
def test_any_damage_gives_finite_sound_or_a_refusal(tmp_path, speech, name):
    path = written(tmp_path, name, speech[:RATE])
    whole = path.read_bytes()
    places = st.integers(-700, 200) | st.integers(0, len(whole) - 1)

    @given(st.dictionaries(places, st.integers(0, 255), min_size=1, max_size=8))
    def check(changes):
        content = bytearray(whole)
        for place, value in changes.items():
            content[place] = value
        path.write_bytes(content)
        try:
            assert np.isfinite(read_audio(path)).all()
        except AudioFileError as error:
            assert str(path) in str(error)

    check()


class TestNothingElseIsOpened:
    @pytest.fixture
    def address(self):
        """Of a server on this machine, which fails the test if anything connects to it."""
        with socket.create_server(("127.0.0.1", 0)) as server:
            yield f"127.0.0.1:{server.getsockname()[1]}"
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                server.accept()

    @pytest.mark.parametrize("name", ["list.m3u8", "list.ffconcat", "list.mpd", "list.wav"])
    @pytest.mark.parametrize(
        "playlist",
        [
            "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{}\n#EXT-X-ENDLIST\n",
            "ffconcat version 1.0\nfile {}\n",
            '<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><BaseURL>{}</BaseURL></MPD>',
        ],
        ids=["hls", "concat", "dash"],
    )
    def test_by_a_playlist(self, tmp_path, monkeypatch, speech, address, name, playlist):
        monkeypatch.chdir(tmp_path)
        written(tmp_path, "clip.mp3", speech)
        for target in ("clip.mp3", f"http://{address}/clip.mp3"):
            (tmp_path / name).write_text(playlist.format(target))
            assert "not audio" in refusal(name)

    def test_by_a_name_that_looks_like_an_address(self, tmp_path, monkeypatch, speech, address):
        monkeypatch.chdir(tmp_path)
        written(tmp_path, "clip.mp3", speech)
        for name in (f"http://{address}/clip.mp3", f"tcp://{address}", "concat:clip.mp3", "file:clip.mp3"):
            assert "no such file" in refusal(name)

    def test_and_a_file_with_such_a_name_is_read(self, tmp_path, monkeypatch, speech):
        monkeypatch.chdir(tmp_path)
        save(tmp_path / "concat:a|b.wav", speech)
        assert len(read_audio("concat:a|b.wav")) == len(speech)
