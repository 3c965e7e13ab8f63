"""The packets of one sound track, and whether they were all that the file promised or holds."""

from collections.abc import Generator, Iterator
from typing import Any

import av
from av.container import InputContainer

from spkid_gui.audio.container import Container

# In other formats, FFmpeg's duration is an estimate from the size or from the last timestamp.
_STATE_THEIR_LENGTH = {
    *("aiff", "ape", "au", "flac", "flv", "matroska", "mov", "mxf", "nistsphere", "tak", "tta", "wav", "wv")
}
_ONE_LENGTH = {"flv", "matroska"}  # for all streams together, and a video may outlast its sound
_HOLD_ONLY_SOUND = {"aiff", "au", "caf", "w64", "wav"}
_PADDING_SECONDS = 0.25  # encoders pad both ends
_HEADER_BYTES = 1024  # of an Ogg page or an MP3 file, with a tag


class Packets:
    """Iterate once. `track` counts the sound tracks from 0."""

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
