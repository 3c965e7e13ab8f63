"""Opens a recording with FFmpeg, which may read the one file that it is handed and nothing else."""

import os
from collections.abc import Iterator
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

_OPEN_ENDED = 0x7F00_0000  # recorders that write to a pipe declare about 2 or 4 GB
_SIZE_SLACK = 128  # some writers count the header wrongly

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
            options["max_probe_packets"] = "0"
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
