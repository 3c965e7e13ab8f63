"""Every sound track and channel of a recording on one clock, for when people have one each."""

from collections.abc import Generator, Iterable, Iterator
from functools import cached_property
from itertools import groupby

import numpy as np
import soxr

from spkid_gui.audio.conversion import BLOCK_SAMPLES, MAX_CHANNELS, Channels, to_mono
from spkid_gui.audio.files import MAX_STREAM_HOURS, AudioFile, AudioFileError
from spkid_gui.dsp.units import RATE, Audio

_SPOKEN_SECONDS = 0.5  # one short reply


class Multitrack(AudioFile):
    """Without a `track`, every track that holds speech is heard."""

    def blocks(self, max_hours: float = MAX_STREAM_HOURS) -> Generator[Audio, None, None]:
        """The tracks mixed down."""
        if len(tracks := self._spoken_tracks) == 1:
            yield from self._noted(tracks, tracks[0].blocks(max_hours))
        else:
            together = _side_by_side((block[None] for block in one.blocks(max_hours)) for one in tracks)
            yield from self._noted(tracks, to_mono((RATE, block) for block in together))

    def channel_blocks(self) -> Iterator[Channels]:
        """Each channel of each track as a row, at the engine's rate. A track that ends early is padded."""
        tracks = self._spoken_tracks
        return self._noted(tracks, _side_by_side(one.converted(_channels_apart) for one in tracks))

    @cached_property
    def _spoken_tracks(self) -> list[AudioFile]:
        self.read_header()
        if self.track is not None or len(self.tracks) == 1:
            return [self.on_track(1 if self.track is None else self.track)]
        if len(self.tracks) > MAX_CHANNELS:
            raise AudioFileError(self.origin, f"it has over {MAX_CHANNELS} sound tracks. Choose one")
        spoken = {number: self.speech_seconds(number) for number in range(1, len(self.tracks) + 1)}
        numbers = [number for number in spoken if spoken[number] >= _SPOKEN_SECONDS]
        numbers = numbers or [max(spoken, key=spoken.__getitem__)]
        names = " and ".join(self.tracks[number - 1] for number in numbers)
        how = "were heard together" if len(numbers) > 1 else "was used, as the rest hold no speech"
        self.track_note = f"{self.origin} has {len(self.tracks)} sound tracks. {names} {how}."
        return [self.on_track(number) for number in numbers]

    def _noted(self, tracks: list[AudioFile], blocks: Iterable[Audio]) -> Iterator[Audio]:
        yield from blocks
        self.warnings = list(dict.fromkeys(warning for one in tracks for warning in one.warnings))


def _channels_apart(blocks: Iterable[tuple[int, Channels]]) -> Iterator[Channels]:
    """If the layout changes on the way, as in files that were joined, each row gets the later mix."""
    rows = 0
    for (rate, channels), run in groupby(blocks, lambda entry: (entry[0], len(entry[1]))):
        rows = rows or channels
        resampler = soxr.ResampleStream(rate, RATE, rows)
        for _, block in run:
            fitted = block if channels == rows else np.tile(block.mean(axis=0), (rows, 1))
            yield resampler.resample_chunk(np.ascontiguousarray(fitted.T)).T
        yield resampler.resample_chunk(np.zeros((0, rows), np.float32), last=True).T


def _side_by_side(tracks: Iterable[Iterator[Channels]]) -> Iterator[Channels]:
    streams = list(tracks)
    held = [next(stream) for stream in streams]
    while True:
        for index, stream in enumerate(streams):
            while held[index].shape[1] < BLOCK_SAMPLES and (more := next(stream, None)) is not None:
                held[index] = np.hstack([held[index], more])
        if not (length := min(BLOCK_SAMPLES, max(part.shape[1] for part in held))):
            return
        parts, held = [part[:, :length] for part in held], [part[:, length:] for part in held]
        yield np.vstack([np.pad(part, ((0, 0), (0, length - part.shape[1]))) for part in parts])
