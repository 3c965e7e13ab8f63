"""Reads the sound of any recording that FFmpeg plays, from a file or a pipe."""

import os
import stat
import sys
import tempfile
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, TypeAlias

import av
from av.container import InputContainer

from spkid_gui.audio.conversion import Channels, UnusableSound, joined, to_mono
from spkid_gui.audio.decoding import Decoder
from spkid_gui.audio.demuxing import Container, Packets
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.errors import SpkidError

AnyPath: TypeAlias = str | os.PathLike[str]

SpeechMeter: TypeAlias = Callable[[Iterable[Audio]], Iterable[float]]
"""Gives the seconds of speech in each block of a sound."""

Conversion: TypeAlias = Callable[[Iterable[tuple[int, Channels]]], Iterator[Audio]]
"""Brings blocks that each come with their rate to the engine's."""

STANDARD_INPUT = "-"
"""Stands for standard input as a string. As a `Path` it is a file of that name."""

MAX_CLIP_HOURS = 1
MAX_STREAM_HOURS = 24
MAX_PIPED_GB = 16

_ENOUGH_SPEECH_SECONDS = 2.0  # for a track to count as spoken
_NOT_AUDIO = "it is not audio, or it is too damaged to open. Check that a player can play it"


class AudioFileError(SpkidError):
    """A file that cannot be used, with the cause."""

    def __init__(self, path: AnyPath, cause: str) -> None:
        super().__init__(f"Cannot read {os.fspath(path)}: {cause}.")


class AudioFile:
    """A recording, which can be read any number of times. Nothing is opened until it is.

    `track` counts the sound tracks from 1. Without it the default track is read, unless `speech_in` finds
    next to no speech there and more on another.
    """

    def __init__(self, path: AnyPath, track: int | None = None, speech_in: SpeechMeter | None = None) -> None:
        self.path = path
        self.name = "standard input" if path == STANDARD_INPUT else Path(path).name
        self.origin = self.name if path == STANDARD_INPUT else os.fspath(path)
        self.track = track
        self.tracks: list[str] = []
        """What to call each sound track. Like `seconds`, it is known once reading has begun."""
        self.seconds: float | None = None
        """The length in the header, if any. An estimate for some formats."""
        self.warnings: list[str] = []
        """Sentences on the damage that the last reading met."""
        self.track_note: str | None = None
        """A sentence on which track was chosen, if there was a choice."""
        self._speech_in = speech_in
        self._piped: IO[bytes] | None = None

    def read(self) -> Audio:
        """The whole sound, of up to `MAX_CLIP_HOURS`."""
        return joined(self.blocks(MAX_CLIP_HOURS))

    def blocks(self, max_hours: float = MAX_STREAM_HOURS) -> Generator[Audio, None, None]:
        """The sound in blocks of a few seconds, in memory that does not grow with its length."""
        return self.converted(to_mono, max_hours)

    def converted(
        self, convert: Conversion, max_hours: float = MAX_STREAM_HOURS
    ) -> Generator[Audio, None, None]:
        too_long = f"it is longer than the limit of {max_hours:g} h. Split it into shorter files"
        with self._opened() as (container, demuxer):
            packets = Packets(container, demuxer, self._track_index(demuxer))
            if (packets.stated_seconds or 0) > max_hours * 3600:
                raise UnusableSound(too_long)
            decoder, length = Decoder(packets), 0
            try:
                for block in convert(decoder):
                    if (length := length + block.shape[-1]) > max_hours * 3600 * RATE:
                        raise UnusableSound(too_long)
                    yield block
            finally:
                self.warnings = [f"{self.origin} {fault}" for fault in decoder.faults]
            if not length:
                raise UnusableSound(_NOT_AUDIO if self.warnings else "it holds no sound. Record it again")

    def read_header(self) -> None:
        """Make `tracks` and `seconds` known."""
        with self._opened():
            pass

    def on_track(self, track: int) -> "AudioFile":
        """Once reading has begun, it shares what came through a pipe."""
        file = AudioFile(self.path, track)
        file._piped = self._piped
        return file

    def _track_index(self, demuxer: InputContainer) -> int:
        streams = demuxer.streams.audio
        if self.track is None and len(streams) > 1:
            flagged = [bool(stream.disposition & av.stream.Disposition.default) for stream in streams]
            default = flagged.index(True) if any(flagged) else 0
            spoken = {}
            for index in sorted(range(len(streams)), key=lambda index: index != default):
                spoken[index] = self.speech_seconds(index + 1)
                if spoken[index] >= _ENOUGH_SPEECH_SECONDS:
                    break
            chosen = max(spoken, key=spoken.__getitem__)
            why = "it is the default" if chosen == default else "the default holds little or no speech"
            self.track = chosen + 1
            self.track_note = (
                f"{self.origin} has {len(streams)} sound tracks. {self.tracks[chosen]} was used, as {why}."
            )
        self.track = 1 if self.track is None else self.track
        if not 1 <= self.track <= len(streams):
            raise UnusableSound(f"it has no sound track {self.track}. Choose from: {', '.join(self.tracks)}")
        return self.track - 1

    def speech_seconds(self, track: int) -> float:
        """Counted only until there is enough. A track that cannot be read has less than a silent one."""
        if self._speech_in is None:
            return _ENOUGH_SPEECH_SECONDS
        total = 0.0
        try:
            with closing(self.on_track(track).blocks()) as blocks:
                for seconds in self._speech_in(blocks):
                    if (total := total + seconds) >= _ENOUGH_SPEECH_SECONDS:
                        break
        except AudioFileError:
            return -1
        return total

    @contextmanager
    def _opened(self) -> Iterator[tuple[Container, InputContainer]]:
        """Whatever goes wrong while the file is open becomes an `AudioFileError`."""
        try:
            with self._bytes() as file:
                suffix = Path(self.name).suffix
                container = Container(file, suffix if suffix.isascii() else "")
                if not container.size:
                    raise UnusableSound("it is empty. Record or copy it again")
                with container.opened() as demuxer:
                    if not (streams := demuxer.streams.audio):
                        raise UnusableSound("it has no sound track. Choose a file with sound")
                    self.tracks = [_track_name(number, one) for number, one in enumerate(streams, 1)]
                    self.seconds = demuxer.duration / av.time_base if demuxer.duration else None
                    yield container, demuxer
        except UnusableSound as cause:
            raise AudioFileError(self.origin, str(cause)) from None
        except av.FFmpegError as error:
            raise AudioFileError(self.origin, _NOT_AUDIO) from error
        except FileNotFoundError:
            raise AudioFileError(self.origin, "there is no such file. Check its name and folder") from None
        except OSError as error:
            raise AudioFileError(self.origin, f"{error.strerror}. Check that it can be opened") from error

    @contextmanager
    def _bytes(self) -> Iterator[IO[bytes]]:
        """A pipe is copied to a file that has no name, since many formats cannot be read in one pass."""
        if self._piped is None and self.path == STANDARD_INPUT:
            if sys.stdin is None or sys.stdin.isatty():
                raise UnusableSound("nothing is piped into it. Pipe a recording in, or name a file")
            self._piped = self._copy(sys.stdin.buffer)
        elif self._piped is None:
            mode = Path(self.path).stat().st_mode
            if not (stat.S_ISREG(mode) or stat.S_ISFIFO(mode)):
                raise UnusableSound("it is a folder or a device, not a file. Choose an audio file")
            with open(self.path, "rb", 0, opener=_without_waiting) as file:
                if stat.S_ISREG(mode):
                    yield file
                    return
                self._piped = self._copy(file)
        yield self._piped

    def _copy(self, pipe: IO[bytes]) -> IO[bytes]:
        copy = tempfile.TemporaryFile(prefix="spkid-")  # noqa: SIM115 (open for as long as we live)
        weakref.finalize(self, copy.close)
        while content := pipe.read(1 << 20):
            try:
                copy.write(content)
                copy.flush()
            except OSError as error:
                raise UnusableSound(
                    f"no working copy can be kept in the temporary folder ({error.strerror}). Make room there"
                ) from error
            if copy.tell() > MAX_PIPED_GB * 10**9:
                raise UnusableSound(f"a pipe may bring at most {MAX_PIPED_GB} GB. Save it as a file")
        return copy


def read_audio(path: AnyPath) -> Audio:
    """The whole sound of a file, for callers that have nobody to tell of its `AudioFile.warnings`."""
    return AudioFile(path).read()


def duration_of(path: AnyPath) -> float | None:
    """The seconds that a file's header gives, if any. An estimate for some formats."""
    file = AudioFile(path)
    file.read_header()
    return file.seconds


def _without_waiting(path: str, flags: int) -> int:
    """Opening a named pipe would otherwise wait for ever if nobody writes to it."""
    if sys.platform == "win32":
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


def _track_name(number: int, stream: av.AudioStream) -> str:
    labels = [stream.metadata.get("title", ""), (stream.language or "").replace("und", "")]
    label = "".join(filter(str.isprintable, ", ".join(filter(None, labels))))[:60]
    return f"Track {number} ({label})" if label else f"Track {number}"
