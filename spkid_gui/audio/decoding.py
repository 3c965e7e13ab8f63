"""Decodes one sound track onto the file's own clock, with its channels apart, and notes what is wrong."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import av
import numpy as np

from spkid_gui.audio.conversion import BLOCK_SAMPLES, Channels, UnusableSound, check_shape, full_scale
from spkid_gui.audio.demuxing import TAGS, Packets

_SAMPLE_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}
_HEADROOM = 2.0  # lossy codecs overshoot full scale, but not by this much

_JITTER_SECONDS = 0.1
_LONGEST_DROPOUT_SECONDS = 60.0  # in a broadcast format, a longer leap means that the clock was reset
_GAPLESS = "flac", "mpegts", "ogg"  # in these, a gap is a stretch that was lost


class Decoder:
    """Iterate once, for blocks of samples that each come with their rate."""

    def __init__(self, packets: Packets) -> None:
        self._packets = packets
        self._seconds = 0.0
        self._damaged_at: float | None = None
        self._failing_since: float | None = None
        self._lossless = False

    def __iter__(self) -> Iterator[tuple[int, Channels]]:
        scale = 1.0
        # Files that were joined may change their rate or layout on the way.
        for (rate, channels, *_), run in groupby(self._on_the_clock(), lambda entry: _shape(entry[1])):
            check_shape(rate, channels)
            for block in _gathered(run):
                peak = max(float(block.max()), -float(block.min()))
                if not math.isfinite(peak):
                    raise UnusableSound("it holds samples that are NaN or infinite. Export it again")
                if peak * scale > _HEADROOM and self._lossless:  # floats on the scale of integers
                    scale = 1 / peak
                elif peak * scale > _HEADROOM:  # a burst from a damaged packet
                    block = block.clip(-1, 1)
                yield rate, block if scale == 1 else block * scale

    @property
    def faults(self) -> list[str]:
        """What was wrong so far, as sentences that follow the file's name."""
        faults = []
        if self._damaged_at is not None:
            faults.append(f"is damaged, first at {self._damaged_at:.1f} s. What could be read was used.")
        if self._packets.ends_early or self._failing_since is not None:
            faults.append(f"is cut off: its end is missing. The first {self._seconds:.1f} s were used.")
        if self._packets.leaves_sound_unread:
            faults.append(f"holds more than its header says. Only the first {self._seconds:.1f} s were read.")
        return faults

    def _on_the_clock(self) -> Iterator[tuple[float, av.AudioFrame]]:
        """Each frame, with the seconds of silence that must go before it to put it where a player would."""
        demuxer = self._packets.demuxer
        may_leap = av.format.Flags.ts_discont in av.format.Flags(demuxer.format.flags)
        origin = (demuxer.start_time or 0) / av.time_base
        end = origin + (demuxer.duration or math.inf) / av.time_base + 1
        previous = origin - _JITTER_SECONDS
        for time, frame in self._frames():
            gap = 0.0
            if time is not None:
                gap = time - origin - self._seconds
                was_reset = may_leap and self._seconds and gap > _LONGEST_DROPOUT_SECONDS
                if was_reset or not previous < time < end:
                    origin, gap = time - self._seconds, 0.0  # joined files, or a damaged timestamp
                previous = time
            if gap < -_JITTER_SECONDS:
                continue  # the sound has run ahead of the clock
            if gap <= _JITTER_SECONDS:
                gap = 0.0
            elif self._packets.format in _GAPLESS and self._seconds and self._damaged_at is None:
                self._damaged_at = self._seconds
            self._seconds += gap + frame.samples / frame.sample_rate
            yield gap, frame

    def _frames(self) -> Iterator[tuple[float | None, av.AudioFrame]]:
        """Each frame with its timestamp in seconds. A packet that cannot be decoded is left out."""
        stream, in_tag = None, False
        for packet in self._packets:
            if packet.stream is not stream:
                stream, rates = packet.stream, set()
                codec, tick = self._codec(stream), float(packet.time_base)
            try:
                frames = codec.decode(packet)
                failed = packet.is_corrupt and not self._packets.container.is_open_ended
            except av.FFmpegError:
                in_tag = in_tag or bytes(packet).startswith(TAGS)
                frames, failed = [], not in_tag
            if failed and self._failing_since is None:
                self._failing_since = self._seconds
            elif frames and packet.size and not failed:
                if self._damaged_at is None:
                    self._damaged_at = self._failing_since
                self._failing_since, in_tag = None, False
            for frame in frames:
                rates.add(frame.sample_rate)  # after a change, timestamps may still count at the old rate
                yield None if frame.pts is None or len(rates) > 1 else frame.pts * tick, frame

    def _codec(self, stream: Any) -> Any:
        codec = stream.codec_context
        if codec is None:
            raise UnusableSound("its sound is in a codec that spkid does not know. Convert it to WAV or FLAC")
        if self._packets.container.is_big_endian and codec.name.endswith("le"):
            name, shape = codec.name.removesuffix("le") + "be", (codec.sample_rate, codec.layout)
            codec = av.CodecContext.create(name, "r")
            codec.sample_rate, codec.layout = shape
        codec.thread_count = 1
        self._lossless = codec.codec.lossless
        return codec


def _shape(frame: av.AudioFrame) -> tuple[int, int, str, str]:
    layout = frame.layout
    return frame.sample_rate, layout.nb_channels, layout.name, frame.format.name


def _gathered(run: Iterable[tuple[float, av.AudioFrame]]) -> Iterator[Channels]:
    """A decoder's small frames joined into large blocks, which numpy handles far faster."""
    queue = av.AudioFifo()
    for gap, frame in run:
        if silence := round(gap * frame.sample_rate):
            if rest := queue.read():
                yield _samples(rest)
            for start in range(0, silence, BLOCK_SAMPLES):
                yield np.zeros((frame.layout.nb_channels, min(BLOCK_SAMPLES, silence - start)), np.float32)
        frame.pts = None  # or the queue would refuse the gaps
        queue.write(frame)
        while full := queue.read(BLOCK_SAMPLES):
            yield _samples(full)
    if rest := queue.read():
        yield _samples(rest)


def _samples(frame: Any) -> Channels:
    kind, channels = _SAMPLE_TYPES[frame.format.packed.name], frame.layout.nb_channels
    if frame.format.is_planar:
        raw = np.array([np.frombuffer(plane, kind, frame.samples) for plane in frame.planes[:channels]])
    else:
        raw = np.frombuffer(frame.planes[0], kind, frame.samples * channels).reshape(-1, channels).T
    return full_scale(raw, 8 * raw.itemsize)
