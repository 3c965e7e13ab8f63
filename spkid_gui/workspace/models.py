"""The speakers' models for one recipe: from memory, from the library's cache, or made from the takes."""

import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.parallel import in_parallel, not_in_workers
from spkid_gui.progress import Progress, tracked
from spkid_gui.recipes.recipe import Recipe, Voice
from spkid_gui.storage.database import LibraryError
from spkid_gui.storage.library import Library
from spkid_gui.storage.records import Speaker

MODEL_SECONDS = 180.0
"""The most audio that one model is made from. More adds time and memory, and no accuracy."""

_PIECE_SECONDS = 5.0


class SpeakerModels:
    """Loads or makes only the models whose takes have changed. For one thread at a time."""

    def __init__(self, library: Library, recipe: Recipe, warn: Callable[[str], object]) -> None:
        self._warn = warn
        self._library = library
        self._recipe = recipe
        self._enrolled: dict[tuple[int, int], Voice | None] = {}  # by id and stamp

    def current(self, progress: Progress) -> dict[str, Voice]:
        while True:
            speakers = self._library.speakers()
            try:
                self._fill([one for one in speakers if (one.id, one.stamp) not in self._enrolled], progress)
            except SpkidError:
                if self._library.speakers() == speakers:
                    raise
                continue  # somebody was renamed or removed meanwhile
            self._enrolled = {(one.id, one.stamp): self._enrolled[one.id, one.stamp] for one in speakers}
            return {one.name: voice for one in speakers if (voice := self._enrolled[one.id, one.stamp])}

    def _fill(self, speakers: list[Speaker], progress: Progress) -> None:
        if not speakers:
            return
        names = [speaker.name for speaker in speakers] if self._enrolled else None
        cached = self._library.models.load(self._recipe.key, names)
        missing = []
        for speaker in speakers:
            if (stored := memoryview(cached.get(speaker.name, b"")))[:4] == _checksum(stored[4:]):
                self._enrolled[speaker.id, speaker.stamp] = Voice.from_bytes(stored[4:])
            else:
                missing.append(speaker)
        self._learn(missing, progress)

    def _learn(self, speakers: list[Speaker], progress: Progress) -> None:
        done = 0

        def learnt(task: tuple[str, list[Audio]]) -> bytes | None:
            name, material = task

            def report(fraction: float, _activity: str) -> None:
                watched(done / len(speakers) if len(speakers) > 1 else fraction, f"Learning {name}")

            return self._recipe.enrol(material, report).to_bytes() if material else None

        def read(speaker: Speaker) -> tuple[str, list[Audio]]:
            return speaker.name, self._material(
                speaker, lambda *_: progress(done / len(speakers), f"Learning {speaker.name}")
            )

        watched = not_in_workers(progress)
        for speaker, model in zip(speakers, in_parallel(learnt, map(read, speakers)), strict=True):
            done += 1
            self._enrolled[speaker.id, speaker.stamp] = Voice.from_bytes(model) if model else None
            if not model:
                self._warn(
                    f"{speaker.name} has no take that can be read, and cannot be recognised. "
                    "Enrol them again."
                )
                continue
            with suppress(LibraryError):  # a read-only library still recognises, only not as promptly
                self._library.models.save(self._recipe.key, {speaker: with_checksum(model)})

    def _material(self, speaker: Speaker, progress: Progress) -> list[Audio]:
        """The takes, with the longest cut down to excerpts if together they are too long."""
        takes = self._library.takes(speaker.name)
        limit = fair_share([take.seconds for take in takes], MODEL_SECONDS)
        material = []
        for take, audio in self._library.readable(tracked(takes, progress, "Reading the takes"), self._warn):
            material += [audio] if take.seconds <= limit else self._excerpts(audio, limit)
        return material

    def _excerpts(self, audio: Audio, seconds: float) -> list[Audio]:
        """From each of as many equal parts as `seconds` allows, a piece that has speech."""
        parts = np.array_split(audio, max(1, int(seconds / _PIECE_SECONDS)))
        length = int(seconds * RATE / len(parts))
        return [self._spoken_piece(part, length).copy() for part in parts]

    def _spoken_piece(self, audio: Audio, length: int) -> Audio:
        """The first piece that is a third speech, or else the one with most."""
        best, most = audio[:length], 0.0
        for start in range(0, len(audio), length):
            piece = audio[start : start + length]
            if (spoken := self._recipe.analyse(piece).speech_seconds) > most:
                best, most = piece, spoken
            if most > length / RATE / 3:
                break
        return best


def with_checksum(model: bytes) -> bytes:
    """As the cache holds it."""
    return _checksum(model) + model


def _checksum(model: bytes | memoryview) -> bytes:
    """A model that was damaged on disk is made again, as it would spoil the cohort of all the others."""
    return zlib.crc32(model).to_bytes(4, "little")


def fair_share(lengths: Sequence[float], total: float) -> float:
    """The limit at which `lengths`, each cut to it, add up to `total`. Infinite if they fit as they are."""
    for done, length in enumerate(sorted(lengths)):
        if length > (share := total / (len(lengths) - done)):
            return share
        total -= length
    return float("inf")
