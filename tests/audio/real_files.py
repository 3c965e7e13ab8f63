"""One recording, saved in the ways that people have their files."""

import os
from functools import partial

import av
import numpy as np
import soundfile
import soxr

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE


def save(path, audio, rate=RATE, subtype="PCM_16", container="WAV", layout=lambda mono: mono, endian=None):
    """With libsndfile, which shares no code with the decoder."""
    with path.open("wb") as file:
        soundfile.write(file, layout(soxr.resample(audio, RATE, rate)), rate, subtype, endian, container)


def encode(path, audio, container, codec, rate=48_000, layout="mono", video=False, options=None):
    """With FFmpeg, for the formats of phones and browsers. The speech is on the middle channel."""
    mono = soxr.resample(audio, RATE, rate)
    channels = np.zeros((av.AudioLayout(layout).nb_channels, len(mono)), np.float32)
    channels[len(channels) // 3] = mono
    with av.open(str(path), "w", format=container, options=options) as output:
        pictures = _video(output) if video else None
        stream = output.add_stream(codec, rate, layout=layout)
        if pictures:
            output.mux(_black(pictures, 10))  # longer than the sound
        frame = av.AudioFrame.from_ndarray(channels.T.reshape(1, -1), format="flt", layout=layout)
        frame.sample_rate, frame.pts = rate, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])


def mux(path, container, codec, *tracks, video_seconds=0, default=None):
    """Each track maps the second at which a sound starts to that sound."""
    with av.open(str(path), "w", format=container) as output:
        pictures = _video(output) if video_seconds else None
        streams = [output.add_stream(codec, 48_000, layout="mono") for _ in tracks]
        if default is not None:
            streams[default].disposition = av.stream.Disposition.default.value
        packets = _black(pictures, video_seconds) if pictures else []
        for stream, track in zip(streams, tracks, strict=True):
            for start, sound in track.items():
                samples = soxr.resample(sound, RATE, 48_000)[None]
                frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout="mono")
                frame.sample_rate, frame.pts = 48_000, round(start * 48_000)
                packets += stream.encode(frame)
            packets += stream.encode(None)
        output.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))


def _video(output):
    return output.add_stream("mpeg2video", 25, width=16, height=16)


def _black(pictures, seconds):
    frames = [av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8)) for _ in range(25 * seconds)]
    return [packet for frame in [*frames, None] for packet in pictures.encode(frame)]


def mixed(*gains, **options):
    return partial(save, layout=lambda mono: np.outer(mono, gains), **options)


def changed(change, subtype="PCM_16"):
    return partial(save, layout=change, subtype=subtype)


FAITHFUL = {
    "16-bit.wav": save,
    "24-bit.wav": partial(save, subtype="PCM_24"),
    "32-bit.wav": partial(save, subtype="PCM_32"),
    "float.wav": partial(save, subtype="FLOAT"),
    "double.wav": partial(save, subtype="DOUBLE"),
    "64-bit.wav": partial(encode, container="wav", codec="pcm_s64le", rate=RATE),
    "big-endian.wav": partial(save, endian="BIG"),
    "big-endian-float.wav": mixed(1, 1, subtype="FLOAT", endian="BIG"),
    "extensible.wav": partial(save, container="WAVEX"),
    "rf64.wav": partial(save, container="RF64"),
    "clip.aiff": partial(save, container="AIFF"),
    "clip.flac": partial(save, container="FLAC"),
    **{f"{rate}.wav": partial(save, rate=rate) for rate in (22_050, 44_100, 48_000, 96_000, 192_000)},
    "both-sides.wav": mixed(1, 1, rate=44_100),
    "left.wav": mixed(1, 0),
    "right.flac": mixed(0, 1, container="FLAC"),
    "opposite-phase.wav": mixed(1, -1, rate=48_000),
    "unequal-opposite.wav": mixed(-0.4, 1),
    "centre-of-5.1.wav": mixed(0, 0, 1, 0, 0, 0),
    "last-of-32.wav": mixed(*[0] * 31, 1),
    "offset.wav": changed(lambda mono: mono + 0.25),
    "wav-named.mp3": save,
    "flac-named.wav": partial(save, container="FLAC"),
    "named.txt": save,
    "no-extension": save,
    "UPPER.WAV": save,
    "목소리 голос صوت 声 🎤.wav": save,
    "100%d #1 & 'x'.wav": save,
}
"""Files that hold the same samples at the same level."""

LOSSY = {
    "8-bit.wav": partial(save, subtype="PCM_U8"),
    "mu-law.wav": partial(save, subtype="ULAW"),
    "a-law.wav": partial(save, subtype="ALAW"),
    "clip.mp3": partial(encode, container="mp3", codec="libmp3lame", rate=44_100),
    "variable-rate.mp3": partial(save, container="MP3", subtype="MPEG_LAYER_III", rate=44_100),
    "mp3-named.wav": partial(encode, container="mp3", codec="libmp3lame"),
    "vorbis.ogg": partial(save, container="OGG", subtype="VORBIS", rate=44_100),
    "clip.opus": partial(encode, container="ogg", codec="libopus"),
    "memo.m4a": partial(encode, container="ipod", codec="aac"),
    "lossless.m4a": partial(encode, container="ipod", codec="alac"),
    "surround.m4a": partial(encode, container="ipod", codec="aac", layout="7.1"),
    "video.mp4": partial(encode, container="mp4", codec="aac", layout="stereo", video=True),
    "clip.webm": partial(encode, container="webm", codec="libopus"),
    "late-start.webm": partial(
        encode, container="webm", codec="libopus", options={"output_ts_offset": "100"}
    ),
    "streamable.m4a": partial(encode, container="ipod", codec="aac", options={"movflags": "faststart"}),
    "video.mkv": partial(encode, container="matroska", codec="libopus", video=True),
    "camcorder.mts": partial(encode, container="mpegts", codec="ac3", layout="stereo", video=True),
    "broadcast.ts": partial(encode, container="mpegts", codec="mp2"),
    "clip.mpg": partial(encode, container="mpeg", codec="mp2", video=True),
    "clip.flv": partial(encode, container="flv", codec="aac"),
    "clip.mxf": partial(encode, container="mxf", codec="pcm_s16le", video=True),
    "clip.ac3": partial(encode, container="ac3", codec="ac3"),
    "clip.g722": partial(encode, container="g722", codec="g722", rate=RATE),
    "browser.webm": partial(encode, container="webm", codec="libopus", options={"live": "1"}),
}
"""Files that sound the same."""

RESCALED = {
    "very-quiet.wav": changed(lambda mono: mono / 1000, "PCM_24"),
    "floats-as-integers.wav": changed(lambda mono: mono * 32768, "FLOAT"),
    "silent-lead-in.wav": changed(lambda mono: np.pad(mono, (30 * RATE, 0))),
}
"""Files that hold all of the speech, at another level or place."""

DAMAGING = {
    "8000.wav": partial(save, rate=8_000),
    "telephone.wav": partial(save, rate=8_000, subtype="ULAW"),
    "telephone.gsm": partial(save, rate=8_000, subtype="GSM610", container="RAW"),
    "clipped.wav": changed(lambda mono: np.clip(mono * 20, -1, 1)),
}
"""Files that have lost information."""


def two_tracks(folder, demo):
    """With Ada on the default track, and Bo on the other."""
    tracks = ({0: read_audio(demo.takes(name)[0])} for name in demo.names)
    mux(folder / "two.mkv", "matroska", "libopus", *tracks, default=0)
    return folder / "two.mkv"


def cut_off(folder, demo):
    """A file of Bo that has lost its end."""
    save(folder / "cut.wav", read_audio(demo.takes(demo.bo)[0]))
    os.truncate(folder / "cut.wav", 200_000)
    return folder / "cut.wav"
