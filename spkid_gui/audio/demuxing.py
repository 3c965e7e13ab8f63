"""Gets a sound track's packets from FFmpeg, which may read the one file that it is handed and no other."""

import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import IO, Any

import av
from av.container import InputContainer

_LISTS = {"concat", "dash", "hls", "imf", "rtp", "rtsp", "sap", "sdp", "vobsub"}  # of files and addresses
_BARE_SAMPLES = {"alaw", "mulaw", "s8", "s16be", "s16le", "u8", "u16be", "u16le"}  # of an unknown rate
_OPTIONS = {
    "protocol_whitelist": "none",
    "format_whitelist": ",".join(av.formats_available - _LISTS - _BARE_SAMPLES),
}
# Before version 19, PyAV fails on tags that are not UTF-8 unless it is given this argument, since removed.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}

_WAV_PACKET_BYTES = "8192"  # few enough packets to be quick, though the first is searched
_OPEN_ENDED = 0x7F00_0000  # recorders that write to a pipe declare about 2 or 4 GB
_SIZE_SLACK = 128  # some writers count the header wrongly

# In other formats, FFmpeg's duration is an estimate from the size or from the last timestamp.
_STATE_THEIR_LENGTH = {
    *("aiff", "ape", "au", "flac", "flv", "matroska", "mov", "mxf", "nistsphere", "tak", "tta", "wav", "wv")
}
_ONE_LENGTH = {"flv", "matroska"}  # for all streams together, and a video may outlast its sound
_HOLD_ONLY_SOUND = {"aiff", "au", "caf", "w64", "wav"}
_PADDING_SECONDS = 0.25  # encoders pad both ends
_HEADER_BYTES = 1024  # of an Ogg page or an MP3 file, with a tag

TAGS = b"ID3", b"TAG", b"APETAGEX", b"OpusHead", b"OpusTags"
"""How the labels start that lie between and after the sound of files that were joined or tagged."""


class Container:
    """The bytes of `file` from `start` on. Several may share a file, as each keeps its own position."""

    def __init__(self, file: IO[bytes], suffix: str, start: int = 0) -> None:
        self._file, self._start, self._position = file, start, 0
        self.name = f"recording{suffix}"  # formats without a header, such as G.722, go by their suffix
        self.size = file.seek(0, os.SEEK_END) - start

        # FFmpeg takes a WAV file for little-endian, and stops at the size in its header however stale.
        header = self.read(12)
        self.is_big_endian = header.startswith(b"RIFX")
        self._is_wav = header.startswith(b"RIF") and header.endswith(b"WAVE")
        self.is_open_ended = self._is_wav and self._outruns(header[4:8])
        """Whether the sound runs to the end of the file, whatever the header says."""

    def after(self, position: int) -> "Container":
        return Container(self._file, "", self._start + position)

    @contextmanager
    def opened(self, format: str | None = None) -> Iterator[InputContainer]:
        options = dict(_OPTIONS)
        if self._is_wav:  # searching it for compressed sound in disguise costs eight times the decoding
            options |= {"max_probe_packets": "0", "max_size": _WAV_PACKET_BYTES}
        if self.is_open_ended:
            options["ignore_length"] = "1"
        self.seek(0)
        with av.open(self, "r", format, container_options=options, **_ANY_TAGS) as demuxer:
            yield demuxer

    def read(self, count: int) -> bytes:
        self._file.seek(self._start + min(self._position, self.size))
        content = self._file.read(count)
        self._position += len(content)
        return content

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self.size)[whence])
        return self._position

    def tell(self) -> int:
        return self._position

    def _outruns(self, size_field: bytes) -> bool:
        declared = 8 + int.from_bytes(size_field, "big" if self.is_big_endian else "little")
        if self.size < declared + _SIZE_SLACK:
            return declared >= max(_OPEN_ENDED, self.size + _SIZE_SLACK)
        self.seek(declared)
        return not self.read(16).lstrip(b"\0").upper().startswith((*TAGS, b"LIST"))


class Packets:
    """One sound track, counted from 0. Iterate once, to learn whether it was all that the file promised."""

    def __init__(self, container: Container, demuxer: InputContainer, track: int) -> None:
        self.container, self.demuxer, self._track = container, demuxer, track
        self.format = demuxer.format.name.partition(",")[0]
        self.ends_early = False
        self.leaves_sound_unread = False

    @property
    def stated_seconds(self) -> float | None:
        """The length that the file vouches for, if any."""
        stream = self.demuxer.streams.audio[self._track]
        if self.format not in _ONE_LENGTH and stream.duration and stream.time_base:
            seconds = float(stream.duration * stream.time_base)
        else:
            seconds = (self.demuxer.duration or 0) / av.time_base
        if self.format == "mp3":  # an estimate never comes to more bytes than there are
            stated = seconds * (stream.codec_context.bit_rate or 0) / 8 > self.container.size + _HEADER_BYTES
        else:
            stated = self.format in _STATE_THEIR_LENGTH and not self.container.is_open_ended
        return seconds if stated else None

    def __iter__(self) -> Iterator[Any]:
        """FFmpeg gives up where a chained Ogg file changes its rate, so the rest is opened on its own."""
        container = self.container
        page = yield from self._read(container, self.demuxer)
        while page is not None:
            container = container.after(page + 1)
            try:
                with container.opened("ogg") as demuxer:
                    page = yield from self._read(container, demuxer)
            except (av.FFmpegError, IndexError):
                self.ends_early = True
                return

    def _read(self, container: Container, demuxer: InputContainer) -> Generator[Any, None, int | None]:
        """Returns the place of the last page that was read, if an Ogg file goes on after it."""
        stream = demuxer.streams.audio[self._track]
        ends: dict[int, int] = {}  # of each stream, in its own ticks
        page = reached = total = 0
        try:
            for packet in demuxer.demux():
                index, size, pts = packet.stream_index, packet.size, packet.pts
                if pts is not None:
                    ends[index] = max(ends.get(index, 0), pts + (packet.duration or 0))
                page = packet.pos or page
                reached, total = max(reached, page) + size, total + size
                if packet.stream is stream:
                    yield packet
                    if not size and pts is None:  # it has flushed the decoder
                        break
        except av.FFmpegError:
            if self.format == "ogg" and page:
                return page
            self.ends_early = True
        if self.format == "ogg":  # it states no length, but FFmpeg leaves half a page unread
            self.ends_early |= container.size - reached > _HEADER_BYTES
        elif self.format in _HOLD_ONLY_SOUND and len(demuxer.streams) == 1:
            self.leaves_sound_unread = container.size - total > max(16 * _HEADER_BYTES, total / 10)
        if stated := self.stated_seconds:
            timed = demuxer.streams if self.format in _ONE_LENGTH else [stream]
            end = max(ends.get(one.index, 0) * (one.time_base or 0) for one in timed)
            self.ends_early |= end < stated - _PADDING_SECONDS
        return None
