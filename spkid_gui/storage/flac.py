"""Takes as FLAC: mono, 24 bits, at the engine's rate. A block at a time, so that no take is held twice."""

import hashlib
import io
from collections.abc import Iterator

import av
import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import RATE, Audio

MAX_SAMPLES = 3600 * RATE

_FULL_SCALE = 1 << 23
_BLOCK = 1 << 16
_DAMAGED = "a recording in it is not what it should be"


def digest(audio: Audio) -> str:
    """Identifies a recording whatever encoded it."""
    checksum = hashlib.sha256()
    for pcm in _quantised(audio):
        checksum.update(pcm.astype("<i4").data)
    return checksum.hexdigest()


def encode(audio: Audio) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", format="flac", container_options={"metadata_header_padding": "0"}) as container:
        stream = container.add_stream("flac", RATE, layout="mono", format="s32")
        assert isinstance(stream, av.AudioStream)
        for number, pcm in enumerate(_quantised(audio)):
            frame = av.AudioFrame.from_ndarray(pcm[None], format="s32", layout="mono")
            frame.sample_rate, frame.pts = RATE, number * _BLOCK
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return file.getvalue()


def decode(flac: bytes, expected_digest: str) -> Audio:
    """Raises a `ValueError` unless the bytes are that very recording."""
    samples = bytearray()
    try:
        with av.open(io.BytesIO(flac), "r", format="flac") as container:
            for stream in container.streams.audio:
                stream.codec_context.thread_count = 1
                for frame in container.decode(stream):
                    shape = (frame.sample_rate, frame.layout.nb_channels, frame.format.name)
                    if shape != (RATE, 1, "s32") or len(samples) // 4 + frame.samples > MAX_SAMPLES:
                        raise ValueError(_DAMAGED)
                    samples += (frame.to_ndarray().astype(np.float32) * 2.0**-31).data
    except av.FFmpegError as error:
        raise ValueError(_DAMAGED) from error
    if not samples or digest(audio := np.frombuffer(samples, np.float32)) != expected_digest:
        raise ValueError(_DAMAGED)
    return audio


def _quantised(audio: Audio) -> Iterator[NDArray[np.int32]]:
    """Blocks of 24-bit samples, in the upper bits of 32."""
    for start in range(0, len(audio), _BLOCK):
        scaled = np.rint(audio[start : start + _BLOCK] * _FULL_SCALE)
        yield scaled.clip(-_FULL_SCALE, _FULL_SCALE - 1).astype(np.int32) << 8
